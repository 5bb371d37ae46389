"""How each family of models marks its reasoning."""

from collections import namedtuple
from functools import lru_cache

from ._hints import Delimiters
from ._scan.delimiters import DelimiterTable

# Each field is a tuple of texts. Not a NamedTuple, since typing is slow to load.
Dialect = namedtuple("Dialect", "openers closers answer_openers turn_ends", defaults=[(), ()])  # noqa: PYI024


def _tag(name: str) -> Dialect:
    return Dialect((f"<{name}>",), (f"</{name}>",))


_TURN = "<|start|>assistant"
_ANALYSIS = ("<|channel|>analysis<|message|>", "<|channel|>analysis")  # the second, before a recipient
_FINAL = tuple(f"<|channel|>final{suffix}<|message|>" for suffix in ("", " <|constrain|>json", "<|constrain|>json"))

# `starts_in_thought` supplies the opener of the first.
DIALECTS = (
    _tag("think"),
    _tag("thinking"),
    _tag("thought"),
    _tag("seed:think"),
    _tag("mm:think"),
    Dialect(("[THINK]",), ("[/THINK]",)),  # Mistral
    Dialect(("◁think▷",), ("◁/think▷",)),  # Kimi
    Dialect(  # Kimi K3
        ("<|open|>think<|sep|>",),
        ("<|close|>think<|sep|>",),
        ("<|open|>response<|sep|>",),
        ("<|close|>response<|sep|>",),
    ),
    Dialect(  # gpt-oss
        (*_ANALYSIS, *(_TURN + header for header in _ANALYSIS)),
        tuple(f"<|end|>{_TURN}{header}" for header in _FINAL),
        (*_FINAL, *(_TURN + header for header in _FINAL)),
        ("<|end|>", "<|return|>"),
    ),
    Dialect(("<|channel>thought",), ("<channel|>",)),  # Gemma
    Dialect(  # Granite
        ("Here is my thought process:", "Here's my thought process:"),
        ("Here is my response:", "Here's my response:"),
    ),
    Dialect(("<|START_THINKING|>",), ("<|END_THINKING|>",), ("<|START_TEXT|>",), ("<|END_TEXT|>",)),  # Cohere
    Dialect(("<|inner_prefix|>",), ("<|inner_suffix|>",)),  # Apertus
)
DEFAULT_TABLE = DelimiterTable(DIALECTS)


@lru_cache(maxsize=32)
def _compiled(pairs: tuple[tuple[str, ...], ...]) -> DelimiterTable:
    if not all(len(pair) == 2 and all(isinstance(text, str) and text.strip() for text in pair) for pair in pairs):
        raise ValueError('delimiters must be (opener, closer) pairs of visible text, like [("<plan>", "</plan>")]')
    return DelimiterTable([Dialect(pair[:1], pair[1:]) for pair in pairs])


def frozen(delimiters: Delimiters | None) -> tuple[tuple[str, ...], ...] | None:
    if delimiters is None:
        return None
    return tuple((pair,) if isinstance(pair, str) else tuple(pair) for pair in delimiters)


def table_for(delimiters: Delimiters | None) -> DelimiterTable:
    return DEFAULT_TABLE if delimiters is None else _compiled(frozen(delimiters))
