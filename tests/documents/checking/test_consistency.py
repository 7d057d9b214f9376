import json

import pytest

from tests.support.documents import BASE, CONSUMER, canonical, page
from tests.support.sandbox import Sandbox, published

RULE = "kb/0003-rollout.md"
CHANGED = {RULE: BASE[RULE].replace("one canary", "two canaries")}


@pytest.fixture
def standards(box, tmp_path):
    other = Sandbox(tmp_path / "standards").commit(BASE)
    box.commit(CONSUMER | {"$": "sayso consistency --accept"})
    return other


def rules(box, *args, code):
    return [found["rule"] for found in box.json("consistency", *args, code=code)["findings"]]


def test_a_change_comes_with_its_diff_and_its_owner(box, standards):
    published("lock").validate(json.loads(box.read("sayso.lock")))
    standards.write(CHANGED)
    [found] = box.json("consistency", code=1)["findings"]
    assert (found["path"], found["line"]) == ("kb/release.md", 5)
    assert "platform (#platform)" in found["fix"]
    assert found["fix"].endswith("-Ship to one canary first.\n+Ship to two canaries first.")
    assert box.json("check", code=0)["unchecked"] == {"rule-in-other-project": 1}


def test_what_is_no_change(box, standards):
    resaved = BASE[RULE].replace("role:", "review_by: 2099-01-01\nrole:").replace("\n", " \r\n")
    standards.write({RULE: "", "kb/moved.md": resaved.encode("utf-16")})
    assert rules(box, code=0) == []


def test_a_successor_without_the_topic_cannot_be_accepted(box, standards):
    standards.write({RULE: page("R", role="historical"), "kb/b.md": canonical("B", "flags", supersedes="3")})
    assert rules(box, "--accept", code=1) == ["consistency/superseded"]


def test_accepting_one_topic_leaves_the_others(box, standards):
    box.write({"kb/b.md": page("B", role="reference", consumes='"standards:auth"')})
    standards.write(CHANGED)
    assert rules(box, "--accept", "Auth", code=0) == []
    assert rules(box, code=1) == ["consistency/changed"]
    assert box.json("consistency", "deplyo", code=2)["error"]["code"] == "unknown-topic"


@pytest.mark.parametrize(
    "damage", [{RULE: "---\nrole: [\n---\n"}, {"kb/a.md": canonical("A", "deploy")}, {"sayso.toml": "["}]
)
def test_a_source_that_cannot_be_read_keeps_its_pins(box, standards, damage):
    before = box.snapshot()
    standards.write(damage)
    assert box.json("consistency", "--accept", code=3)["unreachable"][0]["source"] == "standards"
    assert box.snapshot() == before


def test_a_git_source_is_read_at_its_ref(box, standards):
    standards.git("tag", "v1")
    standards.commit(CHANGED)
    for ref, code in (("v1", 0), ("main", 1), ("gone", 3)):
        box.write({"sayso.toml": f'[sources]\nstandards = {{ git = "{standards.root.as_uri()}", ref = "{ref}" }}\n'})
        box.json("consistency", code=code)


@pytest.mark.parametrize(
    "entry",
    ['git = "--upload-pack=x"', 'git = "ext::true"', 'git = "ssh://-oX=y/r"', 'git = "file:///r", ref = "--all"'],
)
def test_nothing_that_git_could_take_for_an_option(box, entry):
    box.write(CONSUMER | {"sayso.toml": f"[sources]\nstandards = {{ {entry} }}\n"})
    assert box.json("consistency", code=2)["error"]["code"] == "bad-config"


def test_a_folder_is_found_from_the_primary_worktree(box, standards, tmp_path):
    box.git("worktree", "add", "--quiet", str(tmp_path / "far/away"))
    box.root = tmp_path / "far/away"
    assert rules(box, code=0) == []


def test_hand_over_notes(box, standards):
    standards.write(CHANGED)
    for _ in ("written", "written again"):
        assert box.json("consistency", "--hand-over", "kb/notes", code=1)["notes"] == ["kb/notes/shop.md"]
    note = box.read("kb/notes/shop.md")
    assert all(
        part in note for part in ("shop@example.org", "kb/release.md", "+Ship to two", "--accept standards:deploy")
    )
    assert box.findings() == []
    assert box.json("consistency", "--hand-over", "kb", code=1)["error"]["code"] == "exists"


def test_a_lock_of_a_later_release_is_not_overwritten(box, standards):
    box.write({"sayso.lock": '{"version": 2}'})
    assert box.json("consistency", "--accept", code=2)["error"]["fix"] == "Upgrade Sayso."


def test_nothing_consumed_is_no_pass(box):
    box.write(BASE).json("consistency", code=3)


def test_accepting_for_one_consumer_leaves_the_others(box, standards):
    box.write({"kb/b.md": page("B", role="reference", consumes='"standards:deploy"')})
    box.json("consistency", "--accept", "deploy", "kb/release.md", code=0)
    assert [found["path"] for found in box.json("consistency")["findings"]] == ["kb/b.md"]
    assert box.json("owner", "standards:deploy")["consumers"] == ["kb/b.md", "kb/release.md"]
