"""Globs as gitignore reads them, plus `{a,b}`."""

import re
from collections import defaultdict
from collections.abc import Iterable
from functools import cached_property
from typing import TYPE_CHECKING

from sayso.base.errors import UsageError

if TYPE_CHECKING:
    from pathspec import GitIgnoreSpec

_INNERMOST_BRACES = re.compile(r"\{([^{},]*+,[^{}]*+)\}")
_WILDCARD = re.compile(r"[*?\[\\]")
_MAX_ALTERNATIVES = 1024
_MAX_EXPANDED_LENGTH = 256_000
_QUOTED_LENGTH = 60


class TooManyAlternatives(UsageError):
    """The braces of a glob stand for more than Sayso writes out."""

    def __init__(self, glob: str) -> None:
        message = (
            f"The braces in the glob that starts `{glob[:_QUOTED_LENGTH]}` are over the limit of "
            f"{_MAX_ALTERNATIVES:,} alternatives or {_MAX_EXPANDED_LENGTH:,} characters."
        )
        super().__init__("glob-too-large", message, "Use `*` or `[abc]` in place of some braces.")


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

    from sayso.base.glob_matching import compile_line

    lines = list(lines)
    try:
        return GitIgnoreSpec.from_lines(lines, compile_line)
    except (ValueError, re.error):
        if len(lines) == 1:
            return GitIgnoreSpec.from_lines([])
        well_formed = [line for line in lines if gitignore([line]).patterns]
        return GitIgnoreSpec.from_lines(well_formed, compile_line)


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
    """Return the patterns that a pattern with `{a,b}` stands for, each once. Raises `TooManyAlternatives`."""
    expanded: list[str] = []
    pending = [pattern]
    while pending:
        current = pending.pop()
        braces = _INNERMOST_BRACES.search(current)
        if not braces:
            expanded.append(current)
            continue
        before = current[: braces.start()]
        after = current[braces.end() :]
        options = braces.group(1).split(",")
        count = len(expanded) + len(pending)
        expanded_length = (count + len(options)) * (len(before) + len(after))
        if count >= _MAX_ALTERNATIVES or expanded_length > _MAX_EXPANDED_LENGTH:
            raise TooManyAlternatives(pattern)
        pending += [before + option.strip() + after for option in reversed(options)]
    return list(dict.fromkeys(expanded))


def _normalise(pattern: str) -> str:
    """Rewrite `./src` and `src\\auth`, which people write and gitignore would not match."""
    anchored = re.sub(r"^(!?)\.[/\\]", r"\1/", pattern.strip())
    return re.sub(r"\\(?=\w|\*\*)", "/", anchored)


def is_catch_all(glob: str) -> bool:
    """Return whether a glob says nothing about a path in particular, as `**` does."""
    return not any(character.isalnum() for character in glob)
