"""The words with which a reply withdraws a value, or announces a correction or its final answer."""

import re
from collections.abc import Callable
from functools import cache

# For each language, three patterns in lower case. The first withdraws the earlier value, and starts a sentence anywhere
# between the two. The second announces the later value, in the sentence that leads into it. The third shows, in that
# sentence, that the later value is only quoted.
_RESULT = "answer|result|output|response|json|version|solution|format|verdict|object|list|one"
CUES = {
    "English": (
        r"(?:i'm |i am |my )?(?:sorry|apolog\w+)|oops|(?:but )?(?:wait|actually)[,.!:—]|my (?:mistake|bad)|scratch that"
        r"|i made an? (?:mistake|error)|on second thought|i meant|(?:that|this)(?:'s| is| was) (?:wrong|incorrect)"
        r"|let(?: me|'s) (?:fix|correct|redo|revise|try again)|correction[:.]",
        rf"(?:final|correct|corrected|revised|updated|fixed|amended|right|actual)\W+(?:\w+\W+)?(?:{_RESULT})\b"
        r"|(?:corrected|correction|revised|updated|fixed|final)\W*(?:json\W*)?$",
        r"original|previous|earlier|old |wrong|incorrect|your input|for (?:example|comparison)|e\.g\.|if |alternative",
    ),
    "Chinese": (
        "抱歉|对不起|不好意思|等等[，,]|更正[：:]",
        "最[终終]的?(?:答案|结果|結果|输出|輸出|回答|版本|json)|(?:更正|修正|纠正|糾正|改正|更新)[后後如：:]|正[确確]的?(?:答案|结果|输出)",
        "[正改新]前|原来|原本|原始|例如|如果",
    ),
    "Japanese": ("すみません|申し訳|訂正します", "最終(?:的な)?(?:回答|答え|結果|出力)|訂正|正しくは", "元の|例えば"),
    "Korean": ("죄송", r"최종\s*(?:답|결과|출력)|수정[된본]|정정", "원래|예를 들"),
    "Russian": (
        "извините|простите",
        r"(?:окончательн|итогов|финальн|правильн|исправленн)\w+ (?:ответ|результат|вариант)|исправление",
        "исходн|например",
    ),
    "Spanish": (
        "perdón|lo siento",
        "(?:respuesta|resultado) (?:final|correct[ao]|corregid[ao])|corrección",
        "por ejemplo",
    ),
    "Portuguese": ("desculpe", "(?:resposta|resultado) (?:final|corret[ao]|corrigid[ao])|correção", "por exemplo"),
    "French": ("désolée?|pardon", "(?:réponse|résultat|version) (?:finale?|correcte?|corrigée?)", "par exemple"),
    "German": (
        "entschuldigung",
        "(?:endgültige|finale|richtige|korrigierte)s? (?:antwort|ergebnis|version)",
        "zum beispiel",
    ),
}
_REACH = 200  # characters at each end of the text between two values
_SENTENCE_ENDS = (". ", "! ", "? ", "\n", "。", "！")

# What the text between two values says. Announcing the later one withdraws the earlier.
SILENT, WITHDRAWS_EARLIER, ANNOUNCES_LATER = range(3)


@cache
def _searches() -> tuple[Callable[[str], object], ...]:
    withdraws, announces, disowns = ("|".join(patterns) for patterns in zip(*CUES.values(), strict=True))
    return (  # each starts with a set of characters, by which the search passes over most places at once
        re.compile(rf"[\n.!?。！，][\s*_(]*+(?:{withdraws})").search,
        re.compile(rf"[^a-z](?:{announces})").search,
        re.compile(rf"[^a-z](?:{disowns})").search,
    )


def signal_between(text: str, start: int, end: int) -> int:
    gap = text[start:end] if end - start <= 2 * _REACH else text[start : start + _REACH] + text[end - _REACH : end]
    gap = gap.lower().rstrip().removesuffix("json").rstrip("` \t\r\n.。").lstrip("` \t\r\n,")
    if not gap:
        return SILENT
    lead_in = "\n" + gap[max([gap.rfind(mark) for mark in _SENTENCE_ENDS]) + 1 :]
    withdraws, announces, disowns = _searches()
    is_withdrawn = withdraws("\n" + gap)
    if (is_withdrawn or "<answer>" in lead_in or announces(lead_in)) and not disowns(lead_in):
        return ANNOUNCES_LATER
    return WITHDRAWS_EARLIER if is_withdrawn else SILENT
