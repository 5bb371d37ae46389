"""The same parsing, chunk by chunk."""

import json
from collections.abc import AsyncIterable, AsyncIterator, Iterable, Iterator
from functools import partial as partial_call

from .._hints import Any, Delimiters, Pick
from .._json.cues import ANNOUNCES_LATER, signal_between
from .._json.echoes import echoes_prompt
from .._json.readings import options_for
from .._response import Response
from ..errors import ParseError, TruncatedError
from .driver import Driver
from .events import Event


class _GivesWay:
    """Whether the value that is shown should give way to a later candidate without a better setting."""

    def __init__(self) -> None:
        self._shown: Any = None
        self._is_echo = False

    def __call__(self, shown: Any, is_equal: bool, text: str, gap_start: int, gap_end: int) -> bool:
        if shown is not self._shown:
            self._shown, self._is_echo = shown, echoes_prompt(shown)
        return self._is_echo or (is_equal and signal_between(text, gap_start, gap_end) == ANNOUNCES_LATER)


def _plain_value(response: Response) -> Any:
    try:
        match = response.json
    except TruncatedError as error:
        return error.partial
    except ParseError:
        return None
    return match and json.loads(match.text)


class Stream(Driver):
    """Parses a reply as it arrives. `tags` names the elements to send events for; the rest is as for `parse`."""

    def __init__(
        self,
        *,
        tags: Iterable[str] = (),
        delimiters: Delimiters | None = None,
        starts_in_thought: bool = False,
        type: Any = None,
        repair: bool = True,
        partial: bool = False,
        pick: Pick | None = None,
    ) -> None:
        self._options = options = options_for(delimiters, starts_in_thought, type, repair, partial, pick)
        self._response: Response | None = None
        names = (tags,) if isinstance(tags, str) else tuple(dict.fromkeys(tags))
        super().__init__(options.table, starts_in_thought, names, _GivesWay(), options.wants_list)

    def finish(self) -> list[Event]:
        """End the reply, and return the events that were still held back."""
        events = self._end()
        if self._response is None:
            self._response = Response(self._text(), self._options)
            self._settle_json(partial_call(_plain_value, self._response))
        return events

    def close(self) -> Response:
        """End the reply, and return what `parse` gives for the whole of it."""
        self.finish()
        assert self._response is not None
        return self._response

    def events(self, chunks: Iterable[str]) -> Iterator[Event]:
        """Feed every chunk and finish."""
        for chunk in chunks:
            yield from self.feed(chunk)
        yield from self.finish()

    async def aevents(self, chunks: AsyncIterable[str]) -> AsyncIterator[Event]:
        """`events` for chunks that are awaited."""
        async for chunk in chunks:
            for event in self.feed(chunk):
                yield event
        for event in self.finish():
            yield event
