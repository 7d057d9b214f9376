"""The ways around the parsers give just what the parsers give."""

from unittest.mock import patch

from hypothesis import given, settings
from hypothesis import strategies as st

from sayso.markdown import flat_yaml, scan
from sayso.markdown.dialect import Dialect
from sayso.markdown.parse import parse
from sayso.markdown.searching import holds
from sayso.markdown.thinning import Thinned, thinned

WORDS = st.lists(
    st.sampled_from(["a", "b_c", "_", " ", "`", "`d`", "` e `", "`f_ `", "*", "#", "[x]", "[y](y.md)", "<b>", "|"]),
    min_size=1,
    max_size=4,
).map("".join)
LINE = st.one_of(
    st.tuples(st.sampled_from(["", "# ", "# ", "##  ", "- ", "> ", "  ", "    "]), WORDS).map("".join),
    st.sampled_from(["```", "~~~", "- ```", "> ```", "===", "<!--", "-->", "<div>", "- <pre>", "[x]: x.md", "|-|"]),
)
DOCUMENT = st.lists(st.tuples(LINE, st.sampled_from(["\n", "\n\n"])).map("".join), max_size=10).map("".join)

VALUE = st.lists(
    st.sampled_from([*"ab1./_-~: #\"'\\[]{},&*!|>é\t\x85\xa0\N{LINE SEPARATOR}", "true", "null", "''", '"q"']),
    max_size=4,
).map("".join)
ITEM = VALUE | st.sampled_from(["a", "1", "null", "a/b.md"])
FLOW_LIST = st.lists(ITEM, max_size=3).map(", ".join).map("[{}]".format)
ENTRY = st.tuples(st.sampled_from(["a: ", "b-c: ", "true: ", "d:  ", "e:"]), VALUE | FLOW_LIST).map("".join)


@given(DOCUMENT)
@settings(max_examples=600)
def test_thinning_changes_no_page(body):
    text = f"Start.\n\n{body}"
    with patch.object(scan, "thinned", lambda text: Thinned(text=text, headings=[], may_define_links=True)):
        whole = parse(text, Dialect())
    assert parse(text, Dialect()) == whole


@given(st.text("<!?a"))
def test_a_text_holds_what_a_plain_search_finds(text):
    assert holds(text, "<!", "<<?") == ("<!" in text or "<<?" in text)


def test_a_plain_heading_needs_no_blank_line_below():
    text, headings, _ = thinned("## The `max_size` of a_b\nProse.\n\nEnd.")
    assert text == "\n\n\nEnd."
    assert [(heading.level, heading.line, heading.text) for heading in headings] == [(2, 1, "The max_size of a_b")]


@given(st.lists(ENTRY, min_size=1, max_size=2))
@settings(max_examples=600)
def test_flat_front_matter_is_read_as_the_parser_reads_it(entries):
    text = "".join(f"{entry}\n" for entry in entries)
    with patch.object(flat_yaml, "load", return_value=None):
        by_the_parser = parse(f"---\n{text}---\n", Dialect())
    assert repr(parse(f"---\n{text}---\n", Dialect())) == repr(by_the_parser)
