"""The day that a record gives as its own. Git is not asked, since a file's age is not its decision's."""

import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import date, datetime

from sayso.base.files import Unreadable
from sayso.documents.knowledge.base import KnowledgeBase

_NAMES = ("(?:decision[ _-])?date|decided", "created|(?:creation|start)[ _-]date", "change[ ]?log")  # the best first
_STATEMENTS = [
    re.compile(
        rf"""
          ^[ *_|>-]* (?:{names}) [*_ ]* [:|] (?P<line>.*)
        | ^\#+[ ] (?:{names}) :? [ \t\r]*\n (?P<section>(?:[^\#\n].*|\n)*)
        """,
        re.IGNORECASE | re.MULTILINE | re.VERBOSE,
    )
    for names in _NAMES
]
_OPENING_LENGTH = 4000
_FENCE = re.compile(r"^ *(?:```|~~~)", re.MULTILINE)
_DAY = re.compile(
    r"""
    \b(?:
        \d{1,4} [-/.] \d\d? [-/.] \d{1,4}         # 2021-03-04, or 04-03-2021
      | \d\d? [- ] [A-Za-z]{3,9} ,? [- ] \d{4}    # 4 March 2021
      | [A-Za-z]{3,9} [ ] \d\d? ,? [ ] \d{4}      # March 4, 2021
    )(?!\d)
    """,
    re.VERBOSE,
)
_YEAR = re.compile(r"\d{4}")
# A day and a month that are both numbers can be told apart only if the year comes first.
_FORMATS = ("%Y %m %d", "%d %b %Y", "%d %B %Y", "%b %d %Y", "%B %d %Y")
_SEPARATORS = re.compile(r"[-/., ]+")


def date_of(knowledge: KnowledgeBase, path: str) -> date | None:
    """Return the date in a record's front matter or opening lines, or else the earliest in its changelog."""
    for statement in _statements(knowledge, path):
        days = [_parsed(written) for written in _DAY.findall(statement) if _YEAR.search(written)]
        if days and all(days):  # one that cannot be read may be the earliest
            return min(filter(None, days))
    return None


def _statements(knowledge: KnowledgeBase, path: str) -> Iterator[str]:
    """Yield what follows each label or heading that announces a date, up to the first block of code."""
    try:
        text = knowledge.project.read(path).text
    except Unreadable:
        return
    opening = _FENCE.split(text[:_OPENING_LENGTH])[0]
    for pattern in _STATEMENTS:
        for match in pattern.finditer(opening):
            yield match["line"] or match["section"] or ""


def _parsed(written: str) -> date | None:
    for day_format in _FORMATS:
        with suppress(ValueError):
            return datetime.strptime(_SEPARATORS.sub(" ", written), day_format).date()
    return None
