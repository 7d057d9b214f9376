"""Read the test's own source at the places that the report of a failure points to."""

import re
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from sayso.evidence.prove.failures import FRAME
from sayso.evidence.prove.tests_apart import TestFiles

_MAX_PLACES = 50
_MAX_STEP_LINES = 8
_OPENS_TEST = re.compile(r"(?<![\w.])(?:it|test)(?:\.\w+)*\(|@\w*Test\b|\b(?:def test|func Test|void test)")
_OPENS_HOOK = re.compile(r"(?<![\w.])(?:before|after)(?:Each|All)?\(|@(?:Before|After)(?:Each|All|Class)?\b")
_ASSERTS = re.compile(r"\s*(?:self\.)?(?:assert|expect\()")
_COMMENT = re.compile(r"\s*(?:#|//)")
_SAYS_SET_UP = re.compile(
    r"^_+ ERROR at (?:setup|teardown) of |\"(?:before|after) (?:each|all)\" hook|failureType: 'hookFailed'"
    r"|(?:: in|, in|^    def) (?:(?:async)?(?:[sS]etUp|[tT]earDown)(?:Class|Module)?|(?:setup|teardown)_method)\b"
    r"|\A(?![\s\S]*^(?:FAILED|_+) )[\s\S]*^ERROR \S+::",  # all that pytest says under --tb=no
    re.MULTILINE,
)


class Place(NamedTuple):
    """A line of a test's source, as an index into its `lines`."""

    lines: list[str]
    number: int

    @property
    def step(self) -> str:
        """The statement here, and those that lead to it from the last assertion or from the start of the test."""
        first = self.number
        while first > max(self.number - _MAX_STEP_LINES, 0) and not _OPENS_TEST.search(self.lines[first]):
            previous = self.lines[first - 1]
            if _ASSERTS.match(previous) or _OPENS_TEST.search(previous):
                break
            first -= 1
        lines = self.lines[first : self._end_of_statement()]
        return "\n".join(line for line in lines if not _COMMENT.match(line))

    @property
    def surroundings(self) -> str:
        """This line and those that open the blocks around it, with their annotations."""
        found = [self.lines[self.number]]
        is_next_to_found = True
        for line in reversed(self.lines[: self.number]):
            is_annotation = is_next_to_found and line.lstrip().startswith("@") and "{" not in line
            opens_block = bool(line.strip()) and _indent(line) < _indent(found[-1])
            is_next_to_found = is_annotation or opens_block
            if is_next_to_found:
                found.append(line)
        return "\n".join(found)

    def _end_of_statement(self) -> int:
        open_brackets = 0
        end = self.number
        for line in self.lines[self.number : self.number + _MAX_STEP_LINES]:
            end += 1
            open_brackets += line.count("(") - line.count(")")
            if open_brackets <= 0:
                break
        return end


def places_in(report: str, tests: TestFiles) -> list[Place]:
    """Return the places in tests that a report's stack trace passes through."""
    frames = list(dict.fromkeys(FRAME.findall(report)))
    return list(islice(_places_of(frames, report, tests), _MAX_PLACES))


def _places_of(frames: list[tuple[str, str]], report: str, tests: TestFiles) -> Iterator[Place]:
    for file_name, line_number in frames:
        paths = tests.paths_named(file_name)
        paths_in_full = [path for path in paths if path in report]
        for path in paths_in_full or paths:
            lines = tests.lines_of(path)
            if 0 < int(line_number) <= len(lines):
                yield Place(lines=lines, number=int(line_number) - 1)


def is_in_set_up(report: str, places: list[Place]) -> bool:
    """Return whether a failure happened in a fixture or a hook, before the test or after it."""
    if _SAYS_SET_UP.search(report):
        return True
    surroundings = "\n".join(place.surroundings for place in places)
    return bool(_OPENS_HOOK.search(surroundings)) and not _OPENS_TEST.search(surroundings)


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip())
