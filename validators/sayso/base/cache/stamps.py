"""Telling from its times whether a file has changed, without reading it."""

import os
from pathlib import Path

# These are in nanoseconds. A tick is the longest step that a file system's clock may take.
_SECOND = 1_000_000_000
_FINE_TICK = _SECOND // 50
_COARSE_TICK = 2 * _SECOND
# Any program can set the modification time, and reproducible builds do. None can set the change time.
_HAS_CHANGE_TIMES = os.name == "posix"


def stamp(path: str, since: int) -> str | None:
    """Return a text that changes whenever the file does.

    It is None unless the file has been at rest from `since` (in nanoseconds) on,
    so that it stands for whatever was read from the file since then.
    """
    try:
        status = os.stat(path)
    except OSError:
        return None
    changed_at = status.st_ctime_ns if _HAS_CHANGE_TIMES else status.st_mtime_ns  # this runs for every file
    if changed_at > since - _COARSE_TICK and not _is_at_rest(changed_at, since):
        return None
    # Python hashes numbers alike in every run, and one number is quicker to write, store and compare than four.
    return hex(hash((status.st_size, status.st_mtime_ns, status.st_ctime_ns, status.st_ino)))


def stamp_of_all(folder: Path, paths: list[str], since: int) -> str | None:
    """Return one stamp for many files in a folder. It is quicker than a `stamp` for each."""
    start = f"{folder}/"
    try:
        statuses = [os.stat(start + path) for path in paths]
    except OSError:
        return None
    times = tuple(map(change_time, statuses))
    if times and not _is_at_rest(max(times), since):
        return None
    # Files keep their times when their folder is renamed, and a checkout gives many files the same.
    inodes = tuple(status.st_ino for status in statuses)
    return str(hash((times, inodes)))


def _is_at_rest(changed_at: int, since: int) -> bool:
    # A second write within one tick of the file system's clock would leave the same times behind.
    is_whole_second = changed_at % _SECOND == 0
    tick = _COARSE_TICK if is_whole_second else _FINE_TICK
    return changed_at <= since - tick


def change_time(status: os.stat_result) -> int:
    return status.st_ctime_ns if _HAS_CHANGE_TIMES else status.st_mtime_ns
