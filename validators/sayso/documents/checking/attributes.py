"""What the `.gitattributes` files mark as vendored or generated, with the attributes that GitHub's Linguist reads."""

import posixpath
import re
from collections.abc import Callable
from functools import cache
from typing import NamedTuple

from sayso.base.findings import SparedKind
from sayso.base.globs import gitignore, literal_prefix, may_match
from sayso.base.paths import basename, child, is_markdown, parent
from sayso.documents.checking.lookalikes import PROSE_FOLDERS, Lookalike
from sayso.project.project import Project

_FILE = ".gitattributes"
_KINDS = {"linguist-vendored": SparedKind.VENDORED, "linguist-generated": SparedKind.GENERATED}
_EXAMPLE_FOLDERS = frozenset({"example", "examples", "samples", "site", "website"})
_PATTERN_AND_ATTRIBUTES = re.compile(r'\s*+(?:"([^"]++)"|([^\s#!]\S*+))\s(.*)')


class Mark(NamedTuple):
    """One attribute that one line sets or unsets."""

    folder: str  # of its `.gitattributes`
    pattern: str
    kind: SparedKind
    is_set: bool

    @property
    def lookalike(self) -> Lookalike:
        """What the mark stands for. Its path is the pattern, or just a folder if it takes in all of one."""
        pattern = self.pattern.removesuffix("/**").removesuffix("/*").strip("/")
        is_vendored = self.kind is SparedKind.VENDORED
        return Lookalike(path=child(self.folder, pattern), kind=self.kind, is_unmistakable=is_vendored)

    def covers(self, path: str) -> bool:
        return may_match(self.pattern, path) and _matcher(self.pattern)(path.removeprefix(child(self.folder, "")))


class Attributes:
    """The marks of one project."""

    def __init__(self, project: Project) -> None:
        self._project = project
        self._marks_in = cache(self._read_marks)

    def may_mark_any(self, folder: str) -> bool:
        """Return whether any mark is in force in a folder."""
        return bool(self._marks_in(folder))

    def marks_on(self, path: str) -> list[Mark]:
        """Return the last word on each attribute of a file."""
        marks = {mark.kind: mark for mark in self._marks_in(parent(path)) if mark.covers(path)}
        return list(marks.values())

    def _read_marks(self, folder: str) -> list[Mark]:
        """Return the marks that apply in a folder, the weakest first."""
        marks = list(self._marks_in(parent(folder))) if folder else []
        file = child(folder, _FILE)
        if self._project.tree.is_file(file):
            for line in self._project.text_or_nothing(file).splitlines():
                marks += _parse_line(folder, line)
        return marks


@cache
def _matcher(pattern: str) -> Callable[[str], bool]:
    return gitignore([pattern]).match_file


def _parse_line(folder: str, line: str) -> list[Mark]:
    match = _PATTERN_AND_ATTRIBUTES.match(line)
    if not match:
        return []
    quoted, bare, attributes = match.groups()
    pattern = quoted or bare
    _, ending = posixpath.splitext(pattern)
    if ending[1:].isalnum() and basename(pattern).startswith("*") and not is_markdown(pattern):
        return []  # most lines are about code, and matching them would slow every run
    marks = []
    for attribute in attributes.split():
        name, _, value = attribute.partition("=")
        kind = _KINDS.get(name.lstrip("-!"))
        if kind is None or _only_steers_statistics(folder, pattern, kind):
            continue
        is_set = name in _KINDS and value != "false"
        marks.append(Mark(folder=folder, pattern=pattern, kind=kind, is_set=is_set))
    return marks


def _only_steers_statistics(folder: str, pattern: str, kind: SparedKind) -> bool:
    """Teams mark `*`, `*.md` or `docs/*` to change the languages that GitHub shows, and not to disown them."""
    names = [name for name in child(folder, pattern).lower().split("/") if name and literal_prefix(name) == name]
    if not names:
        return pattern.lstrip("*/").lower() in ("", ".*", ".md", ".mdx", ".markdown")
    return kind is SparedKind.VENDORED and names[-1] in PROSE_FOLDERS | _EXAMPLE_FOLDERS
