"""The one database in which all of a user's checkouts keep what they have derived."""

import json
import os
import sqlite3
import time
from collections.abc import Collection, Iterator, Mapping
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from zlib import crc32

from sayso.base.cache.code import code_stamp
from sayso.base.cache.folders import make_private, shared_folder

_FILE_NAME = "store.sqlite"
_LOCK_TIMEOUT = 2  # seconds; deriving something again is better than a long wait
_USE_NOTED_EVERY = 600  # seconds, so that most reads write nothing
_SIGNS_OF_DAMAGE = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)

# What is stored together is used together, so the time of its last use is noted once for the whole batch.
_SCHEMA = """
    PRAGMA page_size = 16384;
    PRAGMA auto_vacuum = FULL;
    BEGIN IMMEDIATE;
    CREATE TABLE IF NOT EXISTS batches (id INTEGER PRIMARY KEY, used);
    CREATE TABLE IF NOT EXISTS entries (shelf, key, batch, checksum, value, UNIQUE (shelf, key));
"""
_SELECT = """
    SELECT entries.key, batch, checksum, CAST(entries.value AS BLOB)
    FROM json_each(?) AS wanted CROSS JOIN entries ON shelf = ? AND entries.key = wanted.value
"""


class Store:
    """Bytes of one kind, each under a key that says all that they were derived from. A key is ASCII text.

    It never raises: what is missing, damaged or locked counts as not stored. What other code stored is never returned.
    """

    def __init__(self, kind: str) -> None:
        self._shelf = f"{kind} {code_stamp()}"

    def get(self, key: str) -> bytes | None:
        """Return what is stored under a key, or None."""
        return self.get_many([key]).get(key)

    def get_many(self, keys: Collection[str]) -> dict[str, bytes]:
        """Return what is stored under these keys, without those that have nothing."""
        found: dict[str, bytes] = {}
        file = store_file()
        if not keys or not os.path.isfile(file):
            return found
        with _surviving_faults(file), _connected(file) as database:
            batches = set()
            for key, batch, checksum, value in database.execute(_SELECT, [json.dumps(list(keys)), self._shelf]):
                if checksum == _checksum(key, value):
                    found[key] = value
                    batches.add(batch)
            _note_use(database, batches)
        return found

    def put_many(self, values: Mapping[str, bytes]) -> None:
        """Store each value under its key."""
        if not values:
            return
        file = store_file()
        with _surviving_faults(file):
            make_private(file.parent)
            with _connected(file) as database:
                database.executescript(_SCHEMA)
                batch = database.execute("INSERT INTO batches (used) VALUES (?)", [time.time()]).lastrowid
                rows = [(self._shelf, key, batch, _checksum(key, value), value) for key, value in values.items()]
                database.executemany("INSERT OR REPLACE INTO entries VALUES (?, ?, ?, ?, ?)", rows)
                database.execute("COMMIT")


def store_file() -> Path:
    return shared_folder() / _FILE_NAME


@contextmanager
def _connected(file: Path) -> Iterator[sqlite3.Connection]:
    """Open the database for one use only, since a connection must not be carried into a forked worker."""
    with closing(sqlite3.connect(file, timeout=_LOCK_TIMEOUT, isolation_level=None)) as database:
        database.execute("PRAGMA synchronous = OFF")  # a killed process still leaves a whole journal
        yield database


@contextmanager
def _surviving_faults(file: Path) -> Iterator[None]:
    """End the block at any fault of the database, and remove a damaged one so that the next write starts anew."""
    try:
        yield
    except (sqlite3.Error, OSError, ValueError, TypeError, AttributeError) as error:
        if getattr(error, "sqlite_errorcode", None) in _SIGNS_OF_DAMAGE:
            with suppress(OSError):
                file.unlink()


def _note_use(database: sqlite3.Connection, batches: set[int]) -> None:
    now = time.time()
    condition = "id IN (SELECT value FROM json_each(?)) AND used < ?"
    arguments = [json.dumps(list(batches)), now - _USE_NOTED_EVERY]
    if database.execute(f"SELECT 1 FROM batches WHERE {condition}", arguments).fetchall():
        database.execute(f"UPDATE batches SET used = ? WHERE {condition}", [now, *arguments])


def _checksum(key: str, value: bytes) -> int:
    return crc32(value, crc32(key.encode()))
