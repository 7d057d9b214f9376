import errno
import json
import os
import signal
import subprocess
import sys

import pytest
from filelock import FileLock

from sayso import SaysoError
from sayso.project.writing import renaming, swapping, writer
from sayso.project.writing.steps import MovePath, WriteFile
from tests.support.documents import page
from tests.support.killing import kill, run_disturbed
from tests.support.sandbox import published

FILES = {"a.md": page("A", "[x](x.md)"), "b.md": page("B", "[x](x.md)"), "x.md": page("X")}
MOVE = ["mv", "x.md", "y.md"]
JOURNAL = ".git/sayso/edit.jsonl"
NOBODY = 65534

as_root = pytest.mark.skipif(os.geteuid() != 0, reason="only root can give files away")


def half_way(box, action):
    """Run the move, and act as soon as it has changed a.md."""
    has_acted = []

    def act_once():
        if "y.md" in box.read("a.md") and not has_acted:
            has_acted.append(True)
            action()

    return run_disturbed(box, MOVE, dict.fromkeys(range(100), act_once))


def test_a_rollback_keeps_both_versions_and_says_where(box):
    box.commit(FILES)
    assert half_way(box, lambda: box.write({"a.md": "# New A\n", "b.md": "# New B\n"})) == 1
    assert (box.read("a.md"), box.read("b.md"), box.read("x.md")) == ("# New A\n", "# New B\n", FILES["x.md"])
    [kept] = box.root.glob(".git/sayso/kept-*/*")
    assert kept.read_text() == FILES["a.md"]
    assert str(kept) in box.read("../output")


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGHUP])
def test_a_signal_undoes_the_change_at_once(box, number):
    before = box.commit(FILES).snapshot()
    previous = signal.signal(number, signal.SIG_DFL)
    try:
        assert half_way(box, lambda: os.kill(os.getpid(), number)) == -number
    finally:
        signal.signal(number, previous)
    assert box.snapshot() == before
    assert not (box.root / JOURNAL).exists()


@pytest.mark.parametrize("in_git", [True, False])
def test_reading_names_an_unfinished_change_and_the_next_edit_undoes_it(box, in_git):
    box.write(FILES)
    if in_git:
        box.commit()
    half_way(box, kill)
    half_done = box.snapshot()

    [obstacle] = box.json("check", "x.md", code=3)["cannot_tell"]
    assert obstacle.startswith("There is an unfinished `sayso mv`, which changes a.md, b.md, x.md.")
    assert "unfinished `sayso mv`" in box.run("doctor").output
    assert "unfinished `sayso mv`" in box.run(*MOVE, "--dry-run").stderr
    box.json("route", "x", code=0)
    assert box.snapshot() == half_done

    again = box.run(*MOVE)
    assert again.stderr == "An unfinished `sayso mv` was undone: its files are as they were before it.\n"
    assert box.json("check", code=0)["checked"] == {"documents": 3, "links": 2}
    assert box.json("recover", code=0)["undone"] == []


def test_an_edit_stops_if_undoing_leaves_a_mixture(box):
    half_way(box.commit(FILES), kill)
    box.write({"a.md": box.read("a.md") + "More.\n"})
    assert "a.md" in box.json(*MOVE, code=1)["error"]["message"]
    assert box.read("a.md").endswith("More.\n")
    assert (box.root / "x.md").exists()


def test_the_journal_has_its_format_and_survives_a_move_of_the_worktree_and_a_torn_line(box):
    before = box.commit(FILES).snapshot()
    half_way(box, kill)
    for line in box.read(JOURNAL).splitlines():
        published("edit-journal").validate(json.loads(line))
    box.write({JOURNAL: box.read(JOURNAL) + '{"write": "b.m'})
    box.root = box.root.rename(box.root.with_name("elsewhere"))
    assert box.json("recover", code=0)["undone"] == ["sayso mv"]
    assert box.snapshot() == before


@pytest.mark.parametrize("content", ['{"version": 2}\n', "<<<<<<<\n"])
def test_a_journal_that_cannot_be_read_is_never_overwritten(box, content):
    before = box.commit(FILES).write({JOURNAL: content}).snapshot()
    assert box.json(*MOVE, code=2)["error"]["code"] == "bad-stored-file"
    assert JOURNAL in box.json("check", code=3)["cannot_tell"][0]
    assert (box.snapshot(), box.read(JOURNAL)) == (before, content)


def test_each_worktree_has_a_journal_of_its_own(team):
    team.topic.write(FILES)
    half_way(team.topic, kill)
    assert team.main.json("recover", code=0)["undone"] == []
    assert team.topic.json("recover", code=0)["undone"] == ["sayso mv"]


