"""The pictures, as a reader's browser shows them."""

import re
import subprocess
import sys
from datetime import date

import pytest

from sayso.documents.knowledge.base import KnowledgeBase
from sayso.project.project import Project
from sayso.publish.site.pictures.arrangement import Arrow, arrange
from sayso.publish.site.pictures.chains import chains_of
from sayso.publish.site.pictures.dates import date_of
from tests.support.browser import serious_faults, served, tab
from tests.support.documents import BASE, canonical, page
from tests.support.sites import ATTACK, SITE, article, build

AWKWARD_TITLES = [
    "Keep every billing event in one queue until each regional service has confirmed it, however long that takes " * 2,
    "すべての請求イベントを各地域のサービスが確認するまで一つのキューに保持する",
    "الاحتفاظ بكل حدث فوترة في قائمة انتظار واحدة حتى تؤكده كل خدمة",
    "Unbroken" * 20,
    f'"Quoted" | piped & *starred* {ATTACK}',
]
HUB = {
    "kb/hub.md": canonical("Hub", "[hub]", consumes="[auth]", supersedes="[old/r19.md]", amends="[0003-rollout.md]"),
    "kb/fix.md": canonical("Fix", "[fix]", amends="[hub.md, 0003-rollout.md]"),
    "kb/next.md": page("Next", role="draft", consumes="[hub]"),
    **{
        f"kb/user{n}.md": canonical("User", f"[use/{n}]", title=f"'{title}'", consumes="[hub]")
        for n, title in enumerate(AWKWARD_TITLES * 2)
    },
    "kb/old/r0.md": page("Record 0", role="historical", date="2000-01-01"),
    **{
        f"kb/old/r{n}.md": page(f"Record {n}", role="historical", date=f"{2000 + n}-01-01", supersedes=f"r{n - 1}.md")
        for n in range(1, 20)
    },
}
PALETTE = "palette: [{media: '(prefers-color-scheme: light)'}, {media: '(prefers-color-scheme: dark)', scheme: slate}]"
ZENSICAL = """[project]
site_name = "Notes"
docs_dir = "out"
extra_css = ["sayso/sayso.css"]
theme.font = false
theme.palette = [{media = "(prefers-color-scheme: light)"}, {media = "(prefers-color-scheme: dark)", scheme = "slate"}]
"""
OPEN_ALL = "document.querySelectorAll('.sayso-picture details').forEach(details => details.open = true)"
FLAWS = """() => {
    const flaws = [];
    const boxes = [...document.querySelectorAll('.sayso-node, .sayso-label, .sayso-picture summary')];
    const rectangles = boxes.map(box => box.getBoundingClientRect());
    boxes.forEach((box, index) => {
        const own = rectangles[index];
        const overlaps = other => Math.min(own.right, other.right) - Math.max(own.left, other.left) > 1
            && Math.min(own.bottom, other.bottom) - Math.max(own.top, other.top) > 1;
        if (rectangles.slice(index + 1).some(overlaps)) flaws.push(['overlap', box.textContent]);
        if (own.left < 0 || own.right > innerWidth) flaws.push(['off the screen', box.textContent]);
        const spills = box.scrollWidth > box.clientWidth + 1 || box.scrollHeight > box.clientHeight + 1;
        if (spills) flaws.push(['leaves its box', box.textContent]);
        const sizes = [box, ...box.querySelectorAll('*')].map(part => parseFloat(getComputedStyle(part).fontSize));
        if (sizes.some(size => size > 0 && size < 12)) flaws.push(['small', box.textContent]);
    });
    return boxes.length ? flaws : ['no picture'];
}"""


def assert_readable(reader, address):
    for width, scheme in ((320, "dark"), (360, "light"), (1280, "dark"), (1280, "light")):
        reader.set_viewport_size({"width": width, "height": 800})
        reader.emulate_media(color_scheme=scheme)
        reader.goto(address)
        reader.evaluate("localStorage.clear()")  # the theme remembers its colours
        for name in ("hub", "sayso/graph"):
            reader.goto(f"{address}{name}/")
            assert (reader.locator("body").get_attribute("data-md-color-scheme") == "slate") == (scheme == "dark")
            reader.evaluate(OPEN_ALL)
            assert reader.evaluate(FLAWS) == [], (name, width)
            assert reader.locator(".sayso-picture :is(img, em), .sayso-figure p").count() == 0
            if width < 1280:
                assert serious_faults(reader, ".sayso-picture") == [], (name, scheme)


def assert_keyboard_reaches_all(reader, address):
    reader.goto(f"{address}hub/")
    reader.get_by_role("link", name="Its whole chain").focus()
    reached = []
    while not reached or reached[-1] != "As text":
        reader.keyboard.press("Tab")
        focused = reader.locator(".sayso-picture :focus")
        assert focused.evaluate("element => getComputedStyle(element).outlineWidth") == "3px"
        reached.append(" ".join(focused.inner_text().split()))
        if reached[-1] == "and 7 more":
            reader.keyboard.press("Enter")
    assert reached[:6] == [
        "Server-side sessions",
        "Rollout (Amended)",
        "Record 19 (History)",
        "Hub (Amended) This page",
        "Fix",
        "Next (Draft)",
    ]
    assert len(reached) == 18
    assert any(label.startswith(AWKWARD_TITLES[-1]) for label in reached)

    reader.locator(".sayso-node", has_text="Record 19").press("Enter")
    reader.wait_for_url("**/old/r19/")
    reader.goto(f"{address}old/r2/")
    reader.get_by_role("link", name="Its whole chain").press("Enter")
    reader.locator(".sayso-node:target", has_text="2002-01-01").wait_for(state="visible")


