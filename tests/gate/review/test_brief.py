"""`sayso review --budget`: the diff and its rules, for an agent."""

import shlex

import pytest

from sayso.documents.routing.packing import estimate_tokens
from tests.support.documents import BASE, canonical, page

LOGIN = "src/auth/login.py"
SESSIONS = "kb/0002-sessions.md"


def start(box, base, change):
    box.commit(base).git("switch", "--create", "topic")
    return box.write(change)


def brief_of(box, *options, budget=8000):
    return box.json("review", "--budget", budget, *options, code=0)["brief"]


def file_in(brief, path):
    [file] = [file for file in brief["files"] if file["path"] == path]
    return file


def rules_of(brief, path):
    return {rule["path"]: rule["basis"] for rule in file_in(brief, path)["rules"]}


def decision(title, status, text):
    return page(title, f"## Status\n\n{status}\n\n## Decision\n\n{text}")


def test_the_diff_has_the_numbers_of_both_sides(box):
    lines = [f"line {number}\n" for number in range(1, 21)]
    start(box, {"a.txt": "".join(lines)}, {"a.txt": "".join(["new\n", *lines[:18], "last"])})
    file = file_in(brief_of(box), "a.txt")
    assert file["diff"][:3] == ["@@ -1,3 +1,4 @@", "1 +new", "2  line 1"]
    assert file["diff"][-5:-1] == ["19  line 18", "19 -line 19", "20 -line 20", "20 +last"]
    assert not file["governed"]


def test_scopes_pins_and_amendments_are_declared_and_history_is_not(box):
    others = {
        "kb/pinned.md": page("Lifetime", role="reference", pins=f'["{LOGIN}#TTL"]'),
        "kb/later.md": canonical("Remember me", "[remember]", amends="[0002-sessions.md]"),
        "kb/draft.md": page("TTL", role="draft", applies_to='["src/**"]', pins=f'["{LOGIN}#TTL"]'),
    }
    brief = brief_of(start(box, BASE | others, {LOGIN: "TTL = 'bearer tokens in local storage'\n"}))
    assert rules_of(brief, LOGIN) == dict.fromkeys(["kb/pinned.md", SESSIONS, "kb/later.md"], "declared")
    [sessions] = [document for document in brief["documents"] if document["path"] == SESSIONS]
    [section] = sessions["sections"]
    assert section["text"].split("\n") == BASE[SESSIONS].split("\n")[section["start_line"] - 1 : section["end_line"]]
    assert sessions["cautions"] == ["AMENDED by kb/later.md."]


@pytest.mark.parametrize(
    "escape",
    [
        {SESSIONS: BASE[SESSIONS].replace("30 minutes", "a year").replace("src/auth", "nothing")},
        {SESSIONS: ""},
        {"kb/new.md": canonical("Long sessions", "[auth]", "For a year.", supersedes="[0002-sessions.md]")},
    ],
)
def test_a_change_is_judged_by_the_rule_that_it_rewrites(box, escape):
    brief = brief_of(start(box, BASE, {LOGIN: "TTL = 9\n"} | escape))
    assert rules_of(brief, LOGIN) == {SESSIONS: "declared"}
    assert brief["documents"][0]["changed"]
    assert "30 minutes" in brief["documents"][0]["sections"][0]["text"]


def test_a_moved_file_keeps_the_rules_of_its_old_place(box):
    brief = brief_of(start(box, BASE, {LOGIN: "", "lib/login.py": BASE[LOGIN]}))
    assert rules_of(brief, "lib/login.py") == {SESSIONS: "declared"}


