"""The day on which a record says that it was written. Git is not asked: a file's age is not its decision's."""

import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import date, datetime

from sayso.base.files import Unreadable
from sayso.documents.knowledge.base import KnowledgeBase

_KEYS = ("date", "decision date", "decided", "created", "creation date", "start date")
_NAMES = "|".join(key.replace(" ", "[ _-]") for key in _KEYS)
_OPENING_LENGTH = 4000
_LABELLED_LINE = re.compile(rf"^[ *_|>-]*(?:{_NAMES})[*_ ]*[:|](.*)", re.IGNORECASE | re.MULTILINE)
_SECTION = re.compile(rf"^#+ (?:{_NAMES}|change ?log):?[ \t\r]*\n((?:(?!#).*\n?)*)", re.IGNORECASE | re.MULTILINE)
# A day and a month that are both numbers can be told apart only if the year comes first.
_DAY = re.compile(
    r"\b(?:\d{4}[-/.]\d\d?[-/.]\d\d?|\d\d?[- ][A-Za-z]{3,9},?[- ]\d{4}|[A-Za-z]{3,9} \d\d?,? \d{4})(?!\d)"
)
_FORMATS = ("%Y %m %d", "%d %b %Y", "%d %B %Y", "%b %d %Y", "%B %d %Y")
_SEPARATORS = re.compile(r"[-/., ]+")


def date_of(knowledge: KnowledgeBase, path: str) -> date | None:
    """Return the date in a record's front matter or opening lines, or else the first in its changelog."""
    try:
        opening = knowledge.project.read(path).text[:_OPENING_LENGTH]
    except Unreadable:
        return None
    for statement in (*_LABELLED_LINE.findall(opening), *_SECTION.findall(opening)):
        earliest = min(_days_in(statement), default=None)
        if earliest:
            return earliest
    return None


def _days_in(text: str) -> Iterator[date]:
    for written in _DAY.findall(text):
        for day_format in _FORMATS:
            with suppress(ValueError):
                yield datetime.strptime(_SEPARATORS.sub(" ", written), day_format).date()
                break
