"""Sayso's roles and front matter keys, and reading their values as people type them."""

import datetime
import re
import unicodedata
from enum import StrEnum
from typing import Any


class Role(StrEnum):
    """What authority a document has."""

    CANONICAL = "canonical"
    HISTORICAL = "historical"
    OWNER = "owner"
    DRAFT = "draft"
    REFERENCE = "reference"
    UNKNOWN = "unknown"  # the front matter cannot be read; nobody declares this


DECLARABLE_ROLES = {role.value: role for role in Role if role is not Role.UNKNOWN}
DOCUMENT_KEYS = ("role", "owner", "topics", "supersedes", "superseded_by", "applies_to", "consumes", "review_by")
OWNER_KEYS = ("id", "contact", "parent", "signers")

_PLACEHOLDERS = frozenset(
    ("", "-", "--", "\N{EN DASH}", "\N{EM DASH}", "n/a", "na", "none", "nil", "null", "nothing", "tbd")
)
_MATCH_ALL_GLOBS = ("*", "**")
_COMMA_SEPARATED_ITEM = re.compile(
    r"""
    (?:
        \{[^{}]*(?:\{[^{}]*\}[^{}]*)*\}     # braces, up to two deep, with any commas in them
        | [^,\n]
    )+
    """,
    re.VERBOSE,
)
# Not compiled here, since most runs make no slug.
_NUMBER_BEFORE_TITLE = r"""(?x)
    ^\W*
    (?:
        [A-Za-z]{2,5}[- ]?\d+\s*[-:.\N{EN DASH}\N{EM DASH}]\s   # "ADR-7: "
        | \d+\s*[-:.]\s                                         # "7. "
        | 0\d+\s                                                # "0007 "
    )
"""
_MOST_SLUG_WORDS = 10


def normal_key(key: str) -> str:
    """Return a key in the one spelling that Sayso compares, so that `Superseded-By` is `superseded_by`."""
    return key.strip().lower().replace("-", "_").replace(" ", "_")


def fold(name: str) -> str:
    """Return a topic or an owner's id in the form in which it is compared."""
    if name.isascii():
        return name.lower()
    return unicodedata.normalize("NFC", name).casefold()


def means_none(text: str) -> bool:
    """Return whether a text is empty, or a placeholder such as "n/a"."""
    return text.strip(" \t*_().").lower() in _PLACEHOLDERS


def text_of(value: Any) -> str:
    """Return a single value as text. A list of one value stands for that value, and anything larger is empty."""
    if isinstance(value, list) and len(value) == 1:
        return text_of(value[0])
    if not isinstance(value, str | int | float):
        return ""
    text = str(value).strip()
    if text.lower() in ("n/a", "none"):
        return ""
    return text


def items_of(value: Any) -> list[str]:
    """Return the items of a list, or of a text with commas between them. Commas inside braces belong to a glob."""
    if isinstance(value, list):
        items = [text_of(item) for item in value]
    else:
        items = [item.strip() for item in _COMMA_SEPARATED_ITEM.findall(text_of(value))]
    return [item for item in items if item in _MATCH_ALL_GLOBS or not means_none(item)]


def is_past(date: str) -> bool:
    """Return whether a text is an ISO date before today."""
    try:
        return datetime.date.fromisoformat(date) < datetime.date.today()
    except ValueError:
        return False


def slug(title: str) -> str:
    """Turn a title into a topic or a file's name, without any number in front of it."""
    title = re.sub(_NUMBER_BEFORE_TITLE, "", title)
    words = re.findall(r"[^\W_]+", fold(title).replace("'", ""))
    return "-".join(words[:_MOST_SLUG_WORDS])
