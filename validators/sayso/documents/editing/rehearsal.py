"""A project as it will be after a move, so that its links can be judged before anything is written."""

import os
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from sayso.base.paths import basename, child, is_within, parent
from sayso.documents.editing.relocation import Relocation
from sayso.documents.editing.transaction import Transaction
from sayso.filetree import EntryKind, FileTree, TreeEntry
from sayso.project.project import Project


@contextmanager
def rehearse(project: Project, transaction: Transaction, relocation: Relocation) -> Iterator[Project]:
    """Open the project as the move and the transaction's edits will leave it. Only a scratch folder is written to."""
    with tempfile.TemporaryDirectory(prefix="sayso-") as scratch:
        drafts = {}
        for number, path in enumerate(transaction.paths):
            draft = Path(scratch, str(number))
            draft.write_bytes(transaction.content(path) or b"")
            drafts[path] = str(draft)
        settings = project.config
        if settings.kb is not None:
            settings = settings._replace(kb=tuple(map(relocation.apply, settings.kb)))
        moved = Project.rooted_at(project.root, cached=False, settings=settings)
        moved.dialect = project.dialect
        moved.tree = _MovedTree(project.tree, relocation, drafts)
        yield moved


class _MovedTree(FileTree):
    """Shows the files of another tree under their new names, and with a draft in place of each edited one."""

    def __init__(self, present: FileTree, relocation: Relocation, drafts: dict[str, str]) -> None:
        self._present = present
        self._relocation = relocation
        self._way_back = Relocation(old=relocation.new, new=relocation.old)
        self._drafts = drafts
        self._being_followed: set[str] = set()
        super().__init__(present.root, remembered=False)

    def location(self, path: str) -> str:
        present_path = self._way_back.apply(self.find(path).path)
        return self._drafts.get(present_path) or self._present.location(present_path)

    def content_id(self, path: str) -> str | None:
        """Return None for a file that is edited. One that only moves keeps its id."""
        present_path = self._way_back.apply(self.find(path).path)
        if not self.is_file(path) or present_path in self._drafts:
            return None
        return self._present.content_id(present_path)

    def content_ids(self, paths: Iterable[str]) -> dict[str, str | None]:
        return {path: self.content_id(path) for path in paths}

    def is_unchanged(self, path: str) -> bool:
        """Return False, so that nothing is stored about a tree that may never exist."""
        return False

    def _list(self, folder: str) -> dict[str, EntryKind]:
        old, new = self._relocation
        present_folder = self._way_back.apply(folder)
        listing = {}
        if self._present.is_folder(present_folder):
            listing.update(self._present.listing(present_folder))
        if folder == parent(old):
            del listing[basename(old)]
        if folder == parent(new):
            listing[basename(new)] = self._present.listing(parent(old))[basename(old)]
        elif is_within(parent(new), folder):
            next_folder, _, _ = new.removeprefix(child(folder, "")).partition("/")
            listing[next_folder] = EntryKind.FOLDER
        return listing

    def _follow(self, symlink: str) -> TreeEntry:
        if symlink in self._being_followed:
            return TreeEntry(EntryKind.DANGLING, symlink)
        written = os.readlink(self._present.location(self._way_back.apply(symlink)))
        if os.path.isabs(written):
            written = os.path.relpath(written, self.root / parent(symlink))
        target = self.join(parent(symlink), Path(written).as_posix())
        if target is None:
            return TreeEntry(EntryKind.OUTSIDE, symlink)
        self._being_followed.add(symlink)
        entry = self.find(target)
        self._being_followed.remove(symlink)
        if entry.kind is EntryKind.MISSING:
            return TreeEntry(EntryKind.DANGLING, symlink)
        return entry
