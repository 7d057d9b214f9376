"""The description of a page that search results show."""

import re
from html import escape
from textwrap import shorten

_PARSED_LENGTH = 6000  # of the HTML, since only its opening matters
_MIN_LENGTH = 40
_MAX_LENGTH = 160
_WHOLE_SENTENCES = re.compile(rf".{{{_MIN_LENGTH},{_MAX_LENGTH}}}[.!?](?= |$)")


def page_description(html: str) -> str:
    """Return the opening words of a page. They are escaped, since themes write them into an attribute as they are."""
    paragraph = _first_paragraph(html)
    sentences = _WHOLE_SENTENCES.match(paragraph)
    if sentences:
        return escape(sentences[0])
    return escape(shorten(paragraph, _MAX_LENGTH, placeholder="…"))


def _first_paragraph(html: str) -> str:
    from selectolax.lexbor import LexborHTMLParser

    for paragraph in LexborHTMLParser(html[:_PARSED_LENGTH]).css("body > p"):
        text = " ".join(paragraph.text().split())
        if len(text) >= _MIN_LENGTH:  # a shorter one is a status or a date, which many pages share
            return text
    return ""
