"""Marks on the links that authors write."""

import re

import markdown
import pytest

from sayso.project.project import Project
from sayso.publish.site.document_pages import DocumentPages
from sayso.publish.site.layout import Layout
from sayso.publish.site.markup import mark_badge
from tests.support.documents import BASE, page

REPOSITORY = "https://github.com/team/project/blob/"
FILES = {
    "kb/next/README.md": page("Passkeys", role="draft"),
    "kb/old é.md": page("Old", role="historical"),
    "attic/plan.md": page("Plan", role="historical"),
}


def published(box, body, files=(), **options):
    box.write(BASE | FILES | {"kb/a.md": page("A", body, role="reference")} | dict(files))
    layout = Layout(Project(box.root), "kb", source_url=f"{REPOSITORY}HEAD/", **options)
    text = "\n\n".join(block for block in DocumentPages().make(layout, ())["a.md"].blocks[1:] if isinstance(block, str))
    return text.strip()


def readable(text):
    return text.replace(mark_badge("History"), "HISTORY").replace(mark_badge("Draft"), "DRAFT")


@pytest.mark.parametrize(
    ("written", "expected"),
    [
        ('é [日本](0001-jwt.md#sign-in-with-jwt "t") é', 'é [日本 HISTORY](0001-jwt.md#sign-in-with-jwt "t") é'),
        ("[`a]` *b*](./0001-jwt.md)", "[`a]` *b* HISTORY](0001-jwt.md)"),
        ("[a\nb](0001-jwt.md)", "[a\nb HISTORY](0001-jwt.md)"),
        ("[![x](x.png)](0001-jwt.md)", "[![x](x.png) HISTORY](0001-jwt.md)"),
        ('<a href="0001-jwt.md">a</a>', '<a href="../0001-jwt/">a HISTORY</a>'),
        ('<p>\n<a href="next/README.md">a</a></p>', '<p>\n<a href="../next/">a DRAFT</a></p>'),
        ("[a](next/)", "[a DRAFT](next/README.md)"),
        ("[a](old%20%C3%A9.md)", "[a HISTORY](old%20%C3%A9.md)"),
        ("[a](../attic/plan.md)", f"[a HISTORY]({REPOSITORY}HEAD/attic/plan.md)"),
        (f"[a]({REPOSITORY}main/kb/0001-jwt.md)", f"[a HISTORY]({REPOSITORY}main/kb/0001-jwt.md)"),
        (f"<{REPOSITORY}main/kb/0001-jwt.md>", f"<{REPOSITORY}main/kb/0001-jwt.md> HISTORY"),
    ],
)
def test_a_link_carries_the_mark_of_its_target(box, written, expected):
    assert readable(published(box, written)) == expected


def test_a_row_of_a_table_marks_a_document_once(box):
    table = "| a | b |\n|---|---|\n| [1](0001-jwt.md) | [x](0001-jwt.md) |\n| [2](0001-jwt.md) | |"
    assert re.findall(r"\[(.*?)\]", readable(published(box, table))) == ["1 HISTORY", "x", "2 HISTORY"]


def test_a_link_by_reference_carries_it_too(box):
    html = markdown.markdown(published(box, "[a][r]\n\n[r][]\n\n[r]\n\n[r]: 0001-jwt.md"))
    assert re.sub("<[^>]*>", "", html).split("\n") == ["a (History)", "r (History)", "r (History)"]
    assert html.count('href="0001-jwt.md"') == 3


def test_code_and_links_to_what_holds_stay_as_they_are(box):
    link = "[a](0001-jwt.md)"
    untouched = f"`{link}` <code>{link}</code> [b](0002-sessions.md) [c](#a)\n\n```\n{link}\n```\n\n    {link}\n\n"
    assert readable(published(box, untouched + link)) == f"{untouched}[a HISTORY](0001-jwt.md)"


def test_a_link_in_an_admonition_is_no_code(box):
    settings = {"mkdocs.yml": "site_name: N\ndocs_dir: kb\nplugins: [sayso]\nmarkdown_extensions: [admonition]\n"}
    text = published(box, "!!! note\n\n    See [a](0001-jwt.md).", settings)
    assert readable(text) == "!!! note\n\n    See [a HISTORY](0001-jwt.md)."


def test_a_heading_keeps_its_id(box):
    html = markdown.markdown(published(box, "## Why [JWT](0001-jwt.md) went"), extensions=["toc"])
    assert re.findall('id="(.*?)"', html) == ["why-jwt-went"]
    assert 'data-mark="History"' in html


@pytest.mark.parametrize("options", [{"directory_urls": False}, {"generator_rewrites_html": True}])
def test_raw_html_is_marked_however_its_address_is_written(box, options):
    assert readable(published(box, '<a href="0001-jwt.md">a</a>', **options)).endswith(">a HISTORY</a>")
