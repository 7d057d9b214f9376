"""Taking a page's text apart into the words that a search finds."""

import re
from collections.abc import Iterable
from html import unescape

_TAG = re.compile(r"<[^<>]*>")
_WORD = re.compile(r"[^\W_]+")
# From the first letter to the last, so that `v1.2` and `user_id` stay whole and each engine splits them its own way.
_TERM = re.compile(r"\w(?:\S*\w)?")
_WORD_JOINER = "\u2060"
_SHORTEST_PREFIX = 4


def plain_text(html: str) -> str:
    return unescape(_TAG.sub(" ", html))


def words_in(text: str) -> list[str]:
    """Return each run of letters and digits once, in lower case and in the order of the text."""
    return list(dict.fromkeys(_WORD.findall(text.lower())))


def terms_in(text: str) -> list[str]:
    """Return what stands between spaces once, in lower case and without the punctuation around it."""
    pieces = dict.fromkeys(text.lower().split())
    return list(dict.fromkeys(_TERM.findall(" ".join(pieces))))


def vocabulary_of(texts: Iterable[str]) -> set[str]:
    """Return every word of the texts."""
    pieces: set[str] = set()
    for text in texts:
        pieces.update(text.split())  # far quicker than the pattern, which then sees each piece only once
    return set(words_in(" ".join(pieces)))


def starts_with_any(word: str, vocabulary: set[str]) -> bool:
    """Return whether a search for a word of the vocabulary would find this one too, since it matches beginnings."""
    return word in vocabulary or any(word[:end] in vocabulary for end in range(_SHORTEST_PREFIX, len(word)))


def unsearchable(text: str) -> str:
    """Return a label that reads the same, and that no query matches: each word starts with an invisible character."""
    return _WORD.sub(rf"{_WORD_JOINER}\g<0>", text)
