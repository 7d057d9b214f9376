"""init, new, adopt and supersede."""

import pytest

from tests.support.documents import BASE, canonical, page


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


RECORDS = {
    "sayso.toml": 'exclude = ["x"] # keep\n',
    ".github/CODEOWNERS": "/adr/0002* @org/data\n",
    "adr/README.md": "# Records\n",
    "adr/template.md": page("Title", "Status: proposed | accepted"),
    "adr/0001-mongo.md": page("1. Use MongoDB", "## Status\n\nAccepted"),
    "adr/0002-postgres.md": page("2. Use Postgres", "## Status\n\nAccepted\n\nSupersedes [1](0001-mongo.md)"),
    "adr/0003-logs.md": page("ADR-3: Logs", status="accepted", owner="Ada L"),
    "adr/0004-logs.md": page("Logs", status="accepted"),
    "adr/0005-what.md": page("What", status="parked"),
}


def test_adopt(box):
    outcome = box.write(RECORDS).json("adopt", "adr", "--owner", "Platform", code=0)
    assert [note["path"] for note in outcome["undecided"]] == ["adr/0004-logs.md", "adr/0005-what.md"]
    assert box.findings() == [("adr/0005-what.md", 1, "role/missing")]
    assert box.read("sayso.toml") == 'exclude = ["x"] # keep\nkb = ["adr"]\n'
    [source] = box.json("owner", "adr/0001-mongo.md")["sources"]
    assert (source["topics"], source["owner"], source["contact"]) == (["use-postgres"], "data", "@org/data")
    assert box.json("owner", "logs")["sources"][0]["owner"] == "Ada L"
    again = box.json("adopt", "adr", "--owner", "Platform")
    assert again["changed"] == again["created"] == []


def test_adopt_keeps_a_kb_that_was_governed_by_default(box):
    files = {path: text for path, text in BASE.items() if path != "sayso.toml"}
    box.write(files | {"adr/1-a.md": canonical("A", "a")}).run("adopt", "adr")
    assert 'kb = ["kb", "adr"]' in box.read("sayso.toml")


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("Status: Accepted on 1 May", "Status: Superseded by [B](b.md); before that: Accepted on 1 May"),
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
