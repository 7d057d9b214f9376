"""Finding names in a source file of any language, without parsing it. What its comments say does not count."""

import re
from codecs import BOM_UTF8
from collections.abc import Iterator, Set
from typing import NamedTuple

_COMMENT_START = re.compile(rb"^\s*(?:\*\s|--\s|#(?![\[!a-z]))|(?:^|\s)(?://|/\*|#\s)")
_WORD_BYTES = b"abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_"
_ONLY_WORDS = bytes(byte if byte in _WORD_BYTES else ord(" ") for byte in range(256))
_FEW_NAMES = 24  # up to here, one search for each name is quicker than splitting a file into words
_LONGEST_LINE = 300


class Mention(NamedTuple):
    """A place where a name stands, with the rest of its line."""

    before: bytes
    after: bytes
    offset: int


def is_word(name: bytes) -> bool:
    """Return whether a name has only letters, digits and underscores."""
    return name.translate(_ONLY_WORDS) == name


def names_in(path: str, content: bytes, names: Set[bytes]) -> list[bytes]:
    """Return those of the words that stand in a file's code."""
    if len(names) > _FEW_NAMES:
        candidates = names & set(content.translate(_ONLY_WORDS).split())
    else:
        candidates = {name for name in names if name in content}
    return [name for name in candidates if is_in_code(path, content, name)]


def is_in_code(path: str, content: bytes, name: bytes) -> bool:
    """Return whether a name stands whole in a file, outside of its comments and docstrings."""
    return next(mentions_in(path, content, name), None) is not None


def mentions_in(path: str, content: bytes, name: bytes) -> Iterator[Mention]:
    """Yield each place where a name stands whole in a file, outside of its comments and docstrings."""
    is_python = path.endswith((".py", ".pyi"))
    triple_quotes = 0
    counted_to = 0
    start = content.find(name)
    while start >= 0:
        end = start + len(name)
        neighbours = content[max(start - 1, 0) : start] + content[end : end + 1]
        if is_python:
            triple_quotes += content.count(b'"""', counted_to, start)
            counted_to = start
        if triple_quotes % 2 == 0 and not neighbours.translate(_ONLY_WORDS).strip():
            _, _, before = content[max(start - _LONGEST_LINE, 0) : start].rpartition(b"\n")
            before = before.removeprefix(BOM_UTF8)
            if not _COMMENT_START.search(before):
                after, _, _ = content[end : end + _LONGEST_LINE].partition(b"\n")
                yield Mention(before=before, after=after.rstrip(), offset=start)
        start = content.find(name, end)
