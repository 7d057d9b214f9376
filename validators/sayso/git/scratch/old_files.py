"""Read files as they were before a change, and put them back in a scratch copy."""

import os
import shutil
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from sayso.base.errors import CannotTell
from sayso.git.objects import EXECUTABLE_MODE, SYMLINK_MODE, FileChange, read_blobs
from sayso.git.scratch.copy import ScratchCopy
from sayso.git.snapshot import Snapshot

_LFS_POINTER = b"version https://git-lfs."


class OldFile(NamedTuple):
    """A changed file with its former content, which is None if the change added it."""

    change: FileChange
    content: bytes | None


def read_old_file(snapshot: Snapshot, change: FileChange) -> OldFile:
    """Return a file as it stood in the working tree before a change that led to the snapshot.

    The original repository is asked, because only its settings have the filters that its files need.
    """
    if not change.old.exists:
        return OldFile(change=change, content=None)
    repository = snapshot.repository
    (stored,) = read_blobs(repository, [change.old.blob])
    if not change.old.is_file:
        return OldFile(change=change, content=stored)
    content = repository.run("cat-file", "--filters", f"--path={change.old.path}", change.old.blob)
    if not change.new.is_file:
        return OldFile(change=change, content=content)

    present = (repository.top / change.new.path).read_bytes()
    if content.startswith(_LFS_POINTER) and not present.startswith(_LFS_POINTER):
        raise CannotTell("missing-content", f"Git LFS lacks the old {change.old.path}.", "Run `git lfs fetch --all`.")
    # Where git converts line ends, a checkout may have other ones than the present file, and they are not the fix.
    (stored_now,) = read_blobs(repository, [change.new.blob], snapshot.env)
    is_converted = b"\r\n" not in stored + stored_now and content.replace(b"\r\n", b"\n") == stored
    if is_converted and b"\r\n" in present:
        content = stored.replace(b"\n", b"\r\n")
    elif is_converted:
        content = stored
    return OldFile(change=change, content=content)


def put_back(copy: ScratchCopy, files: Sequence[OldFile]) -> None:
    """Make these files in the copy what they were. Those in a folder shared with the original stay as they are."""
    # The added ones go first, since one may stand where a folder was.
    for file in sorted(files, key=lambda file: file.content is not None):
        path = file.change.old.path
        if not copy.owns(path):
            continue
        if file.content is None:
            _remove(copy.top / path)
        else:
            _write(copy.top / path, file.content, file.change)


def _remove(file: Path) -> None:
    file.unlink(missing_ok=True)
    with suppress(OSError):  # Python would import an empty folder
        os.removedirs(file.parent)


def _write(file: Path, content: bytes, change: FileChange) -> None:
    is_executable = change.old.mode == EXECUTABLE_MODE
    if change.old.mode == change.new.mode:
        is_executable = os.access(file, os.X_OK)  # with core.fileMode off, git's mode may not be the file's
    if file.is_dir() and not file.is_symlink():
        shutil.rmtree(file)
    file.unlink(missing_ok=True)
    file.parent.mkdir(parents=True, exist_ok=True)
    if change.old.mode == SYMLINK_MODE:
        file.symlink_to(os.fsdecode(content))
        return
    file.write_bytes(content)
    if is_executable:
        file.chmod(0o755)
