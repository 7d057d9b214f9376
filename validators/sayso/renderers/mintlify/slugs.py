"""The ids that Mintlify gives to headings and components."""

import re
import unicodedata
from urllib.parse import quote, unquote

_NOT_IN_AN_ID = re.compile(
    r"""[?,;:!'"()\[\]{}]"""
    r"|[\u00a9\u00ae\u200d\u203c\u2049\u2122\u2139\u2194-\u2199\u231a-\u23ff\u25aa-\u2712\u2714\u2716-\u27bf"
    r"\u2b05-\u2b55\ufe0e\ufe0f\U0001f000-\U0001faff]"  # emoji
)
_CONTRACTION = re.compile(r"(?<=[A-Za-z0-9])-([ts])(?=-|$)")
_CAMEL_HUMP = re.compile(r"(?<=[A-Z]{2})(?=\d)|(?<=[a-z\d])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-rt-z\d])")
_TYPOGRAPHY = (
    (re.compile(r'(?<![^\s(])"(?=\S)'), "\u201c"),
    (re.compile(r'"'), "\u201d"),
    (re.compile(r"(?<![^\s(])'(?=\S)"), "\u2018"),
    (re.compile(r"'"), "\u2019"),
    (re.compile(r"(?<!-)--(?!-)"), "\u2014"),
    (re.compile(r"\.\.\."), "\u2026"),
)


def heading_slug(text: str) -> str:
    """Return the id of a heading, a tab, a step or an update. What a URL must encode stays in it."""
    encoded = quote("-".join(text.lower().split()), safe="!*'()", errors="replace")
    return cleaned(unquote(_hyphenated(encoded, keep="%_")))


def title_slug(text: str) -> str:
    """Return the id of an accordion or a view."""
    letters = unicodedata.normalize("NFKD", text.replace("&", " and "))
    plain = "".join(letter for letter in letters if not unicodedata.combining(letter))
    return _hyphenated(plain.lower(), keep="")


def parameter_slug(name: str) -> str:
    return title_slug(_CAMEL_HUMP.sub(" ", f"param-{name}"))


def cleaned(anchor: str) -> str:
    """Return an id without the punctuation and the emoji that the site drops from it."""
    return _NOT_IN_AN_ID.sub("", anchor)


def with_typography(prose: str) -> str:
    """Return a text with curled quotes, dashes and ellipses, which the site has before it makes ids."""
    for pattern, replacement in _TYPOGRAPHY:
        prose = pattern.sub(replacement, prose)
    return prose


def _hyphenated(text: str, *, keep: str) -> str:
    separated = re.sub(f"[^A-Za-z0-9{keep}]+", "-", text)
    return _CONTRACTION.sub(r"\1", separated).strip("-")
