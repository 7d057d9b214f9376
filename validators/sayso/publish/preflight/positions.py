"""Finding the line and column for a finding in a built file, since the HTML parser keeps no positions."""

import html
import re
from bisect import bisect_left
from functools import cached_property

# A few findings are placed by searching. A page may have thousands, and from this many on it is indexed.
_LOOKUPS_BEFORE_INDEXING = 50
# What the index lacks costs a search of the whole text. From this many on, such a finding is placed at the start.
_MOST_SEARCHES = 1000
_VALUE_PATTERNS = (
    r'="([^"<>]*)"',  # an attribute in double quotes
    r"='([^'<>]*)'",  # in single quotes
    r"""=([^\s"'<>]+)""",  # without quotes
    r">([^<>]*)<",  # the text of an element
)


class PositionFinder:
    """Looks things up in the text of one file. What is not there is placed at the start."""

    def __init__(self, text: str) -> None:
        self._text = text
        self._lookups = 0
        self._searches = 0
        self._offsets_by_pattern: dict[str, int] = {}

    def offset_of_pattern(self, pattern: str) -> int:
        """Return where a regular expression first matches, ignoring case."""
        if pattern not in self._offsets_by_pattern:
            match = re.search(pattern, self._text, re.IGNORECASE)
            self._offsets_by_pattern[pattern] = match.start() if match else 0
        return self._offsets_by_pattern[pattern]

    def offset_of_value(self, value: str) -> int:
        """Return where a text is the value of an attribute, or else of an element, or else appears at all."""
        if not value:
            return 0
        if self._lookups < _LOOKUPS_BEFORE_INDEXING:
            offset = self._text.find(f'="{value}"')
            if offset >= 0:
                return offset + len('="')
        if value in self._offsets_by_value:
            return self._offsets_by_value[value]
        self._searches += 1
        if self._searches > _MOST_SEARCHES:
            return 0
        return max(0, self._text.find(value))

    def line_and_column(self, offset: int) -> tuple[int, int]:
        self._lookups += 1
        if self._lookups < _LOOKUPS_BEFORE_INDEXING:
            line = self._text.count("\n", 0, offset) + 1
            last_newline = self._text.rfind("\n", 0, offset)
        else:
            line = bisect_left(self._newlines, offset)
            last_newline = self._newlines[line - 1]
        return line, offset - last_newline

    @cached_property
    def _newlines(self) -> list[int]:
        """The offset of the newline before each line, which for the first line is -1."""
        return [-1, *(match.start() for match in re.finditer("\n", self._text))]

    @cached_property
    def _offsets_by_value(self) -> dict[str, int]:
        offsets: dict[str, int] = {}
        for pattern in _VALUE_PATTERNS:
            for match in re.finditer(pattern, self._text):
                offsets.setdefault(html.unescape(match[1]), match.start(1))
        return offsets
