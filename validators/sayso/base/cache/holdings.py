"""Which files and folders are certainly the cache's. Its folder may hold the user's too, so no symlink is followed."""

import os
import re
import stat
from collections.abc import Iterator
from contextlib import ExitStack, suppress
from enum import StrEnum
from pathlib import Path
from shutil import rmtree
from typing import NamedTuple

from sayso.base.cache import database
from sayso.base.cache.folders import FORMAT, home

_BLOCK_BYTES = 512
_SESSIONS = "sessions"
_TEMPORARY = r"\.sayso-[0-9a-f]{12}\.tmp"  # what a killed writer leaves
_NOTE = re.compile(rf"[0-9a-f]{{24}}|{_TEMPORARY}")
_FOLDER = re.compile(r"(?s)(?:.*-)?[0-9a-f]{24}")
_OLD_FOLDER = re.compile(r"(?s).*-[0-9a-f]{16}")
_IN_OLD_FOLDER = re.compile(
    r"(?:pages|links|bodies|records|symbols|policy|commits|events|stale-[a-z-]+)(?:\.recent)?"
    rf"|index\.sqlite(?:-journal)?|sessions|base|base\.lock|\.DS_Store|{_TEMPORARY}"
)


class Part(StrEnum):
    STORE = "store"
    INDEXES = "indexes"
    CHECKOUTS = "checkouts"
    SESSIONS = "sessions"
    CODE = "code"
    OLD_FORMAT = "old-format"


class Holding(NamedTuple):
    """A file or a folder of the cache that can only be dropped whole."""

    part: Part
    path: Path
    size: int
    used: float  # when it was last written or touched


def holdings() -> Iterator[Holding]:
    """Yield all that the cache holds, also while it is switched off."""
    for entry in _entries(home() / "v1"):
        if _is_old_folder(entry):
            yield _holding(Part.OLD_FORMAT, entry)
    for entry in _entries(home() / f"v{FORMAT}"):
        if entry.name in database.FILE_NAMES and entry.is_file(follow_symlinks=False):
            yield _holding(Part.STORE, entry)
        elif entry.name == "code":
            yield from _notes(Part.CODE, entry)
        elif entry.name == "indexes":
            yield from (_holding(Part.INDEXES, folder) for folder in _folders(entry))
        elif entry.name == "checkouts":
            for folder in _folders(entry):
                yield from _checkout_holdings(folder)


def remove(holding: Holding) -> bool:
    """Remove a holding unless another process has locked it, and return whether it is gone."""
    with suppress(OSError), ExitStack() as held:  # a lock's timeout is an OSError too
        if not stat.S_ISDIR(holding.path.lstat().st_mode):
            holding.path.unlink()
            return True
        for entry in _entries(holding.path):
            if entry.name.endswith(".lock") and entry.is_file(follow_symlinks=False):
                from filelock import FileLock

                held.enter_context(FileLock(entry.path, timeout=0))
        rmtree(holding.path, ignore_errors=True)
        if holding.part is Part.OLD_FORMAT:
            holding.path.parent.rmdir()  # which fails until the last folder has gone
    return not os.path.lexists(holding.path)


def _checkout_holdings(folder: os.DirEntry[str]) -> Iterator[Holding]:
    """Yield each session by itself, since a checkout that is in use gathers them without end. Then yield the rest."""
    sessions = list(_notes(Part.SESSIONS, Path(folder, _SESSIONS)))
    yield from sessions
    whole = _holding(Part.CHECKOUTS, folder)
    yield whole._replace(size=whole.size - sum(session.size for session in sessions))


def _notes(part: Part, folder: os.PathLike[str]) -> Iterator[Holding]:
    for entry in _entries(folder):
        if _NOTE.fullmatch(entry.name) and entry.is_file(follow_symlinks=False):
            yield _holding(part, entry)


def _folders(parent: os.PathLike[str]) -> list[os.DirEntry[str]]:
    named = [entry for entry in _entries(parent) if _FOLDER.fullmatch(entry.name)]
    return [entry for entry in named if entry.is_dir(follow_symlinks=False)]


def _is_old_folder(entry: os.DirEntry[str]) -> bool:
    if not _OLD_FOLDER.fullmatch(entry.name) or not entry.is_dir(follow_symlinks=False):
        return False
    return all(_IN_OLD_FOLDER.fullmatch(inner.name) for inner in _entries(entry))


def _holding(part: Part, top: os.DirEntry[str]) -> Holding:
    size = 0
    used = 0.0
    pending = [top]
    while pending:
        entry = pending.pop()
        with suppress(OSError):
            status = entry.stat(follow_symlinks=False)
            is_folder = stat.S_ISDIR(status.st_mode)
            size += max(status.st_size, getattr(status, "st_blocks", 0) * _BLOCK_BYTES)
            if is_folder:
                pending += _entries(entry)
            if entry is top or not is_folder:  # dropping a session changes the time of its folder
                used = max(used, status.st_mtime)
    return Holding(part=part, path=Path(top), size=size, used=used)


def _entries(folder: os.PathLike[str]) -> list[os.DirEntry[str]]:
    """Return what a folder holds, or nothing if it is a symlink or cannot be listed."""
    if os.path.islink(folder):
        return []
    try:
        return list(os.scandir(folder))
    except OSError:
        return []
