"""Getting at a database that holds exactly a project's documents, with as little work as the cache allows.

An index with the same contents is read where it lies. Otherwise the nearest is copied once, and updated.
Checkouts that differ never share a table, since every row has a part in every score.
"""

import os
import sqlite3
import zlib
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from functools import cached_property
from typing import Generic, TypeVar

from sayso.base import cache
from sayso.documents.routing.index_contents import IndexContents
from sayso.documents.routing.index_folders import IndexFolder, RelatedIndex, related_indexes
from sayso.documents.routing.index_state import read_state
from sayso.project.project import Project

Answer = TypeVar("Answer")

_TEMPORARY_DATABASE = ""  # SQLite's name for one
_OWN_LOCK_TIMEOUT = 120  # seconds to wait for a process that is indexing this checkout
_OTHER_LOCK_TIMEOUT = 2  # and for one that is indexing another
_COPY_COST = 0.1  # of building an index
_FAULTS = (sqlite3.Error, zlib.error, OSError, ValueError, LookupError, TypeError)


class Unavailable(Exception):
    """An index cannot be used: it is missing, outdated, locked or damaged."""


class Consultation(Generic[Answer]):
    """One call of `ask` with a current database, within a transaction."""

    def __init__(self, project: Project, ask: Callable[[sqlite3.Connection], Answer]) -> None:
        self._project = project
        self._ask = ask
        self._contents = IndexContents(project)
        self._own = IndexFolder.of(project.root)

    def answer(self) -> Answer:
        """Return the answer, from a temporary database if the cache has none to offer."""
        with suppress(Unavailable):
            return self.answer_from_cache()
        with suppress(*_FAULTS), _connected(_TEMPORARY_DATABASE) as connection:
            self._copy_nearest(connection)
            return self._update_and_ask(connection)
        with _connected(_TEMPORARY_DATABASE) as connection:
            return self._update_and_ask(connection)

    def answer_from_cache(self) -> Answer:
        """Return the answer from an index that stays for the next run. Raise `Unavailable` if there can be none."""
        for folder in self._possibly_current():
            with suppress(Unavailable):
                return self._read_in_place(folder)
        if not self._project.is_cached:
            raise Unavailable
        try:
            return self._update_own(may_copy=True)
        except Unavailable as error:
            if _is_lock(error.__cause__):
                raise
        return self._update_own(may_copy=False)  # the damage may have come with the copy

    @cached_property
    def _related(self) -> list[RelatedIndex]:
        return related_indexes(self._contents)

    def _possibly_current(self) -> Iterator[IndexFolder]:
        if not self._contents.fingerprint:
            return
        yield self._own
        for index in self._related:
            if index.distance == 0 and index.folder != self._own:
                yield index.folder

    def _read_in_place(self, folder: IndexFolder) -> Answer:
        with self._reading(folder) as connection:
            if not self._is_current(connection):
                raise Unavailable
            folder.note_use()
            return self._ask(connection)

    def _update_own(self, *, may_copy: bool) -> Answer:
        with _discarding_damage(self._own):
            cache.make_private(self._own.path)
            with _connected(str(self._own.database)) as connection:
                if may_copy and self._is_worth_copying():
                    self._copy_nearest(connection)
                return self._update_and_ask(connection, then=self._publish)

    def _update_and_ask(self, connection: sqlite3.Connection, *, then: Callable[[], None] | None = None) -> Answer:
        from sayso.documents.routing.index_writer import IndexWriter

        # Whoever gets the lock does the work, and the others then find it done.
        connection.execute("BEGIN IMMEDIATE")
        if not self._is_current(connection):
            IndexWriter(self._project, self._contents, connection).update()
        if then:
            then()
        try:
            return self._ask(connection)
        finally:
            connection.execute("COMMIT")

    def _publish(self) -> None:
        """Label the checkout's own index, which takes the place of those that deleted checkouts have left."""
        self._own.write_label(self._project.root, self._contents)
        for index in self._related:
            if index.folder != self._own and not os.path.exists(index.root):
                index.folder.discard()

    def _is_worth_copying(self) -> bool:
        """Return whether another index is so much nearer than the checkout's own that it pays for the copy."""
        for index in self._related:
            if index.folder == self._own:
                saving = index.distance - self._related[0].distance
                return saving > _COPY_COST * len(self._contents.keys)
        return True

    def _copy_nearest(self, target: sqlite3.Connection) -> None:
        """Replace a database with the nearest index of another checkout that can be read, if there is one."""
        for index in self._related:
            if index.folder == self._own:
                continue
            with suppress(Unavailable), self._reading(index.folder) as source:
                _try_to_copy(source, target)
                return

    @contextmanager
    def _reading(self, folder: IndexFolder) -> Iterator[sqlite3.Connection]:
        """Open an index that exists, and keep it from changing."""
        if not os.path.isfile(folder.database):
            raise Unavailable
        timeout = _OWN_LOCK_TIMEOUT if folder == self._own else _OTHER_LOCK_TIMEOUT
        with _discarding_damage(folder), _connected(str(folder.database), timeout=timeout) as connection:
            connection.execute("BEGIN")
            connection.execute("SELECT 1 FROM sqlite_master").fetchall()  # the first read takes the lock
            yield connection

    def _is_current(self, connection: sqlite3.Connection) -> bool:
        fingerprint = self._contents.fingerprint
        return fingerprint is not None and fingerprint == read_state(connection, "fingerprint")


@contextmanager
def _connected(database: str, *, timeout: float = _OWN_LOCK_TIMEOUT) -> Iterator[sqlite3.Connection]:
    with closing(sqlite3.connect(database, timeout=timeout, isolation_level=None)) as connection:
        connection.execute("PRAGMA page_size = 16384")  # of a new database; larger pages are quicker to copy
        connection.execute("PRAGMA synchronous = OFF")  # a killed process still leaves a whole journal
        yield connection


@contextmanager
def _discarding_damage(folder: IndexFolder) -> Iterator[None]:
    """Turn any fault into `Unavailable`. Unless the index was merely locked, it is discarded."""
    try:
        yield
    except _FAULTS as error:
        if not _is_lock(error):
            folder.discard()
        raise Unavailable from error


def _is_lock(error: BaseException | None) -> bool:
    return getattr(error, "sqlite_errorcode", None) == sqlite3.SQLITE_BUSY


def _try_to_copy(source: sqlite3.Connection, target: sqlite3.Connection) -> None:
    """Copy a database whole, or not at all. The wait is short, since two checkouts may be copying from each other."""
    target.execute(f"PRAGMA busy_timeout = {_OTHER_LOCK_TIMEOUT * 1000}")
    with suppress(sqlite3.Error):
        source.backup(target, progress=_give_up_if_locked)
    target.execute(f"PRAGMA busy_timeout = {_OWN_LOCK_TIMEOUT * 1000}")


def _give_up_if_locked(status: int, _remaining: int, _total: int) -> None:
    """End a copy whose target stays locked, which Python would try again for ever."""
    if status == sqlite3.SQLITE_BUSY:
        raise sqlite3.OperationalError
