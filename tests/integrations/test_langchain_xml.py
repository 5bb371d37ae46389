from xml.sax.saxutils import escape

import pytest
from chains import ainvoke, astream, invoke, stream
from hypothesis import given, settings
from hypothesis import strategies as st
from langchain_core import output_parsers as stock
from langchain_core.exceptions import OutputParserException
from langchain_core.runnables.utils import add

from fastparse import parse_tags
from fastparse.integrations import _xml_stream
from fastparse.integrations.langchain import XMLOutputParser

STOCK = stock.XMLOutputParser(parser="xml")
WELL_FORMED = [
    "<r>\n  <a>1</a>\n  <g k='v'>\n    <b> two\r\n lines </b><c/>\n  </g>\n  <d></d><e> </e>\n</r>",
    '<?xml version="1.0" encoding="UTF-8"?>\n<r><a>1</a></r>',
    "```xml\n<r><a>&lt;&amp;amp;&#233;&#x1F642;</a></r>\n```",
    "<r><!-- <x>no</x> --><a><![CDATA[<b>&amp;</b></a>]]></a><b>x<!-- c -->y</b></r>",
    "<r><n><n><a>1</a></n><a>2</a></n></r>",
    "<r><link><a>1</a></link><b k='1>2'>3</b></r>",
    "<r><p>Hello <b>you</b>!</p> tail <q>2</q></r>",
    "<r>text</r>",
    "<r/>",
]
ONE = {"r": [{"a": "1"}]}
RECOVERED = [
    ({}, "<think><r><a>0</a></r></think>Sure! <r><a>1</a></r> Done.", ONE),
    ({}, "<r><a>1<think>or 0</think></a></r>", {"r": [{"a": "1 "}]}),
    ({}, "Like `<r><a>0</a></r>`:\n<r><a>1</a></r>", ONE),
    ({}, "Hm, 0?</think><r><a>1</a></r>", ONE),
    ({}, "<r><a>1</r>", ONE),
    ({}, "<r><br><a>1</a></r>", {"r": [{"br": None}, {"a": "1"}]}),
    ({}, "<r><i><a>1</a><i><a>2</a></r>", {"r": [{"i": [{"a": "1"}]}, {"i": [{"a": "2"}]}]}),
    ({}, "<r><a>x < y & List<T> &#99999999;</a></r>", {"r": [{"a": "x < y & List<T> &#99999999;"}]}),
    ({}, '<r><a>say "</a>" now</a></r>', {"r": [{"a": 'say "</a>" now'}]}),
    ({}, "```xml\n<r>see <a></r>\n```", {"r": "see <a>"}),
    ({"partial": True, "repair": False}, "<r><a>1</", ONE),
    ({"pick": "first"}, "<r><a>1</a></r><s><a>22</a></s>", ONE),
    ({"pick": "last"}, "<s><a>22</a></s><r><a>1</a></r>", ONE),
    ({"pick": "largest"}, "<s/><r><a>1</a></r><t/>", ONE),
    ({"starts_in_thought": True}, "<r><a>0</a></r></think><r><a>1</a></r>", ONE),
    ({"delimiters": []}, "<r><think>1</think></r>", {"r": [{"think": "1"}]}),
]
FAILURES = [
    ({}, "No idea.", "no XML element"),
    ({}, "<think><r><a>1</a></r>", "no XML element"),
    ({}, "<r><a>1</a><b>2", "<r> is cut off"),
    ({}, "<r>1</r><s>2</s>", "2 elements could be the root"),
    ({}, "<r><a>1<b>2</b></r>", "<a> is never closed and stands among text"),
    ({}, "<r>one<br>two</r>", "<br> is never closed and stands among text"),
    ({"repair": False}, "<r><a>1</r>", "<a> is never closed; repair=True"),
    ({}, "<a>" * 300 + "</a>" * 300, "nested more than 256"),
]


@pytest.mark.parametrize("way", [invoke, ainvoke, stream, astream])
@pytest.mark.parametrize("reply", WELL_FORMED)
def test_well_formed_reply_gives_what_the_stock_parser_gives(way, reply):
    assert way(XMLOutputParser(), reply) == way(STOCK, reply)


def element(insides):
    return st.builds("<{0}>{1}</{0}>".format, st.sampled_from(["a", "b", "c", "link"]), insides)


leaves = element(st.text("x <&\n界", max_size=5).map(escape)) | st.just("<e/>")
trees = st.recursive(leaves, lambda inner: element(st.lists(inner, min_size=1, max_size=3).map("\n".join)))


@settings(max_examples=100)
@given(trees)
def test_any_tree_gives_what_the_stock_parser_gives(reply):
    assert XMLOutputParser().parse(reply) == STOCK.parse(reply)
    assert list(XMLOutputParser().transform(iter(reply))) == list(STOCK.transform(iter([reply])))


@pytest.mark.parametrize(("options", "reply", "value"), RECOVERED)
def test_messy_reply_whole_and_streamed(options, reply, value):
    parser = XMLOutputParser(**options)
    assert invoke(parser, reply) == add(stream(parser, reply)) == value


@pytest.mark.parametrize("way", [invoke, stream])
@pytest.mark.parametrize(("options", "reply", "message"), FAILURES, ids=lambda value: str(value)[:30])
def test_failure_is_langchains_exception(way, options, reply, message):
    with pytest.raises(OutputParserException, match=message) as caught:
        way(XMLOutputParser(**options), reply)
    assert caught.value.llm_output == reply


def test_leaves_come_as_they_are_finished():
    chunks, read = ["Hm.</think>It's here: <r>\n<a>1</", "a>\n<g><b>2</b>", "<c>3", "</c></g>", "</r>"], []

    def source():
        for chunk in chunks:
            read.append(chunk)
            yield chunk

    assert [(len(read), output) for output in XMLOutputParser().transform(source())] == [
        (2, ONE),
        (2, {"r": [{"g": [{"b": "2"}]}]}),
        (4, {"r": [{"g": [{"c": "3"}]}]}),
    ]


def test_streamed_leaves_that_prove_to_be_reasoning_raise():
    with pytest.raises(OutputParserException, match="starts_in_thought=True"):
        stream(XMLOutputParser(), "<r><a>0</a></r> No.</think><r><a>1</a></r>")


def test_a_stream_parses_each_leaf_once(monkeypatch):
    parsed = []
    monkeypatch.setattr(_xml_stream, "parse_tags", lambda text: parsed.append(text) or parse_tags(text))
    elements = [f"<n{number}>some text</n{number}>" for number in range(50)]
    list(XMLOutputParser().transform(iter(f"<r>{''.join(elements)}</r>")))
    assert parsed[1:] == elements  # after one look at the root's opener


def test_it_describes_itself_as_the_stock_parser_does():
    ours, theirs = XMLOutputParser(tags=["r", "a"]), stock.XMLOutputParser(tags=["r", "a"])
    assert isinstance(ours, stock.XMLOutputParser)
    assert ours.get_format_instructions() == theirs.get_format_instructions()
    assert (ours._type, ours.OutputType) == (theirs._type, theirs.OutputType)
