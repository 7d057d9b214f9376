"""The part of a file that an include or a code snippet takes: a region, a section or a range of lines."""

import re

from sayso.markdown.page import Include
from sayso.renderers.includes import only_lines
from sayso.renderers.vitepress.syntax import SNIPPET, VitePressDialect

_PART = re.compile(r"(?:#(?P<name>[^{]+))?(?:\{(?P<first>\d{0,9}),(?P<last>\d{0,9})\})?")
_REGION_MARKER = re.compile(r"\W*+(?:pragma |rem #)?(?P<end>end ?)?region\b *(?P<name>[\w.-]*)", re.IGNORECASE)


def excerpt(text: str, include: Include) -> str | None:
    """Return the text with all but the included lines blanked, or None if it lacks the part that is asked for."""
    part = _PART.fullmatch(include.part)
    if part is None:
        return None
    if not include.part:
        return text
    lines = text.split("\n")
    numbers: range | None = range(1, len(lines) + 1)
    if part["name"]:
        numbers = _region(lines, part["name"])
        if numbers is None and include.form != SNIPPET:
            numbers = _section(text, part["name"])
    if numbers is None:
        return None
    first = int(part["first"] or 1)
    last = int(part["last"] or len(lines))
    return only_lines(text, numbers[max(first - 1, 0) : last])


def _region(lines: list[str], name: str) -> range | None:
    """Return the numbers of the lines between `#region name` and the `#endregion` that closes it."""
    opened: list[tuple[str, int]] = []
    for number, line in enumerate(lines, 1):
        marker = _REGION_MARKER.match(line)
        if marker is None:
            continue
        marked_name = marker["name"].removesuffix("--")  # of a comment's `-->`
        if not marker["end"]:
            opened.append((marked_name, number))
        elif marked_name == name or (not marked_name and opened and opened[-1][0] == name):
            starts = [start for opened_name, start in opened if opened_name == name]
            return range(starts[0] + 1, number) if starts else None
        elif opened and marked_name in ("", opened[-1][0]):
            opened.pop()
    return None


def _section(text: str, anchor: str) -> range | None:
    """Return the numbers of the lines below the heading that has this anchor."""
    from sayso.markdown.parse import parse_text

    page = parse_text(text, "", VitePressDialect())
    if anchor not in page.slugs:
        return None
    heading, *later = page.headings[page.slugs.index(anchor) :]
    ends = [other.line for other in later if other.level <= heading.level]
    return range(heading.line + 1, min(ends, default=text.count("\n") + 2))
