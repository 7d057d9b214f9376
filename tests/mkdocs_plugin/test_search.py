"""Real searches on built sites: every hit says whether it holds, and old words lead to the successor."""

import json
import subprocess
import sys

import pytest

from tests.support.browser import serious_faults, served, tab
from tests.support.documents import BASE, canonical, page
from tests.support.sandbox import program
from tests.support.sites import ATTACK, SITE, build

ODD_TITLE = f'Quills & "ink" {ATTACK}'
SERIES = {
    "kb/0004-pigeons.md": page(
        "Pigeon post",
        "Birds carry it.\n\n## Lofts\n\nA dovecote has a ledger, a ledger, a ledger.\n\n## Parcels\n\nNo.",
        role="historical",
    ),
    "kb/0005-telegraph.md": page("Telegraph", "We tap morse.", role="historical", supersedes="[0004-pigeons.md]"),
    "kb/0006-mail.md": canonical("Mail", "[mail]", "Write it.", supersedes="[0005-telegraph.md]"),
    "kb/0007-chat.md": canonical("Chat", "[chat]", "Type it.", supersedes="[0005-telegraph.md]"),
    "kb/0008-books.md": canonical(
        "Books", "[books]", "We weigh parcels, and note each in a ledger. See [this](0010-drones.md)."
    ),
    "kb/0009-smoke.md": page("Smoke signals", "No.\n\n## Fuel\n\nDamp bracken.", status="rejected", role="historical"),
    "kb/0010-drones.md": page("Drones", "Soon.\n\n## Range\n\nOne furlong.", role="draft", owner="platform"),
    "kb/0011-fax.md": page("Fax", "Thermal paper.", role="historical"),
    "kb/0012-unlisted.md": canonical("Unlisted", "[fax]", supersedes="[0011-fax.md]", search="{exclude: true}"),
    "kb/0013-secret.md": page("Secret", "A cipher.", role="historical", search="{exclude: true}"),
    "kb/0014-quills.md": page(
        ODD_TITLE.replace("<", "&lt;"), f"Goose feathers.\n\n## Nibs `{ATTACK}`\n\nSharpen.", role="historical"
    ),
    "kb/0015-pens.md": canonical(
        "Pens", "[pens]", supersedes="[0013-secret.md, 0014-quills.md]", tags=f'["{ATTACK}"]', search="{boost: 2}"
    ),
    "kb/0016-weights.md": canonical("Weights", "[weights]", "In grams.", amends="[0008-books.md]"),
}
DEFAULT_THEME = "site_name: Notes\ndocs_dir: kb\nplugins: [sayso, search]\n"
ZENSICAL = '[project]\nsite_name = "Notes"\ndocs_dir = "build/docs"\ntheme.font = false\n'

_READ_HITS = """links => links.map(link => [
    link.pathname.replaceAll("/", ""),
    [...link.querySelectorAll("h1, h2, menu")].map(part => part.textContent).join(" ") || link.textContent,
])"""


def searcher(field, links):
    """Return a function that types a query and gives each hit's page and heading."""

    def search(query):
        field.fill("qqqqzzzz")
        field.press("End")
        links.first.wait_for(state="detached")
        field.fill(query)
        field.press("End")
        links.first.wait_for(state="attached")
        return [(name, heading.replace("\u2060", "")) for name, heading in links.evaluate_all(_READ_HITS)]

    return search


def names(hits):
    return list(dict.fromkeys(name for name, _ in hits))


def entries(box):
    return json.loads(box.read("site/search/search_index.json"))["docs"]


def test_material(box):
    build(box, SERIES)
    with served(box.root / "site") as address, tab(viewport={"width": 1300, "height": 800}) as reader:
        reader.goto(address)
        field = reader.get_by_placeholder("Search")
        field.click()
        reader.get_by_text("Type to start searching").wait_for()
        search = searcher(field, reader.locator(".md-search-result__link"))

        assert search("dovecote") == [
            ("0006-mail", "Mail"),
            ("0006-mail", "Replaces Pigeon post"),
            ("0007-chat", "Chat"),
            ("0007-chat", "Replaces Pigeon post"),
            ("0004-pigeons", "(History) Pigeon post"),
            ("0004-pigeons", "(History) Lofts"),
        ]
        assert "dovecote" not in reader.locator(".md-search-result__item").first.text_content()
        for query in ("lofts", "pigeon post", "0004"):
            assert names(search(query)) == ["0006-mail", "0007-chat", "0004-pigeons"]
        for query in ("ledger", "parcels"):
            assert search(query)[0] == ("0008-books", "(Amended) Books")
        assert search("bracken") == [("0009-smoke", "(History) Smoke signals"), ("0009-smoke", "(History) Fuel")]
        assert search("furlong") == [("0010-drones", "(Draft) Drones"), ("0010-drones", "(Draft) Range")]
        assert search("thermal") == [("0011-fax", "(History) Fax")]
        assert names(search("canary history draft amended replaces earlier cipher")) == ["0003-rollout"]

        assert search("sharpen") == [
            ("0015-pens", "Pens"),
            ("0015-pens", f"Replaces {ODD_TITLE}"),
            ("0014-quills", f"(History) {ODD_TITLE}"),
            ("0014-quills", f"(History) Nibs {ATTACK}"),
        ]
        assert reader.locator(".md-search-result img").count() == 0
        reader.set_viewport_size({"width": 320, "height": 700})
        assert reader.locator(".md-search-result .sayso-mark").last.is_visible()
        assert serious_faults(reader, '.md-search-result [class*="sayso-"]') == []

        field.press("Enter")
        reader.wait_for_url("**/0015-pens/#replaces-*")
        reader.locator(":target").wait_for(state="attached")
    assert [entry["boost"] for entry in entries(box) if entry["location"] == "0015-pens/"] == [2]