def test_writers_take_turns(box):
    box.commit({"sayso.toml": 'kb = ["kb"]\n', "kb/0001-a.md": page("A", role="reference")})
    command = [sys.executable, "-m", "sayso", "-C", box.root, "new"]
    running = [subprocess.Popen([*command, title], stdout=subprocess.DEVNULL) for title in ("B", "C", "D", "E")]
    assert [process.wait() for process in running] == [0, 0, 0, 0]
    assert sorted(path.name[:4] for path in box.root.glob("kb/*.md")) == ["0001", "0002", "0003", "0004", "0005"]


def test_a_writer_that_waits_too_long_says_so(box, monkeypatch):
    monkeypatch.setattr(writer, "_SILENT_WAIT_SECONDS", 0)
    monkeypatch.setattr(writer, "_LOCK_TIMEOUT_SECONDS", 0)
    with FileLock(box.commit(FILES).root / ".git/sayso/edit.lock"):
        assert box.json(*MOVE, code=3)["error"]["code"] == "busy"


def test_the_journal_goes_elsewhere_if_git_and_the_home_folder_cannot_be_written(box, monkeypatch, tmp_path):
    before = box.commit(FILES).write({".git/sayso": "in the way", "../state": "in the way"}).snapshot()
    monkeypatch.setenv("TMPDIR", str(tmp_path))
    half_way(box, kill)
    assert len(list(tmp_path.glob("sayso-*/edit.jsonl"))) == 1
    assert box.json("recover", code=0)["undone"] == ["sayso mv"]
    assert box.snapshot() == before


def test_a_file_system_that_cannot_swap(box, monkeypatch):
    monkeypatch.setattr(renaming, "_renameat2", lambda *_: False)
    box.write(FILES).json(*MOVE, code=0)
    assert sorted(box.snapshot()) == ["a.md", "b.md", "y.md"]
    with pytest.raises(SaysoError, match="exists"):
        writer.apply_steps(box.root, [MovePath(box.root / "a.md", box.root / "b.md")])


@as_root
def test_root_leaves_nothing_of_its_own_in_a_users_project(box):
    box.write(FILES)
    for path in (box.root, *box.root.iterdir()):
        os.chown(path, NOBODY, NOBODY)
    (box.root / "a.md").chmod(0o640)
    box.json("mv", "x.md", "new/y.md", code=0)
    box.json("init", code=0)
    assert {(path.stat().st_uid, path.stat().st_gid) for path in box.root.rglob("*")} == {(NOBODY, NOBODY)}
    assert (box.root / "a.md").stat().st_mode & 0o777 == 0o640


def test_a_file_that_cannot_be_given_away_is_written_in_place(box, monkeypatch):
    monkeypatch.setattr(swapping, "_try_to_give", lambda *_: False)
    inode = (box.write(FILES).root / "a.md").stat().st_ino
    box.json(*MOVE, code=0)
    assert ((box.root / "a.md").stat().st_ino, box.read("a.md")) == (inode, page("A", "[x](y.md)"))


def test_a_removed_file_comes_back_with_its_mode(box):
    script = box.write({"run.sh": "true\n"}).root / "run.sh"
    script.chmod(0o750)
    steps = [WriteFile(script, b"true\n", None), MovePath(box.root / "absent", box.root / "other")]
    with pytest.raises(SaysoError, match="Every file is as it was"):
        writer.apply_steps(box.root, steps)
    assert (script.read_text(), script.stat().st_mode & 0o777) == ("true\n", 0o750)


def test_a_write_in_place_that_fails_half_way_keeps_the_whole_version(box, monkeypatch):
    def tear(path, expected, content):
        path.write_bytes(content[:5])
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(swapping, "_try_to_give", lambda *_: False)
    monkeypatch.setattr(swapping, "_overwrite", tear)
    message = box.commit(FILES).json(*MOVE, code=1)["error"]["message"]
    [kept] = box.root.glob(".git/sayso/kept-*/*")
    assert (kept.read_text(), str(kept) in message) == (FILES["a.md"], True)


@pytest.mark.parametrize(("choice", "link"), [("--keep", "y.md"), ("--undo", "x.md")])
def test_what_was_committed_since_is_not_undone_unasked(box, choice, link):
    half_way(box.commit(FILES), kill)
    committed = box.commit().snapshot()
    assert box.json("new", "Note", code=1)["error"]["code"] == "unfinished-change"
    assert box.snapshot() == committed
    box.json("recover", choice, code=0)
    assert box.read("a.md") == page("A", f"[x]({link})")
    assert not (box.root / JOURNAL).exists()


def test_a_commit_of_other_files_is_no_obstacle(box):
    half_way(box.commit(FILES), kill)
    box.write({"other.txt": "x", "$": "git add other.txt && git commit --message Other"})
    assert box.json("recover", code=0)["undone"] == ["sayso mv"]


def test_a_moved_file_that_has_vanished_is_named(box):
    def kill_once_moved():
        if (box.root / "y.md").exists():
            kill()

    run_disturbed(box.commit(FILES), MOVE, dict.fromkeys(range(100), kill_once_moved))
    box.write({"y.md": ""})
    assert "x.md was moved to y.md" in box.json("recover", code=1)["error"]["message"]
