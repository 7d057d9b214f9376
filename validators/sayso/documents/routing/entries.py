"""One document as the index takes it in."""

import re
from typing import NamedTuple

from sayso.base.files import Unreadable, read_text
from sayso.documents.instructions import block
from sayso.documents.knowledge.document import Document
from sayso.documents.knowledge.vocabulary import items_of
from sayso.documents.routing import standing
from sayso.documents.routing.sections import Span, spans
from sayso.documents.routing.words import searchable
from sayso.markdown.dialect import Dialect
from sayso.markdown.page import unreadable
from sayso.markdown.parse import parse_text

MOST_SECTIONS = 1 << 16

_ABOUT = ("description", "summary", "topics", "topic", "tags", "keywords", "aliases")


class Entry(NamedTuple):
    signature: str
    about: str  # its title, its path and what its front matter says that it is about
    sections: list[tuple[Span, str, str]]  # each with its heading and its text, made searchable
    readable: bool = True


def entry(job: tuple[str | None, str, Dialect]) -> Entry:
    """The job is the file's location (None if it may not be read), its path and its dialect."""
    location, path, dialect = job
    try:
        if location is None:
            raise Unreadable("is not in the repository", "")
        file = read_text(location)
    except Unreadable as error:
        return Entry(standing.signature(Document.of(path, unreadable(error))), "", [], readable=False)
    page, lines = parse_text(file.text, path, dialect), file.lines()
    if ours := block.find(file.text):  # it names every topic, and would match every task
        first, count = file.text.count("\n", 0, ours.start()), ours[0].count("\n") + 1
        lines[first : first + count] = ["\n"] * count
    document = Document.of(path, page)
    keys = {**page.meta, **document.values}
    about = [page.title, re.sub(r"(?:(?:^|/)(?:README|_?index|SKILL))?\.\w+$", "", path)]
    about += [item for key in _ABOUT for item in items_of(keys.get(key))]
    sections = [
        (span, searchable(span.heading), searchable("".join(lines[span.start_line - 1 : span.end_line])))
        for span in spans(page, lines)
    ]
    text = searchable(" ".join(about)).encode(errors="replace").decode()
    return Entry(standing.signature(document), text, sections[:MOST_SECTIONS])
