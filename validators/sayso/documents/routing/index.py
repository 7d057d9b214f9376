"""The search index. It brings itself up to date for exactly the files that changed, and may be deleted at any time."""

import json
import sqlite3
from collections.abc import Callable, Collection, Iterator
from contextlib import closing, suppress
from typing import TYPE_CHECKING, TypeVar

from sayso.base import cache
from sayso.base.processes import map_in_parallel
from sayso.documents.knowledge.codeowners import find_codeowners
from sayso.documents.routing.sections import Span
from sayso.documents.routing.standing import Standing, signature, standings
from sayso.documents.routing.words import TOKENIZER
from sayso.project.project import Project

if TYPE_CHECKING:
    from sayso.documents.routing.entries import Entry

Answer = TypeVar("Answer")

_PATIENCE = 120  # seconds to wait for another process that is indexing
_BATCH = 1200  # documents held in memory at once
_SECTION_BITS = 16  # a section's id is its document's, followed by its own number
_TABLES = (
    "TABLE state (key PRIMARY KEY, value)",
    "TABLE documents (id INTEGER PRIMARY KEY, path UNIQUE, stamp, signature, readable)",
    "TABLE standings (id INTEGER PRIMARY KEY, role, scope, standing)",
    "INDEX scoped ON standings (id) WHERE scope IS NOT NULL",
    "INDEX roles ON standings (role)",
    "TABLE spans (id INTEGER PRIMARY KEY, heading, start_line, end_line)",
    f'VIRTUAL TABLE fronts USING fts5(about, opening, tokenize="{TOKENIZER}")',
    f'VIRTUAL TABLE sections USING fts5(heading, body, tokenize="{TOKENIZER}")',
    f"VIRTUAL TABLE wholes USING fts5(about, body, content='', tokenize=\"{TOKENIZER}\")",
)


def consult(project: Project, ask: Callable[["Index"], Answer]) -> Answer:
    """Ask a current index. A damaged one is built again, and if the cache is unusable a temporary one serves."""
    folder = cache.folder_for(project.root)
    for _ in range(2):
        try:
            folder.mkdir(parents=True, exist_ok=True, mode=0o700)
            return _consult(project, str(folder / "index.sqlite"), ask)
        except (sqlite3.Error, OSError, ValueError, LookupError, TypeError) as error:
            if getattr(error, "sqlite_errorcode", None) == sqlite3.SQLITE_BUSY:
                break
            for name in ("index.sqlite", "index.sqlite-journal"):
                with suppress(OSError):
                    (folder / name).unlink()
    return _consult(project, "", ask)


