"""Give each line of a patch the number by which it can be cited."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

_HUNK_HEADER = re.compile(r"@@ -(?P<old>\d+)(?:,\d+)? \+(?P<new>\d+)")


class NumberedLine(NamedTuple):
    """A line of a patch, with its sign. A removed line has its old number, and any other its new one."""

    number: int | None  # None for what is no line of the file, such as a hunk's header
    text: str


def number_lines(lines: Iterable[str]) -> Iterator[NumberedLine]:
    """Yield the lines of a patch with their numbers."""
    old = 0
    new = 0
    for line in lines:
        header = _HUNK_HEADER.match(line)
        if header:
            old = int(header["old"])
            new = int(header["new"])
        if header or line.startswith("\\"):
            yield NumberedLine(number=None, text=line)
        elif line.startswith("-"):
            yield NumberedLine(number=old, text=line)
            old += 1
        else:
            yield NumberedLine(number=new, text=line)
            new += 1
            if not line.startswith("+"):
                old += 1
