"""The words with which a reply announces a correction or its final answer."""

import re
from collections.abc import Callable
from functools import cache

_WHAT = "answer|result|output|response|json|version|solution|format|verdict|object|list|one"
_REACH = 200  # characters at each end of the text between two values

# Patterns in lower case.
CUES = {
    "English": (
        rf"(?:final|correct|right|actual|proper)\W+(?:\w+\W+)?(?:{_WHAT})",
        r"correct(?:ed|ion|ing)|revis(?:ed|ion|ing)|updated|fixed|amended|on second thought",
        r"sorry|apolog\w+|oops|wait|actually|my (?:mistake|bad|error)|made an? (?:mistake|error)|scratch that",
        r"(?:let me|let's|i'll|i will|i need to) (?:fix|correct|redo|revise|try again)|i meant",
    ),
    "Chinese": (
        "最[终終](?:的)?(?:答案|结果|結果|输出|輸出|回答|版本|json)|更正|更新后|修正|纠正|糾正|改正|抱歉|对不起|正[确確]的?(?:答案|结果|输出)",
    ),
    "Japanese": ("最終(?:的な)?(?:回答|答え|結果|出力)|訂正|すみません|申し訳|正しくは",),
    "Korean": (r"최종\s*(?:답|결과|출력)|수정[된본]|정정|죄송",),
    "Russian": (r"(?:окончательн|итогов|финальн|правильн)\w+ (?:ответ|результат|вариант)|исправ\w+|извините",),
    "Spanish": (r"(?:respuesta|resultado) (?:final|correct[ao])|corregid[ao]|corrección|perdón",),
    "Portuguese": (r"(?:resposta|resultado) (?:final|corret[ao])|corrigid[ao]|correção|desculpe",),
    "French": (r"(?:réponse|résultat) (?:finale?|correcte?)|corrigée?|désolée?",),
    "German": (r"(?:endgültige|finale|richtige)s? (?:antwort|ergebnis)|korrigiert\w*|korrektur|entschuldigung",),
}
_UNSPACED = ("Chinese", "Japanese", "Korean")


@cache
def _searches() -> tuple[Callable[[str], object], Callable[[str], object]]:
    spaced = "|".join(cue for language, cues in CUES.items() if language not in _UNSPACED for cue in cues)
    unspaced = "|".join(cue for language in _UNSPACED for cue in CUES[language])
    # After a character that is no letter, rather than at a word boundary: the engine can skip ahead to those.
    return re.compile(rf"\W(?=[^\W\u2e80-\uffff])(?:{spaced})\b").search, re.compile(unspaced).search


def announces_answer(text: str, start: int, end: int) -> bool:
    """A correction is announced just after the value that it withdraws, or just before the new one."""
    gap = text[start:end]
    if len(gap) > 2 * _REACH:
        gap = f"{gap[:_REACH]}\n{gap[-_REACH:]}"
    gap = " " + gap.lower()
    search_spaced, search_unspaced = _searches()
    return "<answer>" in gap or bool(search_spaced(gap) or (not gap.isascii() and search_unspaced(gap)))
