import pytest
from hypothesis import given
from hypothesis import strategies as st
from samples import TAG_FRAGMENTS, WIDTHS, soup

from fastparse import FuzzyXMLParser, LimitError, extract_tags, parse, parse_tags


def outline(nodes):
    """Text as a string; an element as its name (with ? if never closed), its content and its children."""
    return [
        node.content
        if node.tag_name is None
        else (node.tag_name + "?" * (not node.closed), node.content, *outline(node.children))
        for node in nodes
    ]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (" \n", []),
        ("Use **<a>** tags.\n<a>1</ a>", ["Use **<a>** tags.", ("a", "1")]),
        ("<a>1<a>", [("a?", "1"), ("a?", "")]),
        ("<r>a ` mark</r><s>`x`</s>", [("r", "a ` mark"), ("s", "`x`")]),
        ("```<a>1</a>```", ["```", ("a", "1"), "```"]),
        ("Hi <a>x</a> bye", ["Hi", ("a", "x"), "bye"]),
        ("<a>one <b>x</b> two\n<c/>\nthree</a>", [("a", "one two\nthree", ("b", "x"), ("c", ""))]),
        ("<a>\n    if x:\n        y\n\n    z\n</a>", [("a", "if x:\n    y\n\nz")]),
        ("<a>def f():\n    pass</a>", [("a", "def f():\n    pass")]),
        ("<a>\r\n  x\r\n  y\r\n</a>", [("a", "x\r\ny")]),
        ("<Größe>1</GRÖßE><答案>2</答案><उत्तर>3</उत्तर>", [("Größe", "1"), ("答案", "2"), ("उत्तर", "3")]),
        ("<a.b:c-d_e>x</a.b:c-d_e >", [("a.b:c-d_e", "x")]),
        ("<a>x<!-- <b> -->y</a>", [("a", "x y")]),
        ("<a>x<![CDATA[</a> <b>]]></a>", [("a", "x</a> <b>")]),
        ("<a>&lt;</a>", [("a", "&lt;")]),
        ("<a><b>x</a>y", [("a", "", ("b?", "x")), "y"]),
        ("<l><i>1\n<i>2\n</l>", [("l", "", ("i?", "1"), ("i?", "2"))]),
        ("<i>1<i>2</i>3</i>", [("i", "1 3", ("i", "2"))]),
        ("<a>\n<b>x\n<!-- oops\n<c>y</c>", [("a?", "", ("b?", "x")), "<!-- oops", ("c", "y")]),
        ("<a>x <!-- oops</a>", [("a", "x <!-- oops")]),
        ("<p>a<br>b<img src=x>c</p><link>u</link>", [("p", "a b c", ("br", ""), ("img", "")), ("link", "u")]),
        ("<r>I use <r> tags.</r>", [("r", "I use <r> tags.")]),
        ('<a>say "hi</a><b>there"</b>', [("a", 'say "hi'), ("b", 'there"')]),
        ("```xml\n<a><b>cut", ["```xml", ("a?", "", ("b?", "cut"))]),
    ],
)
def test_tree(text, expected):
    assert outline(parse_tags(text)) == expected


@pytest.mark.parametrize(
    "text",
    [
        "a < b and c > d",
        "if a <b and c> d",
        "List<String> names",
        "Write to <name@example.org> or <https://example.org>",
        "Done.</a>",
        "Use `<a>x</a>` here",
        'print("<a>x</a>")',
        "Put it in <answer> tags, please.",
        "#include <vector>\nint x;",
        "```sh\ncp <from> <to>\n```",
    ],
)
def test_what_only_looks_like_a_tag_is_text(text):
    assert outline(parse_tags(text)) == [text]


@pytest.mark.parametrize(
    ("opener", "attrs"),
    [
        ('<a x="1 > 0" y=\'"\' z=3 w>', {"x": "1 > 0", "y": '"', "z": "3", "w": ""}),
        ("<a=src/app.py>", {"a": "src/app.py"}),
        ('<a\n  x = "&amp;"\n>', {"x": "&amp;"}),
        ("<a x=1/>", {"x": "1"}),
        ('<a x="1", y=“2 3” 4>', {"x": "1", "y": "2 3", "4": ""}),
        (r'<a x="say \"hi\" now" y="C:\">', {"x": r"say \"hi\" now", "y": "C:\\"}),
    ],
)
def test_attributes(opener, attrs):
    assert parse_tags(opener + "</a>")[0].attrs == attrs


def test_node():
    prose, node = parse_tags("é🙂 <a k=v> x <B>1</B><c><b>2</b></c> </a>")
    assert (prose.tag_name, prose.span, prose.attrs, prose.closed) == (None, (0, 2), {}, True)
    assert (node.span, node.inner) == ((3, 41), " x <B>1</B><c><b>2</b></c> ")
    assert [found.content for found in node.find_all("b")] == ["1", "2"]
    assert (node.find("C"), node.find("a")) == (node.children[1], None)
    assert prose.to_dict() == {"content": "é🙂", "children": []}
    assert node.children[1].to_dict() == {
        "tagName": "c",
        "content": "",
        "children": [{"tagName": "b", "content": "2", "children": []}],
    }
    assert (
        repr(parse_tags("<a k=v><b/>x"))
        == "[Node('a', content='x', attrs={'k': 'v'}, children=[Node('b', content='')], closed=False)]"
    )


def test_names_limit_what_counts():
    assert outline(parse_tags("<A>x <b>y</b></a>", names=["a"])) == [("A", "x <b>y</b>")]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("<a><code>x </a> <b>y</b> <!-- z</code></a>", [("a", "", ("code", "x </a> <b>y</b> <!-- z"))]),
        ("<a><code><b>y</b></a>", [("a", "", ("code?", "<b>y</b>"))]),
        ("Use <code> tags: <code><b/></code>", ["Use <code> tags:", ("code", "<b/>")]),
    ],
)
def test_raw_elements_hold_only_text(text, expected):
    assert outline(parse_tags(text, raw=["code"])) == expected


