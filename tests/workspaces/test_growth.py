"""The number of git calls grows no faster than the work."""

import pytest

from tests.support.repositories import lay_changelog
from tests.support.sandbox import Sandbox


def judge(box, monkeypatch):
    """Return how often git was called, and what the topic branches hold."""
    trace = box.root.with_suffix(".trace")
    with monkeypatch.context() as patch:
        patch.setenv("GIT_TRACE", str(trace))
        branches = box.json("consolidate", "--local")["branches"]
    contents = {branch["content"] for branch in branches if branch["name"] != "main"}
    return trace.read_text().count("built-in: git "), contents


@pytest.mark.parametrize("content", ["integrated", "unique"])
def test_branches_that_share_a_file(tmp_path, monkeypatch, content):
    calls = []
    for count in (4, 8, 12):
        box = lay_changelog(Sandbox(tmp_path / str(count)), count, squashed=content == "integrated")
        its_calls, contents = judge(box, monkeypatch)
        assert contents == {content}
        calls.append(its_calls)
    assert calls[2] - calls[1] == calls[1] - calls[0]


def test_a_revert_of_many_files_is_read_once(tmp_path, monkeypatch):
    calls = []
    for count in (2, 20):
        box = Sandbox(tmp_path / str(count)).commit({"a.txt": "a\n"})
        box.git("switch", "--create", "topic")
        box.commit({f"{number}.txt": f"file {number}\nof {count}\n" for number in range(count)})
        box.git("switch", "main")
        box.git("merge", "topic")
        box.git("revert", "--no-edit", "HEAD")
        its_calls, contents = judge(box, monkeypatch)
        assert contents == {"reverted"}
        calls.append(its_calls)
    assert calls[0] == calls[1]
