"""What was derived from a file, kept until the file changes. Losing any of it changes no answer."""

import json
import os
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from zlib import adler32, crc32

from sayso.files import write_atomically

FORMAT = 1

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
    changed = status.st_ctime_ns if os.name == "posix" else status.st_mtime_ns
    tick = _SECOND // 50 if changed % _SECOND else 2 * _SECOND
    if changed > since - tick:
        return None
    return f"{status.st_size}:{status.st_mtime_ns}:{status.st_ctime_ns}:{status.st_ino}"


def code_stamp(*folders: Path) -> str:
    """A text that changes with the code in these folders, so that an upgrade outdates what the old code stored."""
    sources = (os.path.join(at, name) for top in folders for at, _, names in os.walk(top) for name in names)
    files = sorted(f"{path}:{os.stat(path).st_mtime_ns}" for path in sources if path.endswith(".py"))
    return f"{crc32(os.fsencode(' '.join(files))):08x}"


def pack(value: object) -> bytes:
    """Records and plain data as one line of JSON."""
    return _ENCODER.encode(value).encode()


class Store:
    """One line of bytes for each path, with the stamp that it was derived under. It never raises.

    The file is replaced whole and opens with a checksum, so parallel runs need no lock,
    and a damaged or half-written file counts as none.
    """

    def __init__(self, root: Path, name: str) -> None:
        self._file = folder_for(root) / name

    def load(self) -> dict[str, tuple[str, bytes]]:
        try:
            data = self._file.read_bytes()
        except OSError:
            return {}
        if data[:9] != b"%08x\n" % crc32(memoryview(data)[9:]):
            return {}
        _, index, *values = data.split(b"\n")
        paths, stamps = json.loads(index)
        return dict(zip(paths, zip(stamps, values, strict=True), strict=True))

    def save(self, entries: Mapping[str, tuple[str, bytes]]) -> None:
        index = json.dumps([list(entries), [stamp for stamp, _ in entries.values()]]).encode()
        data = b"\n".join([index, *(value for _, value in entries.values())])
        with suppress(OSError):
            self._file.parent.mkdir(parents=True, exist_ok=True, mode=0o700)
            write_atomically(self._file, b"%08x\n%b" % (crc32(data), data), durable=False)
