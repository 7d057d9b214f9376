"""Cutting a document into the sections that are searched and quoted, and numbering them."""

from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from sayso.markdown.page import Heading, Page

HEADING_SEPARATOR = " > "
SECTION_BITS = 16  # a section's id is its document's id, followed by its own number in this many bits
MOST_SECTIONS = 1 << SECTION_BITS

_LONGEST_SECTION = 1400  # characters; a longer section is cut between paragraphs
_LONGEST_PIECE = _LONGEST_SECTION * 1.25  # past this, a piece is cut even within a paragraph
_FULL_ENOUGH = 0.85  # of a piece's ideal size, for it to end at the next blank line
_LONGEST_HEADING = 200


class Span(NamedTuple):
    """The lines of a section, or of one piece of a long section. They count from 1, and include the last."""

    heading: str  # with those above it, as in "Install > Linux"
    start_line: int
    end_line: int

    def text_in(self, lines: list[str]) -> str:
        return "".join(lines[self.start_line - 1 : self.end_line])


def section_id_range(document_id: int) -> tuple[int, int]:
    """Return the first and the last id that the sections of a document can have."""
    first = document_id << SECTION_BITS
    return first, first + MOST_SECTIONS - 1


def split_into_spans(page: Page, lines: list[str]) -> Iterator[Span]:
    """Yield the spans of a document, in order. A heading with nothing under it joins the section that follows."""
    headings = [heading for heading in page.headings if heading.line <= len(lines)]
    trail: list[Heading] = []
    start = page.body_line
    text_start = start
    # None stands for the top of the document, and then for its end.
    for heading, following in pairwise([None, *headings, None]):
        if heading:
            trail = [above for above in trail if above.level < heading.level]
            short_text = " ".join(heading.text.split())[:_LONGEST_HEADING]
            trail.append(heading._replace(text=short_text))
            text_start = heading.line + 1

        end = following.line - 1 if following else len(lines)
        if following and not any(line.strip() for line in lines[text_start - 1 : end]):
            continue
        name = _trail_text(trail)
        for first, last in _pieces(lines, start, end):
            yield Span(heading=name, start_line=first, end_line=last)
        start = end + 1


def _trail_text(trail: list[Heading]) -> str:
    """Return a heading with those above it, but without the document's title."""
    if len(trail) > 1 and trail[0].level == 1:
        trail = trail[1:]
    return HEADING_SEPARATOR.join(heading.text for heading in trail)


def _pieces(lines: list[str], start: int, end: int) -> Iterator[tuple[int, int]]:
    """Yield the first and last line of pieces of about equal size, without blank lines at either end."""
    total_size = sum(map(len, lines[start - 1 : end]))
    needs_cutting = total_size > _LONGEST_SECTION
    piece_count = total_size // _LONGEST_SECTION + 1
    full_size = total_size / piece_count * _FULL_ENOUGH

    first = 0  # until the piece has a line that is not blank
    last = 0
    size = 0
    for number in range(start, end + 1):
        line = lines[number - 1]
        is_blank = not line.strip()
        if needs_cutting and first:
            ends_paragraph = is_blank and size >= full_size
            would_overflow = not is_blank and size + len(line) > _LONGEST_PIECE
            if ends_paragraph or would_overflow:
                yield first, last
                first = 0
                size = 0
        if not is_blank:
            if not first:
                first = number
            last = number
        size += len(line)
    if first:
        yield first, last
