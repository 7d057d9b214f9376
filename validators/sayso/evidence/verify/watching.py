"""Noticing the edits that are made and taken back while a command runs."""

import os
import posixpath
import re
import time
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import NamedTuple

from sayso.base.paths import basename, parent
from sayso.evidence.verify.file_events import FileEvents
from sayso.git.command import find_top, git, split_nul
from sayso.git.repository import Repository

_SECOND = 1_000_000_000
_CLOCK_TICK = 0.02  # in seconds. A file's times come from a coarse clock.
# Such as `tmpa1b2.py`, `out.temp.json`, `.#a.py` and `vite.config.ts.timestamp-1.mjs`, but not `template.py`.
_TEMPORARY_NAME = re.compile(r"^[.#~]|(?<![a-z])(?:tmp|temp(?![a-z])|timestamp-|bundled_)", re.IGNORECASE)
# Tests make and delete such files all the time.
_DATA_SUFFIXES = {"", ".txt", ".log", ".out", ".csv", ".json", ".xml", ".html", ".png", ".jpg", ".pdf", ".zip", ".gz"}


class _Stamp(NamedTuple):
    """What the file system knows of a file. No edit can leave all of it as it was."""

    inode: int
    size: int
    modified: int
    changed: int


class Watch:
    """Watches files from its creation until `stop`. `covers` says whether a new file would be among them."""

    def __init__(self, repository: Repository, paths: Iterable[str], covers: Callable[[str], bool]) -> None:
        self._repository = repository
        self._covers = covers
        self._stamps = {path: _stamp(repository.top, path) for path in paths}
        self._folders = _folders_of(self._stamps)
        _outwait_coarse_clocks([stamp for stamp in self._stamps.values() if stamp])
        self._events = FileEvents(repository.top, self._folders)

    def stop(self) -> None:
        self._events.stop()

    def written_paths(self) -> set[str]:
        """Return the files that were written or replaced, whatever they hold now, and those that came and went."""
        written = {path for path in self._stamps if self._was_written(path)}
        replaced_folders = self._events.written & self._folders
        return written | replaced_folders | self._passing_files()

    def _was_written(self, path: str) -> bool:
        before = self._stamps[path]
        after = _stamp(self._repository.top, path)
        if path in self._events.written:
            return True
        if not before or not after or not self._events.is_complete:
            return before != after
        # `touch`, `chmod` and a new hard link change the times too. Only the events tell them from a write.
        if path in self._events.restamped:
            after = after._replace(modified=before.modified)
        return after._replace(changed=before.changed) != before

    def _passing_files(self) -> set[str]:
        """Return the files that came and went and look like the project's own. Tools make many others."""
        suffixes = {_suffix(path) for path in self._stamps} - _DATA_SUFFIXES
        paths = {
            path
            for path in self._events.written - self._stamps.keys()
            if _suffix(path) in suffixes
            and not _TEMPORARY_NAME.search(basename(path))
            and not os.path.lexists(self._repository.top / path)
            and self._covers(path)
        }
        return paths - self._ignored(paths)

    def _ignored(self, paths: set[str]) -> set[str]:
        """Return the paths that git ignores, by the rules of the repository or submodule that holds each."""
        paths_by_top: dict[Path | None, dict[str, str]] = {}
        for path in paths:
            file = Path(os.path.normpath(self._repository.top / path))
            paths_by_top.setdefault(find_top(file.parent), {})[str(file)] = path
        ignored: set[str] = set()
        for top, files in paths_by_top.items():
            if top:
                request = os.fsencode("".join(f"{file}\0" for file in files))
                settings = {"GIT_LITERAL_PATHSPECS": "0"}  # `check-ignore` refuses them
                answer = git(top, "check-ignore", "--stdin", "-z", stdin=request, env=settings, ok=(0, 1, 128))
                ignored.update(files[file] for file in split_nul(answer))
        return ignored


def _stamp(top: Path, path: str) -> _Stamp | None:
    try:
        status = os.lstat(os.path.join(top, path))  # several times as quick as with `Path`
    except OSError:
        return None
    return _Stamp(inode=status.st_ino, size=status.st_size, modified=status.st_mtime_ns, changed=status.st_ctime_ns)


def _suffix(path: str) -> str:
    return posixpath.splitext(path)[1]


def _folders_of(paths: Iterable[str]) -> set[str]:
    """Return the folders that hold the files. Inside the repository, those above them count too."""
    folders = {""}
    for path in paths:
        folder = parent(path)
        if folder.startswith(".."):
            folders.add(folder)
        while folder not in folders:
            folders.add(folder)
            folder = parent(folder)
    return folders


def _outwait_coarse_clocks(stamps: list[_Stamp]) -> None:
    """Wait until an edit would give each file other times than it has, even to git, which reads whole seconds.

    Git takes care of a file that was modified in this second, but not of one whose time was set back.
    """
    now = time.time_ns()
    fresh = [stamp for stamp in stamps if 0 <= now // _SECOND - stamp.changed // _SECOND <= 1]
    if not fresh:
        return
    pause = _CLOCK_TICK
    if any(stamp.modified // _SECOND < stamp.changed // _SECOND == now // _SECOND for stamp in fresh):
        pause += 1 - now % _SECOND / _SECOND
    time.sleep(pause)
