"""init, new and supersede, and what they share with adopt."""

import pytest

from sayso.documents.knowledge.base import KnowledgeBase
from sayso.project.project import Project
from sayso.renderers.mkdocs.config import read_config
from tests.support.documents import BASE, page


def test_init_is_sound_and_overwrites_nothing(box):
    assert len(box.json("init", "--owner", "Core team", code=0)["created"]) == 4
    assert box.findings() == []
    before = box.write({"sayso.toml": "# mine\n", "kb/index.md": page("Mine", role="reference")}).snapshot()
    assert box.json("init", code=0)["created"] == []
    assert box.snapshot() == before


def test_init_points_existing_documents_to_adopt(box):
    assert "sayso adopt kb" in box.write({"kb/notes.md": "# Notes\n"}).run("init").output


@pytest.mark.parametrize(
    ("args", "path"),
    [
        (["Retries: yes or no?"], "kb/0004-retries-yes-or-no.md"),
        (["Größe", "--role", "canonical", "--applies-to", "src/**"], "kb/0004-grösse.md"),
        (["Web team", "--role", "owner", "--owner", "platform", "--contact", "#web"], "kb/owners/web-team.md"),
        (["kb/guides/set-up.md", "--role", "reference"], "kb/guides/set-up.md"),
    ],
)
def test_new(box, args, path):
    assert box.write(BASE).json("new", *args, code=0)["created"] == [path]
    assert box.findings() == []


@pytest.mark.parametrize(
    "args",
    [
        ["new", "A", "--role", "canonical", "--topic", "Auth"],
        ["new", "A", "--owner", "nobody"],
        ["new", "kb/0001-jwt.md"],
        ["new", "../outside.md"],
        ["new", "???"],
        ["supersede", "2", "2"],
        ["supersede", "2", "1"],
        ["supersede", "2", "kb/gone.md"],
        ["supersede", "platform", "2"],
        ["adopt", "src"],
        ["mv", "kb/0001-jwt.md", "kb/0002-sessions.md"],
        ["mv", "kb", "kb/inner"],
        ["mv", "gone.md", "here.md"],
    ],
    ids=" ".join,
)
def test_a_refusal_changes_nothing(box, args):
    before = box.write(BASE).snapshot()
    assert box.json(*args)["error"]["fix"]
    assert box.snapshot() == before


@pytest.mark.parametrize(
    "args", [["new", "A"], ["supersede", "2", "3"], ["mv", "kb", "docs"], ["adopt", "adr"]], ids=" ".join
)
def test_a_dry_run_says_what_the_real_one_does(box, args):
    before = box.write(BASE | {"adr/1-a.md": page("A", status="draft")}).snapshot()
    planned = box.json(*args, "--dry-run", code=0)
    assert box.snapshot() == before
    assert box.json(*args) == planned | {"dry_run": False}


def test_supersede_hands_over(box):
    old = BASE["kb/0002-sessions.md"].replace("A cookie", "- **Status:** ACCEPTED\n\nA cookie")
    new = page("Passkeys", role="draft", status="Proposed", topics="[login]")
    outcome = box.write(BASE | {"kb/0002-sessions.md": old, "kb/new/keys.md": new}).json(
        "supersede", "2", "keys", code=0
    )
    assert [note["path"] for note in outcome["undecided"]] == ["kb/0003-rollout.md"]
    assert "- **Status:** SUPERSEDED by [Passkeys](new/keys.md)\n" in box.read("kb/0002-sessions.md")
    keys = {"owner": "platform", "applies_to": '["src/auth/**"]', "supersedes": "[../0002-sessions.md]"}
    assert box.read("kb/new/keys.md") == page(
        "Passkeys", role="canonical", status="Accepted", topics="[login, auth]", **keys
    )
    assert box.findings() == []
    assert box.json("supersede", "2", "keys")["changed"] == []


def test_supersede_leaves_both_alone_if_one_does_not_parse(box):
    before = box.write(BASE | {"kb/a.md": "---\nrole: [\n---\n"}).snapshot()
    assert box.run("supersede", "2", "a").exit_code == 1
    assert box.snapshot() == before


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("Status: Accepted on 1 May", "Status: Superseded by [B](b.md); before that: decided on 1 May"),
        ("Status: _Accepted_ (2020-05-01)", "Status: Superseded by [B](b.md); before that: _decided_ (2020-05-01)"),
        ("Status: ✅ **Accepted**", "Status: **Superseded** by [B](b.md)"),
        (
            "Status: **accepted** <!-- or not --> | Date: 2020",
            "Status: **superseded** by [B](b.md) <!-- or not --> | Date: 2020",
        ),
        ("- Status: Final,\n  as agreed", "- Status: Superseded by [B](b.md); before that: Final,\n  as agreed"),
    ],
)
def test_a_status_line_loses_nothing(box, before, after):
    box.write({"a.md": page("A", before), "b.md": page("B", "Status: Proposed. Supersedes [C](c.md).")})
    box.json("supersede", "a", "b", code=0)
    assert box.read("a.md").endswith(f"# A\n\n{after}\n")
    assert box.read("b.md").endswith("Status: Accepted. Supersedes [C](c.md).\n")