def _consult(project: Project, database: str, ask: Callable[["Index"], Answer]) -> Answer:
    with closing(sqlite3.connect(database, timeout=_PATIENCE, isolation_level=None)) as connection:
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
    def __init__(self, project: Project, connection: sqlite3.Connection) -> None:
        self._project, self._sql = project, connection.execute
        self._many = connection.executemany
        tree = project.tree
        self._stamps = {
            path: (stamp := tree.stamp(path)) and f"{stamp} {renderer.key}"
            for path, renderer in project.documents.items()
        }
        self._code = cache.package_stamp()
        # Standings also rest on these.
        codeowners = find_codeowners(tree)
        self._setting = cache.digest(f"{project.config.kb}{codeowners and project.text_or_nothing(codeowners)}")
        self.ids: dict[str, int] = {}
        self.paths: dict[int, str] = {}
        self._stored: dict[str, str | None] = {}
        self._standings: dict[str, Standing] = {}

    def is_current(self) -> bool:
        if self._state("code") != self._code:
            return False
        self._read_documents()
        return self._state("setting") == self._setting and self._stored == self._stamps and all(self._stamps.values())

    def update(self) -> None:
        from sayso.documents.routing.entries import entry

        if self._state("code") != self._code:
            self._start_afresh()
        self._read_documents()
        project, tree = self._project, self._project.tree
        gone = self._stored.keys() - self._stamps.keys()
        stale = [path for path, stamp in self._stamps.items() if not stamp or stamp != self._stored.get(path)]
        authority_changed = bool(gone) or self._state("setting") != self._setting
        for path in gone:
            self._remove(self.ids[path])
        for start in range(0, len(stale), _BATCH):
            batch = stale[start : start + _BATCH]
            jobs = [
                (tree.location(path) if tree.is_file(path) else None, path, project.documents[path].dialect)
                for path in batch
            ]
            for done, (found, path) in enumerate(zip(map_in_parallel(entry, jobs), batch, strict=True), start + 1):
                authority_changed |= self._replace(path, found)
                project.report_progress(done, len(stale))
        if gone or len(self._stored) != len(self._stamps):
            self._read_documents()
        if authority_changed:
            self._store_standings()

    def standing(self, path: str) -> Standing:
        if path not in self._standings:
            (packed,) = self._sql("SELECT standing FROM standings WHERE id = ?", [self.ids[path]]).fetchone()
            self._standings[path] = Standing(*json.loads(packed))
        return self._standings[path]

    def scopes(self) -> dict[str, list[str]]:
        rows = self._sql("SELECT id, scope FROM standings WHERE scope IS NOT NULL")
        return dict(sorted((self.paths[number], json.loads(scope)) for number, scope in rows))

    def damaged(self) -> dict[str, bool]:
        """The documents whose front matter cannot be read, and whether the rest can."""
        rows = self._sql("SELECT id, readable FROM standings JOIN documents USING (id) WHERE role = 'unknown'")
        return dict(sorted((self.paths[number], bool(readable)) for number, readable in rows))

    def spans(self, path: str) -> list[Span]:
        rows = self._sql(
            "SELECT heading, start_line, end_line FROM spans WHERE id BETWEEN ? AND ?", _range(self.ids[path])
        )
        return [Span(*row) for row in rows]

    def in_wholes(self, query: str, about: float, body: float) -> list[tuple[int, float]]:
        """The id of each document that matches, and how often it does, saturating towards 1."""
        return self._saturated("wholes", query, (about, body))

    def in_fronts(self, query: str) -> list[tuple[int, bool, bool]]:
        """The id of each document that matches in what it is about, or in its opening, and in which."""
        select = "SELECT rowid, bm25(fronts, 1, 0) < 0, bm25(fronts, 0, 1) < 0 FROM fronts WHERE fronts MATCH ?"
        return self._sql(select, [query]).fetchall()

    def in_sections(self, query: str, among: Collection[int], heading: float) -> Iterator[tuple[int, int, float]]:
        """As `in_wholes`, for the sections of some documents, with each section's number."""
        condition = f"AND rowid >> {_SECTION_BITS} IN ({','.join(map(str, among))})"
        for section, frequency in self._saturated("sections", query, (heading, 1), condition):
            yield *divmod(section, 1 << _SECTION_BITS), frequency

    def _saturated(
        self, table: str, query: str, weights: tuple[float, float], condition: str = ""
    ) -> list[tuple[int, float]]:
        """BM25 less its IDF, which in FTS5 is nothing for a word that half the rows have: useless on five documents.

        Under boundless weights, every row scores just what must be divided out.
        """
        rows = f"FROM {table} WHERE {table} MATCH ? {condition}"
        select = f"SELECT rowid, bm25({table}, ?, ?) / bm25({table}, 1e15, 1e15) {rows}"
        return self._sql(select, [*weights, query]).fetchall()

    def _state(self, key: str) -> object:
        if not self._sql("SELECT 1 FROM sqlite_master WHERE name = 'state'").fetchone():
            return None
        return next((value for (value,) in self._sql("SELECT value FROM state WHERE key = ?", [key])), None)

    def _start_afresh(self) -> None:
        # Dropping a virtual table drops the tables behind it, so those come first.
        for (name,) in self._sql("SELECT name FROM sqlite_master WHERE type = 'table' ORDER BY rootpage").fetchall():
            self._sql(f'DROP TABLE IF EXISTS "{name}"')
        for table in _TABLES:
            self._sql(f"CREATE {table}")
        self._sql("INSERT INTO state VALUES ('code', ?)", [self._code])

    def _read_documents(self) -> None:
        rows = self._sql("SELECT id, path, stamp FROM documents").fetchall()
        self.paths = {number: path.decode(errors="surrogatepass") for number, path, _ in rows}
        self.ids = dict(zip(self.paths.values(), self.paths, strict=True))
        self._stored = dict(zip(self.ids, (stamp for _, _, stamp in rows), strict=True))

    def _replace(self, path: str, found: "Entry") -> bool:
        """Whether what the document says of its authority has changed."""
        number, known = self.ids.get(path), None
        if number is not None:
            known = self._sql("SELECT signature FROM documents WHERE id = ?", [number]).fetchone()[0]
            self._remove(number)
        # Whether a file may be read depends on who asks, so that answer is not kept.
        stamp = self._stamps[path] if found.readable else None
        row = number, path.encode(errors="surrogatepass"), stamp, found.signature, found.readable
        number = self._sql("INSERT INTO documents VALUES (?, ?, ?, ?, ?)", row).lastrowid or 0
        sections = list(enumerate(found.sections, _range(number)[0]))
        bodies = [body for _, _, body in found.sections]
        self._many("INSERT INTO spans VALUES (?, ?, ?, ?)", ((key, *span) for key, (span, _, _) in sections))
        self._many(
            "INSERT INTO sections (rowid, heading, body) VALUES (?, ?, ?)",
            ((key, *texts) for key, (_, *texts) in sections),
        )
        self._sql(
            "INSERT INTO fronts (rowid, about, opening) VALUES (?, ?, ?)", [number, found.about, _opening(bodies)]
        )
        self._sql("INSERT INTO wholes (rowid, about, body) VALUES (?, ?, ?)", [number, found.about, " ".join(bodies)])
        return known != found.signature

    def _remove(self, number: int) -> None:
        # `wholes` keeps no text, so it must be told what it is to forget.
        (about,) = self._sql("SELECT about FROM fronts WHERE rowid = ?", [number]).fetchone()
        bodies = self._sql("SELECT body FROM sections WHERE rowid BETWEEN ? AND ? ORDER BY rowid", _range(number))
        forget = "INSERT INTO wholes (wholes, rowid, about, body) VALUES ('delete', ?, ?, ?)"
        self._sql(forget, [number, about, " ".join(body for (body,) in bodies)])
        for table in ("sections", "spans"):
            self._sql(f"DELETE FROM {table} WHERE rowid BETWEEN ? AND ?", _range(number))
        for table in ("fronts", "documents"):
            self._sql(f"DELETE FROM {table} WHERE rowid = ?", [number])

    def _store_standings(self) -> None:
        from sayso.documents.knowledge.base import Knowledge

        self._sql("DELETE FROM standings")
        for document, standing, scope in standings(Knowledge(self._project)):
            number = self.ids[document.path]
            self._sql(
                "INSERT INTO standings VALUES (?, ?, ?, ?)",
                [number, standing.role, cache.pack(scope) if scope else None, cache.pack(standing)],
            )
            self._sql("UPDATE documents SET signature = ? WHERE id = ?", [signature(document), number])
        self._sql("INSERT OR REPLACE INTO state VALUES ('setting', ?)", [self._setting])


def _range(document: int) -> tuple[int, int]:
    return document << _SECTION_BITS, ((document + 1) << _SECTION_BITS) - 1


def _opening(bodies: list[str]) -> str:
    """The first section, and the second too if the first is little more than a title."""
    return " ".join(bodies[: 1 if bodies and len(bodies[0]) > 200 else 2])
