"""A hook that finds the index cold or locked. Its patience is none at all, or endless, so no test rests on a time."""

import json
import sqlite3
import subprocess
import sys
import threading
from contextlib import closing

import pytest
from filelock import FileLock

from sayso.agents.hooks import indexer, patience
from sayso.documents.routing import entries
from sayso.git import log
from sayso.project.project import Project
from tests.agents.hooks.calling import hook, tool
from tests.support.documents import BASE, page

PROMPT = {"hook_event_name": "UserPromptSubmit", "prompt": "refresh the JWT bearer token in src/login.py"}
EDIT = tool("Edit", file_path="kb/0001-jwt.md")
ANSWER = "kb/0002-sessions.md"
IMPATIENT_HOOK = """
from sayso.agents.hooks import edits, prompts
from sayso.cli import run
prompts._ROUTING_SECONDS = edits._INDEX_SECONDS = 0
run()
"""


@pytest.fixture
def indexers(monkeypatch):
    """The result of each attempt to start an indexer from this process."""
    started = []
    start = indexer.start
    monkeypatch.setattr(indexer, "start", lambda root: started.append(start(root)) or started[-1])
    yield started
    for process in filter(None, started):
        process.wait()


@pytest.fixture
def large(box, monkeypatch):
    monkeypatch.setattr(patience, "_LARGEST_OWN_BACKLOG", 1)
    box.commit(BASE | {"src/login.py": "token = 1\n"}).settle()
    return box


def impatient_hook(box, event):
    """Return the answer of a real process, once nothing holds its pipes open."""
    message = json.dumps({"cwd": str(box.root), "session_id": "1"} | event)
    command = [sys.executable, "-c", IMPATIENT_HOOK, "hook", "claude"]
    return subprocess.run(command, input=message, capture_output=True, text=True, timeout=100, check=True).stdout


@pytest.mark.parametrize(("event", "admission"), [(PROMPT, "routing is not ready"), (EDIT, "cannot tell whether")])
def test_a_locked_index_is_admitted_and_not_waited_for(large, tmp_path, event, admission):
    large.json("route", "token")
    database = next((tmp_path / "cache").rglob("index.sqlite"))
    with closing(sqlite3.connect(database, isolation_level=None)) as holder:
        holder.execute("BEGIN EXCLUSIVE")
        answer = impatient_hook(large, event)
    assert admission in answer
    assert ANSWER not in answer


def test_a_hook_that_gives_up_leaves_index_and_history_to_the_next(large, indexers, monkeypatch):
    monkeypatch.setattr(sys, "setswitchinterval", lambda _: None)
    obstacle = threading.Event()
    with pytest.raises(patience.NotReady):
        patience.Patience(Project(large.root), seconds=0).run(obstacle.wait)
    obstacle.set()
    [process] = indexers
    assert process.wait() == 0

    monkeypatch.delattr(entries, "read_entry")
    monkeypatch.delattr(log, "read_commits")
    assert ANSWER in str(hook(large, "claude", PROMPT))
    assert indexers == [process]


@pytest.mark.parametrize("event", [PROMPT, EDIT])
def test_much_work_is_left_to_the_indexer(large, indexers, monkeypatch, event):
    monkeypatch.delattr(entries, "read_entry")
    assert ANSWER in str(hook(large, "claude", event))
    assert len(indexers) == 1


def test_little_work_needs_no_indexer(box, indexers):
    box.write(BASE | {"notes.md": page("Notes")}).settle()
    assert ANSWER in str(hook(box, "claude", PROMPT))
    assert not indexers


def test_a_second_indexer_ends_at_once(large, tmp_path):
    lock = indexer.lock_file(large.root)
    lock.parent.mkdir(parents=True)
    with FileLock(lock):
        assert indexer.start(large.root).wait() == 0
    assert not list((tmp_path / "cache").rglob("index.sqlite"))


def test_without_a_cache_there_is_no_indexer(large, indexers, tmp_path):
    (tmp_path / "cache").write_text("not a folder")
    assert ANSWER in str(hook(large, "claude", PROMPT))
    assert indexers == [None]


def test_the_indexer_imports_nothing_from_the_project(large, monkeypatch):
    large.write({"filelock.py": "raise SystemExit(7)\n"})
    monkeypatch.chdir(large.root)
    assert indexer.start(large.root).wait() == 0
