"""The file behind the store. No fault of it reaches a caller, and a damaged one makes way for a new one."""

import os
import sqlite3
import stat
import time
from collections.abc import Callable
from contextlib import closing, suppress
from pathlib import Path
from typing import TypeVar

from sayso.base.cache.folders import make_private, shared_folder

Result = TypeVar("Result")

_FILE_NAME = "store.sqlite"
_SUFFIXES = ("-journal", "-wal", "-shm", "")  # SQLite opens each of these that it finds
FILE_NAMES = tuple(_FILE_NAME + suffix for suffix in _SUFFIXES)

# What is stored together is used together, so the time of its last use is noted once for the whole batch.
# A file with any other schema is replaced, so a change here needs a new `FORMAT`.
_SCHEMA = [
    "CREATE TABLE batches (id INTEGER PRIMARY KEY, used)",
    "CREATE TABLE entries (shelf, key, batch INTEGER, checksum, value)",  # untyped, it could not use its index
    "CREATE UNIQUE INDEX entries_by_key ON entries (shelf, key)",
    "CREATE INDEX entries_by_batch ON entries (batch)",
    "CREATE TABLE last_trim (id INTEGER PRIMARY KEY, time)",
]
_SHRINKS_AT_COMMIT = 1  # what `PRAGMA auto_vacuum` answers for FULL

_LOCK_TIMEOUT = 1.0  # seconds; deriving something again is better than a long wait
_IMPATIENT_FOR = 60  # seconds after a wait in vain, so that a stuck writer costs a run one wait and not many
_LOCKED = (sqlite3.SQLITE_BUSY, sqlite3.SQLITE_LOCKED)
_PASSING_FAULTS = (sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR, sqlite3.SQLITE_NOMEM, sqlite3.SQLITE_TOOBIG)
_PRIMARY_CODE = 0xFF  # the part of an extended error code that says its kind

_impatient_until: dict[Path, float] = {}


class _Damaged(Exception):
    """The file is not the database that this module makes."""


def read(action: Callable[[sqlite3.Connection], Result]) -> Result | None:
    """Return what `action` reads from the database, or None if there is none that can be read now."""
    file = shared_folder() / _FILE_NAME
    if not os.path.isfile(file):
        return None

    def read_if_filled(database: sqlite3.Connection) -> Result | None:
        database.execute("BEGIN")
        return action(database) if _has_tables(database) else None

    with suppress(_Damaged):
        return _attempt(file, read_if_filled, waits=True)
    return None


def write(action: Callable[[sqlite3.Connection], Result], *, waits: bool = True) -> Result | None:
    """Run `action` in one transaction and return its result, or None if the database cannot be written now."""
    file = shared_folder() / _FILE_NAME

    def write_whole(database: sqlite3.Connection) -> Result:
        if not file.stat().st_size:
            database.execute("PRAGMA page_size = 16384")
            database.execute("PRAGMA auto_vacuum = FULL")
        # Under a weaker lock, every row of a large batch would wait anew for a stuck reader.
        database.execute("BEGIN EXCLUSIVE")
        if not _has_tables(database):
            for statement in _SCHEMA:
                database.execute(statement)
        if database.execute("PRAGMA auto_vacuum").fetchone() != (_SHRINKS_AT_COMMIT,):
            raise _Damaged
        result = action(database)
        database.execute("COMMIT")
        return result

    with suppress(OSError):
        make_private(file.parent)
        for _ in range(2):  # the second is with a new file
            with suppress(_Damaged):
                return _attempt(file, write_whole, waits=waits)
    return None


def _attempt(file: Path, action: Callable[[sqlite3.Connection], Result], *, waits: bool) -> Result | None:
    """Return the action's result, or None after a fault that will pass. Remove a damaged file, and raise `_Damaged`."""
    is_patient = waits and time.monotonic() >= _impatient_until.get(file, 0)
    timeout = _LOCK_TIMEOUT if is_patient else 0
    inode = _inode(file)
    try:
        _clear_the_way(file)
        # A connection serves one action only, since it must not be carried into a forked worker.
        with closing(sqlite3.connect(file, timeout=timeout, isolation_level=None)) as database:
            database.execute("PRAGMA synchronous = OFF")  # a killed process still leaves a whole journal
            return action(database)
    except OSError:
        return None
    except (sqlite3.Error, UnicodeDecodeError, _Damaged) as error:  # a message may quote a damaged schema
        code = getattr(error, "sqlite_errorcode", 0) & _PRIMARY_CODE
        if code in _LOCKED and is_patient:
            _impatient_until[file] = time.monotonic() + _IMPATIENT_FOR
        if code in _LOCKED or code in _PASSING_FAULTS:
            return None
        if _inode(file) == inode:  # otherwise another process has replaced it already
            _remove(file)
        raise _Damaged from error


def _has_tables(database: sqlite3.Connection) -> bool:
    """Return whether the tables have been made. Raise `_Damaged` if there are others."""
    schema = [statement for (statement,) in database.execute("SELECT sql FROM sqlite_master ORDER BY rowid")]
    if schema and schema != _SCHEMA:
        raise _Damaged
    return bool(schema)


def _clear_the_way(file: Path) -> None:
    """Leave only regular files under the database's names. SQLite would follow a symlink, and wait for a pipe."""
    for suffix in _SUFFIXES:
        path = f"{file}{suffix}"
        with suppress(FileNotFoundError):
            mode = os.lstat(path).st_mode
            if stat.S_ISDIR(mode):
                os.rename(path, f"{path}.in-the-way-{os.urandom(4).hex()}")  # what it holds is not ours to delete
            elif not stat.S_ISREG(mode):
                os.unlink(path)


def _inode(file: Path) -> int | None:
    try:
        return file.lstat().st_ino
    except OSError:
        return None


def _remove(file: Path) -> None:
    for suffix in _SUFFIXES:
        with suppress(OSError):
            os.unlink(f"{file}{suffix}")
