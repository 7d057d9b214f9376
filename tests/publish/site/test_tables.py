"""The overviews in a browser: filtering, sorting, and a phone's width."""

import subprocess
import sys

import pytest

from tests.support.browser import serious_faults, served, tab
from tests.support.documents import BASE, canonical, page
from tests.support.sites import ATTACK, SITE

PAGES = ("", "sayso/health/", "sayso/owners/", "sayso/topics/", "sayso/history/")
OURS = ".sayso-table, .sayso-filter, .sayso-tally, .sayso-byline, .sayso-gaps"
FILES = BASE | {
    "kb/owners/web.md": page("Web " + "W" * 80, role="owner"),
    "kb/odd.md": page(f"Café | `{ATTACK}` " + "x" * 90, role="draft", owner="web"),
    **{f"kb/r{day}.md": canonical(f"Rule {day}", f"[r{day}]", review_by=f"2020-01-{day:02}") for day in range(1, 12)},
}


def built(box, generator):
    box.write(FILES)
    if generator == "zensical":
        box.json("export", "build/docs", code=0)
        settings = 'site_name = "Notes"\ndocs_dir = "build/docs"\nextra_css = ["sayso/sayso.css"]\ntheme.font = false\n'
        settings += 'theme.palette.scheme = "default"\n'
        box.write({"zensical.toml": f"[project]\n{settings}"})
    else:
        box.write({"mkdocs.yml": SITE.replace("material", "material, palette: {scheme: default}")})
    subprocess.run([sys.executable, "-m", generator, "build"], cwd=box.root, check=True, capture_output=True)
    return box.root / "site"


def assert_filters_and_sorts_by_keyboard(browser):
    titles = browser.locator(".sayso-table:not(.sayso-summary) tbody tr:visible td:first-child")
    count = browser.locator(".sayso-filter").get_by_role("status")
    assert count.inner_text() == "14 rows"
    browser.get_by_role("searchbox", name="Filter").fill("cafe draft")
    assert count.inner_text() == "1 of 14 rows"
    assert ATTACK in titles.inner_text()
    assert not browser.locator("h2", has_text="Platform").is_visible()

    browser.get_by_role("searchbox", name="Filter").fill("platform rule")
    browser.get_by_role("button", name="Document").focus()
    browser.keyboard.press("Enter")
    assert titles.all_inner_texts() == [f"Rule {day}" for day in range(1, 12)]
    browser.keyboard.press("Space")
    assert titles.first.inner_text() == "Rule 11"
    assert browser.locator('[aria-sort="descending"]').inner_text() == "Document"


@pytest.mark.parametrize("generator", ["mkdocs", "zensical"])
def test_a_maintainer_works_with_the_overviews(box, generator):
    pytest.importorskip(generator)
    with served(built(box, generator)) as url, tab(reduced_motion="reduce") as browser:
        for address in PAGES:
            browser.goto(url + address)
            for width, scheme in ((360, "default"), (1280, "slate")):
                browser.set_viewport_size({"width": width, "height": 800})
                browser.add_style_tag(content="* { transition: none !important }")
                browser.evaluate("scheme => document.body.dataset.mdColorScheme = scheme", scheme)
                assert browser.evaluate("document.documentElement.scrollWidth") <= width
                assert browser.locator(".sayso-table img").count() == 0
                assert serious_faults(browser, OURS) == []
        browser.goto(url + "sayso/owners/")
        assert_filters_and_sorts_by_keyboard(browser)
