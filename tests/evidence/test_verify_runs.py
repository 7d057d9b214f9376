"""What a run must show to be a pass, and what a stored pass must be to stand."""

import json
import sys

import pytest

from sayso.evidence.ledger.notes import Ledger
from sayso.evidence.ledger.record import Basis, new_record
from sayso.evidence.verify import file_events
from sayso.evidence.verify.file_events import FileEvents
from sayso.git.repository import Repository

FILES = {".gitignore": "*.log\n__pycache__/\nlocal.py\n", "src/a.py": "a = 1\n", "b.txt": "b\n"}
UNITTEST = f"{sys.executable} -m unittest"
PYTEST = f"{sys.executable} -m pytest -q -p no:cacheprovider"
SKIPPED = "import unittest\nclass T(unittest.TestCase):\n    @unittest.skip('no')\n    def test_a(self): pass\n"
only_on_linux = pytest.mark.skipif(sys.platform != "linux", reason="it needs inotify")

TAKEN_BACK = [
    "echo x >src/a.py; echo 'a = 1' >src/a.py",
    "cp -p src/a.py a.log; echo 'a = 2' >src/a.py; cp -p a.log src/a.py",
    "cp -p src/a.py a.log; mv a.log src/a.py",
    "mv src/a.py a.log; mv a.log src/a.py",
]


def declare(box, command, settings=""):
    return box.commit(FILES | {"sayso.toml": f"[checks.t]\nrun = {json.dumps(command)}\n{settings}\n"})


def verify(box, *flags):
    return box.json("verify", *flags)["checks"][0]


def store(box, kind="check", **details):
    """Store a passed record as the last release would have."""
    tree = box.git("rev-parse", "HEAD^{tree}")
    usual = {"cwd": ".", "paths": [], "content": tree, "steady": True, "exit_code": 0, "seconds": 1.0, "follows": []}
    record = new_record(
        kind=kind, basis=Basis.OBSERVED, by="git:a", subject="t", passed=True, tree=tree, details=usual | details
    )
    return Ledger(Repository(box.root)).add(record)


def test_a_hidden_failure_fails_a_check_and_a_run(box):
    declare(box, "sh -c 'exit 7' | tee a.log\ntrue")
    assert (verify(box)["exit_code"], verify(box, "--status")["status"]) == (7, "failed")
    box.json("evidence run", "--", "sh", "-c", "false; true", code=1)


@pytest.mark.parametrize("command", TAKEN_BACK)
@pytest.mark.parametrize("has_events", [True, False])
def test_an_edit_that_is_taken_back_is_noticed(box, monkeypatch, command, has_events):
    if not has_events:
        monkeypatch.setattr(FileEvents, "_start", lambda *_: None)
    check = verify(declare(box, command))
    assert (check["status"], "src/a.py" in check["why"]) == ("stale", True)
    assert verify(box, "--status")["status"] == "stale"
    assert not box.json("evidence list")["records"][0]["passed"]
    assert "doubted" in box.run("evidence", "run", "--", "sh", "-c", command).output


@only_on_linux
@pytest.mark.parametrize("command", ["echo >src/conftest.py; rm src/conftest.py", "mv src s.log; mv s.log src"])
def test_a_file_that_comes_and_goes_is_noticed(box, command):
    assert verify(declare(box, command))["status"] == "stale"


@only_on_linux
@pytest.mark.parametrize(
    "command",
    [
        "cat src/a.py >a.log; git status; git stash list",
        "touch src/a.py; chmod u+w src/a.py; ln src/a.py a.log",
        "echo >src/local.py; rm src/local.py",
        "echo >tmp1.py; echo >.a.py.swp; echo >out.db; rm tmp1.py .a.py.swp out.db",
        "echo >out.txt; rm out.txt",
        "mkdir work; echo >work/a.py; rm -r work",
    ],
)
def test_what_ordinary_tools_do_is_no_edit(box, command):
    assert verify(declare(box, command))["status"] == "passed"


def test_a_write_outside_its_paths_is_no_edit(box):
    assert verify(declare(box, "echo b >$(echo b).txt", 'paths = ["src"]'))["status"] == "passed"


def test_a_check_may_rewrite_what_it_declares_but_not_change_it(box):
    assert verify(declare(box, TAKEN_BACK[0], 'writes = ["src/*.py"]'))["status"] == "passed"
    box.json("evidence run", "--writes", "src", "--", "sh", "-c", TAKEN_BACK[0], code=0)
    assert "doubted" not in box.run("evidence").output
    assert verify(declare(box, "echo x >src/a.py", 'writes = ["src/*.py"]'))["status"] == "stale"


def test_a_lock_file_may_be_written_again_but_not_changed(box):
    box.write({"web/package-lock.json": "{}\n"})
    assert verify(declare(box, "echo {} >web/package-lock.json"))["status"] == "passed"
    assert verify(declare(box, "echo [] >web/package-lock.json"))["status"] == "stale"


