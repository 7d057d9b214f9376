"""Watch the files of the scratch copy in which a probe runs."""

import os
from collections.abc import Iterator, Sequence
from pathlib import Path

from sayso import git
from sayso.base.globs import Globs
from sayso.git.scratch.copy import REBUILT_FOLDERS, ScratchCopy

FileStamps = dict[str, tuple[int, int]]  # the time of the last change and the size, by path

_UNWATCHED_FOLDERS = (".git", "node_modules", *REBUILT_FOLDERS)


def remove_code(copy: ScratchCopy) -> None:
    """Remove from the copy each file that git does not ignore. What says that a file is ignored stays."""
    paths = [path for path in file_stamps(copy) if os.path.basename(path) != ".gitignore"]
    for path in set(paths) - _ignored_by_git(copy, paths):
        (copy.top / path).unlink()


def file_stamps(copy: ScratchCopy) -> FileStamps:
    """Return the stamp of each file in the copy."""
    stamps = {}
    for folder, subfolders, names in os.walk(copy.top):
        subfolders[:] = [name for name in subfolders if name not in _UNWATCHED_FOLDERS]
        for name in names:
            file = Path(folder, name)
            status = file.lstat()
            stamps[file.relative_to(copy.top).as_posix()] = (status.st_mtime_ns, status.st_size)
    return stamps


def written_since(
    copy: ScratchCopy, stamps_before: FileStamps, root: Path, writes: Sequence[str]
) -> Iterator[tuple[str, bytes]]:
    """Yield the path from `root` and the content of each file that was written or removed, and that counts."""
    differing_stamps = stamps_before.items() ^ file_stamps(copy).items()
    touched_paths = sorted({path for path, _ in differing_stamps})
    ignored_paths = _ignored_by_git(copy, touched_paths)
    wanted = Globs(writes)
    for path in touched_paths:
        file = copy.top / path
        path_from_root = Path(os.path.relpath(file, root)).as_posix()
        if path in ignored_paths and not wanted.match(path_from_root):
            continue
        if file.is_file() and not file.is_symlink():
            yield path_from_root, file.read_bytes()
        else:
            yield path_from_root, b"<no file>\n"


def _ignored_by_git(copy: ScratchCopy, paths: list[str]) -> set[str]:
    listing = os.fsencode("".join(f"{path}\0" for path in paths))
    env = {"GIT_LITERAL_PATHSPECS": "0"}  # check-ignore refuses literal pathspecs
    output = git.git(copy.top, "check-ignore", "-z", "--stdin", stdin=listing, ok=(0, 1), env=env)
    return set(git.split_nul(output))
