"""Cutting a document into the pieces that are searched and quoted."""

from collections.abc import Iterator
from typing import NamedTuple

from sayso.markdown.page import Heading, Page

LONGEST = 1400  # characters; a longer section is cut between paragraphs


class Span(NamedTuple):
    heading: str  # with those above it, as in "Install > Linux"
    start_line: int
    end_line: int


def spans(page: Page, lines: list[str]) -> Iterator[Span]:
    """A heading with nothing under it joins the section that follows."""
    headings = [heading for heading in page.headings if heading.line <= len(lines)]
    trail: list[Heading] = []
    start = page.body_line
    for heading, following in zip([None, *headings], [*headings, None], strict=True):
        if heading:
            trail = [*(above for above in trail if above.level < heading.level), heading]
        end = following.line - 1 if following else len(lines)
        if following is None or any(line.strip() for line in lines[heading.line if heading else start - 1 : end]):
            shown = trail[1:] if len(trail) > 1 and trail[0].level == 1 else trail
            name = " > ".join(" ".join(above.text.split())[:200] for above in shown)
            yield from (Span(name, *piece) for piece in _pieces(lines, start, end))
            start = end + 1


def _pieces(lines: list[str], start: int, end: int) -> Iterator[tuple[int, int]]:
    """Of about equal size, and without blank lines at either end."""
    total = sum(map(len, lines[start - 1 : end]))
    aim = total / (total // LONGEST + 1)
    first = last = size = 0
    for number in range(start, end + 1):
        line = lines[number - 1]
        is_blank = not line.strip()
        if first and (size >= aim * 0.85 if is_blank else size + len(line) > LONGEST * 1.25) and total > LONGEST:
            yield first, last
            first = size = 0
        if not is_blank:
            first, last = first or number, number
        size += len(line)
    if first:
        yield first, last
