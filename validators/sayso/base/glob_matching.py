"""Matching a glob that has many stars, for which pathspec's regular expression would take exponential time.

The expression is cut at its wildcards. Each piece is then tried once at each place that the pieces before it can
reach, and not once for each way of getting there. Import this module late, since it imports pathspec.
"""

import re
from functools import cached_property

from pathspec.pattern import RegexMatchResult
from pathspec.patterns.gitignore.spec import GitIgnoreSpecPattern

# What pathspec writes for a star, for a star that is a whole name, and for a leading and an inner `**`.
_PART_OF_A_NAME = "[^/]*"
_WHOLE_NAME = "[^/]+"
_LEADING_FOLDERS = "(?:.+/)?"
_INNER_FOLDERS = "(?:/.+)?"
_WILDCARDS = (_PART_OF_A_NAME, _WHOLE_NAME, _LEADING_FOLDERS, _INNER_FOLDERS)

# An escaped character or a class may look like a wildcard, so these are passed over. It is compiled on first use.
_WILDCARD_OR_LOOKALIKE = "|".join([*map(re.escape, _WILDCARDS), r"\\.", r"\[\^?+\]?+[^\]]*+\]"])

# With no more than these, the whole expression is quicker than its pieces.
_MOST_WILDCARDS_AT_ONCE = 3


def compile_line(line: str) -> GitIgnoreSpecPattern:
    """Return the pattern for one line of a gitignore file."""
    pattern = GitIgnoreSpecPattern(line)
    if pattern.regex is None or sum(map(pattern.regex.pattern.count, _WILDCARDS)) <= _MOST_WILDCARDS_AT_ONCE:
        return pattern
    return PiecewisePattern(pattern.regex, pattern.include)


class PiecewisePattern(GitIgnoreSpecPattern):
    """A pattern that matches what pathspec's does, in time that grows only with its length and with the path's."""

    def match_file(self, file: str) -> RegexMatchResult | None:
        steps, ending = self._pieces
        if not all(fixed.search(file) for fixed, _ in steps) or not ending.search(file):
            return None  # as for most paths

        places = [0]
        for fixed, wildcard in steps:
            matches = [fixed.match(file, place) for place in places]
            places = _places_after(wildcard, file, [match.end() for match in matches if match])
            if not places:
                return None

        # The longest match counts, since pathspec ranks a match of the file above one of its folder.
        for place in reversed(places):
            match = ending.match(file, place)
            if match:
                return RegexMatchResult(match)
        return None

    @cached_property
    def _pieces(self) -> tuple[list[tuple[re.Pattern[str], str]], re.Pattern[str]]:
        """Each wildcard after the fixed text that precedes it, and then the text after the last one."""
        assert self.regex is not None  # `compile_line` has seen to that
        expression = self.regex.pattern
        steps = []
        start = 0
        for token in re.finditer(_WILDCARD_OR_LOOKALIKE, expression):
            if token[0] in _WILDCARDS:
                steps.append((re.compile(expression[start : token.start()]), token[0]))
                start = token.end()
        return steps, re.compile(expression[start:])


def _places_after(wildcard: str, path: str, starts: list[int]) -> list[int]:
    """Return, in order, the places at which a wildcard can end if it begins at one of `starts`."""
    if wildcard == _PART_OF_A_NAME:
        return _run_on(path, starts, least=0, until="/")
    if wildcard == _WHOLE_NAME:
        return _run_on(path, starts, least=1, until="/")
    if wildcard == _LEADING_FOLDERS:
        ends = [end for end in _run_on(path, starts, least=2, until="\n") if path[end - 1] == "/"]
    else:
        slashes = [start for start in starts if path.startswith("/", start)]
        ends = _run_on(path, slashes, least=2, until="\n")
    return sorted({*starts, *ends})  # `**` may also stand for no folder


def _run_on(path: str, starts: list[int], *, least: int, until: str) -> list[int]:
    """Return the places that lie at least so far after one of `starts`, with no character `until` between."""
    places: list[int] = []
    stop = -1
    for start in starts:
        if start <= stop:
            continue  # an earlier start has reached all that this one can
        stop = path.find(until, start)
        if stop < 0:
            stop = len(path)
        places += range(start + least, stop + 1)
    return places