def test_pictures_can_be_read_and_walked(box):
    build(box, HUB | {"mkdocs.yml": SITE.replace("material}", f"material, {PALETTE}}}")})
    assert "sayso-neighbourhood" not in box.read("site/index.html")
    assert re.findall('class="sayso-label"[^>]*>([^<]*)', article(box, "hub")) == [
        "consumes",
        "amends",
        "replaces",
        "is amended by",
        "is consumed by",
    ]
    with served(box.root / "site") as address, tab() as reader:
        assert_readable(reader, address)
        assert_keyboard_reaches_all(reader, address)
        assert reader.elsewhere == []


def test_pictures_survive_an_export_to_zensical(box):
    box.write(BASE | HUB | {"zensical.toml": ZENSICAL}).json("export", "out", code=0)
    subprocess.run([sys.executable, "-m", "zensical", "build"], cwd=box.root, check=True, capture_output=True)
    with served(box.root / "site") as address, tab() as reader:
        assert_readable(reader, address)
        assert_keyboard_reaches_all(reader, address)


def test_without_graphviz_a_picture_is_its_text(box, monkeypatch):
    monkeypatch.setitem(sys.modules, "pygraphviz", None)
    box.write(BASE).json("export", "out", code=0)
    assert "\n- This page is consumed by [Rollout](0003-rollout.md).\n" in box.read("out/0002-sessions.md")
    assert "is replaced by [Server-side sessions](../0002-sessions.md)." in box.read("out/sayso/graph.md")
    assert "<svg" not in box.read("out/0002-sessions.md") + box.read("out/sayso/graph.md")


def test_a_cycle_and_an_unpublished_neighbour_are_drawn(box):
    files = {
        "kb/a.md": canonical("A", "[a]", supersedes="[b.md, ../notes/c.md]"),
        "kb/b.md": canonical("B", "[b]", supersedes="[a.md]"),
        "notes/c.md": page("C"),
    }
    box.write(BASE | files).run("export", "out")
    assert "not on this site" in box.read("out/a.md")
    assert "notes/c.md" in box.read("out/sayso/files.md")
    assert box.read("out/sayso/graph.md").count(">replaced by<") == 4  # with the one of the base


def test_a_record_follows_what_it_changed_whatever_its_date(box):
    files = {
        "kb/1-a.md": canonical("A", "[a]", date="2024-01-01"),
        "kb/2-b.md": canonical("B", "[b]", date="2022-01-01", amends="1-a.md"),
        "kb/3-c.md": canonical("C", "[c]", date="2021-01-01", amends="1-a.md"),
    }
    knowledge = KnowledgeBase(Project(box.write(BASE | files).root))
    [chain] = chains_of(knowledge, list(files))
    assert list(chain.dates) == ["kb/1-a.md", "kb/3-c.md", "kb/2-b.md"]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ('---\ndate: "2021-03-04T10:00"\n---\n# A\n', date(2021, 3, 4)),
        ("# A\n\n- **Date**: March 4, 2021\n", date(2021, 3, 4)),
        ("# A\n\n| Created | 04-Mar-2021 |\n", date(2021, 3, 4)),
        ("# A\n\n## Date\n\n2021/03/04\n\n## Context\n\n2019-01-01\n", date(2021, 3, 4)),
        ("# A\n\n## Changelog\n\n- 2022-01-01: Revised\n- 2021-03-04: First\n", date(2021, 3, 4)),
        ("---\ncreated: 2020-01-01\ndate: 2021-03-04\n---\n# A\n", date(2021, 3, 4)),
        ("# A\n\n## Changelog\n\n- 2022-01-01: Revised\n- 04-03-2021: First\n", None),
        ("# A\n\nDate: 04-03-2021\n", None),
        ("# A\n\nDate: 2021-13-40\n", None),
        ("---\nreview_by: 2021-03-04\n---\n# A\n\nWe met on 2021-03-04.\n", None),
        ("# A\n\n```yaml\ndate: 2021-03-04\n```\n", None),
    ],
)
def test_dates(box, text, expected):
    knowledge = KnowledgeBase(Project(box.write({"a.md": text}).root))
    assert date_of(knowledge, "a.md") == expected


def test_the_arrows_of_a_column_are_straight():
    arrows = (Arrow(1, "replaces", 0, "replaces"), Arrow(1, "is replaced by", 2, "replaces"))
    lines = [stroke for stroke in arrange((0, 1, 2), arrows).strokes if stroke.css_class == "sayso-line-replaces"]
    assert len(lines) == 4
    assert len({x for line in lines for x in re.findall(r"\d+", line.path_data)[::2]}) == 1