def test_hook_rejects_a_tag_and_its_closer():
    class OnlyWithId(FuzzyXMLParser):
        def accept_tag(self, name, attrs):
            return name == "a" and "id" in attrs

    text = "<a id=1>x <a>y</a> <b>z</b></a>"
    assert outline(OnlyWithId(text).parse()) == [("a", "x <a>y</a> <b>z</b>")]
    assert FuzzyXMLParser(text, names=["b"]).parse() == parse_tags(text, names=["b"])


def test_extract_tags_and_thoughts():
    text = "<think>Try <answer>1</answer></think><answer> 2 </answer><answer>3"
    assert extract_tags(text, "ANSWER") == ["2", "3"]
    assert extract_tags(text, "answer", closed_only=True) == ["2"]
    assert extract_tags(text, "answer", include_thoughts=True) == ["1", "2", "3"]
    assert extract_tags(text, "think") == ["Try <answer>1</answer>"]
    assert extract_tags("<answer>1</answer> cut", "answer", starts_in_thought=True) == []
    assert extract_tags("<reply>\n<think>secret</think>\nHello</reply>", "reply") == ["Hello"]


def test_response_tags_skip_the_thoughts_and_keep_their_offsets():
    response = parse("<think><a>1</a></think>So <a>2")
    assert [(node.content, node.span) for node in response.tags] == [("So", (23, 25)), ("2", (26, 30))]
    assert response.truncated


def test_depth_limit():
    assert len(extract_tags("<a>" * 256 + "</a>" * 256, "a")) == 256
    with pytest.raises(LimitError, match="more than 256 deep at line 1, column 769"):
        parse_tags("<a>" * 257 + "</a>" * 257)


def test_many_lookalikes_do_not_hide_a_closer():
    code = " ".join(f"List<T{number}> x;" for number in range(2000))
    assert extract_tags(f"<code>{code}</code> after", "code", closed_only=True) == [code]


def assert_tiles(text, nodes, start, end):
    for node in nodes:
        assert start <= node.span[0] < node.span[1] <= end
        start = node.span[1]
        source = text[node.span[0] : node.span[1]]
        assert node.inner in source
        assert node.tag_name is None or source.startswith(f"<{node.tag_name}")
        assert_tiles(text, node.children, node.span[0] + 1, node.span[1])


def visible(text):
    """Without white space, which for the scanners includes a byte-order mark."""
    return "".join(text.replace("\ufeff", "").split())


@given(soup(TAG_FRAGMENTS))
def test_spans_tile_the_input(text):
    nodes = parse_tags(text)
    assert_tiles(text, nodes, 0, len(text))
    assert visible("".join(text[slice(*node.span)] for node in nodes)) == visible(text)


FAR = "A long way.\n" * 100  # `extract_tags` may pass over what lies this far above the first such opener


@pytest.mark.parametrize(
    ("before", "after", "expected"),
    [
        ("List<String> names;", "<a>1</a>", ["1"]),
        ("<!--", "<a>1</a> -->\n<a>2</a>", ["2"]),
        ("<![CDATA[", "<a>1</a>]]>", []),
        ('<b note = "', '<a>1</a>">', []),
        ("<b note='it\\'s", "<a>1</a>'>", []),
        ("<b>", "<a>1</b>2</a>", ["1"]),
        ("<b>", "<a>1\n<b>2", ["1"]),
        ("<b>", '<a>1</a> say "hi</b><a>there"</a>', ["1", 'there"']),
    ],
)
def test_markup_far_above_an_element_still_counts(before, after, expected):
    assert extract_tags(f"{before}\n{FAR}{after}", "a") == expected


def insides_in_tree(nodes, name):
    roots = [node for node in nodes if node.tag_name]
    named = [node for root in roots for node in [root] * (root.tag_name.lower() == name) + root.find_all(name)]
    return [visible(node.inner) for node in named]


@given(soup(TAG_FRAGMENTS), soup(TAG_FRAGMENTS))
def test_extract_tags_finds_what_the_tree_holds(before, after):
    text = f"{before.replace('<a', '<b').replace('<A', '<b')}\n{FAR}<a>{after}"
    found = extract_tags(text, "a", include_thoughts=True)
    assert [visible(inside) for inside in found] == insides_in_tree(parse_tags(text), "a")


@given(*[soup(TAG_FRAGMENTS, max_size=5)] * 3, st.sampled_from(["", "<think>\n<c>draft</c>\n</think>"]))
def test_a_lone_element_is_the_one_that_the_tree_holds(before, inside, after, thoughts):
    for gap in ("", "\n"):
        text = f"{thoughts}{before}{gap}<c>{inside}</C>{after}"
        assert [visible(inside) for inside in extract_tags(text, "c")] == insides_in_tree(parse(text).tags, "c")


@pytest.mark.parametrize("wide", ["", *WIDTHS])
@pytest.mark.parametrize("name", ["a", "abcdefg", "abcdefgh", "abcdefghi", "abcdefgh_j", "aé", "abcdefg界"])
def test_a_name_is_compared_to_its_last_character(name, wide):
    near = name[:-1] + ("z" if name.isascii() else "畍")
    text = f"<{near}>0</{near}><{name}>1</{near}>{wide}</{name.upper()}>\n<{name}x>2</{name}x>"
    assert extract_tags(text, name) == [f"1</{near}>{wide}"]
    assert [node.tag_name for node in parse_tags(text)] == [near, name, f"{name}x"]
