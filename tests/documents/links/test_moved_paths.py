"""The renames that are kept for each commit are those that git would name now."""

import pytest

from sayso.documents.links.moved_paths import moved_paths
from sayso.git import moves
from tests.support.sandbox import Sandbox

TEXT = "".join(f"Line {number}\n" for number in range(20))


def renames(box, commits=None):
    return [(step.old_path, step.new_path) for step in moved_paths(box.root, commits)]


def move(box, old, new):
    return box.commit({old: "", new: f"{box.read(old)}{new}\n"})


def test_new_commits_push_old_ones_out_and_cost_only_themselves(box, monkeypatch):
    move(move(box.commit({"a.md": TEXT}), "a.md", "b.md"), "b.md", "c.md")
    assert renames(box, 3) == [("a.md", "b.md"), ("b.md", "c.md")]
    move(move(box, "c.md", "d.md"), "d.md", "e.md")
    asked = []
    moves_in = moves.moves_in
    monkeypatch.setattr(moves, "moves_in", lambda top, commits: asked.extend(commits) or moves_in(top, commits))
    monkeypatch.delattr(moves, "latest_commits")
    assert renames(box, 3) == [("b.md", "c.md"), ("c.md", "d.md"), ("d.md", "e.md")]
    assert asked == box.git("rev-parse", "HEAD~", "HEAD").split()


def test_a_merge_brings_its_renames(box):
    box.commit({"a.md": TEXT}).git("switch", "--create", "topic")
    move(box, "a.md", "b.md").git("switch", "main")
    assert renames(box.commit({"c.md": "Other\n"})) == []
    box.git("merge", "topic")
    assert renames(box.commit()) == [("a.md", "b.md")]


@pytest.mark.parametrize("option", ["--depth=1", "--filter=blob:none", "--local"])
def test_a_clone_that_lacks_the_content_learns_from_no_other(box, option):
    move(box.commit({"a.md": TEXT}), "a.md", "b.md").git("config", "uploadpack.allowFilter", "true")
    clone = Sandbox(box.root.with_name("clone"))
    if option == "--local":
        clone.git("clone", str(box.root), ".")
        blob = clone.git("rev-parse", "HEAD~:a.md")
        (clone.root / ".git/objects" / blob[:2] / blob[2:]).unlink()
    else:
        clone.git("clone", option, box.root.as_uri(), ".")
    assert [renames(clone), renames(box), renames(clone)] == [[], [("a.md", "b.md")], []]
