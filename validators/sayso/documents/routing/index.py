"""The search index. It brings itself up to date for exactly the files that changed, and may be deleted at any time."""

import json
import sqlite3
from collections.abc import Callable, Collection, Iterator
from contextlib import closing, suppress
from pathlib import Path
from typing import TypeVar

from sayso.base import cache
from sayso.documents.knowledge.codeowners import find_codeowners
from sayso.documents.routing.sections import MOST_SECTIONS, SECTION_BITS, Span, section_id_range
from sayso.documents.routing.standing import Standing
from sayso.project.project import Project

Answer = TypeVar("Answer")

_FILE_NAME = "index.sqlite"
_TEMPORARY_DATABASE = ""  # SQLite's name for one
_ATTEMPTS = 2  # the second is with a new file
_LOCK_TIMEOUT = 120  # seconds to wait for another process that is indexing


def consult_index(project: Project, ask: Callable[["Index"], Answer]) -> Answer:
    """Call `ask` with a current index. A damaged one is built again, and without a usable cache a temporary one is."""
    if not project.is_cached:
        return _consult_database(project, _TEMPORARY_DATABASE, ask)
    folder = cache.folder_for(project.root)
    for _ in range(_ATTEMPTS):
        try:
            cache.make_private(folder)
            return _consult_database(project, str(folder / _FILE_NAME), ask)
        except (sqlite3.Error, OSError, ValueError, LookupError, TypeError) as error:
            if getattr(error, "sqlite_errorcode", None) == sqlite3.SQLITE_BUSY:
                break
            _delete_database(folder)
    return _consult_database(project, _TEMPORARY_DATABASE, ask)


def _delete_database(folder: Path) -> None:
    for name in (_FILE_NAME, f"{_FILE_NAME}-journal"):
        with suppress(OSError):
            (folder / name).unlink()


def _consult_database(project: Project, database: str, ask: Callable[["Index"], Answer]) -> Answer:
    with closing(sqlite3.connect(database, timeout=_LOCK_TIMEOUT, isolation_level=None)) as connection:
        connection.execute("PRAGMA synchronous = OFF")  # a killed process still leaves a whole journal
        index = Index(project, connection)
        connection.execute("BEGIN")
        if not index.is_current():
            # Whoever gets the lock does the work, and the others then find it done.
            connection.execute("ROLLBACK")
            connection.execute("BEGIN IMMEDIATE")
            index.update()
        try:
            return ask(index)
        finally:
            connection.execute("COMMIT")


