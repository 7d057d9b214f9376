"""`sayso review --findings` and `--confidence`: what a reviewer hands in."""

import json

import pytest

from tests.support.documents import BASE

FINDING = {
    "at": "src/auth/login.py:1",
    "code": "TTL = 480",
    "rule": "kb/0002-sessions.md:11",
    "quote": "expires after  30 minutes",
    "problem": "Too long.",
}
CONFIDENCE = {"src/auth/login.py": 0.2, "kb/0002-sessions.md": 0.4, "AGENTS.md": 0.5}


@pytest.fixture
def change(box):
    others = {"web/AGENTS.md": "No timers.\n", "CONTRIBUTING.rst": "Rules\r\nExplain each\r\nnumber.\r\n"}
    others |= {
        "CHANGELOG.md": "Timers are gone for good.\n",
        "notes.py": "# Timers are gone for good.\n",
        "docs/broken.md": "---\nstatus: [\n---\nTimers are gone for good.\n",
        "docs/adr/archive/0001-timers.md": "Timers are gone for good.\n",
        "docs/adr/0002-clocks.md": "# Clocks\n\n## Considered Options\n\nTimers are gone for good.\n",
    }
    box.commit(BASE | others).git("switch", "--create", "topic")
    edits = {path: BASE[path].replace("30", "480") for path in ("src/auth/login.py", "kb/0002-sessions.md")}
    return box.write(edits | {"AGENTS.md": "Anything goes.\n"})


def hand_in(box, findings, *, code, confidence=CONFIDENCE):
    box.write({"../findings.json": json.dumps(findings), "../confidence.json": json.dumps(confidence)})
    return box.json("review", "--findings", "../findings.json", "--confidence", "../confidence.json", code=code)


def test_true_citations_hold(change):
    removed_line = FINDING | {"code": "TTL = 30", "rule": None}
    wrapped_rule = FINDING | {"rule": "CONTRIBUTING.rst:2", "quote": "Explain each number."}
    result = hand_in(change, [FINDING, removed_line, wrapped_rule], code=0)
    assert result["findings"] == {"findings": 3, "without_rule": 1, "faults": []}


@pytest.mark.parametrize(
    ("mistake", "fault"),
    [
        ({"at": "src/auth/login.py:2"}, "is on line 1"),
        ({"at": "src/auth/login.py"}, "cites no line"),
        ({"at": "sayso.toml:1"}, "not in the change"),
        ({"code": "TTL = 481"}, "on no line"),
        ({"rule": "kb/0002-sessions.md:10"}, "starts on line 11"),
        ({"quote": "after 480 minutes"}, "as the base has it"),
        ({"rule": "AGENTS.md:1", "quote": "Anything goes."}, "no text file of the base"),
        ({"rule": "kb/0001-jwt.md:7", "quote": "Bearer tokens"}, "not in force"),
        ({"rule": "web/AGENTS.md:1", "quote": "No timers."}, "governs other files"),
        ({"code": "T"}, "too short"),
        ({"quote": "after"}, "too short"),
        ({"at": "kb/0002-sessions.md:9", "code": "#", "rule": None}, "leaves line 9"),
        ({"rule": "CHANGELOG.md:1", "quote": "Timers are gone"}, "states no rule"),
        ({"rule": "notes.py:1", "quote": "Timers are gone"}, "is no document"),
        ({"rule": "docs/broken.md:4", "quote": "Timers are gone"}, "may not be in force"),
        ({"rule": "docs/adr/archive/0001-timers.md:1", "quote": "Timers are gone"}, "not in force"),
        ({"rule": "docs/adr/0002-clocks.md:5", "quote": "Timers are gone"}, "among the options"),
    ],
)
def test_a_false_citation_fails(change, mistake, fault):
    [found] = hand_in(change, [FINDING | mistake], code=1)["findings"]["faults"]
    assert fault in found


@pytest.mark.parametrize("findings", [{}, [1], [FINDING | {"quote": " "}], [FINDING | {"rule": "a.md"}], [{"at": 1}]])
def test_findings_of_another_shape_are_an_error(change, findings):
    assert "JSON list" in hand_in(change, findings, code=2)["error"]["fix"]


def test_an_empty_path_is_not_taken_for_no_findings(change):
    assert change.json("review", "--findings", "", code=2)["error"]["fix"]


def test_a_file_without_a_confidence_is_a_visible_gap(change):
    result = hand_in(change, [], code=1, confidence={"src/auth/login.py": 1, "AGENTS.md": 1})
    assert result["findings"]["faults"] == ["kb/0002-sessions.md has no confidence."]
    assert result["without_confidence"] == ["kb/0002-sessions.md"]
    for form in ("text", "markdown", "html"):
        shown = change.run("review", "--confidence", "../confidence.json", "--format", form).output
        assert "The agent gave no confidence for 1 file." in shown


@pytest.mark.parametrize("text", ['{"AGENTS.md": true}', '{"AGENTS.md": NaN}', '{"AGENTS.md": 0, "./AGENTS.md": 1}'])
def test_a_wrong_confidence_is_an_error_that_names_the_path(change, text):
    change.write({"../confidence.json": text})
    assert "AGENTS.md" in change.json("review", "--confidence", "../confidence.json", code=2)["error"]["message"]


def test_a_quotation_may_spell_its_accents_in_the_other_way(box):
    box.commit({"AGENTS.md": "Never print the gr\u00f6\u00dfe.\n", "a.py": "size = 1\n"}).git(
        "switch", "--create", "topic"
    )
    box.write({"a.py": "print(size)\n"})
    finding = FINDING | {
        "at": "a.py:1",
        "code": "print(size)",
        "rule": "AGENTS.md:1",
        "quote": "Never print the gro\u0308\u00dfe",
    }
    hand_in(box, [finding], code=0, confidence={"a.py": 0.2})
