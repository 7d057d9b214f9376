"""What a baseline makes of the content of test reports."""

import json

import pytest

from tests.support.sandbox import published
from tests.symbols.test_surfaces import reported

FILE = ".sayso/baselines/default.json"
SKIP = "<skipped/>"
FAIL = "<failure/>"


def case(name="a", inner="", attributes=""):
    return f'<testcase classname="t" name="{name}" {attributes}>{inner}</testcase>'


def suite(name, *cases, attributes=""):
    return f'<testsuite name="{name}" {attributes}>{"".join(cases)}</testsuite>'


def report(*suites):
    return f"<testsuites>{''.join(suites)}{suite('rest', case('steady'))}</testsuites>"


def changes(box, before, after):
    box.write({"r.xml": before}).json("baseline capture", "--junit", "r.xml", code=0)
    published("baseline").validate(json.loads(box.read(FILE)))
    assert reported(box) == ""
    return reported(box.write({"r.xml": after}))


NAMESAKES = {
    "lost in another suite": (suite("x", case()) + suite("y", case()), suite("x", case()), "broken"),
    "lost in its own suite": (suite("x", case(), case()), suite("x", case()), "broken"),
    "swapped between suites": (
        suite("x", case()) + suite("y", case(inner=FAIL)),
        suite("x", case(inner=FAIL)) + suite("y", case()),
        "broken",
    ),
    "swapped between files": (
        case(attributes='file="x"') + case(inner=SKIP, attributes='file="y"'),
        case(inner=SKIP, attributes='file="x"') + case(attributes='file="y"'),
        "broken",
    ),
    "skipped as a namesake comes": (suite("x", case()), suite("x", case(inner=SKIP)) + suite("y", case()), "broken"),
    "fails beside one that failed": (case() + case(inner=FAIL), case(inner=FAIL) * 2, "broken"),
    "a namesake comes": (suite("x", case()), suite("x", case()) + suite("y", case(inner=SKIP)), "added"),
    "needs no retry any more": (case(inner=FAIL) + case(), case(), ""),
    "its suite is renamed": (suite("x", case(), case()), suite("y", case(), case()), ""),
    "another order": (case() + case(inner=SKIP), case(inner=SKIP) + case(), ""),
}


@pytest.mark.parametrize(("before", "after", "kind"), NAMESAKES.values(), ids=NAMESAKES)
def test_namesakes(box, before, after, kind):
    assert changes(box, report(before), report(after)).removesuffix(" test t::a") == kind


def test_namesakes_in_two_reports(box):
    box.write({"x/r.xml": report(case()), "y/r.xml": report(case(inner=SKIP))})
    captured = box.json("baseline capture", "--junit", "*/r.xml", "--junit", "x/r.xml", code=0)
    assert captured["covered"]["tests"] == 4
    box.write({"x/r.xml": report(case(inner=SKIP)), "y/r.xml": report(case())})
    assert reported(box) == "broken test t::a"


ENDINGS = {
    "GoogleTest, disabled": (case(attributes='status="notrun" result="suppressed"'), "skipped"),
    "GoogleTest, skipped": (case(attributes='status="run" result="skipped"'), "skipped"),
    "CTest, disabled": (case(attributes='status="disabled"'), "skipped"),
    "CTest, failed": (case(attributes='status="fail"'), "failed"),
    "an expected failure": (case(inner='<skipped type="XFAIL"/>'), "skipped"),
    "a todo that fails": (case(inner='<skipped type="todo"/><failure/>'), "skipped"),
    "fails on each rerun": (case(inner="<failure/><rerunFailure/>"), "failed"),
    "passes on a rerun": (case(inner="<flakyFailure/><flakyError/>"), None),
    "go-junit-report, no result": (case(inner='<error message="No test result found"/>'), "failed"),
}


@pytest.mark.parametrize(("after", "outcome"), ENDINGS.values(), ids=ENDINGS)
def test_each_way_to_say_how_a_test_ended(box, after, outcome):
    changes(box, report(case()), report(after))
    outcomes = [change["after"] for change in box.json("baseline compare")["changes"]]
    assert outcomes == ([outcome] if outcome else [])


def test_a_new_test_that_fails_is_a_break(box):
    assert changes(box, report(), report(case("hook", FAIL))) == "broken test t::hook"


def test_a_failure_that_is_only_counted(box):
    after = report(suite("x", attributes='errors="1"'))
    assert changes(box, report(), after) == "broken test (a failure outside any test)"


