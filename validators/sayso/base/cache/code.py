"""The stamp of the code that derives what the cache holds."""

import os
import sys
from contextlib import suppress
from functools import cache as memoised
from hashlib import blake2b
from pathlib import Path

from sayso.base.cache.folders import make_private, shared_folder
from sayso.base.cache.packing import digest
from sayso.base.cache.stamps import change_time
from sayso.base.files import PACKAGE_FOLDER, write_atomically

# The libraries whose output is stored, by how their names start.
_PARSERS = ("markdown", "pathspec", "pymdown", "pyromark", "python_frontmatter", "pyyaml", "selectolax", "tree_sitter")
_INSTALLED_SUFFIX = ".dist-info"


@memoised
def code_stamp() -> str:
    """Return a text that follows the content of Sayso's code and the versions of its parsers, wherever they lie.

    It is worked out once, so it describes the code that is running even if an upgrade replaces it under a server.
    """
    python = (sys.implementation.name, *sys.version_info[:3])
    return digest(f"{content_stamp(PACKAGE_FOLDER)} {python} {_installed_parsers()}")


def content_stamp(package: Path) -> str:
    """Return a hash of the Python files in a package. They are read again only if their times have changed."""
    times = _change_times(package)
    note = shared_folder() / "code" / digest(str(times))
    with suppress(OSError, ValueError):
        stamp, checksum = note.read_text(encoding="ascii").split()
        if checksum == digest(stamp):
            return stamp

    stamp = _hash_of(package, sorted(times))
    with suppress(OSError):
        make_private(note.parent)
        write_atomically(note, f"{stamp} {digest(stamp)}".encode(), durable=False)
    return stamp


def _change_times(package: Path) -> dict[str, int]:
    """Return when each Python file of a package last changed, by its location."""
    times = {}
    pending = [str(package)]
    while pending:
        for entry in os.scandir(pending.pop()):
            if entry.name.endswith(".py"):
                times[entry.path] = change_time(entry.stat())
            elif entry.name != "__pycache__" and entry.is_dir():
                pending.append(entry.path)
    return times


def _hash_of(package: Path, locations: list[str]) -> str:
    whole = blake2b(digest_size=12)
    for location in locations:
        name = location.removeprefix(str(package))
        with open(location, "rb") as file:
            whole.update(b"%b\0%b\0" % (os.fsencode(name), file.read()))
    return whole.hexdigest()


def _installed_parsers() -> list[str]:
    """Return the name and version of each parser. Asking `importlib.metadata` would take as long as a whole run."""
    installed: set[str] = set()
    for folder in sys.path:
        with suppress(OSError):
            installed.update(name.lower() for name in os.listdir(folder) if name.endswith(_INSTALLED_SUFFIX))
    return sorted(name for name in installed if name.startswith(_PARSERS))
