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
from sayso.base.paths import is_skill
from sayso.project.project import Project

if TYPE_CHECKING:
    from sayso.documents.editing.front_matter import Value

UndoStep = Callable[[], object]


class Transaction:
    """Writes, removals and moves that touch no file until `commit` makes them all."""

    def __init__(self, project: Project) -> None:
        self._project = project
        # The content of each file, with None where there is no such file.
        self._before: dict[str, bytes | None] = {}
        self._after: dict[str, bytes | None] = {}
        self.moves: list[tuple[str, str]] = []

    @property
    def paths(self) -> list[str]:
        """The files whose content changes, under the names that they have now."""
        return sorted(path for path, content in self._after.items() if content != self._before[path])

    def creates(self, path: str) -> bool:
        """Return whether one of `paths` is a new file."""
        return self._before[path] is None

    def removes(self, path: str) -> bool:
        """Return whether one of `paths` is removed."""
        return self._after[path] is None

    def content(self, path: str) -> bytes | None:
        """Return a file's bytes as this change leaves them, or None if there is then no such file."""
        if path in self._after:
            return self._after[path]
        try:
            return _content_on_disk(self._project.tree.path_for_writing(path))
        except OSError as error:
            message = f"{path} cannot be read: {error.strerror}."
            raise SaysoError("unreadable", message, "Check its permissions.") from error

    def read(self, path: str) -> TextFile:
        """Return a file's text as this change leaves it. Committing fails if someone else changes it from here on."""
        if path in self._after:
            return decode(self._after[path] or b"")
        try:
            file = self._project.read(path, even_if_ignored=True)
        except Unreadable as error:
            raise SaysoError("unreadable", f"{path} {error.reason}.", error.fix) from error
        self._before.setdefault(path, file.encode(file.verbatim))
        return file

    def set_keys(self, path: str, values: "dict[str, Value]") -> None:
        """Set keys in a document's front matter, or in a skill's `metadata`."""
        from sayso.documents.editing.front_matter import with_keys

        if not values:
            return
        table = "metadata" if is_skill(path) else ""
        file = with_keys(self.read(path), path, values, under=table)
        self.write(path, file.encode(file.verbatim))

    def write(self, path: str, content: bytes | None) -> None:
        """Give a file this content, or remove it if that is None."""
        location = self._project.tree.path_for_writing(path)
        self._before.setdefault(path, _content_on_disk(location))
        self._after[path] = content

    def move(self, old: str, new: str) -> None:
        """Move a file or folder, after all the writes."""
        self.moves.append((old, new))

    def edit(self, edits: Iterable[Edit]) -> None:
        """Make these edits, unless one of them is in a document whose front matter cannot be read."""
        edits_by_path = defaultdict(set)
        for edit in edits:
            edits_by_path[edit.path].add(edit)

        for path, file_edits in edits_by_path.items():
            if path in self._project.pages and self._project.pages[path].has_defect("front-matter"):
                message = f"{path} needs a change, and its front matter cannot be read. Nothing was written."
                raise SaysoError("unparsed", message, "Repair it first: `sayso check` shows where.")
            file = self.read(path)
            lines = apply_edits(file.lines(), file_edits)
            self.write(path, file.encode("".join(lines)))

    def commit(self) -> None:
        """Write the whole change to disk. If any step fails or is interrupted, undo those before it."""
        undo: list[UndoStep] = []
        path = ""  # the file at hand, for the message
        try:
            for path in self.paths:
                self._commit_write(path, undo)
            for path, new in self.moves:
                self._commit_move(path, new, undo)
        except OSError as error:
            _roll_back(undo)
            message = f"{path} could not be changed: {error.strerror}. Every file is as it was."
            raise SaysoError("write-failed", message, "Remove the cause, and run the command again.") from error
        except BaseException:
            _roll_back(undo)
            raise

    def _commit_write(self, path: str, undo: list[UndoStep]) -> None:
        location = self._project.tree.path_for_writing(path)
        before = self._before[path]
        if _content_on_disk(location) != before:
            raise _changed_meanwhile(path)
        _make_parents(location, undo)
        undo.append(partial(_write_or_remove, location, before))
        _write_or_remove(location, self._after[path])

    def _commit_move(self, old: str, new: str, undo: list[UndoStep]) -> None:
        source = self._project.root / old
        target = self._project.root / new
        self._project.tree.path_for_writing(os.path.dirname(new))  # raises if that folder may not be written to
        _make_parents(target, undo)
        source.rename(target)
        undo.append(partial(target.rename, source))


def apply_edits(lines: list[str], edits: Iterable[Edit]) -> list[str]:
    """Return a copy of a file's lines with these edits made."""
    lines = list(lines)
    for edit in sorted(edits, reverse=True):  # from the end, so that earlier columns stay right
        line = lines[edit.line - 1] if edit.line <= len(lines) else ""
        start = edit.column - 1
        if not line.startswith(edit.old, start):
            start = line.rfind(edit.old)  # for a value in YAML only the line is known
        if start < 0:
            raise _changed_meanwhile(edit.path)
        end = start + len(edit.old)
        lines[edit.line - 1] = line[:start] + edit.new + line[end:]
    return lines


def _content_on_disk(location: Path) -> bytes | None:
    if not location.is_file():
        return None
    return location.read_bytes()


def _write_or_remove(location: Path, content: bytes | None) -> None:
    if content is None:
        location.unlink()
    else:
        write_atomically(location, content)


def _make_parents(location: Path, undo: list[UndoStep]) -> None:
    for folder in reversed(location.parents):
        if not folder.exists():
            folder.mkdir()
            undo.append(folder.rmdir)


def _roll_back(undo: list[UndoStep]) -> None:
    for step in reversed(undo):
        with suppress(OSError):
            step()


def _changed_meanwhile(path: str) -> SaysoError:
    return SaysoError("changed-meanwhile", f"{path} changed while Sayso worked. Nothing was written.", "Run it again.")