class Index:
    """The text and the standing of a project's documents, in SQLite. `index_writer` has the tables.

    The searches return plain rows and no records, since a common word matches every document.
    """

    def __init__(self, project: Project, connection: sqlite3.Connection) -> None:
        self._project = project
        self._connection = connection
        self._stamps = _document_stamps(project)
        self._code_stamp = cache.code_stamp()
        self._settings_digest = _settings_digest(project)

        self.ids: dict[str, int] = {}
        self.paths: dict[int, str] = {}
        self._stored_stamps: dict[str, str | None] = {}
        self._standings: dict[str, Standing] = {}

    def is_current(self) -> bool:
        """Return whether the index was built by this code, from these settings and these files."""
        if self._state("code") != self._code_stamp:
            return False
        self._load_documents()
        if self._state("setting") != self._settings_digest:
            return False
        return self._stored_stamps == self._stamps and all(self._stamps.values())

    def update(self) -> None:
        """Index the documents that have changed, and work out the standings again if they may have changed too."""
        from sayso.documents.routing.index_writer import IndexWriter

        writer = IndexWriter(self._project, self._connection)
        if self._state("code") != self._code_stamp:
            writer.recreate_tables()
            writer.set_state("code", self._code_stamp)
        self._load_documents()

        deleted = self._stored_stamps.keys() - self._stamps.keys()
        for path in deleted:
            writer.remove_document(self.ids[path])
        authority_changed = writer.index_documents(self._stale_stamps(), self.ids)
        if deleted or len(self._stored_stamps) != len(self._stamps):
            self._load_documents()

        if authority_changed or deleted or self._state("setting") != self._settings_digest:
            writer.store_standings(self.ids)
            writer.set_state("setting", self._settings_digest)

    def standing(self, path: str) -> Standing:
        """Return what is known of a document's authority."""
        if path not in self._standings:
            rows = self._connection.execute("SELECT standing FROM standings WHERE id = ?", [self.ids[path]])
            (packed,) = rows.fetchone()
            self._standings[path] = Standing.unpack(packed)
        return self._standings[path]

    def scopes(self) -> dict[str, list[str]]:
        """Return the globs of each document that governs code, in the order of their paths."""
        rows = self._connection.execute("SELECT id, scope FROM standings WHERE scope IS NOT NULL")
        scopes = {self.paths[document_id]: json.loads(scope) for document_id, scope in rows}
        return dict(sorted(scopes.items()))

    def unparsed(self) -> dict[str, bool]:
        """Return the documents whose front matter cannot be read, each with whether the rest of it can."""
        select = "SELECT id, readable FROM standings JOIN documents USING (id) WHERE is_unparsed = 1"
        rows = self._connection.execute(select)
        unparsed = {self.paths[document_id]: bool(readable) for document_id, readable in rows}
        return dict(sorted(unparsed.items()))

    def spans(self, path: str) -> list[Span]:
        """Return the sections of a document, in order."""
        select = "SELECT heading, start_line, end_line FROM spans WHERE id BETWEEN ? AND ?"
        rows = self._connection.execute(select, section_id_range(self.ids[path]))
        return [Span(*row) for row in rows]

    def search_whole_texts(self, query: str, *, about_weight: float, body_weight: float) -> list[tuple[int, float]]:
        """Return the id of each document that matches, and how often it does, saturating towards 1."""
        return self._saturated_frequencies("wholes", query, weights=(about_weight, body_weight))

    def search_fronts(self, query: str) -> list[tuple[int, bool, bool]]:
        """Return the id of each document that matches in what it is about or in its opening, and a flag for each."""
        select = "SELECT rowid, bm25(fronts, 1, 0) < 0, bm25(fronts, 0, 1) < 0 FROM fronts WHERE fronts MATCH ?"
        return self._connection.execute(select, [query]).fetchall()

    def search_sections(
        self, query: str, document_ids: Collection[int], *, heading_weight: float
    ) -> Iterator[tuple[int, int, float]]:
        """Yield the document's id, the number and the saturated frequency of each section of theirs that matches."""
        id_list = ",".join(map(str, document_ids))
        condition = f"AND rowid >> {SECTION_BITS} IN ({id_list})"
        rows = self._saturated_frequencies("sections", query, weights=(heading_weight, 1), condition=condition)
        for section_id, frequency in rows:
            document_id, number = divmod(section_id, MOST_SECTIONS)
            yield document_id, number, frequency

    def _saturated_frequencies(
        self, table: str, query: str, *, weights: tuple[float, float], condition: str = ""
    ) -> list[tuple[int, float]]:
        """Return the id of each matching row, and its BM25 score without the IDF.

        In FTS5 the IDF is nothing for a word that half the rows have, which is useless on five documents.
        Under boundless weights, every row scores just what must be divided out.
        """
        frequency = f"bm25({table}, ?, ?) / bm25({table}, 1e15, 1e15)"
        select = f"SELECT rowid, {frequency} FROM {table} WHERE {table} MATCH ? {condition}"
        return self._connection.execute(select, [*weights, query]).fetchall()

    def _state(self, key: str) -> object:
        """Return a value from the table `state`, or None if there is no such value or table."""
        has_table = self._connection.execute("SELECT 1 FROM sqlite_master WHERE name = 'state'").fetchone()
        if not has_table:
            return None
        row = self._connection.execute("SELECT value FROM state WHERE key = ?", [key]).fetchone()
        return row[0] if row else None

    def _load_documents(self) -> None:
        rows = self._connection.execute("SELECT id, path, stamp FROM documents").fetchall()
        self.paths = {document_id: path.decode(errors="surrogatepass") for document_id, path, _ in rows}
        self.ids = {path: document_id for document_id, path in self.paths.items()}
        self._stored_stamps = {self.paths[document_id]: stamp for document_id, _, stamp in rows}

    def _stale_stamps(self) -> dict[str, str | None]:
        """Return the present stamp of each document that must be read again."""
        stored = self._stored_stamps
        return {path: stamp for path, stamp in self._stamps.items() if not stamp or stamp != stored.get(path)}


def _document_stamps(project: Project) -> dict[str, str | None]:
    """Return for each document a text that changes with its file and its renderer, or None if there is none."""
    tree = project.tree
    stamps = {}
    for path, renderer in project.documents.items():
        file_stamp = tree.stamp(path)
        stamps[path] = f"{file_stamp} {renderer.key}" if file_stamp else None
    return stamps


def _settings_digest(project: Project) -> str:
    """Return a digest of what standings rest on besides the documents: some settings, and CODEOWNERS."""
    codeowners = find_codeowners(project.tree)
    codeowners_text = project.text_or_nothing(codeowners) if codeowners else None
    return cache.digest(f"{project.config.kb}{project.config.decisions}{codeowners}{codeowners_text}")
