"""Renames that cannot overwrite a file unseen. Linux has them, and Python does not offer them."""

import ctypes
import errno
import os
import sys
from pathlib import Path

_RENAME_NOREPLACE = 1
_RENAME_EXCHANGE = 2
_AT_FDCWD = -100
_UNSUPPORTED = (errno.ENOSYS, errno.EINVAL, errno.EOPNOTSUPP)


def exchange(one: Path, other: Path) -> bool:
    """Swap two files in one step. Return False, and do nothing, if this file system cannot."""
    return _renameat2(one, other, _RENAME_EXCHANGE)


def rename_to_free_name(old: Path, new: Path) -> None:
    """Rename a file or folder. Raise `FileExistsError` if something has the new name."""
    if not _is_respelling(old, new):
        if _renameat2(old, new, _RENAME_NOREPLACE):
            return
        if os.path.lexists(new):
            raise FileExistsError(errno.EEXIST, os.strerror(errno.EEXIST), str(new))
    old.rename(new)


def exists_as_spelt(path: Path) -> bool:
    """Return whether there is something of exactly this name, even on a file system that ignores case."""
    return os.path.lexists(path) and path.name in os.listdir(path.parent)


def _is_respelling(old: Path, new: Path) -> bool:
    """On a file system that ignores case, a new spelling of the same name seems to be taken."""
    return str(old).lower() == str(new).lower() and not exists_as_spelt(new)


def _renameat2(old: Path, new: Path, flags: int) -> bool:
    if sys.platform != "linux":
        return False
    renameat2 = getattr(ctypes.CDLL(None, use_errno=True), "renameat2", None)
    if renameat2 is None:
        return False
    if renameat2(_AT_FDCWD, os.fsencode(old), _AT_FDCWD, os.fsencode(new), flags) == 0:
        return True
    code = ctypes.get_errno()
    if code in _UNSUPPORTED:
        return False
    raise OSError(code, os.strerror(code), str(old))
