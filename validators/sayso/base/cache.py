"""The cache keeps what was derived from a file until the file changes. Losing any of it changes no answer."""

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

CacheEntries = dict[str, tuple[str, bytes]]  # for each path, a stamp and the line that was derived under it

_ENCODER = json.JSONEncoder(separators=(",", ":"), default=dict, check_circular=False)
_READ_BUFFER_BYTES = 64 * 1024
_MAX_NAME_LENGTH = 40
_RECENT_ONE_IN = 20  # the main file is rewritten once one entry in this many is recent

# These are in nanoseconds. A tick is the longest step that a file system's clock may take.
_SECOND = 1_000_000_000
_FINE_TICK = _SECOND // 50
_COARSE_TICK = 2 * _SECOND


def folder_for(root: Path) -> Path:
    """Return the project's own cache folder. Two worktrees have two roots, and so two caches."""
    cache_home = os.environ.get("SAYSO_CACHE_DIR")
    if not cache_home:
        from platformdirs import user_cache_dir

        cache_home = user_cache_dir("sayso", appauthor=False)
    root_bytes = os.fsencode(root)
    name = f"{root.name[:_MAX_NAME_LENGTH]}-{crc32(root_bytes):08x}{adler32(root_bytes):08x}"
    return Path(cache_home, f"v{FORMAT}", name).absolute()


def stamp(path: str, since: int) -> str | None:
    """Return a text that changes whenever the file does.

    It is None unless the file has been at rest from `since` (in nanoseconds) on,
    so that it stands for whatever was read from the file since then.
    """
    try:
        status = os.stat(path)
    except OSError:
        return None
    if not _is_at_rest(_change_time(status), since):
        return None
    return f"{status.st_size}:{status.st_mtime_ns}:{status.st_ctime_ns}:{status.st_ino}"


def stamp_of_all(folder: Path, paths: list[str], since: int) -> str | None:
    """Return one stamp for many files in a folder. It rests on their times alone, and so is quicker than `stamp`."""
    start = f"{folder}/"
    try:
        times = [_change_time(os.stat(start + path)) for path in paths]
    except OSError:
        return None
    if times and not _is_at_rest(max(times), since):
        return None
    return str(hash(tuple(times)))


def _is_at_rest(changed_at: int, since: int) -> bool:
    # A second write within one tick of the file system's clock would leave the same times behind.
    is_whole_second = changed_at % _SECOND == 0
    tick = _COARSE_TICK if is_whole_second else _FINE_TICK
    return changed_at <= since - tick


def _change_time(status: os.stat_result) -> int:
    # Any program can set the modification time, and reproducible builds do.
    if os.name == "posix":
        return status.st_ctime_ns
    return status.st_mtime_ns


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
    pending = [str(top)]
    while pending:
        for entry in os.scandir(pending.pop()):
            if entry.name.endswith(".py"):
                sources.append(f"{entry.path}:{_change_time(entry.stat())}")
            elif entry.name != "__pycache__" and entry.is_dir():
                pending.append(entry.path)
    listing = " ".join(sorted(sources))
    return f"{crc32(os.fsencode(listing)):08x}"


def digest(text: str) -> str:
    """Return a short hash of the text, for use in a stamp or a key."""
    return blake2b(text.encode(errors="backslashreplace"), digest_size=12).hexdigest()


def pack(value: object) -> bytes:
    """Encode records and plain data as one line of JSON."""
    return f"{_ENCODER.encode(value)}\n".encode()


class CacheStore:
    """A cache that holds one line of bytes for each path, with the stamp that it was derived under.

    It never raises. A file is replaced whole and opens with a checksum, so parallel runs need no lock, and a damaged
    one counts as none. Recent entries go to a small second file, so that one edit does not rewrite the large one.
    Any mix of old and new entries may come back: only its stamp says whether an entry holds.
    """

    def __init__(self, root: Path, name: str) -> None:
        folder = folder_for(root)
        self._main_file = folder / name
        self._recent_file = folder / f"{name}.recent"
        self._main_entries: CacheEntries = {}

    def load(self) -> CacheEntries:
        """Return the stored entries, or none if the cache is missing or damaged."""
        self._main_entries = _read_entries(self._main_file)
        return self._main_entries | _read_entries(self._recent_file)

    def save(self, entries: CacheEntries) -> None:
        """Store the entries. If few are new since `load`, only those are written."""
        recent = {path: entry for path, entry in entries.items() if self._main_entries.get(path) is not entry}
        with suppress(OSError):
            self._main_file.parent.mkdir(parents=True, exist_ok=True, mode=0o700)
            if len(recent) * _RECENT_ONE_IN < len(entries):
                _write_entries(self._recent_file, recent)
            else:
                _write_entries(self._main_file, entries)
                self._recent_file.unlink(missing_ok=True)


def _read_entries(file: Path) -> CacheEntries:
    try:
        with file.open("rb", buffering=_READ_BUFFER_BYTES) as stream:
            checksum, *lines = stream
    except (OSError, ValueError):
        return {}
    if not lines or checksum != _checksum(lines):
        return {}
    header, *values = lines
    paths, stamps = json.loads(header)
    entries = zip(stamps, values, strict=True)
    return dict(zip(paths, entries, strict=True))


def _write_entries(file: Path, entries: CacheEntries) -> None:
    """Write a checksum, a header with all paths and their stamps, and then one line for each path."""
    paths = list(entries)
    stamps = [entry_stamp for entry_stamp, _ in entries.values()]
    values = [value for _, value in entries.values()]
    lines = [pack([paths, stamps]), *values]
    write_atomically(file, b"".join([_checksum(lines), *lines]), durable=False)


def _checksum(lines: list[bytes]) -> bytes:
    checksum = 0
    for line in lines:
        checksum = crc32(line, checksum)
    return b"%08x\n" % checksum
