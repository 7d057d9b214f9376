"""Preparing one document for the search index."""

import json
import re
import zlib
from typing import NamedTuple

from sayso.base import cache
from sayso.base.config import DecisionSettings
from sayso.base.files import TextFile, TooLarge, Unreadable, decode, read_bytes
from sayso.documents.instructions import block
from sayso.documents.knowledge.document import Document
from sayso.documents.knowledge.records import pack_statements, with_body_read, with_statements
from sayso.documents.knowledge.vocabulary import items_of
from sayso.documents.routing.sections import MOST_SECTIONS, Span, split_into_spans
from sayso.documents.routing.stated import pack_document
from sayso.documents.routing.words import searchable
from sayso.markdown.dialect import Dialect
from sayso.markdown.page import Page, unreadable_page
from sayso.markdown.parse import parse_text

_ABOUT_KEYS = ("description", "summary", "topics", "topic", "tags", "keywords", "aliases")
_EXTENSION_AND_INDEX_NAME = re.compile(r"(?:(?:^|/)(?:README|_?index|SKILL))?\.\w+$")
_QUICKEST_COMPRESSION = 1


class IndexJob(NamedTuple):
    """A document to be read, perhaps in another process."""

    location: str | None  # of the file; None if it may not be read
    path: str
    dialect: Dialect
    settings: DecisionSettings
    statements: bytes | None  # its packed status and claims, if they are known


class IndexEntry(NamedTuple):
    """What the index stores of one document. All its text has been made searchable."""

    stated: str  # see `pack_document`
    about: str  # its title, its path and what its front matter says that it is about
    spans: list[Span]
    headings: list[str]  # one for each span
    bodies: list[str]  # one for each span
    readable: bool

    def pack(self) -> bytes:
        return zlib.compress(cache.pack(self), _QUICKEST_COMPRESSION)

    @classmethod
    def unpack(cls, packed: bytes) -> "IndexEntry":
        entry = cls(*json.loads(zlib.decompress(packed)))
        return entry._replace(spans=[Span(*span) for span in entry.spans])


class PackedEntry(NamedTuple):
    """An entry as it passes between processes."""

    packed: bytes
    is_lasting: bool  # not if it tells of a fault that the next reader may be spared
    statements: bytes | None = None  # if they had to be read


def read_entry(job: IndexJob) -> PackedEntry:
    """Read a document, and return what the index stores of it."""
    if job.location is None:
        return _unreadable_entry(job.path, Unreadable("is not in the repository", ""), is_lasting=True)
    try:
        content = read_bytes(job.location)
    except Unreadable as error:
        return _unreadable_entry(job.path, error, is_lasting=isinstance(error, TooLarge))
    try:
        file = decode(content)
    except Unreadable as error:
        return _unreadable_entry(job.path, error, is_lasting=True)

    page = parse_text(file.text, job.path, job.dialect)
    statements = None
    if job.statements:
        document = with_statements(Document.as_declared(job.path, page), job.statements)
    else:
        document = with_body_read(Document.of(job.path, page, job.settings), page, file.text)
        statements = pack_statements(document)
    entry = _entry_of(file, page, document)
    return PackedEntry(packed=entry.pack(), is_lasting=not page.has_defect("unreadable"), statements=statements)


def _entry_of(file: TextFile, page: Page, document: Document) -> IndexEntry:
    lines = file.lines()
    _blank_out_own_block(file.text, lines)
    spans = list(split_into_spans(page, lines))[:MOST_SECTIONS]
    return IndexEntry(
        stated=pack_document(document, page),
        about=_about(document, page),
        spans=spans,
        headings=[searchable(span.heading) for span in spans],
        bodies=[searchable(span.text_in(lines)) for span in spans],
        readable=True,
    )


def _unreadable_entry(path: str, error: Unreadable, *, is_lasting: bool) -> PackedEntry:
    page = unreadable_page(error)
    stated = pack_document(Document.of(path, page), page)
    entry = IndexEntry(stated=stated, about="", spans=[], headings=[], bodies=[], readable=False)
    return PackedEntry(packed=entry.pack(), is_lasting=is_lasting)


def _blank_out_own_block(text: str, lines: list[str]) -> None:
    """Empty the lines of Sayso's block of instructions, which names every topic and would match every task."""
    match = block.find(text)
    if not match:
        return
    first = text.count("\n", 0, match.start())
    count = match[0].count("\n") + 1
    lines[first : first + count] = ["\n"] * count


def _about(document: Document, page: Page) -> str:
    values = {**page.meta, **document.values}
    parts = [page.title, _EXTENSION_AND_INDEX_NAME.sub("", document.path)]
    for key in _ABOUT_KEYS:
        parts += items_of(values.get(key))
    text = searchable(" ".join(parts))
    # A file's name may hold lone surrogates, which SQLite refuses.
    return text.encode(errors="replace").decode()
