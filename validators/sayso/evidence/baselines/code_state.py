"""The files that a test may depend on: what they hold, and when they last changed.

These are all files of the repository that git does not ignore, except for Sayso's own and the test reports.
"""

import hashlib
import os
from collections.abc import Collection, Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from sayso import git
from sayso.evidence.baselines.excerpts import digest_of
from sayso.project.project import Project

_NOT_CODE = {".sayso", "__pycache__", ".pytest_cache", ".mypy_cache", ".ruff_cache"}
_SAME_MOMENT_SECONDS = 1


class Edit(NamedTuple):
    """When a file or folder last changed."""

    time: float
    path: str


class CodeState:
    """The code of a project, as it is now."""

    def __init__(self, project: Project, reports: Collection[Path] = ()) -> None:
        self._root = project.root
        self._top = project.tree.repository or project.root
        if project.tree.repository:
            listed = set(_files_known_to_git(self._top))
        else:
            listed = {project.root / path for path in project.tree.files}
        candidates = listed.difference(reports)
        self._files = {file for file in candidates if _NOT_CODE.isdisjoint(file.relative_to(self._top).parts)}

    def digest(self) -> str:
        """Return a digest of the names and the content of all files."""
        rows = []
        for file in sorted(self._files):
            with suppress(OSError):  # git also lists a file that has been deleted
                rows.append(f"{file.relative_to(self._top).as_posix()}\0{_content_digest(file)}")
        return digest_of(rows)

    def last_edit(self) -> Edit:
        """Return the latest edit. Only its folder shows that a file was deleted or renamed."""
        folders = {self._top}
        for file in self._files:
            folders.update(file.parents[: len(file.parts) - len(self._top.parts)])
        edits = [Edit(time=0, path="")]
        for file in self._files:
            with suppress(OSError):
                status = file.lstat()
                # A copy may keep the time of its source, but not the time of its last change of status.
                edits.append(Edit(time=max(status.st_mtime, status.st_ctime), path=self._shown(file)))
        for folder in folders:
            with suppress(OSError):
                if not self._has_only_gained_output(folder, folders):
                    edits.append(Edit(time=folder.stat().st_mtime, path=f"{self._shown(folder)}/"))
        return max(edits)

    def _has_only_gained_output(self, folder: Path, code_folders: set[Path]) -> bool:
        """Return whether the folder's time is that at which a cache, a report or the like appeared in it."""
        changed_at = folder.stat().st_mtime
        for entry in folder.iterdir():
            is_output = entry.name != ".git" and entry not in self._files and entry not in code_folders
            if is_output and 0 <= entry.lstat().st_ctime - changed_at < _SAME_MOMENT_SECONDS:
                return True
        return False

    def _shown(self, path: Path) -> str:
        return Path(os.path.relpath(path, self._root)).as_posix()


def _files_known_to_git(top: Path) -> Iterator[Path]:
    """Yield the tracked and the untracked files, also those of submodules and nested repositories."""
    for path in git.split_nul(git.git(top, "ls-files", "-z", "--cached", "--others", "--exclude-standard")):
        file = top / path
        if not file.is_symlink() and os.path.exists(file / ".git"):
            yield from _files_known_to_git(file)
        else:
            yield file


def _content_digest(file: Path) -> str:
    if file.is_symlink():
        return os.readlink(file)
    if not file.is_file():  # reading a pipe would never end
        raise FileNotFoundError(file)
    with file.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()
