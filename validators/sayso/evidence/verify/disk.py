"""Reading files that no git tree describes: those outside the repository, and those that a filter alters."""

import hashlib
import os
import stat
from pathlib import Path

from sayso.base.errors import CannotTell
from sayso.base.paths import basename
from sayso.git.command import split_nul
from sayso.git.objects import EXECUTABLE_MODE, SYMLINK_MODE, FileVersion
from sayso.git.repository import Repository

_MOST_FILES = 20_000
_LARGEST_READ = 50_000_000  # in bytes. Size and time stand for the content of a larger file.
_NOT_CONTENT = {".git", ".venv", "node_modules", "__pycache__", ".pytest_cache", ".mypy_cache", ".ruff_cache"}
# These keep all of a file, so its blob changes whenever it does.
_FAITHFUL_FILTERS = ("unspecified", "unset", "set", "lfs", "git-crypt", "crypt")


def read_version(top: Path, path: str) -> FileVersion | None:
    """Return the state of a file or a link on the disk, or None if there is neither."""
    file = top / path
    try:
        status = file.lstat()
        if stat.S_ISLNK(status.st_mode):
            return FileVersion(path=path, mode=SYMLINK_MODE, blob=os.readlink(file))
        if not stat.S_ISREG(status.st_mode):
            return None
        mode = EXECUTABLE_MODE if status.st_mode & stat.S_IXUSR else "100644"
        if status.st_size > _LARGEST_READ:
            return FileVersion(path=path, mode=mode, blob=f"{status.st_size} {status.st_mtime_ns} {status.st_ctime_ns}")
        with file.open("rb") as stream:
            return FileVersion(path=path, mode=mode, blob=hashlib.file_digest(stream, "sha256").hexdigest())
    except OSError:
        return None


def paths_below(folder: Path, link: str, top: Path) -> list[str]:
    """Return the files and links below a folder to which `link` leads, without caches, packages and `top`."""
    if basename(link) in _NOT_CONTENT:
        return []
    paths: list[str] = []
    for place, folders, files in os.walk(folder):
        folders[:] = [name for name in folders if name not in _NOT_CONTENT and Path(place, name) != top]
        links = [name for name in folders if os.path.islink(os.path.join(place, name))]
        paths += [Path(place, name).relative_to(folder).as_posix() for name in [*files, *links]]
        if len(paths) > _MOST_FILES:
            message = f"The link {link} leads to over {_MOST_FILES:,} files outside the repository."
            fix = "List it in .gitignore, or leave it out of the check's `paths` with `!`."
            raise CannotTell("too-many-files", message, fix)
    return paths


def filtered_files(repository: Repository, paths: list[str]) -> list[FileVersion]:
    """Return the state on the disk of those files in which a clean filter could hide an edit from git."""
    request = os.fsencode("".join(f"{path}\0" for path in paths))
    fields = split_nul(repository.run("check-attr", "--stdin", "-z", "filter", stdin=request))
    filters = dict(zip(fields[::3], fields[2::3], strict=True))
    versions = [read_version(repository.top, path) for path in paths if filters[path] not in _FAITHFUL_FILTERS]
    return [version for version in versions if version]
