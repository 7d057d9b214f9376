"""Whatever happens to the store's file, it gives the right value or none, and then stores again."""

import os
import random
import resource
import signal
import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest

from sayso.base import cache
from sayso.base.cache import database

VALUES = {f"key {number}": b"value %d;" % number * 200 for number in range(300)}
WRITER = """
import sys
from sayso.base import cache
store = cache.Store("test")
for number in range(40):
    store.put_many({f"{sys.argv[1]} {number}": b"%d" % number * 999, f"shared {number}": b"%d" % number * 999})
    for key, value in store.get_many([f"shared {other}" for other in range(40)]).items():
        assert value == key.split()[1].encode() * 999
"""
KILLED_WRITER = """
import os, signal
from sayso.base import cache
class Values(dict):
    def items(self):
        yield from ((f"key {number}", b"never committed" * 4000) for number in range(200))
        os.kill(os.getpid(), signal.SIGKILL)
cache.Store("test").put_many(Values(any=b""))
"""


@pytest.fixture
def store():
    filled = cache.Store("test")
    filled.put_many(VALUES)
    return filled


@pytest.fixture
def file(tmp_path):
    return tmp_path / "cache/v2/store.sqlite"


def run_sql(script):
    def run(file):
        with closing(sqlite3.connect(file)) as connection:
            connection.executescript(script)

    return run


def instead(make, suffix=""):
    def replace(file):
        path = file.with_name(file.name + suffix)
        path.unlink(missing_ok=True)
        make(path)

    return replace


def overwrite(offset, data):
    def write(file):
        with file.open("r+b") as stream:
            stream.seek(offset)
            stream.write(data)

    return write


def folder_with_a_file(path):
    path.mkdir()
    (path / "mine.txt").write_text("mine")