def test_repairing_a_failure_that_was_only_counted_is_no_break(box):
    assert changes(box, report(suite("x", attributes='errors="1"')), report()) == ""


def test_an_address_in_a_name_is_no_change(box):
    before = report(case("p[Point@1b6d3586]"), case("q[object at 0x7f3a5c0d1e50]"))
    after = report(case("p[Point@4554617c]"), case("q[object at 0x7f99aa0d1e10]"))
    assert changes(box, before, after) == ""


@pytest.mark.parametrize(
    "content",
    [
        report().encode("utf-16"),
        report().encode("utf-8-sig"),
        '\r\n<?xml version="1.0"?>' + report(),
        report().replace("<testsuites>", '<testsuites xmlns="urn:junit">'),
        report("<system-out>\x1b[31mred</system-out>"),
        report("<x>" * 3000 + "</x>" * 3000),
    ],
    ids=["UTF-16", "BOM", "blank line", "namespace", "colours", "deep"],
)
def test_other_spellings_of_a_report(box, content):
    assert changes(box, report(), content) == ""


@pytest.mark.parametrize(
    "content", ["<testsuites/>", "<project/>", report()[:40], '<?xml version="1.0" encoding="x"?><a/>']
)
def test_a_report_without_tests_is_refused(box, content):
    box.write({"r.xml": content})
    assert "r.xml" in box.json("baseline capture", "--junit", "r.xml", code=3)["error"]["message"]


def test_tests_of_which_none_passes_show_nothing(box):
    box.write({"r.xml": suite("x", case(inner=SKIP))}).json("baseline capture", "--junit", "r.xml", code=0)
    assert reported(box) == "unknown tests"


@pytest.mark.parametrize("inner", [SKIP, FAIL])
def test_a_guard_must_pass_and_no_lookalike_stands_in(box, inner):
    box.write({"r.xml": report(case("rounds", inner), case("never_rounds"))})
    for guard in ("t::rounds", "rounds"):
        error = box.json("baseline capture", "--junit", "r.xml", "--invariant", "It rounds", guard, code=2)["error"]
        assert "t::rounds" in error["message"]


def test_an_invariant_that_has_lost_its_guard_is_left_to_a_person(box):
    box.write({"r.xml": report(case())})
    box.json("baseline capture", "--junit", "r.xml", "--invariant", "It is so", "t::a", code=0)
    box.write({"r.xml": report()}).json("baseline accept", "test t::a", "--reason", "Too slow", code=0)
    assert box.json("baseline compare", code=0)["manual"] == ["It is so"]


def test_accepting_the_loss_of_one_namesake_covers_no_other(box):
    changes(box, report(case() * 3), report(case() * 2))
    box.json("baseline accept", "test t::a", "--reason", "A duplicate", code=0)
    assert reported(box) == ""
    assert reported(box.write({"r.xml": report(case())})) == "broken test t::a"


VERSION_1 = """{
  "version": 1, "paths": [], "accepted": [], "probes": [], "surface": {},
  "invariants": [{"text": "It is so", "guard": "test test::a"}],
  "conditions": {"masks": [], "writes": [], "timeout": 600.0},
  "formats": {"globs": ["f.json"], "files": {"f.json": ["[", " 0.1", "]"]}},
  "tests": {"reports": ["r.xml"], "command": "",
    "outcomes": {"t::off": "passed", "t::old": "passed", "test::a": "passed"}}
}"""


def test_a_baseline_of_version_1_compares_as_it_did(box):
    of_node = '<testcase classname="test" name="a"/>'
    kept = suite("x", of_node) + suite("y", of_node) + case("off", attributes='status="notrun"')
    box.write({"f.json": "[0.10000000000000001]", "r.xml": suite("all", kept, case("old")), FILE: VERSION_1})
    assert reported(box) == ""
    box.write({"f.json": "[2]", "r.xml": suite("all", kept)})
    assert reported(box) == "broken format f.json; broken test t::old"
    for subject in ("format f.json", "test t::old"):
        box.json("baseline accept", subject, "--reason", "Meant", code=0)
    stored = json.loads(box.read(FILE))
    assert (stored["version"], stored["tests"]) == (1, json.loads(VERSION_1)["tests"])
    assert list(stored["accepted"][0]) == ["subject", "before", "after", "reason"]
    box.json("baseline capture", "--replace", "--invariant", "It is so", "x::test::a", code=0)
    assert json.loads(box.read(FILE))["version"] == 2
    assert reported(box) == ""
