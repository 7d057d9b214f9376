"""Adopting a series of records as a maintainer would."""

import pytest

from sayso.base.files import TextFile
from sayso.documents.editing.front_matter import with_key_renamed
from tests.support.documents import BASE, canonical, page


def record(title, status="Accepted", **keys):
    return page(title, f"## Status\n\n{status}\n\n## Decision\n\nText.", **keys)


def adopt(box, *options):
    """Adopt the folder `adr`, and return the notes by path."""
    notes = box.json("adopt", "adr", "--owner", "Platform", *options, code=0)["undecided"]
    return {note["path"]: note["message"] for note in notes}


def assert_settled(box, *options):
    assert box.findings() == []
    before = box.snapshot()
    assert adopt(box, *options) == {}
    assert box.snapshot() == before


RECORDS = {
    "sayso.toml": 'exclude = ["x"] # keep\n',
    ".github/CODEOWNERS": "/adr/0002* @org/data\n",
    "adr/README.md": "# Records\n",
    "adr/AGENTS.md": "# For agents\n",
    "adr/0001-mongo.md": record("1. Use MongoDB"),
    "adr/0002-postgres.md": record("2. Use Postgres", "Accepted\n\nSupersedes [1](0001-mongo.md)"),
    "adr/0003-logs.md": page("ADR-3: Logs", status="accepted", owner="Ada L"),
    "adr/0004-logs.md": page("Logs", status="accepted"),
    "adr/0005-what.md": page("What", status="mauve"),
}


def test_adopt(box):
    notes = adopt(box.write(RECORDS))
    assert list(notes) == ["adr/0001-mongo.md", "adr/0004-logs.md", "adr/0005-what.md"]
    line = box.read("adr/0002-postgres.md").splitlines().index("Supersedes [1](0001-mongo.md)") + 1
    assert f"now history, since adr/0002-postgres.md:{line} replaces it" in notes["adr/0001-mongo.md"]
    assert box.findings() == [("adr/0005-what.md", 1, "role/missing")]
    assert box.read("sayso.toml") == 'exclude = ["x"] # keep\nkb = ["adr"]\n'
    [source] = box.json("owner", "adr/0001-mongo.md")["sources"]
    assert (source["topics"], source["owner"], source["contact"]) == (["use-postgres"], "data", "@org/data")
    assert box.json("owner", "logs")["sources"][0]["owner"] == "Ada L"
    again = box.json("adopt", "adr", "--owner", "Platform")
    assert again["changed"] == again["created"] == []


def test_a_dry_run_names_the_lines_as_they_are(box):
    before = box.write(RECORDS).snapshot()
    assert "adr/0002-postgres.md:7 " in adopt(box, "--dry-run")["adr/0001-mongo.md"]
    assert box.snapshot() == before


def test_a_kb_that_was_governed_by_default_stays_governed(box):
    files = {path: text for path, text in BASE.items() if path != "sayso.toml"}
    box.write(files | {"adr/1-a.md": canonical("A", "a")}).run("adopt", "adr")
    assert 'kb = ["kb", "adr"]' in box.read("sayso.toml")


@pytest.mark.parametrize(
    "name", ["0000-template.md", "adr-template-madr.md", "0000-x*-{a,b}-template.md", "ab-cd-00-template.md"]
)
def test_a_template_and_its_copies_get_no_role(box, name):
    status = "Accepted" if "0" in name else "{status}"
    template = record("NUMBER. TITLE", f"{status}\n\nSupersedes ADR-0001")
    files = {f"adr/{name}": template, "adr/0001-a.md": record("A"), "adr/0002-template-engine.md": record("Jinja")}
    notes = adopt(box.write(files | {"adr/0003-new.md": record("NUMBER. TITLE")}))
    assert notes.keys() == {f"adr/{name}", "adr/0003-new.md"}
    assert box.read(f"adr/{name}") == template
    assert "role: canonical" in box.read("adr/0001-a.md")
    assert "role: canonical" in box.read("adr/0002-template-engine.md")
    assert box.findings() == [("adr/0003-new.md", 1, "role/missing")]


def test_a_record_that_kept_only_the_title_of_the_template_is_a_record(box):
    filled_in = record("TITLE") + "\nWe brew\nour tea\nin pots.\n"
    adopt(box.write({"adr/template.md": record("TITLE"), "adr/0001-pots.md": filled_in}))
    assert box.json("owner", "pots")["sources"][0]["path"] == "adr/0001-pots.md"


