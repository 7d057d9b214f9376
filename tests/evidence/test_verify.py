import subprocess
import time

import psutil
import pytest

from tests.support.sandbox import Sandbox

FILES = {"a.txt": "a\n", "web/b.txt": "b\n", ".gitignore": "*.log\n"}


def declare(box, checks):
    return box.commit(FILES | {"sayso.toml": f"[checks]\n{checks}\n"})


def status(box, *args):
    return [check["status"] for check in box.json("verify", "--status", *args)["checks"]]


@pytest.mark.parametrize(
    ("script", "expected"),
    [
        ("touch a.txt; echo x >out.log; git init -q inner", "passed"),
        ("echo x >a.txt; git add a.txt; echo a >a.txt", "passed"),
        ("git rm -q --cached a.txt", "passed"),
        ("git sparse-checkout set --no-cone '/*' '!/web'", "passed"),
        ("echo x >'odd name\n.txt'", "stale"),
        ("rm a.txt", "stale"),
        ("rm a.txt; mkdir a.txt; echo a >a.txt/a", "stale"),
        ("chmod +x a.txt", "stale"),
        ("git update-index --assume-unchanged a.txt; echo x >a.txt", "stale"),
        ("git update-index --skip-worktree a.txt; echo x >a.txt", "stale"),
    ],
)
def test_evidence_belongs_to_the_content(box, script, expected):
    declare(box, 't = "true"').json("verify", code=0)
    subprocess.run(["sh", "-ec", script], cwd=box.root, check=True)
    assert status(box) == [expected]


def test_the_tree_is_what_a_commit_gives_and_asking_writes_nothing(box):
    declare(box, 't = "true"').write({"a.txt": "edited\n", "new/c.txt": "c\n", "web/b.txt": ""})
    before = {path: path.read_bytes() for path in box.root.glob(".git/**/*") if path.is_file()}
    tree = box.json("verify", "--status", code=1)["tree"]
    assert {path: path.read_bytes() for path in box.root.glob(".git/**/*") if path.is_file()} == before
    assert box.commit().git("rev-parse", "HEAD^{tree}") == tree


def test_each_edit_in_a_submodule_counts(box, monkeypatch):
    monkeypatch.setenv("GIT_ALLOW_PROTOCOL", "file")
    declare(box, 't = "true"').git("submodule", "add", Sandbox(box.root.with_name("lib")).commit(FILES).root)
    box.write({"lib/a.txt": "one\n"}).json("verify", code=0)
    assert status(box.write({"lib/a.txt": "two\n"})) == ["stale"]


def test_paths_narrow_what_makes_it_stale(box):
    declare(box, 'web = { run = "test -f b.txt", cwd = "web", paths = ["web/**"] }').json("verify", code=0)
    assert status(box.write({"a.txt": "x\n"})) == ["passed"]
    assert status(box.write({"web/new.txt": "x\n"})) == ["stale"]
    box.write({"web/new.txt": "", "sayso.toml": box.read("sayso.toml").replace("-f", "-e")})
    assert "definition" in box.json("verify", "--status")["checks"][0]["why"]
    declare(box, 'web = { run = "true", paths = ["wbe/**"] }').json("verify", code=2)


def test_a_run_that_changes_the_files_shows_nothing(box):
    [check] = declare(box, 't = "echo x >>a.txt"').json("verify", code=1)["checks"]
    assert (check["status"], "a.txt" in check["why"]) == ("stale", True)
    assert status(box.write(FILES)) == ["stale"]


def test_a_time_out_ends_the_whole_group(box):
    declare(box, 't = { run = "sleep 60 & echo $! >pid.log; wait", timeout = 0.3 }')
    assert box.json("verify", code=1)["checks"][0]["exit_code"] is None
    pid = int(box.read("pid.log"))
    assert not psutil.pid_exists(pid) or psutil.Process(pid).status() == psutil.STATUS_ZOMBIE


def test_a_later_failure_beats_a_pass_from_a_clock_that_is_ahead(box, monkeypatch):
    declare(box, 't = "test ! -e broken.log"')
    tomorrow = time.time() + 86_400
    with monkeypatch.context() as clock:
        clock.setattr(time, "time", lambda: tomorrow)
        box.json("verify", code=0)
    box.write({"broken.log": "x"}).json("verify", code=1)
    assert status(box) == ["failed"]


def test_init_proposes_checks(box):
    box.commit({"tests/test_a.py": "\n", "go.mod": "module a\n", "package.json": '{"scripts": {"test": "jest"}}'})
    box.json("verify", code=3)
    box.json("init", code=0)
    assert [check["command"] for check in box.json("verify", "--status")["checks"]] == [
        "pytest -q",
        "npm test",
        "go test ./...",
    ]
    box.json("verify", "pytests", code=2)
