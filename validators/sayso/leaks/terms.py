"""A team's own terms, however they are spelt."""

import re
import unicodedata
from html.entities import codepoint2name
from urllib.parse import quote

from sayso.leaks.hits import lower

_BETWEEN_WORDS = r"(?:[\s_.+-]|&nbsp;|%20|\\n)*"


def spellings(term: str) -> str:
    """Its words may be joined in any way, or in none."""
    words = re.findall(r"[^\s_-]+", lower(unicodedata.normalize("NFC", term)))
    return _BETWEEN_WORDS.join("".join(map(_letter, word)) for word in words) or "(?!)"


def _letter(letter: str) -> str:
    """As HTML, JSON and addresses escape it, and as UTF-8 shows in a file that was read as Latin-1."""
    if letter.isascii() and letter not in "&'\N{QUOTATION MARK}":
        return re.escape(letter)
    forms = set()
    for one in "'\u2019" if letter in "'\u2019" else (letter, letter.upper()[0]):
        code, data = ord(one), one.encode(errors="replace")
        forms |= {one, unicodedata.normalize("NFD", one), quote(data), data.decode("latin-1"), f"\\u{code:04x}"}
        forms |= {f"&#{code};", f"&#x{code:x};", f"&{codepoint2name.get(code, 'apos')};"}
    longest_first = sorted({lower(form) for form in forms}, key=lambda form: (-len(form), form))
    return f"(?:{'|'.join(map(re.escape, longest_first))})"


def is_edge(text: str, at: int, length: int) -> bool:
    """Of a word. A capital or a digit makes one only for a long term, since encoded data holds short ones by chance."""
    pair = text[at - 1 : at + 1] if at else ""
    if not re.fullmatch("[A-Za-z0-9]{2}", pair):
        return True
    return length > 5 and bool(re.fullmatch(r"[a-z][A-Z]|\D\d|\d\D", pair))