def test_a_decision_about_templates_is_a_record_in_a_series_without_numbers(box):
    files = {"adr/use-a-template-engine.md": page("Jinja"), "adr/mail-template.md": record("Mail")}
    assert adopt(box.write(files), "--accepted-when-merged") == {}
    assert all("role: canonical" in box.read(path) for path in files)


def test_a_template_that_has_a_role_is_named(box):
    notes = adopt(box.write({"adr/template.md": record("TITLE", role="reference"), "adr/1-a.md": record("A")}))
    assert "Take out its `role`" in notes["adr/template.md"]


@pytest.mark.parametrize("main_file", ["adr/0001-tea.md", "adr/0001-tea/README.md"])
def test_what_lies_in_the_folder_of_a_record_is_no_decision(box, main_file):
    box.write(
        {main_file: page("Tea"), "adr/0001-tea/rejected-blends.md": page("Blends"), "adr/misc/jam.md": page("Jam")}
    )
    assert list(adopt(box, "--accepted-when-merged")) == ["adr/0001-tea/rejected-blends.md"]
    assert "role: reference" in box.read("adr/0001-tea/rejected-blends.md")
    assert "role: canonical" in box.read(main_file)
    assert "role: canonical" in box.read("adr/misc/jam.md")
    assert_settled(box)


@pytest.mark.parametrize(
    "old",
    [
        record("Pots", "Accepted\n\nSuperseded by [2](0002-urn.md)"),
        record("Pots", "Accepted\n\nDeprecated"),
        record("Pots", "Accepted\n\nReverted in May"),
        record("Pots", superseded_by="[0002-urn.md]"),
        record("Pots", superseded_by="[0009-gone.md]"),
        page("Pots", "> **Note:** This decision is deprecated.", status="accepted"),
    ],
)
def test_a_retirement_by_the_records_own_words_is_said(box, old):
    output = box.write({"adr/0001-pots.md": old, "adr/0002-urn.md": record("Urn")}).run("adopt", "adr").output
    assert "role: historical" in box.read("adr/0001-pots.md")
    assert "adr/0001-pots.md: It was accepted, and is now history" in output


def test_a_record_that_the_key_replaces_and_the_text_only_amends_is_not_retired(box):
    new = record("Urn", "Accepted\n\nSupersedes the lid rule of [1](0001-pots.md) only", supersedes="[1]")
    notes = adopt(box.write({"adr/0001-pots.md": record("Pots"), "adr/0002-urn.md": new}))
    assert "Move that entry to `amends`" in notes["adr/0001-pots.md"]
    assert box.json("route", "pots")["documents"][0]["role"] == "canonical"
    box.write({"adr/0002-urn.md": box.read("adr/0002-urn.md").replace("supersedes:", "amends:")})
    assert adopt(box) == {}
    assert "amended_by: [0002-urn.md]" in box.read("adr/0001-pots.md")
    assert_settled(box)


def test_being_merged_does_not_overrule_a_sign_that_a_record_has_ended(box):
    files = {
        "adr/0001-pots.md": page("Pots", phase="discontinued"),
        "adr/0002-urn.md": page("Urn", "> **Note:** This RFC has been withdrawn."),
        "adr/0003-bags.md": page("Bags", phase="released"),
        "adr/0004-cups.md": page("Cups", stage="discontinued"),
    }
    notes = adopt(box.write(files), "--accepted-when-merged")
    assert "`phase: discontinued`" in notes["adr/0001-pots.md"]
    assert "role: historical" in box.read("adr/0002-urn.md")
    assert "role: historical" in box.read("adr/0004-cups.md")
    assert box.findings() == [("adr/0001-pots.md", 1, "role/missing")]


@pytest.mark.parametrize(
    ("file", "path", "tool"), [(".adr-dir", "adr", "adr-tools"), ("book.toml", "book.toml", "mdBook")]
)
def test_a_tool_that_takes_front_matter_for_text_is_named_once(box, file, path, tool):
    assert tool in adopt(box.write({file: "\n", "adr/1-a.md": record("A")}))[path]
    assert adopt(box) == {}


def test_an_amended_record_stays_in_force_and_both_name_the_other(box):
    adopt(box.write({"adr/1-a.md": record("A"), "adr/2-b.md": record("B", amends="[1]")}))
    assert box.read("adr/1-a.md") == record(
        "A", role="canonical", owner="platform", topics="[a]", amended_by="[2-b.md]"
    )
    assert "amends: [1]\n" in box.read("adr/2-b.md")
    assert_settled(box)


