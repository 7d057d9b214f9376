"""Globs as gitignore reads them, plus `{a,b}`."""

import re
from collections import defaultdict
from collections.abc import Iterable
from functools import cached_property
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from pathspec import GitIgnoreSpec

_INNERMOST_BRACES = re.compile(r"\{([^{}]*,[^{}]*)\}")
_WILDCARD = re.compile(r"[*?\[\\]")
_MAX_ALTERNATIVES = 1024


class Globs:
    """A list of globs, read from the project's root. A later `!pattern` takes paths out again."""

    def __init__(self, patterns: Iterable[str]) -> None:
        self.patterns: list[str] = []
        for pattern in patterns:
            self.patterns += expand_braces(_normalise(pattern))

    def __bool__(self) -> bool:
        return bool(self.patterns)

    def match(self, path: str) -> bool:
        if not self.patterns:
            return False  # this spares importing pathspec
        return self._spec.match_file(path)

    @cached_property
    def _spec(self) -> "GitIgnoreSpec":
        return gitignore(self.patterns)


def gitignore(lines: Iterable[str]) -> "GitIgnoreSpec":
    """Compile gitignore lines. As in git, a malformed one matches nothing."""
    from pathspec import GitIgnoreSpec

    lines = list(lines)
    try:
        return GitIgnoreSpec.from_lines(lines)
    except (ValueError, re.error):
        if len(lines) == 1:
            return GitIgnoreSpec.from_lines([])
        well_formed = [line for line in lines if gitignore([line]).patterns]
        return GitIgnoreSpec.from_lines(well_formed)


class FileIndex:
    """An index of files that tells whether a glob matches any of them, without trying it on them all."""

    def __init__(self, files: list[str]) -> None:
        self._files = files
        self._files_by_segment: dict[str, list[str]] = defaultdict(list)
        self._answers: dict[str, bool] = {}
        for file in files:
            for segment in file.split("/"):
                self._files_by_segment[segment].append(file)

    def has_match(self, glob: str) -> bool:
        if glob not in self._answers:
            patterns = Globs([glob]).patterns
            self._answers[glob] = any(self._pattern_has_match(pattern) for pattern in patterns)
        return self._answers[glob]

    def _pattern_has_match(self, pattern: str) -> bool:
        candidates = self._candidates(pattern)
        # Most globs name a file or a folder, and compiling one costs more than all else.
        path = pattern.removeprefix("/")
        if path.endswith("/**"):
            folder = path.removesuffix("**")
            if any(file.startswith(folder) for file in candidates):
                return True
        elif path in candidates:
            return True
        return any(map(gitignore([pattern]).match_file, candidates))

    def _candidates(self, pattern: str) -> list[str]:
        """Return the files whose path has the rarest of the segments that the pattern spells out."""
        literal_segments = [segment for segment in pattern.split("/") if segment and not _WILDCARD.search(segment)]
        file_lists = [self._files_by_segment.get(segment, []) for segment in literal_segments]
        return min(file_lists, key=len, default=self._files)


def literal_prefix(glob: str) -> str:
    """Return the part of a glob before its first wildcard or brace."""
    return re.split(r"[*?\[{]", glob, maxsplit=1)[0]


def may_match(glob: str, path: str) -> bool:
    """Return whether the words before the first wildcard are in the path. This spares compiling most globs."""
    words = re.findall(r"\w+", literal_prefix(glob))
    return all(word in path for word in words)


def specificity(glob: str) -> int:
    """Return how many characters of a path the glob spells out."""
    first_alternative = expand_braces(glob)[0]
    literal_text = _WILDCARD.sub("", first_alternative)
    return len(literal_text.strip("/"))


def expand_braces(pattern: str) -> list[str]:
    """Return the patterns that a pattern with `{a,b}` stands for, each once."""
    expanded: list[str] = []
    pending = [pattern]
    while pending:
        current = pending.pop()
        braces = _INNERMOST_BRACES.search(current)
        if braces and len(expanded) + len(pending) < _MAX_ALTERNATIVES:
            before = current[: braces.start()]
            after = current[braces.end() :]
            options = braces.group(1).split(",")
            pending += [before + option.strip() + after for option in reversed(options)]
        else:
            expanded.append(current)
    return list(dict.fromkeys(expanded))


def _normalise(pattern: str) -> str:
    """Rewrite `./src` and `src\\auth`, which people write and gitignore would not match."""
    anchored = re.sub(r"^(!?)\.[/\\]", r"\1/", pattern.strip())
    return re.sub(r"\\(?=\w|\*\*)", "/", anchored)
