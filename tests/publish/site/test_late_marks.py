"""Marks on the links that only the generator makes, in a real browser."""

import subprocess
import sys

import pytest
from playwright.sync_api import expect

from tests.support.browser import served, tab
from tests.support.documents import BASE, page
from tests.support.sites import SITE, build

FILES = {
    "kb/index.md": page("Home", role="reference"),
    "kb/old é.md": page("Pigeons", "Birds.\n\n## Lofts\n\nA dovecote has a ledger.", role="historical"),
    "kb/books.md": page("Books", "## Entries\n\nKeep a ledger with a quill.", role="reference"),
    "kb/next/README.md": page("Drones", role="draft"),
}
ZENSICAL = """[project]
site_name = "Notes"
docs_dir = "out"
theme.font = false
theme.features = ["navigation.footer", "navigation.indexes", "navigation.instant"]
nav = ["index.md", {Post = "old é.md"}, {Accounts = "books.md"}, {Soon = ["next/README.md", "0001-jwt.md"]}]
"""


def test_zensical_marks_a_page_that_nav_gives_a_title(box):
    (box.root / "site").mkdir()
    with served(box.root) as address, tab(viewport={"width": 1300, "height": 800}) as reader:
        box.write(BASE | FILES | {"zensical.toml": f'{ZENSICAL}site_url = "{address}site/"'}).run("export", "out")
        subprocess.run([sys.executable, "-m", "zensical", "build"], cwd=box.root, capture_output=True, check=True)
        reader.goto(f"{address}site/")
        expect(reader.locator(".md-nav__container > a")).to_have_text("Soon not yet in force")
        reader.evaluate("window.wasNotReloaded = true")
        reader.get_by_role("link", name="Next [History] Post").click()
        reader.get_by_role("link", name="Next: Accounts").click()
        expect(reader.locator(".md-footer__link")).to_have_text(["Previous [History] Post", "Next [Draft] Drones"])
        assert reader.evaluate("window.wasNotReloaded")

        reader.get_by_role("dialog", include_hidden=True, name="Search").last.wait_for(state="attached")
        reader.locator(".md-search__button").click()
        headings = {
            "dovecote": ["[History] Lofts"],
            "quill": ["Entries"],
            "birds": ["[History] Pigeons"],
        }
        for query, expected in headings.items():
            reader.get_by_role("combobox").fill(query)
            expect(reader.get_by_role("option").locator("h2")).to_have_text(expected)


@pytest.mark.parametrize("directory_urls", ["true", "false"])
def test_the_links_of_a_snippet_are_marked(box, directory_urls):
    settings = f"{SITE}use_directory_urls: {directory_urls}\nmarkdown_extensions: [pymdownx.snippets]\n"
    snippet = "[a](old%20%C3%A9.md#lofts), [b](old%20%C3%A9.md), [c](next/README.md), [d](books.md)\n"
    home = page("Home", '[e](next/README.md)\n\n--8<-- "parts/links.txt"', role="reference")
    build(box, FILES | {"mkdocs.yml": settings, "parts/links.txt": snippet, "kb/index.md": home})
    with served(box.root) as address, tab() as reader:
        reader.goto(f"{address}site/")
        assert reader.locator("article > p").all_text_contents() == ["e (Draft)", "a (History), b, c (Draft), d"]
    assert sum("marks.js" in file.read_text() for file in (box.root / "site").rglob("*.html")) == 1