def test_a_repository_with_no_set_up_has_its_instructions_and_decisions(box):
    base = {
        "AGENTS.md": "# Agents\n\nSee @docs/more.md\n",
        "CLAUDE.md": "-> AGENTS.md",
        "docs/more.md": "Be brief.\n",
        "CONTRIBUTING.rst": "Sign your work.\n",
        "api/AGENTS.md": "Version each route.\n",
        "web/AGENTS.md": "No queue in the browser.\n",
        "web/.cursor/rules/all.mdc": "---\nalwaysApply: true\n---\nUse hooks.\n",
        ".cursor/rules/all.mdc": "---\nalwaysApply: true\n---\nNo globals.\n",
        ".cursor/rules/css.mdc": "---\nglobs: '*.css'\n---\nNo queue of styles.\n",
        ".cursor/rules/release.mdc": "---\ndescription: Releasing\n---\nTag it.\n",
        "docs/adr/0001-rabbit.md": decision("1. RabbitMQ", "Rejected", "Publish each job to a RabbitMQ queue."),
        "docs/adr/0002-table.md": decision("2. A table as queue", "Accepted", "Publish each job to a queue table."),
        "docs/adr/0003-fonts.md": decision("3. Fonts", "Accepted", "Serif."),
    }
    start(box, base, {"api/jobs.py": "queue.publish(job)\n"})
    assert rules_of(brief_of(box), "api/jobs.py") == {
        "api/AGENTS.md": "declared",
        "AGENTS.md": "instructions",
        "docs/more.md": "instructions",
        "CONTRIBUTING.rst": "instructions",
        ".cursor/rules/all.mdc": "instructions",
        "docs/adr/0002-table.md": "words",
    }
    assert "NOT QUOTED" in box.run("review", "--budget", 8000).output


def test_a_commit_subject_finds_a_record_and_one_without_a_status_is_marked(box):
    record = "docs/decisions/0001-arm.md"
    start(box, {record: page("Use Graviton", "Instances run on Graviton."), "db.tf": "r5\n"}, {"db.tf": "r8g\n"})
    assert rules_of(brief_of(box), "db.tf") == {}
    box.git("commit", "--all", "--message", "Switch to Graviton")
    brief = brief_of(box)
    assert rules_of(brief, "db.tf") == {record: "words"}
    assert not file_in(brief, "db.tf")["governed"]
    assert "states no status" in brief["documents"][0]["cautions"][0]


@pytest.mark.parametrize("citation", ["ADR-006", "adr 6", "[why](arch/ADR-006-thin.md)", "ADR-002"])
def test_a_record_that_a_rule_cites_is_quoted_and_the_others_are_listed(box, citation):
    base = {
        "AGENTS.md": f"# Rules\n\n- No logic in a workflow ({citation})\n- Serif only (ADR-007)\n",
        "arch/ADR-002-fat.md": decision("Fat", "Superseded by [ADR-006](ADR-006-thin.md)", "Inline it."),
        "arch/ADR-006-thin.md": decision("Thin", "Accepted", "Call a module.\n\n## Alternatives\n\nAlways inline."),
        "arch/ADR-007-fonts.md": decision("Fonts", "Accepted", "Serif."),
        "arch/ADR-008-colours.md": decision("Colours", "Proposed", "Red."),
        "logs/ADR-007-debate.md": "We argued.\n",
        "logs/monday.md": "We met.\n",
        "arch/archive/ADR-001-tabs.md": decision("Tabs", "Accepted", "Tabs."),
    }
    start(box, base, {".github/workflows/ci.yml": "if: always\n"})
    brief = brief_of(box)
    assert rules_of(brief, ".github/workflows/ci.yml") == {"AGENTS.md": "instructions", "arch/ADR-006-thin.md": "cited"}
    assert [record["title"] for record in brief["other_records"]["listed"]] == ["Fonts", "Colours"]
    text = box.run("review", "--budget", 8000).output
    assert "Call a module." in text
    assert "Always inline." not in text


def test_notes_do_not_crowd_out_a_record(box):
    notes = {f"notes/tip-00{number}-queue.md": page("Queue", "Publish a job to the queue.") for number in range(4)}
    record = "docs/adr/0001-table.md"
    base = notes | {record: decision("A table", "Accepted", "Publish each job to a queue table.")}
    start(box, base, {"a.py": "queue.publish(job)\n"})
    assert list(rules_of(brief_of(box), "a.py")) == [record, "notes/tip-000-queue.md"]


def test_titles_that_do_not_fit_are_counted_and_their_command_lists_them(box):
    records = {f"docs/adr/{number:04}-x.md": decision("Something", "Accepted", "Yes.") for number in range(1, 41)}
    others = brief_of(start(box, records, {"a.py": "b = 1\n"}), budget=700)["other_records"]
    assert 0 < len(others["listed"]) == 40 - others["left_out"] < 40
    assert box.git(*shlex.split(others["command"])[1:]).split() == list(records)