@pytest.mark.parametrize(
    ("keys", "before", "after"),
    [
        ({"status": "Accepted"}, "Accepted", "Superseded by [B](b.md)"),
        ({"status": "Superseded"}, "**Accepted**", "**Superseded** by [B](b.md)"),
        ({"status": "Accepted", "state": "final"}, "Accepted.", "Superseded by [B](b.md)."),
        ({}, "Accepted\n\nSuperseded by [B](b.md)", "Superseded\n\nSuperseded by [B](b.md)"),
        ({}, "Implemented\n\nAccepted", "Superseded by [B](b.md)\n\nSuperseded"),
    ],
)
def test_supersede_rewords_every_status(box, keys, before, after):
    new = page("B", "## Status\n\nProposed", status="proposed")
    box.write({"a.md": page("A", f"## Status\n\n{before}", **keys), "b.md": new}).json("supersede", "a", "b", code=0)
    assert box.read("a.md").endswith(f"## Status\n\n{after}\n")
    assert "Accepted" not in box.read("a.md")
    assert "final" not in box.read("a.md")
    assert "status: accepted\n" in box.read("b.md")
    assert box.read("b.md").endswith("## Status\n\nAccepted\n")


@pytest.mark.parametrize("status", ["Accepted, amended by [C](c.md)", "Accepted. See [C](c.md)"])
def test_a_record_that_the_old_status_names_does_not_become_a_successor(box, status):
    files = {
        "a.md": page("A", f"## Status\n\n{status}", status=f'"{status}"'),
        "b.md": page("B", status="proposed"),
        "c.md": page("C", status="accepted"),
    }
    box.write(files).json("supersede", "a", "b", code=0)
    assert KnowledgeBase(Project(box.root)).succession.successors == {"a.md": ["b.md"]}


def test_supersede_writes_a_teams_own_words_and_names_a_status_that_it_does_not_know(box):
    settings = '[decisions.statuses]\naccepted = ["Gültig"]\nsuperseded = ["Abgelöst"]\n'
    files = {"sayso.toml": settings, "a.md": page("A", status="Gültig"), "b.md": page("B", status="Schwebend")}
    outcome = box.write(files).json("supersede", "a", "b", code=0)
    assert "status: Abgelöst\n" in box.read("a.md")
    assert [note["path"] for note in outcome["undecided"]] == ["b.md"]


def test_supersede_in_a_series_without_statuses(box):
    settings = '[decisions]\naccepted_when_merged = ["rfc"]\n'
    box.write({"sayso.toml": settings, "rfc/1-a.md": page("A"), "rfc/2-b.md": page("B")})
    box.json("supersede", "1", "2", code=0)
    assert box.read("rfc/1-a.md") == page("A", role="historical", superseded_by="[2-b.md]")


FOLDERS = {
    "sayso.toml": 'kb = ["kb", "kb/inner", "team: adr"]\n',
    "kb/inner/a.md": page("A", role="reference"),
    "team: adr/b.md": page("B", role="reference"),
}


def test_a_new_site_publishes_every_governed_folder(box):
    assert box.write(FOLDERS).json("init", "--site", code=0)["undecided"] == []
    site = read_config(Project(box.root).tree, "mkdocs.yml")
    assert (site.docs, site.also_published) == ("kb", ["team: adr"])
    assert box.json("init", "--site")["undecided"] == []


@pytest.mark.parametrize("name", ["mkdocs.yml", "mkdocs.yaml"])
@pytest.mark.parametrize("args", [["init", "--site"], ["adopt", "team: adr"]], ids=" ".join)
def test_an_existing_site_is_told_what_it_leaves_out(box, name, args):
    box.write(FOLDERS | {name: "site_name: S\ndocs_dir: kb\nplugins: [sayso]\n"})
    [note] = box.json(*args, code=0)["undecided"]
    assert note["path"] == name
    assert '`publish: ["team: adr"]`' in note["message"]