def test_a_series_without_statuses_is_one_question(box):
    box.write({f"adr/2020-{name}/README.md": page(name) for name in "abcde"} | {"adr/README.md": page("Index")})
    notes = adopt(box)
    assert list(notes) == ["adr"]
    assert "--accepted-when-merged" in notes["adr"]
    assert "role" not in box.read("adr/2020-a/README.md")
    assert adopt(box, "--accepted-when-merged") == {}
    assert "role: canonical" in box.read("adr/2020-a/README.md")
    assert "role: reference" in box.read("adr/README.md")
    assert_settled(box, "--accepted-when-merged")


def test_a_stray_record_without_a_status_is_not_proposed_as_accepted(box):
    notes = adopt(box.write({"adr/1-a.md": record("A"), "adr/2-b.md": record("B"), "adr/3-c.md": page("C")}))
    assert notes == {"adr/3-c.md": "It has no status. Add `role`."}


def test_keys_that_mean_something_else_are_set_aside(box):
    files = {f"adr/{name}.md": record(name, topics="[api]", applies_to="[billing]") for name in "abcde"}
    box.write(files | {"adr/f.md": record("f")})
    proposals = box.run("adopt", "adr", "--owner", "Platform").output
    assert proposals.count("--set-aside topics") == proposals.count("--set-aside applies_to") == 1
    options = ("--set-aside", "topics", "--set-aside", "applies_to")
    assert adopt(box, *options) == {}
    keys = {"tags": "[api]", "components": "[billing]", "role": "canonical", "owner": "platform", "topics": "[b]"}
    assert box.read("adr/b.md") == record("b", **keys)
    assert "tags" not in box.read("adr/f.md")
    assert_settled(box, *options)


@pytest.mark.parametrize(
    "text",
    [
        "---\r\nmore:\r\n  topics: x\r\nKEY: # why\r\n  - a\r\n---\r\ntopics: b\r\n",
        '+++\nKEY = ["a"]\n+++\n',
        '---\n"KEY": [a]\n---\n',
    ],
)
def test_renaming_a_key_changes_nothing_else(text):
    renamed = with_key_renamed(TextFile(text.replace("KEY", "topics")), "a.md", "topics", "tags")
    assert renamed.verbatim == text.replace("KEY", "tags")


def test_a_title_that_all_records_have_gives_no_topic(box):
    files = {f"adr/000{number}-{name}.md": record("Meta") for number, name in enumerate(["tea", "jam", "ice"], start=1)}
    assert adopt(box.write(files)) == {}
    assert "topics: [jam]" in box.read("adr/0002-jam.md")


def test_many_records_that_nothing_tells_apart_are_one_note(box):
    assert list(adopt(box.write({f"adr/{number}.md": record("Tea") for number in range(1, 9)}))) == ["adr"]
    assert "topics: [tea-8]" in box.read("adr/8.md")
    assert_settled(box)


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("0007-green-tea", "Status: accepted\n"),
        ("0007-x", record("ADR: Green tea")),
        ("ab-adr-007-green-tea", "Status: accepted\n"),
    ],
)
def test_a_topic_has_no_number_or_kind(box, name, text):
    adopt(box.write({f"adr/{name}.md": text}))
    assert "topics: [green-tea]" in box.read(f"adr/{name}.md")


@pytest.mark.parametrize("link", ["0002-push.html", "0002-old-name.md", "/decisions/0002-push/"])
def test_a_successor_that_was_found_is_not_called_absent(box, link):
    old = record("Polling", f"Superseded by [the next one]({link})", superseded_by='["0002"]')
    assert adopt(box.write({"adr/0001-polling.md": old, "adr/0002-push.md": record("Push")})) == {}


def test_a_successor_that_is_absent_is_named(box):
    notes = adopt(box.write({"adr/0001-polling.md": record("Polling", "Superseded by [it](0009-push.md)")}))
    assert notes == {"adr/0001-polling.md": "Its successor `0009-push.md` is not here."}


def test_the_way_to_a_green_check_is_told_and_works(box):
    box.write({"adr/1-a.md": record("A") + "\n[Gone](gone.md)\n"})
    output = box.run("adopt", "adr", "--owner", "Platform").output
    assert "1 link/missing-file" in output
    assert "`sayso check --suppress-all`" in output
    box.run("check", "--suppress-all")
    assert "`sayso check` finds no faults." in box.run("adopt", "adr").output
