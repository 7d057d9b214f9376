"""The bulk scan of a document's body: its links, headings, HTML and code blocks, by line and column."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator
from functools import cached_property
from operator import attrgetter
from typing import NamedTuple

import pyromark

from sayso.markdown.events import GITHUB_OPTIONS, ByteSpan, Elements, Events, RawHeading
from sayso.markdown.page import Heading, Link, make_record
from sayso.markdown.raw_html import Tag
from sayso.markdown.thinning import thinned

_NOT_BLANK = re.compile(rb"\S")
_FENCE_MARKS = re.compile(rb"`{3,}|~{3,}")

Position = tuple[int, int]  # a line and a column
LineSpan = tuple[int, int]  # the first line and the last


class LocatedTag(NamedTuple):
    tag: Tag
    line: int
    column: int
    end_line: int


class Scan:
    """What the text `prepared` holds. Lines and columns are those of `original`.

    A dialect that prepares a text keeps every line, and each character's distance from the end of its line.
    """

    def __init__(self, original: str, prepared: str, *, math: bool = True, wikilinks: bool = False) -> None:
        self.original = original
        self._prepared = prepared
        text, plain_headings, may_define_links = thinned(prepared)
        elements = Elements(text, math=math, wikilinks=wikilinks, may_define_links=may_define_links)
        self._elements = elements
        self._data = elements.data
        self.external = elements.external
        self.ids = elements.ids
        self.footnotes = elements.footnotes
        self.labels = elements.labels
        self.tags = elements.tags

        offsets = [heading.offset for heading in elements.headings + elements.html_headings]
        for link in elements.links:
            offsets += (link.offset, link.target_offset)
        positions = self._positions(offsets)
        self.links: list[Link] = [
            make_record(Link, (kind, target, *positions[offset], *positions[target_offset], written, label))
            for kind, target, offset, target_offset, written, label in elements.links
        ]
        headings = _located(elements.headings, positions) + self._outside_blocks(plain_headings)
        self.headings = sorted(headings, key=attrgetter("line"))
        self.html_headings = _located(elements.html_headings, positions)

    def in_code(self, line: int) -> bool:
        """Return whether the line belongs to a code block."""
        return _is_among(self._code_lines, line)

    def matches(self, pattern: re.Pattern[str]) -> Iterator[tuple[re.Match[str], int]]:
        """Yield each match in the original text, with its line."""
        line = 1
        counted_to = 0
        for match in pattern.finditer(self.original):
            line += self.original.count("\n", counted_to, match.start())
            counted_to = match.start()
            yield match, line

    def in_prose(self, pattern: re.Pattern[str]) -> Iterator[tuple[re.Match[str], int]]:
        """Yield each match that starts outside code blocks, with its line."""
        for match, line in self.matches(pattern):
            if not self.in_code(line):
                yield match, line

    def located_tags(self) -> Iterator[LocatedTag]:
        """Yield each HTML tag and comment, with its place."""
        positions = self._positions([tag.start for tag in self.tags] + [tag.end for tag in self.tags])
        for tag in self.tags:
            line, column = positions[tag.start]
            end_line, _ = positions[tag.end]
            yield LocatedTag(tag, line, column, end_line)

    def source_of(self, tag: Tag) -> str:
        return self._data[tag.start : tag.end].decode()

    def unclosed_fence(self) -> int | None:
        """Return the line of a fence that swallows the rest of the document."""
        if not self._elements.last_code_block_is_fenced:
            return None
        start, end = self._elements.code_blocks[-1]
        opening = _FENCE_MARKS.match(self._data, start)
        if not opening or _NOT_BLANK.search(self._data, end):
            return None
        marks = opening[0]
        _, newline, last_line = self._data[start:end].rstrip().rpartition(b"\n")
        last_line = last_line.lstrip(b" \t>")
        if newline and last_line.startswith(marks) and not last_line.strip(marks):
            return None
        return self._data.count(b"\n", 0, start) + 1

    def _outside_blocks(self, headings: list[Heading]) -> list[Heading]:
        """Return the headings that are in no code block and no HTML block."""
        for blocks in (self._elements.code_blocks, self._elements.html_blocks):
            if blocks and headings:
                lines = [heading.line for heading in headings]
                for first_line, last_line in reversed(self._lines_of(blocks)):
                    del headings[bisect_left(lines, first_line) : bisect_right(lines, last_line)]
        return headings

    @cached_property
    def _code_lines(self) -> list[LineSpan]:
        return self._lines_of(self._elements.code_blocks)

    def _lines_of(self, blocks: list[ByteSpan]) -> list[LineSpan]:
        spans = []
        last_line = 1
        counted_to = 0
        for start, end in blocks:
            first_line = last_line + self._data.count(b"\n", counted_to, start)
            counted_to = end - 1  # a block's final newline starts no further line of it
            last_line = first_line + self._data.count(b"\n", start, counted_to)
            spans.append((first_line, last_line))
        return spans

    def _positions(self, offsets: Iterable[int]) -> dict[int, Position]:
        """Return the position of each byte offset. One pass finds all, so an enormous line costs no more than many."""
        data = self._data
        positions = {}
        line = 1
        column = 1
        counted_to = 0
        for offset in sorted(set(offsets)):
            newlines = data.count(b"\n", counted_to, offset)
            if newlines:
                line += newlines
                column = 1
                counted_to = data.rindex(b"\n", counted_to, offset) + 1
            column += len(data[counted_to:offset].decode(errors="ignore"))
            counted_to = offset
            positions[offset] = (line, column)
        if self._prepared == self.original or not positions:
            return positions
        return self._in_original(positions)

    def _in_original(self, positions: dict[int, Position]) -> dict[int, Position]:
        """Shift each column by what the dialect took from, or added to, the start of its line."""
        original_lines = self.original.split("\n")
        prepared_lines = self._prepared.split("\n")
        shifted = {}
        for offset, (line, column) in positions.items():
            shift = len(original_lines[line - 1]) - len(prepared_lines[line - 1])
            shifted[offset] = (line, max(1, column + shift))
        return shifted


def _located(raw_headings: list[RawHeading], positions: dict[int, Position]) -> list[Heading]:
    headings = []
    for level, offset, text in raw_headings:
        line, _ = positions[offset]
        headings.append(Heading(level, line, text))
    return headings


def _is_among(spans: list[LineSpan], line: int) -> bool:
    """Return whether a line is in one of the spans, which are sorted."""
    spans_begun = bisect_left(spans, (line + 1, 0))
    if spans_begun == 0:
        return False
    _, last_line = spans[spans_begun - 1]
    return line <= last_line


def prose_and_code_spans(text: str) -> Iterator[tuple[bool, str, int]]:
    """Yield `(is_code, content, line)` for each run of text and each code span outside code blocks and links."""
    data = text.encode()
    line = 1
    counted_to = 0
    open_blocks_and_links = 0
    events: Events = pyromark.events_with_range(text, options=GITHUB_OPTIONS, merge_text=True)
    for event, span in events:
        match event:
            case {"Start": {"CodeBlock": _} | {"Link": _}}:
                open_blocks_and_links += 1
            case {"End": "CodeBlock" | "Link"}:
                open_blocks_and_links -= 1
            case {"Text": content} | {"Code": content} if not open_blocks_and_links:
                line += data.count(b"\n", counted_to, span["start"])
                counted_to = span["start"]
                yield "Code" in event, content, line
