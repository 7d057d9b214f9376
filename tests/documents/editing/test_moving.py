import random

import pytest

from sayso import Project
from sayso.documents.links.references import ProjectLinks
from tests.documents.links.test_cases import cases
from tests.support.documents import BASE, CONSUMER, canonical, page
from tests.support.sandbox import Sandbox


def test_each_link_keeps_its_manner(box):
    text = '[a](./a.md#a "t") [b](/a.md) <a href="a.md?x=1">c</a> `[d](a.md)` [e][r]\r\n\r\n[r]: <a.md>\r\n'
    box.write({"README.md": text, "a.md": "# A\n\n[up](README.md) [self](#a) [gone](gone.md)\n"})
    box.json("mv", "a.md", "d/b (1).md", code=0)
    new = "d/b%20%281%29.md"
    assert box.read("README.md") == text.replace("a.md", new).replace(f"`[d]({new})`", "`[d](a.md)`")
    assert box.read("d/b (1).md") == "# A\n\n[up](../README.md) [self](#a) [gone](../gone.md)\n"


def test_front_matter_follows(box):
    by_number = page("Older", role="historical", status='"superseded by ADR-1"', superseded_by="[1]")
    box.write(BASE | {"kb/older.md": by_number, "CLAUDE.md": "@kb/0001-jwt.md and `src/auth/login.py`\n"})
    for old, new in (
        ("kb/0001-jwt.md", "kb/history/"),
        ("src/auth", "src/login"),
        ("kb/owners/platform.md", "kb/core.md"),
    ):
        box.json("mv", old, new, code=0)
    assert box.findings() == []
    assert 'supersedes: [history/0001-jwt.md]\napplies_to: ["src/login/**"]' in box.read("kb/0002-sessions.md")
    assert 'status: "superseded by history/0001-jwt.md"\nsuperseded_by: [history/0001-jwt.md]' in box.read(
        "kb/older.md"
    )
    assert box.read("CLAUDE.md") == "@kb/history/0001-jwt.md and `src/login/login.py`\n"


def test_a_folder_keeps_its_inner_links_as_they_are(box):
    inner = canonical("A", "a", "[b](././b.md) [c](../0003-rollout.md)", supersedes="b")
    box.write(BASE | {"kb/d/a.md": inner, "kb/d/b.md": page("B", role="historical")}).run("mv", "kb/d", "kb/x/y")
    assert box.read("kb/x/y/a.md") == inner.replace("../", "../../")


def test_suppressions_and_pins_follow(box, tmp_path):
    Sandbox(tmp_path / "standards").write(BASE)
    box.write(CONSUMER | {"kb/release.md": CONSUMER["kb/release.md"] + "[x](gone.md)\n"})
    box.run("check", "--suppress-all")
    box.run("consistency", "--accept")
    box.run("mv", "kb/release.md", "kb/d/release.md")
    assert box.findings() == box.json("consistency", code=0)["findings"] == []


def test_a_referrer_that_does_not_parse_stops_the_move(box):
    before = box.write({"a.md": "# A\n", "b.md": "---\nx: [\n---\n[a](a.md)\n"}).snapshot()
    assert box.json("mv", "a.md", "c.md", code=1)["error"]["code"] == "unparsed"
    assert box.snapshot() == before


@pytest.mark.parametrize("files", [*cases("github"), *cases("mkdocs"), *cases("sites")])
def test_no_move_breaks_a_link_under_any_renderer(box, files):
    def sound():
        return sum(reference.verdict.sound for reference in ProjectLinks(Project(box.root)))

    box.write(files)
    special = ("README", "index", "CLAUDE", "AGENTS", "/.", "real/", "parts/")
    movable = [p for p, text in files.items() if p.endswith((".md", ".mdx", ".png")) and not text.startswith("->")]
    before, chance = sound(), random.Random(0)
    for path in (path for path in movable if not any(word in f"/{path}" for word in special)):
        folder, slash, name = path.rpartition("/")
        box.json("mv", path, f"{folder}{slash}{chance.choice(['deep/', 'deep/er/'])}{name}", code=0)
        assert sound() >= before, path


@pytest.mark.parametrize("settings", ["", 'kb = ["kb"] # ours\n'])
def test_a_governed_folder_stays_governed(box, settings):
    box.write(BASE).write({"sayso.toml": settings, "kb/a.md": "# No role\n"})
    assert box.json("mv", "kb", "docs")["undecided"] == []
    assert box.findings() == [("docs/a.md", 1, "role/missing")]


def test_a_comma_in_the_new_name(box):
    box.write(BASE | {"kb/a.md": page("A", role="draft", supersedes="3")}).run(
        "mv", "kb/0003-rollout.md", "kb/d/a, #b.md"
    )
    assert box.findings() == []


def test_settings_that_name_the_old_path_are_left_for_a_person(box):
    others = {".github/workflows/ci.yml": 'paths: ["shop/**"]\n', "package.json": '{"name": "shop"}', "a.md": "# A\n"}
    box.write({"shop/a.py": "A = 1\n", **others, "$": "sayso baseline capture shop"})
    notes = box.json("mv", "shop", "src/shop", code=0)["undecided"]
    assert [note["path"] for note in notes] == [".github/workflows/ci.yml", ".sayso/baselines/default.json"]
    assert "shop is gone. If it has moved" in box.run("baseline", "compare").output
