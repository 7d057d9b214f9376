"""Keeping protected names taken while a sandbox runs.

A mount protects only what exists. For an absent path `srt` would make an empty file, which git shows, and which
one sandbox removes from under another. So each absent path gets an empty folder, until the last sandbox has ended.
The sticky bit marks a stand-in, so that any later sandbox can clear up after a crash.
"""

import os
import stat
from collections.abc import Collection, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from sayso.agents.sandbox.errors import NoSandbox
from sayso.agents.vendors.table import AGENTS
from sayso.base.files import is_stand_in

STAND_IN_FILES = tuple(file for agent in AGENTS.values() for file in agent.needed_files)  # these get an empty file


@contextmanager
def standing_in(top: Path, protected: Collection[Path]) -> Iterator[None]:
    """Give each protected path that is absent from the worktree a stand-in."""
    import fcntl

    try:
        with _opened(top) as worktree:
            fcntl.flock(worktree, fcntl.LOCK_SH)
            for path in _with_their_folders(top, protected):
                _make_stand_in(path)
            yield
    finally:
        remove_stand_ins(top, protected)


def remove_stand_ins(top: Path, protected: Collection[Path]) -> None:
    """Remove the stand-ins, unless another sandbox still needs them. One that has been filled stays."""
    import fcntl

    with suppress(BlockingIOError, FileNotFoundError), _opened(top) as worktree:
        fcntl.flock(worktree, fcntl.LOCK_EX | fcntl.LOCK_NB)
        for path in reversed(_with_their_folders(top, protected)):
            if is_stand_in(path):
                _remove_or_unmark(path)


def _make_stand_in(path: Path) -> None:
    try:
        if any(path.match(file) for file in STAND_IN_FILES):
            path.touch(mode=0o666 | stat.S_ISVTX, exist_ok=False)
        else:
            path.mkdir(mode=0o777 | stat.S_ISVTX)
    except (FileExistsError, NotADirectoryError):
        return
    except OSError as error:
        fix = f"Check that you may write in {path.parent}."
        raise NoSandbox(f"{path} cannot be protected: {error.strerror}.", fix) from error


def _remove_or_unmark(path: Path) -> None:
    status = path.stat()
    if path.is_dir() and not any(path.iterdir()):
        path.rmdir()
    elif path.is_file() and not status.st_size:
        path.unlink()
    else:
        path.chmod(stat.S_IMODE(status.st_mode) & ~stat.S_ISVTX)


def _with_their_folders(top: Path, protected: Collection[Path]) -> list[Path]:
    """Return the real paths within the worktree, each after the folders that hold it."""
    real_paths = [Path(os.path.realpath(path)) for path in protected]
    all_paths = {folder for path in real_paths for folder in (path, *path.parents)}
    return sorted(path for path in all_paths if path.is_relative_to(top) and path != top)


@contextmanager
def _opened(folder: Path) -> Iterator[int]:
    descriptor = os.open(folder, os.O_RDONLY)
    try:
        yield descriptor
    finally:
        os.close(descriptor)
