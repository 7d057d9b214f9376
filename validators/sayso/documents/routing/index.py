"""The search index. It brings itself up to date for exactly the files that changed, and may be deleted at any time."""

import json
import sqlite3
from collections.abc import Callable, Collection, Iterator
from contextlib import suppress
from typing import TypeVar

from sayso.documents.routing.index_contents import IndexContents
from sayso.documents.routing.index_database import Consultation, Unavailable
from sayso.documents.routing.index_folders import related_indexes
from sayso.documents.routing.sections import MOST_SECTIONS, SECTION_BITS, Span
from sayso.documents.routing.standing import Standing
from sayso.project.project import Project

Answer = TypeVar("Answer")


def consult_index(project: Project, ask: Callable[["Index"], Answer]) -> Answer:
    """Call `ask` with a current index. A damaged one is built again, and without a usable cache a temporary one is."""
    return Consultation(project, lambda connection: ask(Index(connection))).answer()


def refresh_index(project: Project) -> None:
    """Leave a current index in the cache, if it can take one."""
    with suppress(Unavailable):
        Consultation(project, lambda _: None).answer_from_cache()


def index_backlog(contents: IndexContents) -> int:
    """Return about how many documents must be added or removed before there is an index with these contents."""
    return min((index.distance for index in related_indexes(contents)), default=len(contents.keys))


class Index:
    """The text and the standing of a project's documents, in SQLite. `index_writer` has the tables.

    The searches return plain rows and no records, since a common word matches every document.
    A document's id depends on the index's past, so it must never decide an order.
    """

    def __init__(self, connection: sqlite3.Connection) -> None:
        self._connection = connection
        rows = connection.execute("SELECT id, path FROM documents ORDER BY path")
        self.paths: dict[int, str] = {document_id: path.decode(errors="surrogatepass") for document_id, path in rows}
        self.ids = {path: document_id for document_id, path in self.paths.items()}
        self._standings: dict[str, Standing] = {}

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
        (spans,) = self._connection.execute("SELECT spans FROM entries WHERE id = ?", [self.ids[path]]).fetchone()
        return [Span(*span) for span in json.loads(spans)]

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
