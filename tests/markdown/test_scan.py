"""The quick scan, held to markdown-it-py and to Python-Markdown."""

import re
from html import unescape
from urllib.parse import unquote

import markdown
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from sayso.markdown.dialect import Dialect
from sayso.markdown.parse import parse
from sayso.renderers.docusaurus.syntax import MdxDialect
from sayso.renderers.generic.syntax import GenericDialect
from sayso.renderers.mkdocs.syntax import MkDocsDialect
from sayso.renderers.obsidian.syntax import ObsidianDialect

ORACLE = MarkdownIt("commonmark").enable("strikethrough")
INLINE = st.lists(
    st.sampled_from(
        [
            *("word", "Größe", "two words", "*em*", "`code`", "`[no](no.md)`", "&amp;", "\\[x](no.md)", "C#"),
            *("[a](a.md)", "![i](i.png)", "[![i](i.png)](b.md#c)", "[s](<s p.md>)", '[t](t(1).md "t")', "<b>"),
        ]
    ),
    min_size=1,
    max_size=3,
).map(" ".join)
OPENERS = ["", "", "", "# ", "## ", "- ", "1. ", "> ", "  ", "    ", "> ## ", "- # "]
LINE = st.one_of(
    st.tuples(st.sampled_from(OPENERS), INLINE).map("".join),
    st.sampled_from(
        ["", "", "", "```", "~~~", "  ```", "===", "---", "<!--", "-->", "<div>", "<pre>", "</pre>", "# A b"]
    ),
)
DOCUMENT = st.lists(st.tuples(LINE, st.sampled_from(["\n", "\n\n"])).map("".join), max_size=14).map("".join)


def oracle(text):
    tokens, links, headings = ORACLE.parse(text), [], []
    for before, token in zip([None, *tokens], tokens, strict=False):
        children = token.children or []
        links += [unquote(child.attrs.get("href") or child.attrs["src"]) for child in children if child.attrs]
        if before and before.type == "heading_open":
            words = (child.content or " " for child in children if child.type in ("text", "code_inline", "softbreak"))
            headings.append((int(before.tag[1]), before.map[0] + 1, "".join("".join(words).split())))
    return links, headings


@given(DOCUMENT)
@settings(max_examples=600)
def test_links_and_headings_are_those_of_markdown_it(body):
    text = f"Start.\n\n{body}"
    page = parse(text, Dialect())
    headings = [(found.level, found.line, "".join(found.text.split())) for found in page.headings]
    assert ([link.target for link in page.links], headings) == oracle(text)


@pytest.mark.parametrize(
    "dialect",
    [Dialect(), GenericDialect(), MdxDialect(), ObsidianDialect(), MkDocsDialect(extensions=("admonition",))],
    ids=repr,
)
@given(DOCUMENT, st.sampled_from(["", "!!! note\n    ", "#Tight ", "   <Tab> ", "%% é %% "]))
def test_a_target_is_written_where_the_scan_says(dialect, body, opening):
    lines = (opening + body).split("\n")
    for link in parse(opening + body, dialect).links:
        assert lines[link.target_line - 1].startswith(link.written, link.target_column - 1)


WORDS = [
    "Use",
    "use_1",
    "_1",
    "é",
    "ß",
    "概要",
    "&",
    "-",
    "a--b",
    "`x_y`",
    "*em*",
    "[l](a.md)",
    "1.5",
    "(q)",
    "&lt;",
    "<b>z</b>",
]
HEADING = st.tuples(
    st.lists(st.sampled_from(WORDS), min_size=1, max_size=3).map(" ".join),
    st.sampled_from(["", "", " {#use}", " { .c }"]),
)


@given(st.lists(HEADING, min_size=1, max_size=6))
def test_mkdocs_anchors_are_those_of_python_markdown(headings):
    text = "".join(f"## {words}{attributes}\n\n" for words, attributes in headings)
    built = re.findall(r'<h2[^>]* id="([^"]*)"', markdown.markdown(text, extensions=["toc", "attr_list"]))
    assert parse(text, MkDocsDialect(extensions=("attr_list",))).slugs == [unescape(name) for name in built]


@pytest.mark.parametrize(
    ("text", "line"),
    [
        ("a\n\n````\nx\n```\n", 3),
        ("```\n", 1),
        ("```\nx\n```", None),
        ("> ```\n> x\n> ```\n", None),
        ("- ```\n  x\n\nprose closes the item\n\nand more\n", None),
        ("    ```\n    indented code\n", None),
    ],
)
def test_unclosed_fences(text, line):
    assert [defect.line for defect in parse(text, Dialect()).defects] == ([line] if line else [])


def test_a_conflict_inside_a_fence_is_an_example():
    assert not parse("```\n<<<<<<< HEAD\na\n=======\nb\n>>>>>>> topic\n```\n", Dialect()).defects