@pytest.mark.parametrize("prebuilt", [False, True])
def test_the_default_theme(box, prebuilt):
    config = DEFAULT_THEME
    if prebuilt:
        program("node")
        config = config.replace("[sayso, search]", "[{search: {prebuild_index: true}}, sayso]")
    build(box, SERIES | {"mkdocs.yml": config})
    with served(box.root / "site") as address, tab() as reader:
        with reader.expect_console_message(lambda message: "search ready" in message.text):
            reader.goto(address)
        reader.get_by_role("link", name="Search").click()
        search = searcher(reader.locator("#mkdocs-search-query"), reader.locator("#mkdocs-search-results a"))

        assert sorted(search("dovecote")) == [
            ("0006-mail", "Mail (replaces “Pigeon post”)"),
            ("0007-chat", "Chat (replaces “Pigeon post”)"),
        ]
        assert search("0004") == [("0004-pigeons", "[History] Pigeon post")]
        assert set(search("ledger")) == {("0008-books", "[Amended] Books")}
        assert set(search("furlong")) == {("0010-drones", "[Draft] Drones"), ("0010-drones", "[Draft] Range")}
        assert set(search("thermal")) == {("0011-fax", "[History] Fax")}
        assert search("sharpen") == [("0015-pens", f"Pens (replaces “{ODD_TITLE}”)")]
        assert names(search("canary cipher canonical")) == ["0003-rollout"]


def test_an_export_built_with_zensical(box):
    box.write(BASE | SERIES | {"zensical.toml": ZENSICAL, "kb/index.md": page("Home", role="reference")})
    for command in (["sayso", "export", "build/docs"], ["zensical", "build"]):
        subprocess.run([sys.executable, "-m", *command], cwd=box.root, capture_output=True, check=True)
    with served(box.root / "site") as address, tab(viewport={"width": 1300, "height": 800}) as reader:
        reader.goto(f"{address}0006-mail/")
        assert "dovecote" not in reader.locator("article").inner_text()
        reader.get_by_role("dialog", include_hidden=True, name="Search").last.wait_for(state="attached")
        reader.locator(".md-search__button").click()
        search = searcher(reader.get_by_role("combobox"), reader.get_by_role("option"))

        assert search("dovecote") == [
            ("0006-mail", "lofts: Replaces Pigeon post Mail"),
            ("0007-chat", "lofts: Replaces Pigeon post Chat"),
            ("0004-pigeons", "Lofts [History] Pigeon post"),
        ]
        for query in ("birds", "lofts", "morse", "carry"):
            assert names(search(query))[0] == "0006-mail"
        assert sorted(names(search("ledger"))) == ["0004-pigeons", "0008-books"]
        assert search("furlong") == [("0010-drones", "Range [Draft] Drones")]
        assert search("feathers")[0][1].endswith(f"Replaces {ODD_TITLE} Pens")
        assert reader.get_by_role("listbox").locator("img").count() == 0
    assert "cipher" not in box.read("site/search.json")


def test_the_offline_plugin_gets_the_marked_index_in_any_order(box):
    build(box, {"mkdocs.yml": SITE.replace("[search, sayso]", "[offline, sayso, search]")})
    assert box.read("site/search/search_index.js") == f"var __index = {box.read('site/search/search_index.json')}"
    assert [entry["location"][:28] for entry in entries(box) if "JWT" in entry["title"]] == [
        "0001-jwt.html",
        "0002-sessions.html#replaces-",
    ]


@pytest.mark.parametrize("plugins", ["[sayso]", "[{search: {enabled: false}}, sayso]"])
def test_a_site_without_a_search_gets_no_index(box, plugins):
    build(box, {"mkdocs.yml": SITE.replace("[search, sayso]", plugins)})
    assert not (box.root / "site/search").exists()


def test_a_dirty_rebuild_marks_also_the_pages_that_it_leaves_alone(box):
    build(box, {"kb/0009-waves.md": page("Waves", role="reference")})
    successor = canonical("Waves", "[waves]", supersedes="[0003-rollout.md]")
    as_serve_does = f"""
import pathlib, shutil
from mkdocs.commands.build import build
from mkdocs.config import load_config
shutil.rmtree("site")
config = load_config()
config.plugins.on_startup(command="serve", dirty=True)
build(config, dirty=True)
pathlib.Path("kb/0009-waves.md").write_text({successor!r})
build(load_config(), dirty=True)
"""
    subprocess.run([sys.executable, "-c", as_serve_does], cwd=box.root, capture_output=True, check=True)
    titles = {entry["location"][:20]: entry["title"] for entry in entries(box)}
    assert titles["0001-jwt/"].count("History") == titles["0003-rollout/"].count("History") == 1
    assert titles["0009-waves/#replaces"].endswith("Replaces Rollout")
