"""Finding where the text of each link in a page ends, so that something can be put there."""

from bisect import bisect_right
from collections.abc import Iterator
from itertools import accumulate
from typing import Any, NamedTuple

import pyromark

from sayso.markdown import raw_html
from sayso.markdown.dialect import Dialect
from sayso.markdown.events import GITHUB_OPTIONS, SPACE_STAND_IN, Events

_PASSAGES = ("Paragraph", "Item", "TableRow", "HtmlBlock")
_PASSAGE_TAGS = ("p", "li", "tr", "dd")
_VERBATIM_TAGS = ("code", "pre", "script", "style", "textarea")


class LinkEnd(NamedTuple):
    """A link, and the offset at which more text can join it."""

    target: str
    offset: int
    passage: int  # the same for the links of one paragraph, list item or table row
    in_heading: bool


def link_ends(text: str, dialect: Dialect) -> Iterator[LinkEnd]:
    """Yield each link of a text in order, whether it is inline, by reference or raw HTML."""
    prepared = dialect.prepare(text)
    data = prepared.encode(errors="replace")
    prepared_line_ends = list(accumulate(len(line) + 1 for line in data.split(b"\n")))
    line_ends = list(accumulate(len(line) + 1 for line in text.split("\n")))
    for link in _Walk(data).links():
        # A dialect keeps every line, and each character's distance from the end of its line.
        line = bisect_right(prepared_line_ends, link.offset)
        rest_of_line = data[link.offset : prepared_line_ends[line] - 1].decode()
        yield link._replace(offset=line_ends[line] - 1 - len(rest_of_line))


class _Walk:
    """One pass over CommonMark, which gives offsets in bytes."""

    def __init__(self, data: bytes) -> None:
        self._data = data
        self._passage = 0
        self._in_heading = False
        self._in_verbatim_tag = False
        self._open_href: str | None = None

    def links(self) -> Iterator[LinkEnd]:
        events: Events = pyromark.events_with_range(self._data.decode(), options=GITHUB_OPTIONS)
        for event, span in events:
            match event:
                case {"Start": {"Link": link}} if not self._in_verbatim_tag:
                    yield self._link(link["dest_url"], self._end_of_label(link, span, events))
                case {"Start": {"Heading": _}}:
                    self._passage += 1
                    self._in_heading = True
                case {"End": {"Heading": _}}:
                    self._in_heading = False
                case {"Start": "HtmlBlock"} | {"InlineHtml": _}:
                    yield from self._links_in_html(span["start"], span["end"])
                case {"End": element} | {"Start": element} if element in _PASSAGES:
                    self._passage += 1

    def _end_of_label(self, link: dict[str, Any], span: dict[str, int], events: Events) -> int:
        """Consume the events of a link. If its label also names its target, return the end of the whole link."""
        end = span["end"]
        for event, inner_span in events:
            if event == {"End": "Link"}:
                break
            if link["link_type"] in ("Inline", "Reference"):
                end = inner_span["end"]
        if link["link_type"] == "Collapsed" and self._data.startswith(b"[]", end):
            return end + len(b"[]")
        return end

    def _links_in_html(self, start: int, end: int) -> Iterator[LinkEnd]:
        for tag in raw_html.tags(self._data, start, end):
            if tag.name in _PASSAGE_TAGS:
                self._passage += 1
            elif tag.name in _VERBATIM_TAGS:
                self._in_verbatim_tag = not tag.closing
            elif tag.name == "a" and "href" in tag.attributes:
                self._open_href = tag.attributes["href"].value.strip()
            elif tag.name == "a" and tag.closing and self._open_href:
                yield self._link(self._open_href, tag.start)
                self._open_href = None

    def _link(self, target: str, offset: int) -> LinkEnd:
        target = target.replace(SPACE_STAND_IN, " ")
        return LinkEnd(target=target, offset=offset, passage=self._passage, in_heading=self._in_heading)
