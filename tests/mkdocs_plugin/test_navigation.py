"""Entries of the navigation and of the search that could pass for one another, or for the rule."""

import json

from selectolax.lexbor import LexborHTMLParser

from tests.support.documents import canonical, page
from tests.support.sites import ATTACK, SITE, article, build

FILES = {
    "mkdocs.yml": SITE.replace("material", "material, features: [navigation.footer]"),
    "sayso.toml": 'kb = ["kb"]\nexclude = ["kb/template.md", "kb/attic.md"]\n',
    "kb/names-v1.md": page("Names", role="historical"),
    "kb/names-v2.md": canonical("Names", "[names]", supersedes="[names-v1.md]"),
    "kb/billing/setup.md": page("Setup", role="reference"),
    "kb/shipping/setup.md": page("Setup", role="reference"),
    "kb/template.md": page("Fill in", title=f'"Title {ATTACK}"', status="Draft"),
    "kb/attic.md": page("Attic"),
}


def texts(html, selector):
    return [" ".join(node.text().split()) for node in LexborHTMLParser(html).css(selector)]


def test_an_automatic_navigation_and_the_search_tell_entries_apart(box):
    build(box, FILES)
    html = box.read("site/sayso/topics/index.html")
    entries = texts(html, ".md-nav--primary a.md-nav__link")
    assert {"(History) Names (v1)", "Names (v2)", f"(Template) Title {ATTACK}", "(Unchecked) Attic"} <= set(entries)
    assert entries.count("Setup") == 2  # their sections tell them apart
    assert ATTACK not in html
    assert "md-status--Draft" not in html

    overviews = [entry for entry in entries if entry in ("Graph", "Health", "History", "Owners", "Topics")]
    assert overviews == ["Topics", "Owners", "History", "Health", "Graph"]
    assert texts(html, ".md-footer__title .md-ellipsis") == ["Platform", "Owners"]

    hits = json.loads(box.read("site/search/search_index.json"))["docs"]
    titles = {texts(hit["title"], "body")[0].replace("\N{WORD JOINER}", "") for hit in hits}
    assert {"(History) Names (v1)", "Names (v2)", "Replaces Names (v1)", "(Unchecked) Attic"} <= titles


def test_a_plugin_that_comes_later_keeps_its_markdown_extension(box):
    files = {
        "mkdocs.yml": SITE.replace("sayso]", "sayso, tags]"),
        "kb/tags.md": page("Tags", "<!-- material/tags -->", role="reference"),
        "kb/ftp.md": page("FTP", role="historical", tags="[files]"),
    }
    build(box, files)
    assert texts(article(box, "tags"), "h2 + ul a") == ["[History] FTP"]
