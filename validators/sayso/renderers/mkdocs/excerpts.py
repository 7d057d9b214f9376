"""The part of a file that an include selects. The rest is blanked, so that lines and columns stay the file's own."""

import re
import textwrap

from sayso.markdown.page import Include
from sayso.renderers.includes import only_lines
from sayso.renderers.mkdocs import directives

# `--8<-- [start:section]`
_SECTION_MARKER = re.compile(r"8<-+[ \t]+\[[ \t]*(?P<edge>start|end)[ \t]*:[ \t]*(?P<section>[\w-]+)[ \t]*\]")
_LINE_NUMBER = re.compile(r"-?\d{1,9}")
_LINE_RANGE = re.compile(r"(?P<first>\d{1,9})(?:-(?P<last>\d{1,9}))?")


def excerpt(text: str, include: Include) -> str | None:
    """Return what an include takes from a text, or None if the text has no such part."""
    if not include.part:
        return text
    if include.form == directives.SNIPPET:
        return _snippet(text, include.part)
    if include.form == directives.BRACED:
        return only_lines(text, _listed_lines(include.part, line_count=text.count("\n") + 1))
    return _between_delimiters(text, directives.TagArguments.of(include))


def _snippet(text: str, part: str) -> str | None:
    lines = text.split("\n")
    numbers = _lines_of_section(lines, part) if part[0].isalpha() else _lines_in_ranges(len(lines), part)
    if numbers is None:
        return None
    return textwrap.dedent(only_lines(text, numbers))


def _lines_of_section(lines: list[str], section: str) -> list[int] | None:
    edges: dict[str, int] = {}
    for number, line in enumerate(lines, 1):
        marker = _SECTION_MARKER.search(line)
        if marker and marker["section"] == section:
            edges.setdefault(marker["edge"], number)
    if "start" not in edges:
        return None
    return list(range(edges["start"] + 1, edges.get("end", len(lines) + 1)))


def _lines_in_ranges(line_count: int, ranges: str) -> list[int]:
    """In `3:9,12:`, lines count from 1, a negative number counts from the end, and either end may be left out."""
    numbers: set[int] = set()
    for line_range in ranges.split(","):
        first, last, *_ = f"{line_range}:".split(":")
        start = _line_number(first)
        if start is not None and start > 0:
            start -= 1
        numbers.update(range(1, line_count + 1)[start : _line_number(last)])
    return sorted(numbers)


def _line_number(text: str) -> int | None:
    return int(text) if _LINE_NUMBER.fullmatch(text) else None


def _listed_lines(ranges: str, *, line_count: int) -> list[int]:
    """Return the lines that a list such as `1 3 8-10` names."""
    numbers: set[int] = set()
    for match in _LINE_RANGE.finditer(ranges):
        last = min(int(match["last"] or match["first"]), line_count)
        numbers.update(range(int(match["first"]), last + 1))
    return sorted(numbers)


def _between_delimiters(text: str, arguments: directives.TagArguments) -> str | None:
    """Keep what follows each `start`, up to the next `end`. Without an `end`, all after the first `start` is kept."""
    start, end, _ = arguments
    if start not in text:
        return None
    if not start and not end:
        return text
    if not start:
        kept, _, _ = text.partition(end)
        return kept
    skipped, *stretches = text.split(start, -1 if end else 1)
    pieces = [_blank(skipped)]
    for stretch in stretches:
        kept, dropped = stretch, ""
        if end:
            kept, _, _ = stretch.partition(end)
            dropped = stretch.removeprefix(kept)
        pieces += [_blank(start), kept, _blank(dropped)]
    return "".join(pieces)


def _blank(text: str) -> str:
    """Return the line ends of a text. What shares a line with a delimiter moves left, since spaces would indent it."""
    return "\n" * text.count("\n")