@pytest.mark.parametrize(
    "command",
    [
        "echo $$ >made.txt; cat ./made.txt",
        "echo $$ | tee -a made.txt",
        "sh make.sh -o made.txt",
        "sh make.sh -coverprofile=made.txt",
        "sh make.sh --junit-xml 'made.txt'",
        "sh make.sh --cov-report=xml:made.txt",
        "sh make.sh --outputFile=made.txt",
    ],
)
def test_the_output_that_a_command_names_is_not_among_its_paths(box, command):
    declare(box.write({"make.sh": "echo $$ >made.txt\n"}), command, 'paths = ["src"]')
    assert [verify(box)["status"], verify(box)["status"]] == ["passed", "passed"]


@pytest.mark.parametrize("words", ["--html run.sh", "--layout a.json", "--catalog a.json", "--profile a.json"])
def test_the_input_that_a_command_names_is_among_its_paths(box, words):
    _flag, name = words.split()
    declare(box.write({name: "1\n"}), f"true {words}", 'paths = ["src"]').json("verify", code=0)
    assert verify(box.write({name: "2\n"}), "--status")["status"] == "stale"


def test_any_one_command_may_add_a_file(box):
    record = declare(box, "true").json("evidence run", "--", "cp", "b.txt", "c.txt", code=0)["record"]
    assert not record["details"]["steady"]
    assert box.json("evidence list")["records"][0]["passed"]


def test_a_command_that_edits_a_file_exits_0_and_nothing_rests_on_it(box):
    declare(box, "true").json("evidence run", "--", "cp", "b.txt", "src/a.py", code=0)
    assert not box.json("evidence list")["records"][0]["passed"]


@only_on_linux
def test_half_of_the_systems_watches_are_left_to_others(tmp_path, monkeypatch):
    (tmp_path / "limit").write_text("3\n")
    (tmp_path / "a").mkdir()
    monkeypatch.setattr(file_events, "_LIMIT_FILE", tmp_path / "limit")
    events = FileEvents(tmp_path, ["", "a"])
    events.stop()
    assert not events.is_complete


@pytest.mark.parametrize(
    ("command", "why"),
    [
        (f"{UNITTEST} test_a", "no test ran: all were skipped"),
        (f"{PYTEST} --color=yes test_a.py", "no test ran: all were skipped"),
        (f"{PYTEST} --collect-only", "no test ran"),
        (f"{UNITTEST} test_a && {PYTEST} test_b.py", "one of its test runners ran no test"),
    ],
)
def test_a_run_of_no_test_is_no_pass(box, command, why):
    declare(box.write({"test_a.py": SKIPPED, "test_b.py": "def test_b(): pass\n"}), command)
    assert (verify(box)["status"], verify(box, "--status")["why"]) == ("failed", why)


def test_a_run_of_no_test_can_be_allowed(box):
    words = f"{UNITTEST} test_a".split()
    declare(box.write({"test_a.py": SKIPPED}), " ".join(words), "allow_no_tests = true").json("verify", code=0)
    box.json("evidence run", "--", *words, code=1)
    box.json("evidence run", "--allow-no-tests", "--", *words, code=0)
    assert verify(declare(box, " ".join(words)), "--status")["status"] == "stale"


def test_a_linter_may_quote_a_runner(box):
    declare(box, 'echo \'a.py:3: say "no tests ran in 0.1s" or "Ran 0 tests"\'').json("verify", code=0)


def test_failed_tests_that_a_check_forgives_are_shown(box):
    declare(box.write({"test_a.py": "def test_a(): assert False\n"}), f"{PYTEST} || true")
    assert "1 failed test" in verify(box)["why"]


@pytest.mark.parametrize(
    ("command", "expected"),
    [("true", "passed"), ("cd src && true", "passed"), ("true\ntrue", "stale"), ("true | cat", "stale")],
)
def test_an_earlier_pass_stands_unless_it_could_hide_a_failure(box, command, expected):
    store(declare(box, command), command=command)
    assert verify(box, "--status")["status"] == expected
    assert verify(box)["status"] == "passed"


@pytest.mark.parametrize("name", ["follows", "content", "steady", "exit_code", "seconds", "command", "paths"])
@pytest.mark.parametrize("value", [{"a": []}, [[1]], 7, "x", None])
def test_details_of_any_type_crash_nothing(box, name, value):
    store(declare(box, "true"), **{"command": "true", name: value})
    assert verify(box, "--status")["status"] in ("passed", "stale")
    assert box.run("evidence", "list").exit_code == 0
    assert verify(box)["status"] == "passed"


def test_a_doubted_proof_is_not_listed_as_passed_and_is_stored_as_it_was(box):
    record = store(box.commit(FILES), kind="proof", doubtful=True)
    [listed] = box.json("evidence list")["records"]
    assert (listed["id"], listed["passed"]) == (record.id, False)
    assert "doubted" in box.run("evidence").output
    assert '"passed": false' in box.run("evidence", "list", record.id).output
    box.json("evidence export", "out.log", code=0)
    assert box.read("out.log") == f"{record.line}\n"
