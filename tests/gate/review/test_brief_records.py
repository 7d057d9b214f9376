"""`sayso review --budget`: which decision records a brief quotes, and which it lists."""

import json

import pytest

from tests.gate.review.test_brief import brief_of, decision, file_in, rules_of, start

CODE = "shop/billing/total.py"
RECORD = "docs/adr/0007-cents.md"
RULE = "Money is a whole number of cents."
OTHERS = {f"docs/adr/000{number}-font.md": decision("Fonts", "Accepted", "Serif.") for number in range(1, 5)}
BASE = OTHERS | {RECORD: decision("Cents", "Accepted", RULE), CODE: "x = 1\n"}
CHANGE = {CODE: "x = 2\n"}


def reasons(box):
    return {rule["path"]: rule["why"] for rule in file_in(brief_of(box), CODE)["rules"]}


@pytest.mark.parametrize("status", ["Proposed", "Simmering"])
def test_an_unsettled_record_is_listed_with_its_status_and_cannot_be_cited(box, tmp_path_factory, status):
    text = decision("Cents", status, RULE)
    start(box, BASE | {RECORD: text, "AGENTS.md": f"Read {RECORD}.\n"}, {CODE: "money = 0.5  # ADR-7\n"})
    output = box.run("review", "--budget", 8000).output
    assert f"[UNSETTLED: {status}] {RECORD}: Cents (cited in the diff of total.py)" in output
    assert RULE not in output
    assert brief_of(box)["other_records"]["listed"][0]["status"] == status

    line = text.split("\n").index(RULE) + 1
    finding = {"at": f"{CODE}:1", "code": "money = 0.5", "rule": f"{RECORD}:{line}", "quote": RULE, "problem": "No."}
    file = tmp_path_factory.mktemp("findings") / "findings.json"
    file.write_text(json.dumps([finding]))
    assert "ask its owner" in box.json("review", "--findings", file, code=1)["findings"]["faults"][0]


def test_a_record_is_known_by_its_layout_in_any_folder(box):
    start(box, {"docs/architecture/0007-cents.md": decision("Cents", "Proposed", RULE)}, CHANGE)
    assert [record["title"] for record in brief_of(box)["other_records"]["listed"]] == ["Cents"]


def test_a_record_with_a_scope_and_an_unknown_status_is_quoted_with_a_caution(box):
    record = f'---\nstatus: simmering\napplies_to: ["shop/**"]\n---\n# Cents\n\n{RULE}\n'
    [document] = brief_of(start(box, BASE | {RECORD: record}, CHANGE))["documents"]
    assert document["cautions"][0].startswith("UNSETTLED")


@pytest.mark.parametrize("citation", ["ADR-0007", "adr 7", "ADR7", "https://example.com/adr/0007-x", RECORD])
def test_a_record_that_the_diff_cites_is_quoted(box, citation):
    start(box, BASE, {CODE: f"x = 2  # {citation}, decision 2\n"})
    assert [path for path, basis in rules_of(brief_of(box), CODE).items() if basis == "cited"] == [RECORD]
    assert RULE in box.run("review", "--budget", 8000).output


def test_a_comment_far_from_the_diff_cites_a_record(box):
    top = "# See ADR-7.\n" + "pass\n" * 20
    start(box, BASE | {CODE: f"{top}x = 1\n"}, {CODE: f"{top}x = 2\n"})
    assert reasons(box) == {RECORD: "cited in total.py"}


def test_the_body_of_a_commit_cites_a_record(box):
    start(box, BASE, CHANGE).git("commit", "--all", "--message", "Round\n\nAs ADR 7 has it.")
    assert reasons(box) == {RECORD: "cited by a commit of the change"}


@pytest.mark.parametrize("name", [CODE, "billing/total.py", "total.py", "round_down"])
def test_a_record_that_names_the_changed_code_is_quoted(box, name):
    start(box, BASE | {RECORD: decision("Cents", "Accepted", f"See `{name}`.")}, {CODE: "round_down(x)\n"})
    assert reasons(box) == {RECORD: f"names {name}"}


def test_a_name_that_many_records_have_is_no_clue(box):
    records = dict.fromkeys(OTHERS, decision("Fonts", "Accepted", f"See `{CODE}`."))
    assert "cited" not in rules_of(brief_of(start(box, BASE | records, CHANGE)), CODE).values()


def test_an_earlier_commit_to_the_file_ties_a_record_to_it(box):
    box.commit(BASE).write({CODE: "x = 0\n"}).git("commit", "--all", "--message", "Follow ADR-7")
    box.git("switch", "--create", "topic")
    box.write(CHANGE)
    assert reasons(box) == {RECORD: f"is cited in 1 commit to {CODE}"}


def test_long_instructions_leave_room_for_the_decision(box):
    rules = "".join(f"## Rules {number}\n\n{'You must always do it. ' * 8}\n\n" for number in range(40))
    record = decision("Cents", "Accepted", f"{RULE} " * 30)
    start(box, BASE | {"AGENTS.md": rules, RECORD: record}, {CODE: "x = 2  # ADR-7\n"})
    assert RULE in box.run("review", "--budget", 1000).output


def test_the_cached_documents_follow_the_base(box):
    start(box, BASE, {CODE: "x = 2  # ADR-7\n"})
    assert RULE in box.run("review", "--budget", 8000).output

    moved = "docs/adr/0007-cents.md/README.md"
    box.git("rm", RECORD)
    box.commit({moved: decision("Cents", "Accepted", "Money is a decimal.")})
    box.write({CODE: "x = 3  # ADR-7\n"})
    later = box.run("review", "--base", "HEAD", "--budget", 8000).output
    assert "Money is a decimal." in later
    assert RULE not in later
    assert RULE in box.run("review", "--budget", 8000).output


def test_all_worktrees_share_one_copy_of_the_base(box, tmp_path):
    start(box, BASE, {CODE: "x = 2  # ADR-7\n"})
    box.commit()
    box.git("worktree", "add", "--detach", "../other")
    for root in (box.root, tmp_path / "other"):
        assert RULE in box.run("-C", root, "review", "--budget", 8000).output
    assert len(list((tmp_path / "cache").rglob("0007-cents.md"))) == 1
