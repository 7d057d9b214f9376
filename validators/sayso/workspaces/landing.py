"""Deciding whether one file's change is in main, from the versions that the file has had there.

Only blobs are compared, so no merge driver, attribute or white-space setting has a say.
"""

import tempfile
from collections.abc import Iterator
from enum import Enum, auto
from functools import lru_cache
from pathlib import Path

from sayso.git import remote
from sayso.git.objects import BlobReader, FileChange, FileVersion
from sayso.workspaces.file_history import FileHistory, MainlineFiles
from sayso.workspaces.footprints import Footprint, footprint_of
from sayso.workspaces.history import History

_CACHED_BLOBS = 512
_CACHED_LINE_SETS = 32
_TRIES_PER_MARK = 4  # a mark that more edits share is no sign of one change
_BINARY_TEST_BYTES = 8000  # git looks this far for a NUL
_MERGE_FILE_EXIT_CODES = range(128)  # `git merge-file` exits with the number of conflicts


class ChangeStatus(Enum):
    """What became of one file's change in main."""

    LANDED = auto()
    MISSING = auto()
    TAKEN_BACK = auto()


class ChangeTracker:
    """Follows files along the mainline. `since` and `merged_at` are positions on it, as `History` counts them."""

    def __init__(self, history: History, blobs: BlobReader) -> None:
        self._history = history
        self._read_blob = lru_cache(_CACHED_BLOBS)(blobs.read)
        self._added_lines = lru_cache(_CACHED_LINE_SETS)(self._read_added_lines)
        self._lines_added_at = lru_cache(_CACHED_LINE_SETS)(self._read_lines_added_at)
        self._files = MainlineFiles(history, self._footprint)

    def load(self, since: int) -> None:
        """Read what main did to its files after this position."""
        self._files.load(since)

    def position_of(self, wanted: FileVersion, since: int) -> int | None:
        """Return the first position after `since` at which main took exactly this version of a file."""
        return self._files.follow(wanted.path, since).position_of(wanted)

    def status(self, change: FileChange, since: int, merged_at: int | None = None) -> ChangeStatus:
        """Return what became of a change that was made on top of `since`, and perhaps merged at `merged_at`."""
        file = self._files.follow(change.old.path, since)
        if merged_at is None or not file.was_edited_at(merged_at):  # a merge that left the file alone brought nothing
            merged_at = self._first_to_contain(change, file)
        if merged_at is None:
            return ChangeStatus.MISSING
        taken_back_at = self._taken_back_at(change, file, merged_at)
        if taken_back_at is None or self._was_moved_elsewhere(change, taken_back_at):
            return ChangeStatus.LANDED
        if taken_back_at == merged_at:
            return ChangeStatus.MISSING
        return ChangeStatus.TAKEN_BACK

    def _first_to_contain(self, change: FileChange, file: FileHistory) -> int | None:
        for position in self._possible_landings(change, file):
            if self._contains(file.version_at(position), change):
                return position
        return None

    def _possible_landings(self, change: FileChange, file: FileHistory) -> Iterator[int]:
        """Yield the positions of the first edit, of those that do some of what the change does, and of the last."""
        first = file.first_edit()
        last = file.last_edit()
        if first is None or last is None:
            return
        yield first
        if first == last:
            return
        positions = file.edits_like(self._footprint(change), _TRIES_PER_MARK)
        positions.add(last)
        exact = file.position_of(change.new)
        if exact is not None:
            positions.add(exact)
        yield from sorted(positions - {first})

    def _taken_back_at(self, change: FileChange, file: FileHistory, merged_at: int) -> int | None:
        """Return the position since which main lacks the change, or None if it still has it.

        The newest version that clearly has or lacks the change decides. One that rewrote those lines does not.
        """
        taken_back_at = None
        for position in self._possible_reverts(change, file, merged_at):
            version = file.version_at(position)
            if self._contains(version, change):
                break
            previous = file.version_at(max(merged_at, file.edit_before(position) or 0))
            if self._lacks(version, change) or self._undoes(FileChange(old=previous, new=version), change):
                taken_back_at = position
        return taken_back_at

    def _possible_reverts(self, change: FileChange, file: FileHistory, merged_at: int) -> Iterator[int]:
        """Yield the positions of the versions that can decide whether the change was taken back, newest first.

        They are the last, the merged one, and those before and after each edit that goes against the change.
        """
        last = file.last_edit() or merged_at
        yield last
        if last == merged_at:
            return
        positions = {merged_at}
        for position in file.edits_like(self._footprint(change).opposite()):
            if position > merged_at:
                positions.add(position)
                positions.add(file.edit_before(position) or merged_at)
        yield from sorted(positions - {last}, reverse=True)

    def _footprint(self, change: FileChange) -> Footprint:
        return footprint_of(change, self._text_or_empty(change.old), self._text_or_empty(change.new))

    def _text_or_empty(self, version: FileVersion) -> bytes:
        if not self._are_text(version):
            return b""
        return self._read_blob(version.blob)

    def _contains(self, version: FileVersion, change: FileChange) -> bool:
        """Return whether the version clearly has the change."""
        old, new = change
        if old.path != new.path and version.path != new.path:
            return False
        if old.mode != new.mode and version.mode != new.mode:
            return False
        if new.blob in (old.blob, version.blob):
            return True
        if version.blob == old.blob or not self._are_text(old, new, version):
            return False
        content = self._read_blob(version.blob)
        if not self._added_lines(change).issubset(content.splitlines()):
            return False  # this spares running a merge
        return self._reapply(change, version) == content

    def _lacks(self, version: FileVersion, change: FileChange) -> bool:
        """Return whether the version clearly lacks the change, or a part of it."""
        old, new = change
        if old.path != new.path and version.path == old.path:
            return True
        if old.mode != new.mode and version.mode == old.mode:
            return True
        if old.blob != new.blob and version.blob == old.blob:
            return True
        if not self._are_text(old, new, version):
            return False
        return self._reapply(change, version, "--ours") != self._read_blob(version.blob)

    def _undoes(self, edit: FileChange, change: FileChange) -> bool:
        """Return whether an edit reverts the change.

        Once a neighbouring line has changed, the file after a revert looks like a rewrite. Only the edit shows it.
        """
        if not self._are_text(edit.old, edit.new, change.old, change.new):
            return False
        added_by_change = self._added_lines(change)
        if not added_by_change or not added_by_change.issubset(self._removed_lines(edit)):
            return False
        removed_by_change = self._removed_lines(change)
        added_by_edit = self._added_lines(edit)
        if removed_by_change:
            return removed_by_change.issubset(added_by_edit)
        return not added_by_edit

    def _was_moved_elsewhere(self, change: FileChange, position: int) -> bool:
        """Return whether the commit that took the new lines away put them all somewhere else."""
        old, new = change
        if not self._are_text(new):
            return False
        if old.exists and not self._are_text(old):
            return False
        added_by_change = {line.strip() for line in self._added_lines(change) if line.strip()}
        distinctive = [line for line in added_by_change if len(line.split()) > 1]  # a lone word is found anywhere
        return len(distinctive) > 1 and added_by_change.issubset(self._lines_added_at(position))

    def _read_lines_added_at(self, position: int) -> set[bytes]:
        """Return the lines, stripped, that a commit of the mainline added to any file."""
        before, after = self._history.mainline[position - 1 : position + 1]
        patch = self._history.repository.run("diff-tree", "-p", "-U0", before, after, env=remote.online_environment())
        return {line[1:].strip() for line in patch.splitlines() if line.startswith(b"+")}

    def _read_added_lines(self, change: FileChange) -> set[bytes]:
        before = self._read_blob(change.old.blob) if change.old.exists else b""
        after = self._read_blob(change.new.blob)
        return set(after.splitlines()).difference(before.splitlines())

    def _removed_lines(self, change: FileChange) -> set[bytes]:
        return self._added_lines(FileChange(old=change.new, new=change.old))

    def _are_text(self, *versions: FileVersion) -> bool:
        for version in versions:
            if not version.is_file or b"\0" in self._read_blob(version.blob)[:_BINARY_TEST_BYTES]:
                return False
        return True

    def _reapply(self, change: FileChange, version: FileVersion, *flags: str) -> bytes:
        """Return the version with the change made once more. A conflict leaves its markers, unless under `--ours`."""
        sides = {"ours": version, "base": change.old, "theirs": change.new}
        with tempfile.TemporaryDirectory() as folder:
            files = []
            for name, side in sides.items():
                file = Path(folder, name)
                file.write_bytes(self._read_blob(side.blob))
                files.append(str(file))
            return self._history.repository.run("merge-file", "-p", *flags, *files, ok=_MERGE_FILE_EXIT_CODES)
