"""The log has what GitHub code scanning requires, and stays within its limits."""

import json

import pytest

from sayso.base.findings import CheckedCounts, Finding, Location, Report, Severity
from sayso.cli.reports import sarif
from sayso.cli.reports.fingerprints import LineHashes
from sayso.project.project import Project

FINDING = Finding(path="a.md", line=1, column=1, message="Wrong.", fix="Mend it.", rule="link/missing-file")


def checked(box, files):
    [run] = json.loads(box.write(files).run("check", "--format", "sarif").stdout)["runs"]
    return run


def rendered(box, findings, *, outgoing=False, **more):
    report = Report(checked=CheckedCounts(documents=1, links=1), unchecked={}, findings=findings, **more)
    [run] = json.loads(sarif.render(report, Project(box.root), outgoing=outgoing))["runs"]
    return run


def fingerprints(run):
    return [result["partialFingerprints"]["primaryLocationLineHash"] for result in run["results"]]


def test_every_rule_is_described(box):
    run = checked(box, {"a.md": "[x](gone.md)\n"})
    rules = run["tool"]["driver"]["rules"]
    assert run["results"][0]["ruleId"] in {rule["id"] for rule in rules}
    for rule in rules:
        assert 0 < len(rule["shortDescription"]["text"]) <= len(rule["fullDescription"]["text"]) <= 1000
        assert f"sayso explain {rule['id']}" in rule["help"]["text"]


def test_a_location_has_an_encoded_address_and_an_end(box):
    [result] = checked(box, {"a: é#.md": "# A\r\n\r\n🙂 [x](gone.md) and more\r\n"})["results"]
    assert result["locations"][0]["physicalLocation"] == {
        "artifactLocation": {"uri": "a%3A%20%C3%A9%23.md", "uriBaseId": "%SRCROOT%"},
        "region": {"startLine": 3, "startColumn": 3, "endLine": 3, "endColumn": 14},
    }


def test_a_fingerprint_survives_an_edit_above_it(box):
    text = "[x](gone.md)\n\n[y](lost.md)\n"
    before = fingerprints(checked(box, {"a.md": text}))
    assert len(set(before)) == 2
    assert fingerprints(checked(box, {"a.md": f"# New\n\n{text}".replace("\n", "\r\n")})) == before


@pytest.mark.parametrize(
    ("text", "line", "expected"),
    [
        ("", 1, "c129715d7a2bc9a3:1"),
        ("a\nb\n\tc\n d", 2, "54703d4cd895b18:1"),
        ("Lorem ipsum dolor sit amet.\n" * 10, 6, "a7f2ff13bc495cf2:6"),
    ],
)
def test_a_line_has_the_hash_that_the_upload_action_gives_it(text, line, expected):
    """The expected values are those that github/codeql-action publishes for these texts."""
    assert LineHashes(text).of(line) == expected


def test_the_lines_of_an_outgoing_folder_leave_no_trace(box):
    first = rendered(box.write({"a.md": "password: one\n"}), [FINDING, FINDING], outgoing=True)
    second = rendered(box.write({"a.md": "password: another\n"}), [FINDING, FINDING], outgoing=True)
    assert first == second
    assert len(set(fingerprints(first))) == 2


@pytest.mark.parametrize(("path", "line"), [("gone.md", 1), ("a.md", 9), ("", 1)])
def test_a_finding_without_a_line_to_read_is_whole(box, path, line):
    run = rendered(box.write({"a.md": "Text.\n"}), [FINDING._replace(path=path, line=line)])
    location = run["results"][0]["locations"][0]["physicalLocation"]
    assert location["artifactLocation"]["uri"] == (path or ".")
    assert location["region"]["endColumn"] == 2
    assert fingerprints(run)[0].endswith(":1")


def test_a_message_links_to_related_locations_and_to_nothing_else(box):
    related = [Location(path="b.md", line=line, note="the other") for line in range(1, 2000)]
    [result] = rendered(box, [FINDING._replace(message="`[a](1)` in {0}.", related=related)])["results"]
    assert result["message"]["text"].startswith(r"`\[a\](1)` in {{0}}. Mend it. See [b.md:1](0). See [b.md:2](1).")
    assert [location["id"] for location in result["relatedLocations"]] == list(range(100))


def test_too_many_findings_cost_warnings_first_and_the_log_says_so(box, monkeypatch):
    monkeypatch.setattr(sarif, "MOST_RESULTS", 2)
    warning = FINDING._replace(severity=Severity.WARNING)
    run = rendered(box, [warning, warning, FINDING], cannot_tell=["There is no parser."])
    assert [result["level"] for result in run["results"]] == ["error", "warning"]
    assert [notice["message"]["text"] for notice in run["invocations"][0]["toolExecutionNotifications"]] == [
        "Cannot tell: There is no parser.",
        "Only 2 of 3 findings are here. `--json` lists them all.",
    ]
