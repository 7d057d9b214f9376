"""Giving one file new content, but only if it still holds the content that is expected."""

import errno
import os
import shutil
import stat
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from sayso.project.writing.renaming import exchange, rename_to_free_name


class ChangedMeanwhile(Exception):
    """Someone else has changed the file, and Sayso has left it as they did."""


class Access(NamedTuple):
    """Whose a file is, and who may use it."""

    mode: int
    user: int
    group: int

    @classmethod
    def of(cls, path: Path) -> "Access":
        status = path.stat()
        return cls(mode=stat.S_IMODE(status.st_mode), user=status.st_uid, group=status.st_gid)


def content_of(path: Path) -> bytes | None:
    """Return a file's bytes, or None if there is no regular file."""
    if not path.is_file():
        return None
    return path.read_bytes()


def swap_content(
    path: Path, expected: bytes | None, content: bytes | None, *, spare: Path, access: Access | None = None
) -> None:
    """Replace `expected` with `content`, where None stands for no file, or raise `ChangedMeanwhile`.

    `spare` is a free name in the same folder. If this fails or is killed, a file may be left there.
    `access` is for a file that is created.
    """
    if content_of(path) != expected:
        raise ChangedMeanwhile
    if content is None:
        _remove(path, expected, spare)
    elif expected is None:
        _create(path, content, spare, access)
    else:
        _replace(path, expected, content, spare)


def give_to_owner_of_parent(path: Path) -> None:
    """Keep what root makes in a user's folder, as an agent in a container does, from being root's."""
    if os.name == "posix" and os.geteuid() == 0:
        parent = path.parent.stat()
        with suppress(OSError):  # some file systems have no owners
            os.chown(path, parent.st_uid, parent.st_gid)


def sync_folder(folder: Path) -> None:
    """Make the names in a folder last through a power cut, where the system allows that."""
    with suppress(OSError):
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)


def _remove(path: Path, expected: bytes | None, spare: Path) -> None:
    rename_to_free_name(path, spare)
    if content_of(spare) != expected:
        rename_to_free_name(spare, path)
        raise ChangedMeanwhile
    spare.unlink()


def _create(path: Path, content: bytes, spare: Path, access: Access | None) -> None:
    if os.path.lexists(path):
        raise OSError(errno.EINVAL, "Not a regular file", str(path))
    _write_new(spare, content, private=access is not None)
    if access:
        _try_to_give(spare, access)
        spare.chmod(access.mode)
    else:
        give_to_owner_of_parent(spare)
    try:
        rename_to_free_name(spare, path)
    except FileExistsError:
        raise ChangedMeanwhile from None


def _replace(path: Path, expected: bytes, content: bytes, spare: Path) -> None:
    _write_new(spare, content, private=True)
    if not _try_to_give(spare, Access.of(path)):
        # Only root can give a file away, so another user's file keeps its owner only if it is written in place.
        spare.unlink()
        _overwrite(path, expected, content)
        return
    shutil.copystat(path, spare)  # the mode, access lists and extended attributes
    os.utime(spare)

    if not exchange(spare, path):
        if content_of(path) != expected:
            raise ChangedMeanwhile
        spare.replace(path)
    elif content_of(spare) == expected:
        spare.unlink()
    else:
        # It was saved in the moment between the comparison and the swap.
        exchange(spare, path)
        raise ChangedMeanwhile


def _overwrite(path: Path, expected: bytes, content: bytes) -> None:
    if not os.access(path, os.W_OK):
        reason = f"It belongs to user {path.stat().st_uid}, and you may not write to it. Make it yours with chown"
        raise PermissionError(errno.EACCES, reason, str(path))
    with path.open("r+b") as file:
        if file.read() != expected:
            raise ChangedMeanwhile
        file.seek(0)
        file.write(content)
        file.truncate()
        os.fsync(file.fileno())


def _write_new(path: Path, content: bytes, *, private: bool) -> None:
    mode = 0o600 if private else 0o666
    with open(path, "xb", opener=lambda name, flags: os.open(name, flags, mode)) as file:
        file.write(content)
        file.flush()
        os.fsync(file.fileno())


def _try_to_give(path: Path, access: Access) -> bool:
    """Give a file the user and group of `access`, and return whether it has them now."""
    present = Access.of(path)
    if (present.user, present.group) == (access.user, access.group):
        return True
    try:
        os.chown(path, access.user, access.group)
    except OSError:
        return False
    return True
