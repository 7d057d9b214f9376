"""Finding a team's confidential terms, however they are spelt."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from html.entities import codepoint2name
from urllib.parse import quote

from sayso.leaks.hits import TERM, TRAILING_ESCAPE, Hit, lower_keeping_offsets, text_before

_BETWEEN_WORDS = r"(?:[\s_.+-]|&nbsp;|%20|\\n)*"
_MATCHES_NOTHING = "(?!)"
_APOSTROPHES = "'\N{RIGHT SINGLE QUOTATION MARK}"
_ESCAPED_IN_HTML = "&'\""
_LONGEST_ESCAPE = len(r"\u0000")
_LONGEST_SHORT_TERM = 5


def term_pattern(term: str) -> re.Pattern[str]:
    """Return the pattern of a term in lower-case text. Its words may be joined in any way, or not at all."""
    normalised = lower_keeping_offsets(unicodedata.normalize("NFC", term))
    words = re.findall(r"[^\s_-]+", normalised)
    if not words:
        return re.compile(_MATCHES_NOTHING)
    word_patterns = ["".join(map(_character_pattern, word)) for word in words]
    return re.compile(_BETWEEN_WORDS.join(word_patterns))


def find_terms(patterns: Sequence[re.Pattern[str]], text: str, lowered: str) -> Iterator[Hit]:
    """Yield the terms that stand as whole words. Each is described by its number, since the list is private."""
    for number, pattern in enumerate(patterns, 1):
        for match in pattern.finditer(lowered):
            start, end = match.span()
            follows_escape = TRAILING_ESCAPE.search(text_before(lowered, start, _LONGEST_ESCAPE))
            starts_word = follows_escape or _is_word_boundary(text, start, term_length=end - start)
            if starts_word and _is_word_boundary(text, end, term_length=end - start):
                yield Hit(kind=TERM, description=f"term {number} of the list", start=start, end=end)


def _character_pattern(character: str) -> str:
    if character.isascii() and character not in _ESCAPED_IN_HTML:
        return re.escape(character)
    variants = _APOSTROPHES if character in _APOSTROPHES else (character, character.upper()[0])
    spellings = {lower_keeping_offsets(spelling) for variant in variants for spelling in _spellings(variant)}
    longest_first = sorted(spellings, key=lambda spelling: (-len(spelling), spelling))
    return f"(?:{'|'.join(map(re.escape, longest_first))})"


def _spellings(character: str) -> list[str]:
    code = ord(character)
    utf8 = character.encode(errors="replace")
    return [
        character,
        unicodedata.normalize("NFD", character),
        quote(utf8),  # in a URL
        utf8.decode("latin-1"),  # in a UTF-8 file that was read as Latin-1
        f"\\u{code:04x}",  # in JSON
        f"&#{code};",  # in HTML, as are the next two
        f"&#x{code:x};",
        f"&{codepoint2name.get(code, 'apos')};",
    ]


def _is_word_boundary(text: str, offset: int, *, term_length: int) -> bool:
    if offset == 0:
        return True
    neighbours = text[offset - 1 : offset + 1]
    if not re.fullmatch("[A-Za-z0-9]{2}", neighbours):
        return True
    # A capital or a digit makes a boundary only for a long term, since encoded data holds short ones by chance.
    return term_length > _LONGEST_SHORT_TERM and bool(re.fullmatch(r"[a-z][A-Z]|\D\d|\d\D", neighbours))
