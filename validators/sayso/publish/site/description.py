"""The description of a page that search results show."""

import re
from collections.abc import Iterator
from html import escape, unescape
from textwrap import shorten

_PARSED_LENGTH = 6000  # of the HTML, since only its opening matters
_MIN_LENGTH = 40
_MAX_LENGTH = 160
_WHOLE_SENTENCES = re.compile(rf".{{{_MIN_LENGTH},{_MAX_LENGTH}}}[.!?](?= |$)")
_TAG = re.compile(r"<[^<>]*>")
_SIMPLE_BLOCK = re.compile(
    r"""
    \s*+ <(?P<name>p|h[1-6]|div)\b[^<>]*+>
    (?: [^<>]++ | </?(?:a|br|code|em|span|strong)\b[^<>]*+> )*+
    </(?P=name)>
    """,
    re.VERBOSE,
)


def page_description(html: str) -> str:
    """Return the opening words of a page. They are escaped, since themes write them into an attribute as they are."""
    paragraph = _first_paragraph(html)
    sentences = _WHOLE_SENTENCES.match(paragraph)
    if sentences:
        return escape(sentences[0])
    # Shortening is slow, and needs nothing after the first word that is too much.
    last_word, _, _ = paragraph[_MAX_LENGTH + 1 :].partition(" ")
    return escape(shorten(paragraph[: _MAX_LENGTH + 1] + last_word, _MAX_LENGTH, placeholder="…"))


def _first_paragraph(html: str) -> str:
    for paragraph in _paragraphs(html[:_PARSED_LENGTH]):
        text = " ".join(paragraph.split())
        if len(text) >= _MIN_LENGTH:  # a shorter one is a status or a date, which many pages share
            return text
    return ""


def _paragraphs(html: str) -> Iterator[str]:
    """Yield the text of each paragraph that lies in no other block. Only an unusual opening needs a parser."""
    position = 0
    while block := _SIMPLE_BLOCK.match(html, position):
        position = block.end()
        if block["name"] == "p":
            yield unescape(_TAG.sub("", block[0]))

    from selectolax.lexbor import LexborHTMLParser

    for paragraph in LexborHTMLParser(html[position:]).css("body > p"):
        yield paragraph.text()
