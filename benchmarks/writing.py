"""Seeded text of the kinds that models write, at each of the widths in which CPython stores a string."""

import json
from collections.abc import Callable
from random import Random
from typing import Any

COMMON_WORDS = (
    *("the", "of", "a", "is", "so", "we", "that", "then", "each", "first", "value", "order", "check", "result"),
    *("because", "between", "customer", "question", "consider", "remaining", "therefore", "information"),
)
# By bytes a character. One such word widens a whole string.
WIDE_WORDS = {
    1: ("house", "number", "step"),
    2: ("答案", "значит", "it’s", "→"),
    4: ("🙂", "✅🎉", "𝑥"),
}
FORMULAS = (
    r"$\frac{@}{x^{2} + @}$",
    r"\(f(x) = \sqrt{x - @}\)",
    r"$a_{n} < @ \times b_{n}$",
    r"$x \in [0, @]$",
    r"$\boxed{@}$",
)
STATEMENTS = (
    "if (items[i] < @) { total += weight(items[i]); }",
    "for (int i = 0; i < @; i++) { seen.add(i); }",
    "List<String> names = new ArrayList<>(@);",
    'log.info("read {} rows", count + @);',
)


class Writer:
    def __init__(self, seed: str, width: int) -> None:
        self.random = Random(seed)
        self.width = width

    def phrase(self, longest: int = 14) -> str:
        words = self.random.choices(COMMON_WORDS, k=self.random.randint(longest // 2, longest))
        words[self.random.randrange(len(words))] = self.random.choice(WIDE_WORDS[self.width])
        return " ".join(words)

    def record(self) -> dict[str, Any]:
        return {"id": self.random.randrange(10_000), "note": self.phrase(4), "ok": self.random.random() < 0.5}

    def prose(self, size: int) -> str:
        return self._lines(size, lambda: f"{self.phrase().capitalize()}.")

    def maths(self, size: int) -> str:
        return self._lines(size, lambda: f"So {self._numbered(FORMULAS)} {self.phrase(4)}.")

    def code(self, size: int) -> str:
        return fence("java", self._lines(size, lambda: f"{self._numbered(STATEMENTS)} // {self.phrase(2)}"))

    def dense_json(self, size: int) -> str:
        rows = self._lines(size, lambda: to_json(self.record()))
        return '{"rows": [' + rows.replace("\n", ",\n") + "]}"

    def dense_tags(self, size: int) -> str:
        return self._lines(size, lambda: element(self.random.choice(("step", "note", "answer")), self.phrase(4)))

    def _numbered(self, templates: tuple[str, ...]) -> str:
        return self.random.choice(templates).replace("@", str(self.random.randrange(1, 100)))

    def _lines(self, size: int, write_line: Callable[[], str]) -> str:
        """As many whole lines as come nearest to `size` characters, and at least one."""
        lines = [write_line()]
        length = len(lines[0])
        while length + len(line := write_line()) // 2 < size:
            lines.append(line)
            length += len(line) + 1
        return "\n".join(lines)


def to_json(value: object, indent: int | None = None) -> str:
    return json.dumps(value, ensure_ascii=False, indent=indent)


def fence(language: str, body: str) -> str:
    return f"```{language}\n{body}\n```"


def element(name: str, inside: str) -> str:
    return f"<{name}>{inside}</{name}>"
