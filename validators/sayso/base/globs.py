"""Globs as gitignore reads them, plus `{a,b}`."""

import re
from collections import defaultdict
from collections.abc import Iterable
from functools import cached_property
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from pathspec import GitIgnoreSpec

_INNERMOST_CHOICE = re.compile(r"\{([^{}]*,[^{}]*)\}")
_WILDCARD = re.compile(r"[*?\[\\]")
_MAX_ALTERNATIVES = 1024


class Globs:
    """Patterns, from the project's root. A later `!pattern` takes paths out again."""

    def __init__(self, patterns: Iterable[str]) -> None:
        self.patterns = [plain for pattern in patterns for plain in expand_braces(_tidy(pattern))]

    def __bool__(self) -> bool:
        return bool(self.patterns)

    def match(self, path: str) -> bool:
        return bool(self.patterns) and self._spec.match_file(path)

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
        return GitIgnoreSpec.from_lines([line for line in lines if len(gitignore([line]))])


class FileIndex:
    """Tells whether a glob matches any file, without trying it on them all."""

    def __init__(self, files: list[str]) -> None:
        self._files = files
        self._by_part: dict[str, list[str]] = defaultdict(list)
        self._answers: dict[str, bool] = {}
        for file in files:
            for part in file.split("/"):
                self._by_part[part].append(file)

    def has_match(self, glob: str) -> bool:
        if glob not in self._answers:
            self._answers[glob] = any(map(self._has_match, Globs([glob]).patterns))
        return self._answers[glob]

    def _has_match(self, pattern: str) -> bool:
        literal = (part for part in pattern.split("/") if part and not _WILDCARD.search(part))
        candidates = min((self._by_part.get(part, []) for part in literal), key=len, default=self._files)
        # Most globs name a file or a folder, and compiling one costs more than all else.
        plain = pattern.removeprefix("/")
        if any(file == plain or (plain.endswith("/**") and file.startswith(plain[:-2])) for file in candidates):
            return True
        return any(map(gitignore([pattern]).match_file, candidates))


def may_match(glob: str, path: str) -> bool:
    """A quick test that spares compiling most globs: the words before the first wildcard must be in the path."""
    return all(word in path for word in re.findall(r"\w+", re.split(r"[*?\[{]", glob, maxsplit=1)[0]))


def specificity(glob: str) -> int:
    """How much of a path the glob spells out."""
    return len(_WILDCARD.sub("", expand_braces(glob)[0]).strip("/"))


def expand_braces(pattern: str) -> list[str]:
    done: list[str] = []
    pending = [pattern]
    while pending:
        current = pending.pop()
        choice = _INNERMOST_CHOICE.search(current)
        if choice and len(done) + len(pending) < _MAX_ALTERNATIVES:
            before, after = current[: choice.start()], current[choice.end() :]
            pending += [before + option.strip() + after for option in reversed(choice[1].split(","))]
        else:
            done.append(current)
    return list(dict.fromkeys(done))


def _tidy(pattern: str) -> str:
    """People write `./src` and `src\\auth`; gitignore would match neither."""
    return re.sub(r"\\(?=\w|\*\*)", "/", re.sub(r"^(!?)\.[/\\]", r"\1/", pattern.strip()))
