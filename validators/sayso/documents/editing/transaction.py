"""A change to several files, gathered in memory and then written whole or not at all."""

from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING

from sayso.base.errors import SaysoError
from sayso.base.files import TextFile, Unreadable, decode
from sayso.base.findings import Edit
from sayso.base.paths import basename, is_skill, parent
from sayso.project.project import Project
from sayso.project.writing.steps import MovePath, RemoveFolder, Step, WriteFile, present_content
from sayso.project.writing.writer import apply_steps, changed_meanwhile

if TYPE_CHECKING:
    from sayso.documents.editing.front_matter import Value


class Transaction:
    """Writes, removals and moves that touch no file until `commit` makes them all."""

    def __init__(self, project: Project) -> None:
        self._project = project
        # The content of each file, with None where there is no such file.
        self._before: dict[str, bytes | None] = {}
        self._after: dict[str, bytes | None] = {}
        self.moves: list[tuple[str, str]] = []
        self._emptied_folders: list[str] = []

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
        self.watch(path)
        return self._before[path]

    def watch(self, path: str) -> None:
        """Note what a file holds now. If this change writes it, committing fails should it hold something else."""
        if path not in self._before:
            self._before[path] = present_content(self._project.tree.path_for_writing(path))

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
        self.watch(path)
        self._after[path] = content

    def move(self, old: str, new: str) -> None:
        """Move a file or folder, after all the writes."""
        self.moves.append((old, new))

    def remove_if_empty(self, folder: str) -> None:
        """Remove a folder at the very end, unless it then holds something."""
        self._emptied_folders.append(folder)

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
        """Write the whole change to disk, or none of it."""
        tree = self._project.tree
        steps: list[Step] = [
            WriteFile(path=tree.path_for_writing(path), before=self._before[path], after=self._after[path])
            for path in self.paths
        ]
        for old, new in self.moves:
            steps.append(MovePath(path=self._location_of_entry(old), to=self._location_of_entry(new)))
        for folder in self._emptied_folders:
            if tree.contains(folder) and tree.path_for_writing(folder).is_dir():
                steps.append(RemoveFolder(tree.path_for_writing(folder)))
        apply_steps(self._project.root, steps)

    def _location_of_entry(self, path: str) -> Path:
        """Return where a name lies in its folder. If it is a symlink, that is not followed."""
        return self._project.tree.path_for_writing(parent(path)) / basename(path)


def apply_edits(lines: list[str], edits: Iterable[Edit]) -> list[str]:
    """Return a copy of a file's lines with these edits made."""
    lines = list(lines)
    for edit in sorted(edits, reverse=True):  # from the end, so that earlier columns stay right
        line = lines[edit.line - 1] if edit.line <= len(lines) else ""
        start = edit.column - 1
        if not line.startswith(edit.old, start):
            start = line.rfind(edit.old)  # for a value in YAML only the line is known
        if start < 0:
            raise changed_meanwhile(edit.path)
        end = start + len(edit.old)
        lines[edit.line - 1] = line[:start] + edit.new + line[end:]
    return lines
