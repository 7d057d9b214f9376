"""Several checkouts of one user, which share one cache."""

import json
import os
import random
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest

from sayso import Project, route
from sayso.base import cache
from sayso.documents.knowledge.document import Document
from sayso.documents.knowledge.records import read_documents
from sayso.documents.routing import entries, index_database, index_rows
from sayso.documents.routing.index_folders import IndexFolder
from sayso.documents.routing.index_writer import IndexWriter
from tests.support.documents import BASE, page
from tests.support.sandbox import Sandbox

TASK = "canary cookie backup"
WORDS = ["canary", "cookie", "queue", "backup"]
PAGES = BASE | {f"docs/{number}.md": page("Twin", "A canary backup.") for number in range(20)}


def ask(box):
    box.settle()
    return route(Project(box.root), TASK, paths=["src/a.py"], limit=30)


def ask_without_cache(box):
    with cache.switched_off():
        return ask(box)


def read_all(box):
    return read_documents(Project(box.root))


def copy_of(box, name):
    copy = Sandbox(box.root.with_name(name))
    shutil.copytree(box.root, copy.root, dirs_exist_ok=True, symlinks=True)
    return copy


def has_index(box):
    return IndexFolder.of(box.root).database.exists()


@pytest.fixture
def indexed(box):
    ask(box.write(PAGES))
    return box


@pytest.fixture
def work(indexed, monkeypatch):
    """The paths that have been read, and those that have been added to an index."""
    done = {"read": [], "added": []}
    read_entry = entries.read_entry
    add_document = IndexWriter._add_document

    def reading(job):
        done["read"].append(job.path)
        return read_entry(job)

    def adding(writer, document_id, row, entry):
        done["added"].append(row.path)
        add_document(writer, document_id, row, entry)

    monkeypatch.setattr(entries, "read_entry", reading)
    monkeypatch.setattr(IndexWriter, "_add_document", adding)
    return done


def test_an_equal_checkout_reads_the_index_where_it_lies(indexed, work):
    copy = copy_of(indexed, "copy")
    assert ask(copy) == ask(indexed)
    assert work == {"read": [], "added": []}
    assert not has_index(copy)


def test_files_that_are_no_text_do_not_prevent_that(indexed):
    (indexed.root / "binary.md").write_bytes(bytes(99))
    (indexed.root / "dangling.md").symlink_to("nowhere")
    first = ask(indexed)
    copy = copy_of(indexed, "copy")
    assert ask(copy) == first
    assert first.unchecked["unreadable-document"] == 2
    assert not has_index(copy)


def test_a_checkout_that_differs_indexes_only_the_difference(indexed, work):
    before = ask(indexed)
    copy = copy_of(indexed, "copy").write({"docs/3.md": page("Cookie"), "new.md": page("Canary")})
    answer = ask(copy)
    assert ask(indexed) == before
    assert work == {"read": ["docs/3.md", "new.md"], "added": ["docs/3.md", "new.md"]}
    assert answer == ask_without_cache(copy)


def test_going_back_to_a_branch_derives_nothing(indexed, work, monkeypatch):
    before = ask(indexed)
    ask(indexed.write({"docs/3.md": page("Cookie", status="rejected"), "new.md": page("Canary")}))
    monkeypatch.delattr(index_rows, "standing_of")
    assert ask(indexed.write({"docs/3.md": PAGES["docs/3.md"], "new.md": ""})) == before
    assert work["read"] == ["docs/3.md", "new.md"]


def test_the_index_of_a_deleted_checkout_is_taken_over(indexed, work):
    copy = copy_of(indexed, "copy").write({"new.md": page("Canary")})
    shutil.rmtree(indexed.root)
    ask(copy)
    assert work["added"] == ["new.md"]
    assert not has_index(indexed)


def test_an_uncached_project_borrows_an_index_and_leaves_none(indexed, work):
    copy = copy_of(indexed, "copy").write({"new.md": page("Canary")})
    copy.settle()
    answer = route(Project.rooted_at(copy.root, cached=False), TASK, paths=["src/a.py"], limit=30)
    assert work["added"] == ["new.md"]
    assert not has_index(copy)
    assert answer == ask_without_cache(copy)


