import json
import os
import subprocess
import sys
from operator import itemgetter

import pytest

from sayso.evidence.ledger import exchange
from sayso.evidence.ledger.notes import Ledger
from sayso.git import remote
from sayso.git.repository import Repository
from tests.support.sandbox import Sandbox, published


def add(box, text, *flags):
    return box.json("evidence add", text, "--manual", "--agent", "a", *flags, code=0)["record"]


def subjects(box):
    return [record["subject"] for record in box.json("evidence list", "--limit", "0")["records"]]


def clone(team, name):
    box = Sandbox(team.main.root.with_name(name))
    box.git("clone", team.origin, ".")
    return box


@pytest.mark.parametrize("objects", ["sha1", "sha256"])
def test_records_are_notes_that_outlive_pruning(box, objects):
    box.git("init", f"--object-format={objects}")
    add(box.write({"shot.png": b"\x89PNG"}), "It looks right\nin größe", "--file", "shot.png")  # before any commit
    box.write({"shot.png": ""}).git("gc", "--prune=now")
    box.git("notes", "--ref=sayso", "prune")
    box.git("fsck", "--strict")
    stored = json.loads(box.git("notes", "--ref=sayso", "show", box.git("notes", "--ref=sayso", "list").split()[1]))
    published("record").validate(stored)
    assert stored["details"]["files"][0]["name"] == "shot.png"
    assert subjects(box) == ["It looks right\nin größe"]


def test_parallel_writers_lose_nothing(box):
    command = [sys.executable, "-m", "sayso", "evidence", "add", "--assumed", "--person", "p"]
    box.commit()
    writers = [subprocess.Popen([*command, str(n)], cwd=box.root) for n in range(8)]
    assert {writer.wait() for writer in writers} == {0}
    assert sorted(subjects(box)) == list("01234567")


def test_a_damaged_or_altered_line_costs_only_itself(box):
    first = add(box.commit(), "one")
    forged = json.dumps({"version": 1} | first | {"basis": "observed"})
    note = box.git("notes", "--ref=sayso", "list").split()[1]
    box.git("notes", "--ref=sayso", "append", "--message", f'{{"cut\n[]\n{forged}\n{{"version": 9}}', note)
    add(box, "two")
    assert (subjects(box), box.json("evidence list")["unreadable"]) == (["one", "two"], 4)


def test_clones_merge_through_a_remote(team):
    other = clone(team, "other")
    add(team.main, "ours"), add(other, "theirs")
    assert team.main.json("evidence push", code=0)["sent"] == 1
    assert itemgetter("received", "sent")(other.json("evidence push", code=0)) == (1, 1)
    fresh = clone(team, "fresh")
    for box in (team.main, fresh, fresh):
        box.json("evidence fetch", code=0)
        assert subjects(box) == ["ours", "theirs"]
    assert fresh.json("evidence push")["sent"] == 0


def test_a_file_carries_records_however_it_is_saved(team):
    add(team.main, "ours")
    team.main.json("evidence export", "../records.jsonl", code=0)
    team.main.json("evidence export", "app.txt", code=1)
    text = team.main.read("../records.jsonl").replace("\n", "\r\n")
    other = clone(team, "other").write({"in.jsonl": f"{text}damaged\r\n".encode("utf-16")})
    assert itemgetter("received", "unreadable")(other.json("evidence import", "in.jsonl", code=1)) == (1, 1)
    assert other.json("evidence import", "../records.jsonl", code=0)["received"] == 0


def test_a_run_is_observed_and_its_output_is_not_stored(box):
    box.commit({"key.txt": "hunter2"})
    assert "hunter2" in box.run("evidence", "run", "--", "cat", "key.txt").output
    assert box.json("evidence run", "--", "false", code=1)["record"]["basis"] == "observed"
    box.json("evidence run", "--", "no-such-program", code=3)
    box.json("evidence add", "It works", "--agent", "a", code=2)
    assert "hunter2" not in box.git("log", "--patch", "refs/notes/sayso")
    assert "cat key.txt" in box.run("evidence").output


def test_readback_is_recorded(team):
    assert team.main.json("readback")["record"] == team.main.json("evidence list")["records"][0]["id"]


@pytest.mark.parametrize("words", [["verify"], ["evidence list"], ["prove", "--fix", "a", "--", "true"]])
def test_outside_a_repository_nothing_can_be_told(box, words):
    assert box.write({"sayso.toml": '[checks]\nt = "true"\n'}).json(*words, code=3)["error"]["code"] == "no-repository"


def test_an_export_replaces_neither_a_pipe_nor_a_symlink(box):
    box.commit().write({"link": "-> records.jsonl"}).json("evidence run", "--", "true")
    os.mkfifo(box.root / "pipe")
    box.json("evidence export", "pipe", code=1)
    box.json("evidence export", "link", code=0)
    assert (box.root / "pipe").is_fifo() and '"subject":"true"' in box.read("records.jsonl")


def test_a_push_sends_just_what_it_counts(team, monkeypatch):
    add(team.main, "early")
    real_environment = remote.online_environment
    real_lines = Ledger.lines
    counted = []

    def count_lines(ledger, commit=None):
        counted.append(commit)
        return real_lines(ledger, commit)

    def add_a_record_before_the_push():
        if counted:
            add(team.main, "late")
        return real_environment()

    with monkeypatch.context() as patch:
        patch.setattr(Ledger, "lines", count_lines)
        patch.setattr(remote, "online_environment", add_a_record_before_the_push)
        sent = exchange.push(Ledger(Repository(team.main.root))).sent
    assert "late" in subjects(team.main)
    assert clone(team, "other").json("evidence fetch")["received"] == sent
