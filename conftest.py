"""Run the `>>>` examples of the README and the docs as tests. The examples of one page share their variables."""

import doctest
from collections.abc import Iterator

from sybil import Document, Region, Sybil
from sybil.evaluators.doctest import DocTestEvaluator
from sybil.parsers.abstract import DocTestStringParser
from sybil.parsers.markdown.lexers import FencedCodeBlockLexer

find_fences = FencedCodeBlockLexer(language=r"\w*")
find_examples = DocTestStringParser(DocTestEvaluator(doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE))


def fenced_examples(page: Document) -> Iterator[Region]:
    """Look inside each fence, so that its closing line is not taken for expected output."""
    for fence in find_fences(page):
        source = fence.lexemes["source"]
        for example in find_examples(source, page.path):
            example.adjust(fence, source)
            yield example


pytest_collect_file = Sybil([fenced_examples], patterns=["*.md"]).pytest()
