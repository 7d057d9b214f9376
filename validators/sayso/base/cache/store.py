"""The one database in which all of a user's checkouts keep what they have derived."""

import json
import time
from collections.abc import Collection, Mapping
from functools import partial
from sqlite3 import Connection
from zlib import crc32

from sayso.base.cache import database
from sayso.base.cache.code import code_stamp

_USE_NOTED_EVERY = 300  # seconds, so that most reads write nothing
_TRIMMED_EVERY = 300  # seconds, so that most writes look at nothing else

_SELECT = """
    SELECT wanted.value, batch, checksum, CAST(entries.value AS BLOB)
    FROM json_each(?) AS wanted CROSS JOIN entries ON shelf = ? AND entries.key = wanted.value
    WHERE typeof(batch) = 'integer' AND typeof(checksum) = 'integer' AND entries.value IS NOT NULL
"""
_SELECT_NOTED = "SELECT id FROM batches WHERE id IN (SELECT value FROM json_each(?)) AND used BETWEEN ? AND ?"


class Store:
    """Bytes of one kind, each under a key that says all that they were derived from. A key is ASCII text.

    It never raises: what is missing, damaged or locked counts as not stored. What other code stored is never returned.
    """

    def __init__(self, kind: str) -> None:
        self._shelf = f"{kind} {code_stamp()}"
        self._shelf_checksum = crc32(self._shelf.encode())

    def get(self, key: str) -> bytes | None:
        """Return what is stored under a key, or None."""
        return self.get_many([key]).get(key)

    def get_many(self, keys: Collection[str]) -> dict[str, bytes]:
        """Return what is stored under these keys, without those that have nothing."""
        if not keys:
            return {}
        found, unnoted_batches = database.read(partial(self._select, keys)) or ({}, set())
        if unnoted_batches:
            database.write(partial(_note_use, unnoted_batches), waits=False)
        return found

    def put_many(self, values: Mapping[str, bytes]) -> None:
        """Store each value under its key. Now and then, also bring the whole cache back within its limit."""
        if not values:
            return
        is_trim_due = database.write(partial(self._insert, values))
        if is_trim_due:
            from sayso.base.cache.trimming import trim

            trim()

    def _select(self, keys: Collection[str], connection: Connection) -> tuple[dict[str, bytes], set[int]]:
        """Return the values that are whole, and those of their batches whose use has not been noted lately."""
        found = {}
        batches = set()
        for key, batch, checksum, value in connection.execute(_SELECT, [json.dumps(list(keys)), self._shelf]):
            if checksum == self._checksum(key, value):
                found[key] = value
                batches.add(batch)
        now = time.time()
        noted = connection.execute(_SELECT_NOTED, [json.dumps(list(batches)), now - _USE_NOTED_EVERY, now])
        return found, batches.difference(batch for (batch,) in noted)

    def _insert(self, values: Mapping[str, bytes], connection: Connection) -> bool:
        """Store the values as one batch, and return whether it is this process's turn to trim."""
        batch = connection.execute("INSERT INTO batches (used) VALUES (?)", [time.time()]).lastrowid
        rows = ((self._shelf, key, batch, self._checksum(key, value), value) for key, value in values.items())
        connection.executemany("INSERT OR REPLACE INTO entries VALUES (?, ?, ?, ?, ?)", rows)
        return _take_turn_to_trim(connection)

    def _checksum(self, key: str, value: bytes) -> int:
        """It covers the shelf and the key too, since a damaged index may lead to the row of another."""
        return crc32(value, crc32(key.encode(), self._shelf_checksum))


def _note_use(batches: set[int], connection: Connection) -> None:
    now = time.time()
    connection.executemany("INSERT OR REPLACE INTO batches VALUES (?, ?)", [(batch, now) for batch in batches])


def _take_turn_to_trim(connection: Connection) -> bool:
    now = time.time()
    if connection.execute("SELECT 1 FROM last_trim WHERE time BETWEEN ? AND ?", [now - _TRIMMED_EVERY, now]).fetchall():
        return False
    connection.execute("INSERT OR REPLACE INTO last_trim VALUES (1, ?)", [now])
    return True
