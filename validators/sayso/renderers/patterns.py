"""Finding a generator's own syntax in a page by pattern, since CommonMark does not know it."""

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from sayso.markdown.page import Include, Link, LinkKind

if TYPE_CHECKING:
    from sayso.markdown.scan import Scan


def blanked(pattern: re.Pattern[str], text: str, filler: str = " ") -> str:
    """Return the text with each match overwritten, so that every line and column stays where it is."""

    def blank(match: re.Match[str]) -> str:
        return "\n".join(filler * len(line) for line in match[0].split("\n"))

    return pattern.sub(blank, text)


def place_of(match: re.Match[str], line: int, group: str = "target") -> tuple[int, int]:
    """Return the line and the column of a group, given the line on which its match starts."""
    start = match.start(group)
    line += match.string.count("\n", match.start(), start)
    return line, start - match.string.rfind("\n", 0, start)


def link_at(match: re.Match[str], line: int, kind: LinkKind) -> Link:
    """Return the group `target` as a link. The match and its line come from `Scan.matches` or `Scan.in_prose`."""
    line, column = place_of(match, line)
    return Link.at(kind, match["target"], line=line, column=column)


def includes_in(scan: "Scan", pattern: re.Pattern[str]) -> Iterator[Include]:
    """Yield an include for each match. Its groups are `target`, and perhaps `form` and `part`."""
    for match, line in scan.matches(pattern):
        groups = match.groupdict()
        target_line, column = place_of(match, line)
        yield Include(
            target=match["target"],
            line=target_line,
            in_code=scan.in_code(line),
            column=column,
            form=groups.get("form") or "",
            part=groups.get("part") or "",
        )