def test_room_that_is_left_is_not_filled_with_a_tour(box):
    tour = "".join(f"## Part {number}\n\n{'It holds some modules. ' * 30}\n\n" for number in range(20))
    start(box, {"AGENTS.md": f"{tour}## Last\n\nYou must always extend the changelog.\n"}, {"a.py": "x = 1\n"})
    [instructions] = brief_of(box)["documents"]
    assert [section["heading"] for section in instructions["sections"]] == ["Last"]


def test_a_brief_of_one_path_does_not_pass_for_the_whole_change(box):
    start(box, BASE, {"a.py": "x = 1\n", "b.py": "y = 1\n"})
    text = box.run("review", "--budget", 900, "--path", "a.py").output
    assert text.endswith("The change has 1 more file, outside --path.\n")


def test_a_rule_that_shares_no_word_with_the_diff_comes_before_other_text(box):
    tour = "".join(f"## Part {number}\n\n{'It holds some modules. ' * 30}\n\n" for number in range(20))
    start(box, {"AGENTS.md": f"{tour}## Last\n\nYou must always extend the changelog.\n"}, {"a.py": "x = 1\n"})
    text = box.run("review", "--budget", 700).output
    assert "extend the changelog" in text
    assert "sections. Read all: git show" in text


@pytest.mark.parametrize("budget", [450, 1000, 5000])
def test_the_budget_holds_and_its_commands_show_every_line(box, budget):
    change = {f"src/auth/{number} é.py": f"名前_{number} = 1\n" * 4**number for number in range(6)}
    start(box, BASE, change)
    shown = {}
    command = f"sayso review --budget {budget}"
    while command:
        options = shlex.split(command)[2:]
        brief = box.json("review", *options)["brief"]
        assert estimate_tokens(box.run("review", *options).output) == brief["tokens"] <= budget
        for file in brief["files"]:
            whole = file
            if file["command"]:
                [whole] = box.json("review", *shlex.split(file["command"])[2:])["brief"]["files"]
            shown[file["path"]] = len(whole["diff"]) - 1
        command = brief["command"]
    assert shown == {path: text.count("\n") for path, text in change.items()}


def test_generated_files_are_named_and_an_edit_cannot_make_one(box):
    header = "// Code generated by protoc. DO NOT EDIT.\n"
    base = {".gitattributes": "api/*.json linguist-generated\n", "pb.go": header, "main.go": "package main\n"}
    bulk = "line\n" * 5000
    change = {"uv.lock": bulk, "api/a.json": bulk, "pb.go": header + bulk, "main.go": f"{header}package main\n"}
    brief = brief_of(start(box, base, change), budget=1000)
    assert {file["path"]: bool(file["diff"]) for file in brief["files"]} == {
        "main.go": True,
        "uv.lock": False,
        "api/a.json": False,
        "pb.go": False,
    }
    [lock] = box.json("review", *shlex.split(file_in(brief, "uv.lock")["command"])[2:])["brief"]["files"]
    assert len(lock["diff"]) == 5001


def test_a_project_in_a_folder_has_paths_from_its_root(box):
    base = {f"app/{path}": text for path, text in BASE.items()} | {"AGENTS.md": "Be brief.\n"}
    start(box, base, {f"app/{LOGIN}": "TTL = 9\n"})
    box.root /= "app"
    brief = brief_of(box)
    assert rules_of(brief, LOGIN) == {SESSIONS: "declared", "../AGENTS.md": "instructions"}
    assert box.git(*shlex.split(brief["documents"][1]["command"])[1:]) == "Be brief."


def test_an_empty_change_has_an_empty_brief(box):
    assert brief_of(start(box, BASE, {}))["files"] == []


@pytest.mark.parametrize(
    "options", ["--budget 20", "--skip 1", "--budget 900 --skip 1", "--budget 900 --path b", "--budget 900 --full"]
)
def test_a_request_that_cannot_be_met_is_an_error(box, options):
    start(box, BASE, {LOGIN: "TTL = 9\n"})
    assert box.json("review", *options.split(), code=2)["error"]["fix"]