def test_the_place_in_the_repository_counts(box):
    pages = {"old.md": page("Canary"), "new.md": page("Cookie", supersedes="/a/old.md"), "sayso.toml": "\n"}
    box.commit({f"{folder}/{path}": text for folder in "ab" for path, text in pages.items()}).settle()
    firsts = [route(Project(box.root / folder), "canary").documents[0].path for folder in "ab"]
    assert firsts == ["new.md", "old.md"]


@pytest.mark.parametrize("statement", ["DELETE FROM standings", "UPDATE entries SET packed = x'00'", "BEGIN EXCLUSIVE"])
@pytest.mark.parametrize("changes", [{}, {"docs/3.md": page("Cookie")}])
def test_a_neighbour_that_is_damaged_or_locked(indexed, monkeypatch, statement, changes):
    monkeypatch.setattr(index_database, "_OTHER_LOCK_TIMEOUT", 0)
    copy = copy_of(indexed, "copy").write(changes)
    with closing(sqlite3.connect(IndexFolder.of(indexed.root).database, isolation_level=None)) as connection:
        connection.execute(statement)
        assert ask(copy) == ask_without_cache(copy)


def test_a_label_that_lies_changes_no_answer(indexed):
    label = IndexFolder.of(indexed.root).path / "label"
    outdated = label.read_bytes()
    copy = copy_of(indexed, "copy")
    ask(indexed.write({"new.md": page("Canary")}))
    label.write_bytes(outdated)
    assert ask(copy) == ask_without_cache(copy)


def test_a_file_that_changes_while_it_is_read_misleads_no_other_checkout(indexed, monkeypatch):
    indexed.write({"docs/3.md": page("Cookie")})
    copy = copy_of(indexed, "copy")
    read_entry = entries.read_entry
    with monkeypatch.context() as patch:
        patch.setattr(entries, "read_entry", lambda job: indexed.write({job.path: page("Queue")}) and read_entry(job))
        ask(indexed)
    assert ask(copy) == ask_without_cache(copy)


def test_reading_an_index_keeps_it_from_being_dropped(indexed):
    folder = IndexFolder.of(indexed.root).path
    os.utime(folder, (1, 1))
    ask(copy_of(indexed, "copy"))
    assert folder.stat().st_mtime > 1


@pytest.mark.parametrize("seed", range(3))
def test_random_edits_and_copies_answer_as_without_a_cache(indexed, seed):
    chance = random.Random(seed)
    boxes = [indexed]
    for step in range(20):
        box = chance.choice(boxes)
        if chance.random() < 0.4:
            box = copy_of(box, f"copy{step}")
            boxes.append(box)
        for number in chance.sample(range(24), k=chance.choice([0, 1, 1, 8])):
            path = f"docs/{number}.md"
            keys = chance.choice([{}, {}, {"status": "rejected"}, {"replaces": "0.md"}, {"applies_to": "src/**"}])
            is_deleted = (box.root / path).exists() and chance.random() < 0.3
            box.write({path: "" if is_deleted else page("Twin", " ".join(chance.choices(WORDS, k=2)), **keys)})
        assert ask(box) == ask_without_cache(box), step


def test_new_checkouts_at_once(indexed):
    boxes = [copy_of(indexed, f"copy{n}").write({"docs/3.md": page(WORDS[n % 2])}) for n in range(3)] * 2
    indexed.settle()
    commands = [[sys.executable, "-m", "sayso", "-C", box.root, "route", "--json", TASK] for box in boxes]
    runs = [subprocess.Popen(command, stdout=subprocess.PIPE) for command in commands]
    answers = [json.loads(run.communicate()[0]) for run in runs]
    with cache.switched_off():
        assert answers == [box.json("route", TASK) for box in boxes]


@pytest.mark.parametrize("order", [(ask, read_all), (read_all, ask)])
def test_the_index_and_the_knowledge_base_read_a_record_once_between_them(box, monkeypatch, order):
    first, second = order
    expected = ask_without_cache(box.write(PAGES))
    first(box)
    with monkeypatch.context() as patch:
        patch.delattr(Document, "of")
        second(box)
    assert ask(box) == expected
