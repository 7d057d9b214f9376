"""What the searches for each kind of leak have in common."""

import re
from typing import NamedTuple

# The kinds of leak. Each is reported by the rule `leak/KIND`.
SECRET = "secret"
HOME_PATH = "home-path"
INTERNAL_HOST = "internal-host"
TERM = "term"

# An escape such as `\n` or `%20` ends in a letter or a digit, and yet a new word starts right after it.
TRAILING_ESCAPE = re.compile(r"(?:\\[nrt]|%[\da-f]{2}|\\u[\da-f]{4})$")


class Hit(NamedTuple):
    """A span of text that looks private."""

    kind: str
    description: str  # such as "a GitHub token"
    start: int
    end: int


def lower_keeping_offsets(text: str) -> str:
    """Return the text in lower case and of the same length, so that an offset means the same in both."""
    return text.replace("\N{LATIN CAPITAL LETTER I WITH DOT ABOVE}", "i").lower()


def text_before(text: str, offset: int, length: int) -> str:
    """Return up to `length` characters that end at the offset."""
    return text[max(0, offset - length) : offset]
