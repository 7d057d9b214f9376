"""Shorten long text. A digest stands for what is cut, so that two excerpts are equal only if their texts are."""

import hashlib
from collections.abc import Iterable, Sequence
from difflib import SequenceMatcher

_MAX_STORED_LINES = 2000
_MAX_SHOWN_LINES = 12
_DIGEST_LENGTH = 32


def binary_excerpt(content: bytes) -> list[str]:
    """Return the one line that stands for content which is not text."""
    return [f"<binary, {digest_of_bytes(content)}>"]


def excerpt(lines: list[str], max_lines: int = _MAX_STORED_LINES) -> list[str]:
    """Return the first lines, and one more that stands for the rest if there is any."""
    if len(lines) <= max_lines:
        return lines
    rest = lines[max_lines:]
    return [*lines[:max_lines], f"<{len(rest):,} more lines, {digest_of(rest)}>"]


def differing_lines(old: Sequence[str] | None, new: Sequence[str] | None) -> tuple[str | None, str | None]:
    """Return the lines that only the old text has, and those that only the new one has. An absent text stays None."""
    old_lines = old or ()
    new_lines = new or ()
    removed: list[str] = []
    added: list[str] = []
    for operation, old_start, old_end, new_start, new_end in SequenceMatcher(None, old_lines, new_lines).get_opcodes():
        if operation != "equal":
            removed += old_lines[old_start:old_end]
            added += new_lines[new_start:new_end]
    before = None if old is None else _short_text(removed)
    after = None if new is None else _short_text(added)
    return before, after


def digest_of(lines: Iterable[str]) -> str:
    """Return a short text that stands for these lines."""
    return digest_of_bytes("\n".join(lines).encode(errors="backslashreplace"))


def digest_of_bytes(content: bytes) -> str:
    """Return a short text that stands for this content."""
    return f"sha256 {hashlib.sha256(content).hexdigest()[:_DIGEST_LENGTH]}"


def _short_text(lines: list[str]) -> str:
    return "\n".join(excerpt(lines, _MAX_SHOWN_LINES))
