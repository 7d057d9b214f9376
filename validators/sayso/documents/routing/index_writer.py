"""The tables of the search index, and writing to them. A run that finds the index current does not import this."""

import sqlite3
from collections.abc import Container, Iterator, Mapping
from itertools import count

from sayso.base import cache
from sayso.base.processes import map_in_parallel
from sayso.documents.knowledge.base import KnowledgeBase
from sayso.documents.knowledge.vocabulary import Role
from sayso.documents.routing import entries
from sayso.documents.routing.entries import IndexEntry, IndexJob
from sayso.documents.routing.sections import section_id_range
from sayso.documents.routing.standing import authority_signature, standing_of
from sayso.documents.routing.words import TOKENIZER
from sayso.project.project import Project

_BATCH_SIZE = 1200  # documents held in memory at once
_LONGEST_BARE_TITLE = 200  # characters; a first section no longer than this is little more than a title
_SCHEMA = (
    "CREATE TABLE state (key PRIMARY KEY, value)",
    "CREATE TABLE documents (id INTEGER PRIMARY KEY, path UNIQUE, stamp, signature, readable)",
    "CREATE TABLE standings (id INTEGER PRIMARY KEY, is_unparsed, scope, standing)",
    "CREATE INDEX scoped ON standings (id) WHERE scope IS NOT NULL",
    "CREATE INDEX unparsed ON standings (is_unparsed)",
    "CREATE TABLE spans (id INTEGER PRIMARY KEY, heading, start_line, end_line)",
    f'CREATE VIRTUAL TABLE fronts USING fts5(about, opening, tokenize="{TOKENIZER}")',
    f'CREATE VIRTUAL TABLE sections USING fts5(heading, body, tokenize="{TOKENIZER}")',
    f"CREATE VIRTUAL TABLE wholes USING fts5(about, body, content='', tokenize=\"{TOKENIZER}\")",
)


