"""Preparing one document for the search index."""

import re
from typing import NamedTuple

from sayso.base.config import DecisionSettings
from sayso.base.files import Unreadable, read_text
from sayso.documents.instructions import block
from sayso.documents.knowledge.document import Document
from sayso.documents.knowledge.records import with_body_read
from sayso.documents.knowledge.vocabulary import items_of
from sayso.documents.routing.sections import MOST_SECTIONS, Span, split_into_spans
from sayso.documents.routing.standing import authority_signature
from sayso.documents.routing.words import searchable
from sayso.markdown.dialect import Dialect
from sayso.markdown.page import Page, unreadable_page
from sayso.markdown.parse import parse_text

_ABOUT_KEYS = ("description", "summary", "topics", "topic", "tags", "keywords", "aliases")
_EXTENSION_AND_INDEX_NAME = re.compile(r"(?:(?:^|/)(?:README|_?index|SKILL))?\.\w+$")


class IndexJob(NamedTuple):
    """A document to be read, perhaps in another process."""

    location: str | None  # of the file; None if it may not be read
    path: str
    dialect: Dialect
    settings: DecisionSettings
    is_new: bool  # to the index


class IndexEntry(NamedTuple):
    """What the index stores of one document. All its text has been made searchable."""

    signature: str
    about: str  # its title, its path and what its front matter says that it is about
    spans: list[Span]
    headings: list[str]  # one for each span
    bodies: list[str]  # one for each span
    readable: bool


def read_entry(job: IndexJob) -> IndexEntry:
    """Read and parse a document, and return what the index stores of it."""
    if job.location is None:
        return _unreadable_entry(job.path, Unreadable("is not in the repository", ""))
    try:
        file = read_text(job.location)
    except Unreadable as error:
        return _unreadable_entry(job.path, error)

    page = parse_text(file.text, job.path, job.dialect)
    document = Document.of(job.path, page, job.settings)
    if not job.is_new:
        # The signature tells whether the standings must be worked out again, which a new document needs anyway.
        document = with_body_read(document, page, file.text)
    lines = file.lines()
    _blank_out_own_block(file.text, lines)
    spans = list(split_into_spans(page, lines))[:MOST_SECTIONS]
    return IndexEntry(
        signature=authority_signature(document),
        about=_about(document, page),
        spans=spans,
        headings=[searchable(span.heading) for span in spans],
        bodies=[searchable(span.text_in(lines)) for span in spans],
        readable=True,
    )


def _unreadable_entry(path: str, error: Unreadable) -> IndexEntry:
    signature = authority_signature(Document.of(path, unreadable_page(error)))
    return IndexEntry(signature=signature, about="", spans=[], headings=[], bodies=[], readable=False)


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
