import pytest

from tests.support.documents import OWNER, page
from tests.support.sandbox import Sandbox

CLAIMS = "## Claims\n\n| Claim | Basis | Evidence | Required |\n|---|---|---|---|\n"


def run(box, *command):
    return box.json("evidence run", "--", *command)["record"]["id"][:12]


def report(box, *claims):
    box.write({"kb/r.md": page("R", CLAIMS + "\n".join(claims), role="reference", kind="report", complete="true")})
    box.run("evidence", "attach", "kb/r.md")
    return [rule for _, _, rule in box.findings()]


@pytest.mark.parametrize(("kind", "gaps"), [("plan", 4), ("report", 1)])
def test_a_template_says_what_is_left_to_write(box, kind, gaps):
    [path] = box.write(OWNER).json("new", "--kind", kind, "Faster search", code=0)["created"]
    assert [(found[0], found[2]) for found in box.findings()] == [(path, f"{kind}/incomplete")] * gaps


def test_another_tools_kind_is_left_alone(box):
    assert box.write({"docs/a.md": page("A", kind="report")}).findings() == []


def test_a_fresh_clone_checks_a_report_and_notices_an_altered_record(box):
    assert report(box.commit(), f"| It builds | **Observed** | `{run(box, 'true')}` | |") == []
    clone = Sandbox(box.commit().root.with_name("clone"))
    clone.git("clone", box.root, ".")
    assert clone.findings() == []
    clone.write({"kb/r.md": clone.read("kb/r.md").replace('"subject":"true"', '"subject":"pytest"')})
    assert [rule for _, _, rule in clone.findings()] == ["report/unsupported"]


def test_only_a_passed_observation_supports_an_observed_claim(box):
    said = box.commit().json("evidence add", "It works", "--manual", "--person", "p")["record"]["id"]
    claims = (f"| It works | observed | {cited} | |" for cited in (run(box, "false"), said, "I ran it"))
    assert report(box, *claims, "| Users like it | assumed | - | no |") == ["report/unsupported"] * 3


def test_a_claim_about_speed_needs_a_before_and_an_after(box):
    before, again = run(box.commit(), "true"), run(box, "true")
    after, other = run(box.write({"a.py": "\n"}), "true"), run(box, "echo")
    for cited, faults in (([before], 1), ([before, again], 1), ([before, other], 1), ([before, after], 0)):
        assert report(box, f"| 3 s to 1 s | observed | {', '.join(cited)} | |") == ["report/incomparable"] * faults


@pytest.mark.parametrize(
    ("claim", "faults"),
    [("Cuts build time by 40%", 1), ("1 s instead of 3 s", 1), ("300ms → 100ms", 1), ("The slower reply loses", 0)],
)
def test_what_is_a_claim_about_speed(box, claim, faults):
    assert report(box.commit(), f"| {claim} | manual | agent-7 | |") == ["report/incomparable"] * faults


def test_a_commit_beside_a_record_is_no_citation(box):
    assert report(box.commit(), f"| It builds | observed | {run(box, 'true')} on commit 0123abcd | |") == []


def test_a_manual_claim_cannot_rest_on_an_assumption_or_a_placeholder(box):
    said = box.commit().json("evidence add", "It works", "--assumed", "--person", "p")["record"]["id"]
    faults = report(box, f"| It works | manual | {said} | |", "| So does this | manual | TODO | |")
    assert faults == ["report/unsupported", "report/incomplete"]
