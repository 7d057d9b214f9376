"""An old report is never taken for today's."""

import sys

import pytest

from tests.symbols.test_surfaces import reported

CODE = {"src/a.py": "A = 1\n", "src/_b.py": "B = 1\n", "tests/test_a.py": "# a\n", ".gitignore": "out/\n"}
EDITS = {
    "an edit": {"src/_b.py": "B = 2\n"},
    "a deleted module": {"src/_b.py": ""},
    "a deleted folder": {"$": "git rm -r tests"},
    "a renamed test": {"$": "git mv tests/test_a.py tests/a.py"},
    "a new file": {"conftest.py": "# new\n"},
    "an edit that keeps an old time": {"tests/test_a.py": "# b\n", "$": "touch -t 200101010000 tests/test_a.py"},
}


def report(run, attributes=""):
    return f'<testsuite {attributes}><testcase classname="t" name="a" time="{run}"/></testsuite>'


@pytest.fixture
def captured(box):
    box.commit(CODE).write({"out/a.xml": report(1), "out/b.xml": report(2)})
    box.json("baseline capture", "--junit", "out/*.xml", code=0)
    return box


def run_tests(box, attributes=""):
    return box.write({"out/a.xml": report(3, attributes), "out/b.xml": report(4, attributes)})


@pytest.mark.parametrize("edit", EDITS.values(), ids=EDITS)
def test_an_edit_after_the_run_needs_another_run(captured, edit):
    run_tests(captured).settle()
    assert reported(captured.write(edit)) == "unknown tests"
    assert reported(run_tests(captured)) == ""


def test_a_touched_report_is_still_the_old_one(captured):
    captured.write({"src/a.py": "A = 2\n", "$": "touch out/a.xml out/b.xml"})
    assert "very report" in captured.json("baseline compare", code=3)["changes"][0]["why"]


def test_one_old_report_among_new_ones(captured):
    captured.write({"src/a.py": "A = 2\n", "out/a.xml": report(3)})
    assert "out/b.xml" in captured.json("baseline compare", code=3)["changes"][0]["why"]


def test_a_copied_report_is_known_by_its_own_date(captured):
    run_tests(captured.write({"src/a.py": "A = 2\n"}), 'timestamp="2020-01-01T10:00:00"')
    assert "ended before" in captured.json("baseline compare", code=3)["changes"][0]["why"]


def test_a_report_of_an_edit_that_was_taken_back(captured):
    run_tests(captured.write({"src/a.py": "A = 2\n"})).settle()
    assert reported(captured.write(CODE)) == "unknown tests"


def test_caches_commits_and_touches_are_no_edits(captured):
    assert reported(captured.write({"$": "touch src/a.py"})) == ""
    run_tests(captured.write({"src/a.py": "A = 2\n"})).settle()
    captured.write({"src/__pycache__/a.pyc": "x", "$": "git commit --all --message Edit"})
    assert reported(captured) == ""


def test_a_report_that_sayso_did_not_make_is_assumed(captured):
    assert captured.json("baseline compare", code=0)["assumed"] == ["out/*.xml"]
    assert "Assumed: out/*.xml" in captured.run("baseline", "compare").output


def test_an_old_report_is_not_captured(box):
    box.commit(CODE).write({"out/a.xml": report(1)}).settle()
    box.write({"tests/test_a.py": ""}).json("baseline capture", "--junit", "out/a.xml", code=3)


def test_an_edit_outside_the_project_counts(box):
    box.commit({"lib/a.py": "A = 1\n", "app/sayso.toml": "\n"}).write({"app/r.xml": report(1)})
    top = box.root
    box.root = top / "app"
    box.json("baseline capture", "--junit", "r.xml", code=0)
    assert reported(box.write({"../lib/a.py": "A = 2\n"})) == "unknown tests"


@pytest.mark.parametrize(
    "script",
    ["exit 1", "true", "head -c 30 made > r.xml", "cp made r.xml; exit 1"],
    ids=["fails first", "writes nothing", "writes half", "fails after the tests"],
)
def test_a_command_that_does_not_finish_its_report(box, script):
    box.commit({"made": report(1), "r.xml": report(1), "run.sh": "cp made r.xml"})
    options = ("--junit", "r.xml", "--tests", "sh run.sh")
    box.json("baseline capture", *options, code=0)
    assert reported(box.write({"run.sh": script})) == "unknown tests"
    box.json("baseline capture", "--name", "other", *options, code=3)


def test_a_replay_from_a_cache(box):
    box.commit(CODE).write({"out/cached": report(1, 'timestamp="2020-01-01T10:00:00"')})
    box.json("baseline capture", "--junit", "r.xml", "--tests", "cp out/cached r.xml", code=0)
    assert reported(box) == ""
    assert reported(box.write({"src/a.py": "A = 2\n"})) == "unknown tests"


def test_names_that_vary_need_a_mask(box):
    script = "import time\nprint(f'<testsuite><testcase name=\"at {time.time_ns()}\"/></testsuite>')"
    box.commit({"run.py": script})
    options = ("--junit", "r.xml", "--tests", f"{sys.executable} run.py > r.xml")
    assert "--mask" in box.json("baseline capture", *options, code=2)["error"]["fix"]
    box.json("baseline capture", *options, "--mask", r"\d{10,}", code=0)
    assert reported(box) == ""


def test_replacing_keeps_the_command_and_the_masks(box):
    box.commit({"made": report(1)})
    box.json("baseline capture", "--junit", "r.xml", "--tests", "cp made r.xml", "--mask", "secret", code=0)
    box.json("baseline capture", "--replace", "--junit", "*.xml", "--timeout", "5m", code=0)
    stored = box.read(".sayso/baselines/default.json")
    assert "cp made r.xml" in stored and "secret" in stored