class IndexWriter:
    """Changes the index, within a transaction that the caller has begun."""

    def __init__(self, project: Project, connection: sqlite3.Connection) -> None:
        self._project = project
        self._execute = connection.execute
        self._execute_many = connection.executemany

    def recreate_tables(self) -> None:
        """Drop whatever tables there are, and create empty ones."""
        # Dropping a virtual table drops the tables behind it, so the virtual ones come first.
        names = self._execute("SELECT name FROM sqlite_master WHERE type = 'table' ORDER BY rootpage").fetchall()
        for (name,) in names:
            self._execute(f'DROP TABLE IF EXISTS "{name}"')
        for statement in _SCHEMA:
            self._execute(statement)

    def set_state(self, key: str, value: str) -> None:
        self._execute("INSERT OR REPLACE INTO state VALUES (?, ?)", [key, value])

    def index_documents(self, stamps: Mapping[str, str | None], ids: Mapping[str, int]) -> bool:
        """Read and store each document in `stamps`, and return whether any says something new of its authority.

        A document that is in `ids` is stored already, and keeps its id.
        """
        authority_changed = False
        for done, (path, entry) in enumerate(self._read_entries(list(stamps), ids), start=1):
            document_id = ids.get(path)
            old_signature = None
            if document_id is not None:
                old_signature = self._stored_signature(document_id)
                self.remove_document(document_id)
            self._add_document(document_id, path, stamps[path], entry)
            if entry.signature != old_signature:
                authority_changed = True
            self._project.report_progress(done, len(stamps))
        return authority_changed

    def remove_document(self, document_id: int) -> None:
        """Remove a document and its text. Its standing stays until all standings are stored again."""
        section_ids = section_id_range(document_id)

        # `wholes` keeps no text, so it must be told what it is to forget.
        (about,) = self._execute("SELECT about FROM fronts WHERE rowid = ?", [document_id]).fetchone()
        rows = self._execute("SELECT body FROM sections WHERE rowid BETWEEN ? AND ? ORDER BY rowid", section_ids)
        whole_text = " ".join(body for (body,) in rows)
        forget = "INSERT INTO wholes (wholes, rowid, about, body) VALUES ('delete', ?, ?, ?)"
        self._execute(forget, [document_id, about, whole_text])

        for table in ("sections", "spans"):
            self._execute(f"DELETE FROM {table} WHERE rowid BETWEEN ? AND ?", section_ids)
        for table in ("fronts", "documents"):
            self._execute(f"DELETE FROM {table} WHERE rowid = ?", [document_id])

    def store_standings(self, ids: Mapping[str, int]) -> None:
        """Work out the standing of every document, and store it with the globs that the document governs now."""
        self._execute("DELETE FROM standings")
        knowledge = KnowledgeBase(self._project)
        for path, document in knowledge.documents.items():
            standing = standing_of(knowledge, document)
            scope = knowledge.scopes.get(path)
            packed_scope = cache.pack(scope) if scope else None
            row = [ids[path], document.declared_role is Role.UNKNOWN, packed_scope, cache.pack(standing)]
            self._execute("INSERT INTO standings VALUES (?, ?, ?, ?)", row)
            self._execute("UPDATE documents SET signature = ? WHERE id = ?", [authority_signature(document), ids[path]])

    def _read_entries(self, paths: list[str], known: Container[str]) -> Iterator[tuple[str, IndexEntry]]:
        for start in range(0, len(paths), _BATCH_SIZE):
            batch = paths[start : start + _BATCH_SIZE]
            jobs = [self._job_for(path, is_new=path not in known) for path in batch]
            yield from zip(batch, map_in_parallel(entries.read_entry, jobs), strict=True)

    def _job_for(self, path: str, *, is_new: bool) -> IndexJob:
        tree = self._project.tree
        location = tree.location(path) if tree.is_file(path) else None
        return IndexJob(
            location=location,
            path=path,
            dialect=self._project.documents[path].dialect,
            settings=self._project.config.decisions,
            is_new=is_new,
        )

    def _stored_signature(self, document_id: int) -> object:
        (signature,) = self._execute("SELECT signature FROM documents WHERE id = ?", [document_id]).fetchone()
        return signature

    def _add_document(self, document_id: int | None, path: str, stamp: str | None, entry: IndexEntry) -> None:
        """Store a document under this id, or under a new one if it is None."""
        if not entry.readable:
            stamp = None  # whether a file may be read depends on who asks, so that answer is not kept
        row = [document_id, path.encode(errors="surrogatepass"), stamp, entry.signature, entry.readable]
        cursor = self._execute("INSERT INTO documents VALUES (?, ?, ?, ?, ?)", row)
        self._add_text(cursor.lastrowid or 0, entry)

    def _add_text(self, document_id: int, entry: IndexEntry) -> None:
        first_id, _ = section_id_range(document_id)
        span_rows = [(section_id, *span) for section_id, span in enumerate(entry.spans, start=first_id)]
        self._execute_many("INSERT INTO spans VALUES (?, ?, ?, ?)", span_rows)
        section_rows = zip(count(first_id), entry.headings, entry.bodies, strict=False)
        self._execute_many("INSERT INTO sections (rowid, heading, body) VALUES (?, ?, ?)", section_rows)

        front_row = [document_id, entry.about, _opening(entry.bodies)]
        self._execute("INSERT INTO fronts (rowid, about, opening) VALUES (?, ?, ?)", front_row)
        whole_row = [document_id, entry.about, " ".join(entry.bodies)]
        self._execute("INSERT INTO wholes (rowid, about, body) VALUES (?, ?, ?)", whole_row)


def _opening(bodies: list[str]) -> str:
    """Return the first section, and the second too if the first is little more than a title."""
    if bodies and len(bodies[0]) > _LONGEST_BARE_TITLE:
        return bodies[0]
    return " ".join(bodies[:2])
