import json

import pytest
from click.testing import CliRunner

from sayso import Project
from sayso.cli.main import main
from sayso.documents.routing.reading import read_excerpt
from tests.support.documents import BASE, canonical, page

POTS, URN, CUPS = "adr/0001-pots.md", "adr/0002-urn.md", "adr/0003-cups.md"
TASK = "brew tea in pots"


def series(claim):
    return {
        POTS: page("Brew tea in pots", "Status: Accepted\n\n## Decision\n\nEach table gets a pot of tea."),
        URN: page("One urn", f"Status: Accepted\n\n## Decision\n\nWe buy an urn.\n{claim}"),
    }


def routed(box, *arguments):
    return {document["path"]: document for document in box.json("route", TASK, *arguments)["documents"]}


def test_an_amendment_is_quoted_and_its_ground_is_shown(box):
    pots, urn = routed(box.write(series("This narrows ADR-1."))).values()
    assert (pots["role"], pots["amended_by"]) == ("canonical", [URN])
    assert pots["grounds"] == [
        {"kind": "role", "other": None, "file": POTS, "line": 3, "text": "Accepted"},
        {"kind": "amended_by", "other": URN, "file": URN, "line": 8, "text": "This narrows ADR-1."},
    ]
    assert (urn["why"], urn["amends"]) == (f"amends {POTS}", [POTS])
    assert "We buy an urn." in urn["sections"][-1]["text"]
    assert f"AMENDED by {URN} (0002-urn.md:8) · role from 0001-pots.md:3" in box.run("route", TASK).output


def test_an_inferred_supersession_shows_its_ground(box):
    assert "supersession from 0002-urn.md:8" in box.write(series("Supersedes ADR-1.")).run("route", TASK).output


def test_a_sign_is_shown_with_its_sentence(box):
    sentence = "We reverse the choice made in ADR-1."
    pots, urn = routed(box.write(series(sentence))).values()
    assert (pots["role"], pots["amended_by"], pots["maybe_changed_by"]) == ("canonical", [], [URN])
    assert urn["why"] == f"may change {POTS}"
    assert f"MAY BE CHANGED by {URN}, since 0002-urn.md:8 says:\n```\n{sentence}\n```" in box.run("route", TASK).output


def test_an_amendment_takes_the_place_of_a_lesser_match(box):
    box.write(series("This narrows ADR-1.") | {f"notes/{n}.md": page("Notes", "Tea is in pots.") for n in range(5)})
    assert list(routed(box, "--limit", "2")) == [POTS, URN]
    assert routed(box, "--limit", "1")[POTS]["amended_by"] == [URN]


def test_a_superseded_amendment_gives_way_to_its_successor(box):
    box.write(series("This narrows ADR-1.") | {CUPS: page("Cups", status="accepted", supersedes="2")})
    assert routed(box)[CUPS]["why"] == f"replaces {URN}, which amended {POTS}"


def test_the_answer_follows_an_edit_to_the_body_and_to_the_settings(box):
    assert list(routed(box.write(series("It is large.")))) == [POTS]
    assert list(routed(box.write(series("Supersedes ADR-1.")))) == [URN]
    box.write({"sayso.toml": 'decisions.statuses.proposed = ["accepted"]'})
    assert list(routed(box)) == [POTS]


def test_owner_graph_and_excerpts_name_the_amendment(box):
    box.write(series("This narrows ADR-1."))
    assert box.json("owner", POTS)["sources"][0]["amended_by"] == [URN]
    assert f"amended by {URN} (from {URN}:8)" in box.run("owner", POTS).output
    assert [edge["kind"] for edge in box.json("graph")["edges"]] == ["amends"]
    assert read_excerpt(Project(box.root), POTS).amended_by == [URN]


@pytest.mark.parametrize(
    ("claim", "warning"), [("This narrows ADR-1.", "AMENDED by"), ("We reverse ADR-1.", "may be changed by")]
)
def test_the_prompt_hook_names_the_later_record(box, claim, warning):
    box.commit(BASE | series(claim))
    event = {"hook_event_name": "UserPromptSubmit", "prompt": TASK, "cwd": str(box.root)}
    result = CliRunner().invoke(main, ["-C", str(box.root), "hook", "claude"], input=json.dumps(event))
    assert f"{warning} {URN}" in result.output


def test_a_sentence_does_not_retire_a_declared_role(box):
    files = {"kb/pots.md": canonical("Brew tea in pots", "pots"), "kb/urn.md": canonical("Urn", "urn")}
    files["kb/urn.md"] += "\nThis decision replaces [the old one](pots.md).\n"
    pots = routed(box.write(BASE | files))["kb/pots.md"]
    assert (pots["role"], pots["maybe_changed_by"]) == ("canonical", ["kb/urn.md"])
