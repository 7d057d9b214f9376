"""The tables of the search index, and writing to them. A run that finds the index current does not import this."""

import sqlite3
from itertools import count
from typing import NamedTuple

from sayso.base import cache
from sayso.documents.routing.entries import IndexEntry
from sayso.documents.routing.index_contents import IndexContents
from sayso.documents.routing.index_rows import EntryRow, IndexRows
from sayso.documents.routing.index_state import read_state, write_state
from sayso.documents.routing.sections import section_id_range
from sayso.documents.routing.words import TOKENIZER
from sayso.project.project import Project

_LONGEST_BARE_TITLE = 200  # characters; a first section no longer than this is little more than a title

# These tables keep no text. To forget a document they must be told what it said, which `entries` has.
_SEARCHED_COLUMNS = {"fronts": "about, opening", "sections": "heading, body", "wholes": "about, body"}
_SCHEMA = (
    "CREATE TABLE state (key PRIMARY KEY, value)",
    "CREATE TABLE documents (id INTEGER PRIMARY KEY, path UNIQUE, key, readable)",
    "CREATE TABLE statements (id INTEGER PRIMARY KEY, stated)",
    "CREATE TABLE entries (id INTEGER PRIMARY KEY, spans, packed)",
    "CREATE TABLE standings (id INTEGER PRIMARY KEY, is_unparsed, scope, standing)",
    "CREATE INDEX scoped ON standings (id) WHERE scope IS NOT NULL",
    "CREATE INDEX unparsed ON standings (is_unparsed)",
    *(
        f"CREATE VIRTUAL TABLE {table} USING fts5({columns}, content='', tokenize=\"{TOKENIZER}\")"
        for table, columns in _SEARCHED_COLUMNS.items()
    ),
)


class _StoredDocument(NamedTuple):
    id: int
    key: str | None


class IndexWriter:
    """Brings a database up to date, within a transaction that the caller has begun."""

    def __init__(self, project: Project, contents: IndexContents, connection: sqlite3.Connection) -> None:
        self._project = project
        self._contents = contents
        self._rows = IndexRows(project, contents)
        self._connection = connection
        self._execute = connection.execute
        self._execute_many = connection.executemany

    def update(self) -> None:
        """Index the documents that have changed, and store the standings again if they may have changed too."""
        if read_state(self._connection, "code") != cache.code_stamp():
            self._recreate_tables()
        keys = self._contents.keys
        before = self._stored_documents()
        outdated = {path: old.id for path, old in before.items() if not old.key or old.key != keys.get(path)}
        once_stated = {path: self._stated_by(document_id) for path, document_id in outdated.items()}
        for document_id in sorted(outdated.values()):
            self._remove_document(document_id)

        missing = [path for path in keys if path in outdated or path not in before]
        unused_ids = count(max((old.id for old in before.values()), default=0) + 1)
        has_other_authority = not outdated.keys() <= keys.keys()
        for done, row in enumerate(self._rows.entries(missing), start=1):
            old = before.get(row.path)
            entry = IndexEntry.unpack(row.packed)
            self._add_document(old.id if old else next(unused_ids), row, entry)
            if entry.stated != once_stated.get(row.path):
                has_other_authority = True
            self._project.report_progress(done, len(missing))

        if has_other_authority or read_state(self._connection, "settings") != self._contents.settings:
            self._store_standings()
        self._store_fingerprint()

    def _recreate_tables(self) -> None:
        """Drop whatever tables there are, and create empty ones."""
        # Dropping a virtual table drops the tables behind it, so the virtual ones come first.
        names = self._execute("SELECT name FROM sqlite_master WHERE type = 'table' ORDER BY rootpage").fetchall()
        for (name,) in names:
            self._execute(f'DROP TABLE IF EXISTS "{name}"')
        for statement in _SCHEMA:
            self._execute(statement)
        write_state(self._connection, "code", cache.code_stamp())

    def _stored_documents(self) -> dict[str, _StoredDocument]:
        rows = self._execute("SELECT path, id, key FROM documents")
        return {path.decode(errors="surrogatepass"): _StoredDocument(number, key) for path, number, key in rows}

    def _stated_by(self, document_id: int) -> object:
        (stated,) = self._execute("SELECT stated FROM statements WHERE id = ?", [document_id]).fetchone()
        return stated

    def _remove_document(self, document_id: int) -> None:
        """Remove a document and its text. Its standing stays until all standings are stored again."""
        (packed,) = self._execute("SELECT packed FROM entries WHERE id = ?", [document_id]).fetchone()
        for table, rows in _searched_rows(document_id, IndexEntry.unpack(packed)).items():
            forget = f"INSERT INTO {table} ({table}, rowid, {_SEARCHED_COLUMNS[table]}) VALUES ('delete', ?, ?, ?)"
            self._execute_many(forget, rows)
        for table in ("documents", "statements", "entries"):
            self._execute(f"DELETE FROM {table} WHERE id = ?", [document_id])

    def _add_document(self, document_id: int, row: EntryRow, entry: IndexEntry) -> None:
        document = [document_id, row.path.encode(errors="surrogatepass"), row.key, entry.readable]
        self._execute("INSERT INTO documents VALUES (?, ?, ?, ?)", document)
        self._execute("INSERT INTO statements VALUES (?, ?)", [document_id, entry.stated])
        self._execute("INSERT INTO entries VALUES (?, ?, ?)", [document_id, cache.pack(entry.spans), row.packed])
        for table, rows in _searched_rows(document_id, entry).items():
            self._execute_many(f"INSERT INTO {table} (rowid, {_SEARCHED_COLUMNS[table]}) VALUES (?, ?, ?)", rows)

    def _store_standings(self) -> None:
        documents = self._stored_documents()
        stated = dict(self._execute("SELECT id, stated FROM statements"))
        standings = self._rows.standings({path: stated[stored.id] for path, stored in documents.items()})
        rows = [(documents[path].id, *row) for path, row in zip(self._contents.keys, standings, strict=True)]
        self._execute("DELETE FROM standings")
        self._execute_many("INSERT INTO standings VALUES (?, ?, ?, ?)", rows)
        is_settled = self._contents.has_same_settings(self._project)
        write_state(self._connection, "settings", self._contents.settings if is_settled else None)

    def _store_fingerprint(self) -> None:
        """Say what the index holds, unless some of it is good for this run alone."""
        fingerprint = self._contents.fingerprint
        has_unnamed_content = self._execute("SELECT 1 FROM documents WHERE key IS NULL").fetchone()
        if has_unnamed_content or not read_state(self._connection, "settings"):
            fingerprint = None
        write_state(self._connection, "fingerprint", fingerprint)


def _searched_rows(document_id: int, entry: IndexEntry) -> dict[str, list[tuple[int, str, str]]]:
    """Return the rows that a document has in each of the searched tables."""
    first_section_id, _ = section_id_range(document_id)
    return {
        "fronts": [(document_id, entry.about, _opening(entry.bodies))],
        "sections": list(zip(count(first_section_id), entry.headings, entry.bodies, strict=False)),
        "wholes": [(document_id, entry.about, " ".join(entry.bodies))],
    }


def _opening(bodies: list[str]) -> str:
    """Return the first section, and the second too if the first is little more than a title."""
    if bodies and len(bodies[0]) > _LONGEST_BARE_TITLE:
        return bodies[0]
    return " ".join(bodies[:2])
