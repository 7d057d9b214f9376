"""What was derived from a file, kept until the file changes. Losing any of it changes no answer."""

import json
import os
import sys
from contextlib import suppress
from functools import cache as memoised
from hashlib import blake2b
from importlib.util import find_spec
from pathlib import Path
from zlib import adler32, crc32

from sayso.base.files import PACKAGE_FOLDER, write_atomically

FORMAT = 1

Entries = dict[str, tuple[str, bytes]]

_ENCODER = json.JSONEncoder(separators=(",", ":"), default=dict, check_circular=False)
_SECOND = 1_000_000_000


def folder_for(root: Path) -> Path:
    """The project's own cache folder. Two worktrees have two roots, and so two caches."""
    base = os.environ.get("SAYSO_CACHE_DIR")
    if not base:
        from platformdirs import user_cache_dir

        base = user_cache_dir("sayso", appauthor=False)
    name = os.fsencode(root)
    return Path(base, f"v{FORMAT}", f"{root.name[:40]}-{crc32(name):08x}{adler32(name):08x}").absolute()


def stamp(path: str, since: int) -> str | None:
    """A text that changes whenever the file does.

    It is None unless the file has been at rest from `since` (in nanoseconds) on,
    so that it stands for whatever was read from the file since then.
    """
    try:
        status = os.stat(path)
    except OSError:
        return None
    # A second write within one tick of the file system's clock would leave the same times behind.
    changed = _changed(status)
    tick = _SECOND // 50 if changed % _SECOND else 2 * _SECOND
    if changed > since - tick:
        return None
    return f"{status.st_size}:{status.st_mtime_ns}:{status.st_ctime_ns}:{status.st_ino}"


def _changed(status: os.stat_result) -> int:
    """Any program can set the modification time, and reproducible builds do."""
    return status.st_ctime_ns if os.name == "posix" else status.st_mtime_ns


@memoised
def package_stamp() -> str:
    """Return a text that changes with any of Sayso's code, so that an upgrade outdates what the old code stored.

    It is worked out once, so it describes the code that is running even if an upgrade replaces it under a server.
    """
    parts = [folder_stamp(PACKAGE_FOLDER), sys.version]
    markdown_parser = find_spec("pyromark")
    if markdown_parser and markdown_parser.origin:
        parts.append(str(os.stat(markdown_parser.origin).st_mtime_ns))
    return f"{crc32(' '.join(parts).encode()):08x}"


def folder_stamp(top: Path) -> str:
    """Return a text that changes when a Python file below `top` is added, removed or written."""
    sources = []
    for folder, subfolders, names in os.walk(top):
        subfolders[:] = [name for name in subfolders if name != "__pycache__"]
        for name in names:
            if name.endswith(".py"):
                path = f"{folder}/{name}"
                sources.append(f"{path}:{_changed(os.stat(path))}")
    listing = " ".join(sorted(sources))
    return f"{crc32(os.fsencode(listing)):08x}"


def digest(text: str) -> str:
    return blake2b(text.encode(errors="backslashreplace"), digest_size=12).hexdigest()


def pack(value: object) -> bytes:
    """Records and plain data as one line of JSON."""
    return f"{_ENCODER.encode(value)}\n".encode()


class Store:
    """One line of bytes for each path, with the stamp that it was derived under. It never raises.

    A file is replaced whole and opens with a checksum, so parallel runs need no lock, and a damaged one counts
    as none. Recent entries go to a small second file, so that one edit does not rewrite the large one.
    Any mix of old and new entries may come back: only its stamp says whether an entry holds.
    """

    def __init__(self, root: Path, name: str) -> None:
        folder = folder_for(root)
        self._main, self._recent = folder / name, folder / f"{name}.recent"
        self._settled: Entries = {}

    def load(self) -> Entries:
        self._settled = _read(self._main)
        return self._settled | _read(self._recent)

    def save(self, entries: Entries) -> None:
        recent = {path: entry for path, entry in entries.items() if self._settled.get(path) is not entry}
        with suppress(OSError):
            self._main.parent.mkdir(parents=True, exist_ok=True, mode=0o700)
            if len(recent) * 20 < len(entries):
                _write(self._recent, recent)
            else:
                _write(self._main, entries)
                self._recent.unlink(missing_ok=True)


def _read(file: Path) -> Entries:
    try:
        with file.open("rb", buffering=1 << 16) as stream:
            checksum, *lines = stream
    except (OSError, ValueError):
        return {}
    if not lines or checksum != _checksum(lines):
        return {}
    paths, stamps = json.loads(lines[0])
    return dict(zip(paths, zip(stamps, lines[1:], strict=True), strict=True))


def _write(file: Path, entries: Entries) -> None:
    lines = [pack([list(entries), [stamp for stamp, _ in entries.values()]]), *(line for _, line in entries.values())]
    write_atomically(file, b"".join([_checksum(lines), *lines]), durable=False)


def _checksum(lines: list[bytes]) -> bytes:
    checksum = 0
    for line in lines:
        checksum = crc32(line, checksum)
    return b"%08x\n" % checksum
