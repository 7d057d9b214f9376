"""The rows of the index: from the store that all checkouts share where they are known, else derived on every core."""

import json
from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING, NamedTuple

from sayso.base import cache
from sayso.base.processes import map_in_parallel
from sayso.documents.knowledge.document import Document
from sayso.documents.knowledge.records import StatementStore
from sayso.documents.knowledge.vocabulary import Role
from sayso.documents.routing import entries
from sayso.documents.routing.entries import IndexJob
from sayso.documents.routing.index_contents import NOT_A_FILE, IndexContents
from sayso.documents.routing.standing import standing_of
from sayso.documents.routing.stated import unpack_document
from sayso.project.page_reading import page_key
from sayso.project.project import Project

if TYPE_CHECKING:
    from sayso.documents.knowledge.base import KnowledgeBase

_BATCH_SIZE = 2400  # documents held in memory at once


class EntryRow(NamedTuple):
    """A document's packed entry."""

    path: str
    key: str | None  # None unless the entry stands for the content that the key names
    packed: bytes


class StandingRow(NamedTuple):
    """A document's standing and the globs that it governs now, both as JSON."""

    is_unparsed: bool
    scope: str | None
    standing: str


class IndexRows:
    """Supplies the rows of one project's index."""

    def __init__(self, project: Project, contents: IndexContents) -> None:
        self._project = project
        self._contents = contents

    def entries(self, paths: list[str]) -> Iterator[EntryRow]:
        """Yield the entry of each of these documents, in any order."""
        for start in range(0, len(paths), _BATCH_SIZE):
            yield from self._batch_of_entries(paths[start : start + _BATCH_SIZE])

    def standings(self, stated: Mapping[str, str]) -> list[StandingRow]:
        """Return the standing of every document in order, given what each states."""
        parts = [f"{path}\0{stated[path]}" for path in self._contents.keys]
        key = cache.digest("\0".join([self._contents.settings, *parts]))
        store = cache.Store("standings")
        stored = store.get(key)
        if stored:
            return [StandingRow(*row) for row in json.loads(stored)]

        from sayso.documents.knowledge.base import KnowledgeBase

        documents = {path: unpack_document(path, stated[path]) for path in self._contents.keys}
        knowledge = KnowledgeBase(self._project, documents)
        rows = [_standing_row(knowledge, document) for document in documents.values()]
        if self._contents.has_same_settings(self._project):
            store.put_many({key: cache.pack(rows)})
        return rows

    def _batch_of_entries(self, paths: list[str]) -> Iterator[EntryRow]:
        keys = self._contents.keys
        store = cache.Store("index entries")
        store_keys = {path: cache.digest(f"{keys[path]} {path}") for path in paths if keys[path]}
        stored = store.get_many(store_keys.values())
        unread = []
        for path in paths:
            packed = stored.get(store_keys.get(path, ""))
            if packed:
                yield EntryRow(path=path, key=keys[path], packed=packed)
            else:
                unread.append(path)

        fresh = {}
        for row in self._read_entries(unread):
            if row.key:
                fresh[store_keys[row.path]] = row.packed
            yield row
        store.put_many(fresh)

    def _read_entries(self, paths: list[str]) -> Iterator[EntryRow]:
        """Yield entries while the workers read the next. What documents state is shared with the other commands."""
        statements = StatementStore(self._project.config.decisions, self._page_keys(paths))
        known = statements.load()
        jobs = [self._job_for(path, known.get(path)) for path in paths]
        fresh = {}
        for path, entry in zip(paths, map_in_parallel(entries.read_entry, jobs), strict=True):
            key = self._contents.keys[path]
            is_as_named = key == NOT_A_FILE or self._project.tree.is_unchanged(path)
            if not (entry.is_lasting and is_as_named):
                key = None
            elif entry.statements:
                fresh[path] = entry.statements
            yield EntryRow(path=path, key=key, packed=entry.packed)
        statements.save(fresh)

    def _page_keys(self, paths: list[str]) -> dict[str, str]:
        documents = self._project.documents
        ids = self._project.tree.content_ids(paths)
        return {path: page_key(path, content_id, documents[path].key) for path, content_id in ids.items() if content_id}

    def _job_for(self, path: str, statements: bytes | None) -> IndexJob:
        project = self._project
        location = project.tree.location(path) if project.tree.is_file(path) else None
        return IndexJob(
            location=location,
            path=path,
            dialect=project.documents[path].dialect,
            settings=project.config.decisions,
            statements=statements,
        )


def _standing_row(knowledge: "KnowledgeBase", document: Document) -> StandingRow:
    scope = knowledge.scopes.get(document.path)
    return StandingRow(
        is_unparsed=document.declared_role is Role.UNKNOWN,
        scope=json.dumps(scope) if scope else None,
        standing=cache.pack(standing_of(knowledge, document)).decode(),
    )
