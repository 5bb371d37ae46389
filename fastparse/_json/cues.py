"""The words with which a reply announces a correction or its final answer."""

from functools import cache

import regex

_WHAT = "answer|result|output|response|json|version|solution|format|verdict|object|list|one"
CUES = {
    "English": (
        rf"(?:final|correct|right|actual|proper)\W+(?:\w+\W+)?(?:{_WHAT})",
        r"correct(?:ed|ion|ing)|revis(?:ed|ion|ing)|updated|fixed|amended|on second thought",
        r"sorry|apolog\w+|oops|wait|actually|my (?:mistake|bad|error)|made an? (?:mistake|error)|scratch that",
        r"(?:let me|let's|I'll|I will|I need to) (?:fix|correct|redo|revise|try again)|I meant",
    ),
    "Chinese": (
        "最[终終](?:的)?(?:答案|结果|結果|输出|輸出|回答|版本|JSON)|更正|更新后|修正|纠正|糾正|改正|抱歉|对不起|正[确確]的?(?:答案|结果|输出)",
    ),
    "Japanese": ("最終(?:的な)?(?:回答|答え|結果|出力)|訂正|すみません|申し訳|正しくは",),
    "Korean": (r"최종\s*(?:답|결과|출력)|수정[된본]|정정|죄송",),
    "Russian": (r"(?:окончательн|итогов|финальн|правильн)\w+ (?:ответ|результат|вариант)|исправ\w+|извините",),
    "Spanish": (r"(?:respuesta|resultado) (?:final|correct[ao])|corregid[ao]|corrección|perdón",),
    "Portuguese": (r"(?:resposta|resultado) (?:final|corret[ao])|corrigid[ao]|correção|desculpe",),
    "French": (r"(?:réponse|résultat) (?:finale?|correcte?)|corrigée?|désolée?",),
    "German": (r"(?:endgültige|finale|richtige)s? (?:Antwort|Ergebnis)|korrigiert\w*|Korrektur|Entschuldigung",),
}


@cache
def _pattern() -> regex.Pattern[str]:
    alternatives = "|".join(cue for cues in CUES.values() for cue in cues)
    return regex.compile(rf"(?<![a-z])(?:{alternatives})(?![a-z])|<answer>", regex.IGNORECASE)


def announces_answer(text: str, start: int, end: int) -> bool:
    return _pattern().search(text, start, end) is not None
