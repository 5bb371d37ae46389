import pytest

from fastparse import ThinkAnswer, extract_think_answer

DIALECTS = [
    "<think>T</think>A",
    "<THINK>T</Think>A",
    "<thinking>T</thinking>A",
    "<thought>T</thought>A",
    "[THINK]T[/THINK]A",
    "◁think▷T◁/think▷A",
    "<|open|>think<|sep|>T<|close|>think<|sep|><|open|>response<|sep|>A<|close|>response<|sep|>",
    "<|channel|>analysis<|message|>T<|end|><|start|>assistant<|channel|>final<|message|>A<|return|>",
    "<|start|>assistant<|channel|>analysis<|message|>T<|end|>\n<|start|>assistant<|channel|>final<|message|>A<|end|>",
    "<|channel|>analysis<|message|>T<|end|><|start|>assistant<|channel|>final <|constrain|>json<|message|>A",
    "\ufeff<think>T</think>A",
    "<|channel>thought\nT<channel|>A",
    "<seed:think>T</seed:think>A",
    "<mm:think>T</mm:think>A",
    "Here is my thought process: T\nHere is my response: A",
    "here's my thought process:\nT\nHERE'S MY RESPONSE:\nA",
    "<|START_THINKING|>T<|END_THINKING|><|START_TEXT|>A<|END_TEXT|>",
    "<|inner_prefix|>T<|inner_suffix|>A",
    "<think>T</thinking>A",
]


@pytest.mark.parametrize("text", DIALECTS)
def test_every_dialect_works_by_default(text):
    assert extract_think_answer(text) == ThinkAnswer("T", "A")


@pytest.mark.parametrize(
    ("text", "thoughts", "answer"),
    [
        ("", "", ""),
        ("The **<think>** tag.", "", "The **<think>** tag."),
        ("Run ```ls``` now\n<think>a</think>b", "a", "Run ```ls``` now\nb"),
        ("<think>```py\nx</think>```py\ny\n```", "```py\nx", "```py\ny\n```"),
        ('He said "hi</think>A 6" pipe', 'He said "hi', 'A 6" pipe'),
        ("One. <think> a </think> Two <think>b</think>", "a\nb", "One. Two"),
        ("<think> </think><think>b</think>x", "b", "x"),
        ("<think>t</think>\nOne\n\n    two\r\n  three  \n", "t", "One\n\n    two\r\n  three"),
        ("<think>t</think>\n    if a:\n        b()", "t", "    if a:\n        b()"),
        ("One\n\n<think>t</think>\n\nTwo", "t", "One\n\nTwo"),
        ("a</think>b</think>c", "a\nb", "c"),
        ("<think>a</think>b</think>", "a", "b"),
        ("<think>a\n<answer>4</answer>", "a", "<answer>4</answer>"),
        (
            "<think>a\n<tool_call>1</tool_call>\n<tool_call>2</tool_call>",
            "a",
            "<tool_call>1</tool_call>\n<tool_call>2</tool_call>",
        ),
        ("Models write a <think> tag first.", "", "Models write a <think> tag first."),
        ("So <think> hm </think> yes", "hm", "So yes"),
        ("Use:\n```\n<think>x</think>\n```\nDone.", "", "Use:\n```\n<think>x</think>\n```\nDone."),
        ('{"a": "</think>", "b": "<think>"}', "", '{"a": "</think>", "b": "<think>"}'),
        ('<think>He said "hi</think>She said "no".', 'He said "hi', 'She said "no".'),
        ("<think>```py\nx</think>\n```py\ny\n```", "```py\nx", "```py\ny\n```"),
        ("<think>a `b</think>c", "a `b", "c"),
        ("It ends with <|end|> always.", "", "It ends with <|end|> always."),
        ("<think>\0\ud800</think>\udfff\0", "\0\ud800", "\udfff\0"),
    ],
)
def test_split(text, thoughts, answer):
    assert extract_think_answer(text) == ThinkAnswer(thoughts, answer)


@pytest.mark.parametrize(
    ("text", "thoughts"),
    [
        ("<think>a", "a"),
        ("<think>", ""),
        ("<think><answer>1</answer> no", "<answer>1</answer> no"),
        ("<think><answer>1", "<answer>1"),
    ],
)
def test_thought_without_closer_is_truncated(text, thoughts):
    assert extract_think_answer(text) == ThinkAnswer(thoughts, "", truncated=True)


def test_starts_in_thought():
    assert extract_think_answer("cut off", starts_in_thought=True) == ThinkAnswer("cut off", "", truncated=True)
    assert extract_think_answer("a</think>b", starts_in_thought=True) == ThinkAnswer("a", "b")
    assert extract_think_answer("<think>a</think>b", starts_in_thought=True) == ThinkAnswer("a", "b")


def test_delimiters_replace_the_table():
    result = extract_think_answer("«a» <think>b</think>", delimiters=[("«", "»")])
    assert result == ThinkAnswer("a", "<think>b</think>")
    assert extract_think_answer("%%a%%b", delimiters=[("%%", "%%")]) == ThinkAnswer("a", "b")
    assert extract_think_answer("<think>a</think>", delimiters=[]) == ThinkAnswer("", "<think>a</think>")


@pytest.mark.parametrize("delimiters", [("<a>", "</a>"), ["ab"], [("<a>", "")], [("a", "b", "c")]])
def test_malformed_delimiters_are_refused(delimiters):
    with pytest.raises(ValueError, match="pairs"):
        extract_think_answer("x", delimiters=delimiters)


@pytest.mark.parametrize("name", ["ANALİZ", "İÇ", "\u212aELVIN", "Ⓐ", "Ωmega", "ẞ"])
@pytest.mark.parametrize(("opener", "closer"), [("<{}>", "</{}>"), ("{}:", "/{}:"), ("{} on", "{} off")])
def test_a_delimiter_matches_its_own_spelling(name, opener, closer):
    opener, closer, thoughts = opener.format(name), closer.format(name), "a < b: " * 40 + "."
    parts = extract_think_answer(f"{opener}\n{thoughts}\n{closer}\n{'x' * 99}", delimiters=[(opener, closer)])
    assert parts == ThinkAnswer(thoughts, "x" * 99)


def test_a_capital_beyond_ascii_in_a_known_delimiter():
    assert extract_think_answer("<THINKİNG>a</THİN\u212aING>b") == ThinkAnswer("a", "b")


@pytest.mark.parametrize("wide", ["x", "é", "界", "🙂"])
@pytest.mark.parametrize("length", [1, 2, 15, 16, 17, 31, 32, 33, 63, 64, 511, 512, 1100])
def test_parts_have_their_own_width(wide, length):
    """Strings of different widths never compare equal."""
    thoughts = "a" * (length - 1) + wide
    for answer in ("界", "🙂"):
        assert extract_think_answer(f"<think>{thoughts}</think>{answer}") == ThinkAnswer(thoughts, answer)
