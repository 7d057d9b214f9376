"""Telling which documents can be decision records, and adding to each what its body says."""

import json
import re
from collections.abc import Mapping

from sayso.base import cache
from sayso.base.config import DecisionSettings
from sayso.base.processes import map_in_parallel
from sayso.documents.knowledge.document import Document
from sayso.documents.knowledge.lookup import is_index, is_template, series_and_name
from sayso.documents.knowledge.statements import Body, Change, Claim, Stage, Status
from sayso.documents.knowledge.vocabulary import Role
from sayso.markdown.page import Page
from sayso.project.project import Project

_FOLDER_OF_RECORDS = re.compile(
    r"(?:^|[/_-])(?:m?adrs?|rf[cd]s?|decisions?|decision[_-]records|proposals|designs)(?:/|$)", re.IGNORECASE
)
_NAME_OF_RECORD = re.compile(r"(?:m?adr|rf[cd]|[a-z][ei]p)[-_ ]?\d|(?:[a-z]+[-_])?\d{3,4}(?!-\d\d-|\d)[-_ ]")


def can_be_record(document: Document) -> bool:
    """Return whether a document has a status, a role, or the name or the folder of a decision record."""
    if is_template(document.path) or document.is_skill or document.declared_role in (Role.OWNER, Role.REFERENCE):
        return False
    series, name = series_and_name(document.path)
    if document.stage or document.declared_role in (Role.CANONICAL, Role.HISTORICAL, Role.DRAFT):
        return True
    if is_index(document.path) and _FOLDER_OF_RECORDS.search(name):
        return False
    return bool(_NAME_OF_RECORD.match(name) or _FOLDER_OF_RECORDS.search(series))


class StatementStore:
    """The packed statements of some documents, by path. They are kept under the keys of their pages."""

    def __init__(self, settings: DecisionSettings, page_keys: Mapping[str, str]) -> None:
        settings_text = str(settings)
        self._keys = {path: cache.digest(f"{key} {settings_text} {path}") for path, key in page_keys.items()}
        self._store = cache.Store("records")

    def load(self) -> dict[str, bytes]:
        stored = self._store.get_many(self._keys.values())
        return {path: stored[key] for path, key in self._keys.items() if key in stored}

    def save(self, statements: Mapping[str, bytes]) -> None:
        self._store.put_many({self._keys[path]: packed for path, packed in statements.items() if path in self._keys})


def read_documents(project: Project) -> dict[str, Document]:
    """Return every document of a project. Its status and its claims are read only if its content is new."""
    pages = project.pages
    settings = project.config.decisions
    declared = {path: Document.as_declared(path, page) for path, page in pages.items()}
    store = StatementStore(settings, pages.keys_by_path)
    packed = store.load()

    def read(path: str) -> bytes:
        document = Document.of(path, pages[path], settings)
        if can_be_record(document):
            document = with_body_read(document, pages[path], project.text_or_nothing(path))
        return pack_statements(document)

    unread = [path for path in declared if path not in packed]
    packed.update(zip(unread, map_in_parallel(read, unread, fork_only=True), strict=True))
    store.save({path: packed[path] for path in unread if pages.is_readable(path) and project.tree.is_unchanged(path)})
    return {path: with_statements(document, packed[path]) for path, document in declared.items()}


def with_body_read(document: Document, page: Page, text: str) -> Document:
    """Return one document as `read_documents` would, given its page and its text."""
    if not can_be_record(document):
        return document
    return _with_body(document, _read_body(document, page, text))


def _read_body(record: Document, page: Page, text: str) -> Body:
    from sayso.documents.knowledge.claims.body import read_body

    head_lines = page.body_line - 1
    body = "\n" * head_lines + text.split("\n", head_lines)[-1]
    return read_body(record.path, body, has_ended=record.stage in (Stage.ENDED, Stage.NEVER_HELD))


def _with_body(record: Document, body: Body) -> Document:
    """Add a body's claims. Its banner ends a record that has not ended yet, unless the record declares its role."""
    if body.banner and record.own_role is not Role.HISTORICAL and not record.declared_role:
        record = record._replace(status=body.banner)
    # The header has been read already, and with more knowledge of what its lines are.
    in_header = {(claim.reference, claim.line) for claim in record.claims if claim.change is not Change.UNSURE}
    in_body = [claim for claim in body.claims if (claim.reference, claim.line) not in in_header]
    return record._replace(claims=record.claims + in_body)


def pack_statements(record: Document) -> bytes:
    """Return the status and the claims of a record as bytes."""
    claims = [claim._asdict() | {"change": claim.change.name} for claim in record.claims]
    status = None
    if record.status:
        status = record.status._asdict() | {"stage": record.stage and record.stage.name}
    return cache.pack([status, claims])


def with_statements(record: Document, packed: bytes) -> Document:
    """Return a document with the status and the claims that `pack_statements` turned into these bytes."""
    status, claims = json.loads(packed.decode())
    return record._replace(
        status=status and Status(**status | {"stage": Stage.__members__.get(status["stage"])}),
        claims=[Claim(**claim | {"change": Change[claim["change"]]}) for claim in claims],
    )
