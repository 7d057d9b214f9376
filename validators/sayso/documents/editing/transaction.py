"""A change to several files, gathered in memory and then written whole or not at all."""

import os
from collections import defaultdict
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from sayso.base.errors import SaysoError
from sayso.base.files import TextFile, Unreadable, decode, write_atomically
from sayso.base.findings import Edit
from sayso.documents.instructions.skills import is_skill
from sayso.project.project import Project

if TYPE_CHECKING:
    from sayso.documents.editing.front_matter import Value

Undo = Callable[[], object]


class Change:
    def __init__(self, project: Project) -> None:
        self._project = project
        self._before: dict[str, bytes | None] = {}
        self._after: dict[str, bytes | None] = {}
        self.moves: list[tuple[str, str]] = []

    @property
    def paths(self) -> list[str]:
        """The files whose content changes, under the names that they have now."""
        return sorted(path for path, content in self._after.items() if content != self._before[path])

    def creates(self, path: str) -> bool:
        return self._before[path] is None

    def removes(self, path: str) -> bool:
        return self._after[path] is None

    def content(self, path: str) -> bytes | None:
        """As this change leaves it. None if there is no such file."""
        try:
            return self._after[path] if path in self._after else _content(self._project.tree.writable(path))
        except OSError as error:
            raise SaysoError(
                "unreadable", f"{path} cannot be read: {error.strerror}.", "Check its permissions."
            ) from error

    def read(self, path: str) -> TextFile:
        """The file with what this change has done to it. Committing fails if someone else changes it from here on."""
        if path in self._after:
            return decode(self._after[path] or b"")
        try:
            file = self._project.read(path, even_if_ignored=True)
        except Unreadable as error:
            raise SaysoError("unreadable", f"{path} {error.reason}.", error.fix) from error
        self._before.setdefault(path, file.encode(file.verbatim))
        return file

    def set_keys(self, path: str, values: "dict[str, Value]") -> None:
        """In a document's front matter, or in a skill's `metadata`."""
        from sayso.documents.editing.front_matter import with_keys

        if values:
            file = with_keys(self.read(path), path, values, under="metadata" if is_skill(path) else "")
            self.write(path, file.encode(file.verbatim))

    def write(self, path: str, content: bytes | None) -> None:
        """None removes the file."""
        self._before.setdefault(path, _content(self._project.tree.writable(path)))
        self._after[path] = content

    def move(self, old: str, new: str) -> None:
        self.moves.append((old, new))

    def edit(self, edits: Iterable[Edit]) -> None:
        by_path = defaultdict(set)
        for edit in edits:
            by_path[edit.path].add(edit)
        for path, own in by_path.items():
            if path in self._project.pages and self._project.pages[path].has("front-matter"):
                message = f"{path} needs a change, and its front matter cannot be read. Nothing was written."
                raise SaysoError("unparsed", message, "Repair it first: `sayso check` shows where.")
            file = self.read(path)
            self.write(path, file.encode("".join(edited(file.lines(), own))))

    def commit(self) -> None:
        undo: list[Undo] = []
        path = ""
        try:
            for path in self.paths:
                self._write(path, undo)
            for path, new in self.moves:
                self._move(path, new, undo)
        except BaseException as error:
            for step in reversed(undo):
                with suppress(OSError):
                    step()
            if not isinstance(error, OSError):
                raise
            message = f"{path} could not be changed: {error.strerror}. Every file is as it was."
            raise SaysoError("write-failed", message, "Remove the cause, and run the command again.") from error

    def _write(self, path: str, undo: list[Undo]) -> None:
        location, before = self._project.tree.writable(path), self._before[path]
        if _content(location) != before:
            raise _changed_meanwhile(path)
        _make_parents(location, undo)
        undo.append(location.unlink if before is None else partial(write_atomically, location, before))
        if (after := self._after[path]) is None:
            location.unlink()
        else:
            write_atomically(location, after)

    def _move(self, old: str, new: str, undo: list[Undo]) -> None:
        source, target = self._project.root / old, self._project.root / new
        self._project.tree.writable(os.path.dirname(new))
        _make_parents(target, undo)
        source.rename(target)
        undo.append(partial(target.rename, source))


def edited(lines: list[str], edits: Iterable[Edit]) -> list[str]:
    lines = list(lines)
    for edit in sorted(edits, reverse=True):  # from the end, so that earlier columns stay right
        line = lines[edit.line - 1] if edit.line <= len(lines) else ""
        # For a value in YAML only the line is known.
        start = edit.column - 1 if line.startswith(edit.old, edit.column - 1) else line.rfind(edit.old)
        if start < 0:
            raise _changed_meanwhile(edit.path)
        lines[edit.line - 1] = line[:start] + edit.new + line[start + len(edit.old) :]
    return lines


def _content(location: Path) -> bytes | None:
    return location.read_bytes() if location.is_file() else None


def _make_parents(location: Path, undo: list[Undo]) -> None:
    for folder in reversed(location.parents):
        if not folder.exists():
            folder.mkdir()
            undo.append(folder.rmdir)


def _changed_meanwhile(path: str) -> SaysoError:
    return SaysoError("changed-meanwhile", f"{path} changed while Sayso worked. Nothing was written.", "Run it again.")
