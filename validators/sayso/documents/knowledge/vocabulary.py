"""Roles and keys, and reading them as people type them."""

import re
import unicodedata
from enum import StrEnum
from typing import Any


class Role(StrEnum):
    CANONICAL = "canonical"
    HISTORICAL = "historical"
    OWNER = "owner"
    DRAFT = "draft"
    REFERENCE = "reference"
    UNKNOWN = "unknown"  # the front matter cannot be read; nobody declares this


DECLARABLE = {role.value: role for role in Role if role is not Role.UNKNOWN}
KEYS = ("role", "owner", "topics", "supersedes", "superseded_by", "applies_to", "consumes", "review_by")
OWNER_KEYS = ("id", "contact", "parent", "signers")

_NONE = frozenset(("", "-", "--", "\N{EN DASH}", "\N{EM DASH}", "n/a", "na", "none", "nil", "null", "nothing", "tbd"))
_ITEM = re.compile(r"(?:\{[^{}]*(?:\{[^{}]*\}[^{}]*)*\}|[^,\n])+")


def normal_key(key: str) -> str:
    return key.strip().lower().replace("-", "_").replace(" ", "_")


def fold(name: str) -> str:
    """How topics and owners' ids are compared."""
    return name.lower() if name.isascii() else unicodedata.normalize("NFC", name).casefold()


def means_none(text: str) -> bool:
    return text.strip(" \t*_().").lower() in _NONE


def text_of(value: Any) -> str:
    """One value as text. A list of one is that one."""
    if isinstance(value, list) and len(value) == 1:
        return text_of(value[0])
    text = str(value).strip() if isinstance(value, str | int | float) else ""
    return "" if text.lower() in ("n/a", "none") else text


def items_of(value: Any) -> list[str]:
    """A list, one value, or values with commas between them. Commas inside braces belong to a glob."""
    if isinstance(value, list):
        items = [text_of(item) for item in value]
    else:
        items = [item.strip() for item in _ITEM.findall(text_of(value))]
    return [item for item in items if not means_none(item) or item in ("*", "**")]


def slug(title: str) -> str:
    """A title as a topic or a file's name, less any number in front of it."""
    title = re.sub(r"^\W*(?:[A-Za-z]{2,5}[- ]?\d+\s*[-:.\N{EN DASH}\N{EM DASH}]\s|\d+\s*[-:.]\s|0\d+\s)", "", title)
    return "-".join(re.findall(r"[^\W_]+", fold(title).replace("'", ""))[:10])
