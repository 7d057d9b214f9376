"""What the searches for private leftovers share."""

import re
from typing import NamedTuple

SECRET, HOME, HOST, TERM = "secret", "home-path", "internal-host", "term"

# What may stand right before a word, although it ends in a letter or a digit.
ESCAPE = re.compile(r"(?:\\[nrt]|%[\da-f]{2}|\\u[\da-f]{4})$")


class Hit(NamedTuple):
    kind: str
    what: str
    start: int
    end: int


def lower(text: str) -> str:
    """Of the same length, so that places agree."""
    return text.replace("\N{LATIN CAPITAL LETTER I WITH DOT ABOVE}", "i").lower()
