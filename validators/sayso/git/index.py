"""The ids of large files in a new checkout, taken from git's index, which is quicker than hashing them.

The index has the id of a file as git would store it. That is the id of the bytes on disk only if git has converted
nothing, so a file is left out at the least doubt. No filter runs, and nothing is written or fetched.
"""

import os
import re
from collections.abc import Collection, Mapping
from pathlib import Path
from typing import NamedTuple

from sayso.base.paths import child, parent
from sayso.git.command import GitError, git, split_nul

# To ask git takes as long as it does to hash these amounts.
_BYTES_FOR_EACH_FILE = 20_000  # that is asked about
_BYTES_FOR_EACH_ENTRY = 10_000  # of the index
_BYTES_TO_START = 80_000_000

# These are in nanoseconds.
_SECOND = 1_000_000_000
_TICK = _SECOND // 50  # the longest step of a clock that shows parts of a second
_LENGTH_OF_A_CHECKOUT = 10 * _SECOND

_LOW_32_BITS = 0xFFFFFFFF  # all that the index keeps of a number
_SHA1_LENGTH = 40
_FILE_MODES = ("100644", "100755")
# Only these conversions can keep a file's size. That of line ends cannot.
_CONVERTING_ATTRIBUTES = ("filter", "ident", "working-tree-encoding")
_ENTRY = re.compile(
    r"(?P<mode>\d+) (?P<blob>\w+) (?P<stage>\d)\t(?P<path>[^\0]*)\0"
    r"  ctime: (?P<changed>\d+):(?P<changed_ns>\d+)\n"
    r"  mtime: (?P<modified>\d+):(?P<modified_ns>\d+)\n"
    r"  dev: \d+\tino: (?P<inode>\d+)\n.*\n"
    r"  size: (?P<size>\d+)\tflags: (?P<flags>\w+)\n"
)


class _Status(NamedTuple):
    """What the index notes of a file, so as to tell whether it has changed."""

    changed_at: int
    modified_at: int
    inode: int
    size: int


def recorded_ids(top: Path, sizes: Mapping[str, int], *, file_count: int) -> dict[str, str]:
    """Return the ids that the index vouches for, given the sizes of some files by their paths from the top.

    There are none unless asking is quicker than hashing, in a worktree with about `file_count` files.
    """
    cost = _BYTES_TO_START + file_count * _BYTES_FOR_EACH_ENTRY + len(sizes) * _BYTES_FOR_EACH_FILE
    if os.name != "posix" or sum(sizes.values()) < cost:
        return {}
    try:
        if _has_filter_driver(top):
            return {}
        ids = _of_untouched_files(top, sizes)
        converted = _with_conversion(top, ids)
        blob_sizes = _blob_sizes(top, ids.values())
    except (GitError, OSError):
        return {}
    return {path: blob for path, blob in ids.items() if path not in converted and blob_sizes[blob] == str(sizes[path])}


def _has_filter_driver(top: Path) -> bool:
    """Return whether a filter may have run. That of LFS shows in the size, since its blobs are short notes."""
    keys = split_nul(git(top, "config", "-z", "--name-only", "--get-regexp", r"^filter\.", ok=(0, 1)))
    return not all(key.startswith("filter.lfs.") for key in keys)


def _of_untouched_files(top: Path, paths: Collection[str]) -> dict[str, str]:
    """Return the blobs of the files that are as git's last checkout left them, under the same attributes."""
    places = git(top, "rev-parse", "--git-path", "index", "--git-path", "info")
    index_file, info_folder, *_ = os.fsdecode(places).split("\n")
    indexed_at = os.stat(top / index_file).st_mtime_ns  # first, since a later index would excuse more entries
    entries = list(_ENTRY.finditer(os.fsdecode(git(top, "ls-files", "--stage", "--debug", "-z"))))
    if not entries:
        return {}
    checked_out_at = max(map(_change_time, entries))
    if _last_change(top / info_folder, top / info_folder / "attributes") > checked_out_at:
        return {}

    # A file that was written again within one tick of being indexed would have the same times.
    period = range(checked_out_at - _LENGTH_OF_A_CHECKOUT, indexed_at - _TICK)
    attributes_changed_at: dict[str, int] = {}
    ids = {}
    for entry in entries:
        path = entry["path"]
        if path not in paths or not _is_plain(entry):
            continue
        noted = _noted_status(entry)
        if noted.changed_at not in period or noted != _current_status(top / path):
            continue
        if _last_change_of_attributes(top, parent(path), attributes_changed_at) <= checked_out_at:
            ids[path] = entry["blob"]
    return ids


def _is_plain(entry: re.Match[str]) -> bool:
    """Return whether an entry is a file with a SHA-1 id and a fine clock, not in conflict, and without a flag.

    The flags are assume-unchanged, skip-worktree and intent-to-add.
    """
    is_file = entry["mode"] in _FILE_MODES and len(entry["blob"]) == _SHA1_LENGTH
    return is_file and entry["changed_ns"] != "0" and entry["stage"] == "0" and entry["flags"] == "0"


def _change_time(entry: re.Match[str]) -> int:
    return int(entry["changed"]) * _SECOND + int(entry["changed_ns"])


def _noted_status(entry: re.Match[str]) -> _Status:
    return _Status(
        changed_at=_change_time(entry),
        modified_at=int(entry["modified"]) * _SECOND + int(entry["modified_ns"]),
        inode=int(entry["inode"]),
        size=int(entry["size"]),
    )


def _current_status(file: Path) -> _Status:
    status = os.lstat(file)
    return _Status(
        changed_at=status.st_ctime_ns,
        modified_at=status.st_mtime_ns,
        inode=status.st_ino & _LOW_32_BITS,
        size=status.st_size,
    )


def _last_change_of_attributes(top: Path, folder: str, known: dict[str, int]) -> int:
    """Return the last time at which a `.gitattributes` in or above a folder can have changed, come or gone."""
    if folder not in known:
        known[folder] = _last_change(top / folder, top / child(folder, ".gitattributes"))
        if folder:
            known[folder] = max(known[folder], _last_change_of_attributes(top, parent(folder), known))
    return known[folder]


def _last_change(*places: Path) -> int:
    return max((os.stat(place).st_ctime_ns for place in places if os.path.exists(place)), default=0)


def _with_conversion(top: Path, paths: Collection[str]) -> set[str]:
    request = os.fsencode("".join(f"{path}\0" for path in paths))
    fields = split_nul(git(top, "check-attr", "-z", "--stdin", *_CONVERTING_ATTRIBUTES, stdin=request))
    values = zip(fields[0::3], fields[2::3], strict=True)
    return {path for path, value in values if value != "unspecified"}


def _blob_sizes(top: Path, blobs: Collection[str]) -> dict[str, str]:
    """Return the size of each blob in digits, or `missing`."""
    request = "".join(f"{blob}\n" for blob in blobs).encode()
    output = git(top, "cat-file", "--buffer", "--batch-check=%(objectname) %(objectsize)", stdin=request)
    return dict(row.split(" ") for row in output.decode().splitlines())
