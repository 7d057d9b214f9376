"""Wherever a reader meets a document, they see whether it holds."""

import subprocess
import sys

from tests.support.browser import serious_faults, served, tab
from tests.support.documents import BASE, page
from tests.support.sites import ATTACK, build

LONG = "\n\n".join(f"## Part {number}\n\n" + "Words. " * 90 + f"[Link {number}](#part-0)" for number in range(8))
SERIES = {
    "kb/index.md": page(
        "Home", "See [the first](0001-jwt.md#part-4), [queues](../adr/0001-queue.md).", role="reference"
    ),
    "kb/0001-jwt.md": page("Sign in with JWT", LONG, role="historical"),
    "kb/next/index.md": page("Passkeys", role="draft", title=f'"Passkeys {ATTACK}"'),
    "kb/next/notes.md": page("Notes", role="reference"),
    "kb/owners/platform.md": page("Platform", role="owner"),
    "adr/0001-queue.md": page("1. One queue", f"Status: Accepted\n\n{LONG}"),
    "adr/0002-retries.md": page("2. Retries", "Status: Accepted\n\nAmends: [ADR 1](0001-queue.md)"),
}
THEME = """\
site_name: Notes
docs_dir: kb
plugins: [search, {sayso: {publish: [adr]}}]
theme:
  name: material
  features: [navigation.footer, navigation.indexes, navigation.path]
  palette:
    - {media: "(prefers-color-scheme: light)", scheme: default}
    - {media: "(prefers-color-scheme: dark)", scheme: slate}
"""
NAV = """\
nav:
  - index.md
  - Tokens: 0001-jwt.md
  - 0002-sessions.md
  - Coming: [next/index.md, next/notes.md]
  - adr/0001-queue.md
"""
WINDOWS = [(320, 600, "light"), (390, 800, "dark"), (1280, 800, "light"), (1280, 800, "dark")]


def words(locator):
    return [" ".join(text.split()) for text in locator.all_text_contents()]


def assert_reminded_on_arrival(reader, url, saying):
    reader.goto("about:blank")
    reader.goto(f"{url}#part-4")
    reminder = reader.locator(".sayso-reminder")
    reminder.wait_for()
    assert words(reminder) == [saying]
    place = reminder.bounding_box()
    heading = reader.locator("#part-4").bounding_box()
    assert 0 < heading["y"] + heading["height"] < place["y"]
    assert place["y"] + place["height"] <= reader.viewport_size["height"]
    assert reader.evaluate("document.documentElement.scrollWidth <= innerWidth")


def test_the_mark_is_wherever_the_title_is(box):
    build(box, SERIES | {"mkdocs.yml": THEME + NAV})
    with served(box.root / "site") as address, tab(java_script_enabled=False) as reader:
        reader.goto(f"{address}0002-sessions/")
        entries = words(reader.locator(".md-nav--primary a.md-nav__link"))
        assert {"(History) Tokens", "(Draft) Coming", "(Amended) 1. One queue", "Server-side sessions"} <= set(entries)
        assert words(reader.locator(".md-footer__title .md-ellipsis")) == [
            "[History] Tokens",
            f"[Draft] Passkeys {ATTACK}",
        ]
        reader.goto(f"{address}next/notes/")
        assert words(reader.locator(".md-path__link")) == ["Home", "[Draft] Coming"]

        reader.goto(address)
        assert words(reader.locator("article > p a")) == ["the first (History)", "queues (Amended)"]
        reader.goto(f"{address}0001-jwt/")
        assert reader.title() == "[History] Sign in with JWT - Notes"
        description = reader.locator("meta[name=description]").get_attribute("content")
        assert description == "History, no longer in force: Sign in with JWT. Replaced by Server-side sessions."


def test_a_reader_who_arrives_at_an_anchor_is_told(box):
    build(box, SERIES | {"mkdocs.yml": THEME})
    with served(box.root / "site") as address, tab() as reader:
        reader.add_init_script("if (location.host) localStorage.clear()")  # or the theme keeps its first palette
        for width, height, scheme in WINDOWS:
            reader.set_viewport_size({"width": width, "height": height})
            reader.emulate_media(color_scheme=scheme)
            assert_reminded_on_arrival(reader, f"{address}adr/0001-queue/", "Amended: changed in part See 2. Retries")
            assert serious_faults(reader) == []
            saying = "History: no longer in force Now: Server-side sessions"
            assert_reminded_on_arrival(reader, f"{address}0001-jwt/", saying)
            assert serious_faults(reader) == []
            assert reader.locator("[data-md-color-scheme=slate]:is(body)").count() == (scheme == "dark")

            reminder = reader.locator(".sayso-reminder")
            for number in range(4, 8):
                reader.keyboard.press("Tab")
                focused = reader.locator(":focus")
                assert focused.inner_text() == f"Link {number}"
                place = focused.bounding_box()
                assert place["y"] + place["height"] < reminder.bounding_box()["y"]
        reminder.locator("a").press("Enter")
        reader.wait_for_url("**/0002-sessions/")
        assert reminder.count() == 0


def test_the_default_theme_shows_the_marks(box):
    build(box, SERIES | {"mkdocs.yml": THEME.partition("theme:")[0] + NAV})
    assert "[History] Tokens</a>" in box.read("site/index.html")
    assert "<title>[History] Tokens" in box.read("site/0001-jwt/index.html")


def test_an_export_carries_the_same_into_zensical(box):
    box.write(BASE | SERIES | {"mkdocs.yml": THEME})
    assert box.run("export", "build/docs").exit_code == 0
    settings = '[project]\nsite_name = "Notes"\ndocs_dir = "docs"\nextra_css = ["sayso/sayso.css"]\n'
    settings += 'theme.font = false\nnav = ["index.md", {Tokens = "0001-jwt.md"}, "adr/0001-queue.md"]\n'
    box.write({"build/zensical.toml": settings})
    subprocess.run([sys.executable, "-m", "zensical", "build"], cwd=box.root / "build", check=True, capture_output=True)
    with served(box.root / "build/site") as address, tab() as reader:
        reader.goto(address)
        entries = words(reader.locator(".md-nav--primary a.md-nav__link"))
        assert {"Tokens no longer in force", "[Amended] 1. One queue changed in part"} <= set(entries)
        assert words(reader.locator("article > p a")) == ["the first (History)", "queues (Amended)"]
        saying = "History: no longer in force Now: Server-side sessions"
        assert_reminded_on_arrival(reader, f"{address}0001-jwt/", saying)
        assert reader.title() == "[History] Sign in with JWT - Notes"
        assert serious_faults(reader) == []