DAMAGE = {
    "garbage": lambda file: file.write_bytes(b"garbage" * 999),
    "emptied": lambda file: os.truncate(file, 0),
    "one byte": lambda file: os.truncate(file, 1),
    "cut in half": lambda file: os.truncate(file, file.stat().st_size // 2),
    "a header that forbids writing": overwrite(18, b"\x09"),
    "another schema": instead(run_sql("CREATE TABLE other (a)")),
    "other columns": instead(run_sql("CREATE TABLE entries (a); CREATE TABLE batches (b)")),
    "no tables, and never shrinks": instead(run_sql("CREATE TABLE other (a); DROP TABLE other")),
    "a write-ahead log": instead(run_sql("PRAGMA journal_mode = WAL; CREATE TABLE other (a)")),
    "a missing table": run_sql("DROP TABLE batches"),
    "a trigger": run_sql("CREATE TRIGGER t BEFORE INSERT ON entries BEGIN SELECT RAISE(IGNORE); END"),
    "changed values": run_sql("UPDATE entries SET value = x'00' WHERE rowid % 2"),
    "no values": run_sql("UPDATE entries SET value = NULL WHERE rowid % 2"),
    "checksums that are no text": run_sql("UPDATE entries SET checksum = CAST(x'ff' AS TEXT) WHERE rowid % 2"),
    "bad batches": run_sql("UPDATE entries SET batch = x'ff' WHERE rowid % 2"),
    "bad times": run_sql("UPDATE batches SET used = x'ff'; UPDATE last_trim SET time = 'never'"),
    "a folder": instead(folder_with_a_file),
    "a pipe": instead(os.mkfifo),
    "a loop": instead(lambda path: path.symlink_to(path)),
    "a stale journal": instead(lambda path: path.write_bytes(b"garbage" * 999), "-journal"),
    "a stale log": instead(lambda path: path.write_bytes(b"garbage" * 999), "-wal"),
    "a folder for a journal": instead(folder_with_a_file, "-journal"),
    "a pipe for a journal": instead(os.mkfifo, "-journal"),
}


def run_once(store):
    """Do as a command does: take what is stored, and store the rest."""
    found = store.get_many(VALUES)
    assert found.items() <= VALUES.items()
    store.put_many({key: value for key, value in VALUES.items() if key not in found})


@pytest.mark.parametrize("damage", DAMAGE)
def test_damage_heals_within_one_run(store, file, damage):
    DAMAGE[damage](file)
    run_once(store)
    store.put_many({"new": b"new"})
    assert store.get("new") == b"new"
    run_once(store)
    assert store.get_many(VALUES) == VALUES


def test_damage_at_random_places_heals(store, file):
    whole = file.read_bytes()
    chance = random.Random(0)
    for _ in range(150):
        file.write_bytes(whole)
        page_start = chance.randrange(0, min(len(whole), 9 * 16384), 16384)
        overwrite(page_start + chance.choice([chance.randrange(120), 16383 - chance.randrange(400)]), b"\xfe")(file)
        for _ in range(2):  # the damage may only show to the writer, which then drops what the reader has found
            run_once(store)
        assert store.get_many(VALUES) == VALUES


def test_what_stands_in_the_way_is_not_destroyed(store, file, tmp_path):
    instead(folder_with_a_file, "-journal")(file)
    own = tmp_path / "own.sqlite"
    run_sql("CREATE TABLE mine (a)")(own)
    before = own.read_bytes()
    instead(lambda path: path.symlink_to(own))(file)
    run_once(store)
    assert store.get_many(VALUES) == VALUES
    assert own.read_bytes() == before
    assert [path.read_text() for path in file.parent.rglob("mine.txt")] == ["mine"]


def test_a_row_is_of_no_use_on_another_shelf(store, file):
    run_sql("UPDATE entries SET shelf = replace(shelf, 'test', 'other')")(file)
    assert cache.Store("other").get_many(VALUES) == {}


def test_the_journal_of_another_database(store, file):
    subprocess.run([sys.executable, "-c", KILLED_WRITER])
    journal = file.with_name("store.sqlite-journal")
    stale = journal.read_bytes()
    journal.unlink()
    file.unlink()
    store.put_many({"key 1": VALUES["key 1"]})
    journal.write_bytes(stale)
    run_once(store)
    run_once(store)
    assert store.get_many(VALUES) == VALUES


def test_a_killed_writer_leaves_what_was_there(store, file):
    size = file.stat().st_size
    assert subprocess.run([sys.executable, "-c", KILLED_WRITER]).returncode == -signal.SIGKILL
    assert file.stat().st_size > size, "it should have been killed with a part of its work in the file"
    assert store.get_many(VALUES) == VALUES


def test_many_writers_at_once(file):
    names = [f"writer{number}" for number in range(6)]
    patient = "from sayso.base.cache import database\ndatabase._LOCK_TIMEOUT = 120\n"  # however busy the machine is
    writers = [subprocess.Popen([sys.executable, "-c", patient + WRITER, name]) for name in names]
    assert [writer.wait() for writer in writers] == [0] * len(names)
    keys = [f"{name} {number}" for name in names for number in range(40)]
    assert len(cache.Store("test").get_many(keys)) == len(keys)


@pytest.mark.parametrize("lock", ["BEGIN EXCLUSIVE", "BEGIN IMMEDIATE", "BEGIN; SELECT count(*) FROM entries"])
def test_a_stuck_process_is_waited_for_only_once(store, file, monkeypatch, lock):
    run_sql("UPDATE batches SET used = used - 3600")(file)
    timeouts = []
    connect = sqlite3.connect

    def connect_and_note(*arguments, timeout, **options):
        connection = connect(*arguments, timeout=timeout, **options)
        timeouts.append(timeout)
        return connection

    with closing(connect(file, isolation_level=None)) as stuck:
        stuck.executescript(lock)
        monkeypatch.setattr(database, "_LOCK_TIMEOUT", 0.01)
        monkeypatch.setattr(sqlite3, "connect", connect_and_note)
        for _ in range(3):
            store.put_many({"new": b"new"})
            assert store.get_many(VALUES) == ({} if "EXCLUSIVE" in lock else VALUES)
    assert [timeout for timeout in timeouts if timeout] == [0.01]
    store.put_many({"new": b"new"})
    assert store.get_many([*VALUES, "new"]) == VALUES | {"new": b"new"}


def test_a_full_disk_keeps_what_is_stored(store, file):
    before = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (file.stat().st_size + 50_000, before[1]))
    try:
        store.put_many({"large": b"x" * 9_000_000})
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, before)
    assert store.get_many([*VALUES, "large"]) == VALUES


def test_a_read_only_cache_is_still_read(store, file, monkeypatch):
    """Permissions do not bind root, so the refusals are arranged."""
    run_sql("UPDATE batches SET used = used - 3600")(file)
    connect = sqlite3.connect

    def refuse(path):
        raise PermissionError(path)

    with monkeypatch.context() as read_only:
        read_only.setattr(sqlite3, "connect", lambda path, **rest: connect(f"file:{path}?mode=ro", uri=True, **rest))
        read_only.setattr(os, "unlink", refuse)
        store.put_many({"new": b"new"})
        assert store.get_many([*VALUES, "new"]) == VALUES
        assert store.get_many(VALUES) == VALUES


def test_a_cache_that_is_switched_off_is_neither_read_nor_written(store, file):
    before = file.read_bytes()
    with cache.switched_off():
        store.put_many({"new": b"new"})
        assert store.get_many([*VALUES, "new"]) == {}
    assert file.read_bytes() == before
    assert store.get_many(VALUES) == VALUES
