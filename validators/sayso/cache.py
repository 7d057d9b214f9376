"""What was derived from a file, kept until the file changes. Losing any of it changes no answer."""

import os
import sqlite3
import time
from collections.abc import Iterable
from contextlib import closing, suppress
from pathlib import Path
from zlib import adler32, crc32

FORMAT = 1

_SECOND = 1_000_000_000


def folder_for(root: Path) -> Path:
    """The project's own cache folder. Two worktrees have two roots, and so two caches."""
    base = os.environ.get("SAYSO_CACHE_DIR")
    if not base:
        from platformdirs import user_cache_dir

        base = user_cache_dir("sayso", appauthor=False)
    name = os.fsencode(root)
    return Path(base, f"v{FORMAT}", f"{root.name[:40]}-{crc32(name):08x}{adler32(name):08x}").absolute()


def stamp(path: str) -> str | None:
    """A text that changes whenever the file does, or None if no such text can be trusted yet."""
    try:
        status = os.stat(path)
    except OSError:
        return None
    # A second write within one tick of the file system's clock would leave the same times behind.
    changed = status.st_ctime_ns if os.name == "posix" else status.st_mtime_ns
    tick = _SECOND // 50 if changed % _SECOND else 2 * _SECOND
    if abs(time.time_ns() - changed) < tick:
        return None
    return f"{status.st_size}:{status.st_mtime_ns}:{status.st_ctime_ns}:{status.st_ino}"


def code_stamp(*folders: Path) -> str:
    """A text that changes with the code in these folders, so that an upgrade outdates what the old code stored."""
    files = sorted(
        f"{entry.name}:{entry.stat().st_size}:{entry.stat().st_mtime_ns}"
        for folder in folders
        for entry in os.scandir(folder)
        if entry.name.endswith(".py")
    )
    return f"{crc32(' '.join(files).encode()):08x}"


def discard(database: Path) -> None:
    for suffix in ("", "-journal", "-wal", "-shm"):
        with suppress(OSError):
            os.unlink(f"{database}{suffix}")


def is_passing(error: sqlite3.Error) -> bool:
    """Whether another process is in the way, rather than the database being unusable."""
    return getattr(error, "sqlite_errorcode", 0) & 0xFF in (sqlite3.SQLITE_BUSY, sqlite3.SQLITE_LOCKED)


class Store:
    """Bytes by path, each with the stamp that they were derived under. It never raises."""

    def __init__(self, database: Path) -> None:
        self._database = database

    def load(self) -> dict[str, tuple[str, bytes]]:
        if not os.path.exists(self._database):
            return {}
        try:
            with closing(sqlite3.connect(self._database, timeout=2)) as connection:
                rows = connection.execute("SELECT path, stamp, value, checksum FROM entries")
                # SQLite notices a damaged structure, but not a damaged value.
                return {
                    os.fsdecode(path): (stamp.decode(), value)
                    for path, stamp, value, checksum in rows
                    if crc32(value, crc32(path + stamp)) == checksum
                }
        except (sqlite3.Error, TypeError, ValueError) as error:
            self._recover_from(error)
            return {}

    def save(self, entries: dict[str, tuple[str, bytes]], gone: Iterable[str]) -> None:
        rows = ((os.fsencode(path), stamp.encode(), value) for path, (stamp, value) in entries.items())
        try:
            self._database.parent.mkdir(parents=True, exist_ok=True, mode=0o700)
            with closing(sqlite3.connect(self._database, timeout=2)) as connection, connection:
                connection.execute("PRAGMA synchronous = OFF")
                connection.execute("PRAGMA page_size = 32768")
                connection.execute("CREATE TABLE IF NOT EXISTS entries (path PRIMARY KEY, stamp, value, checksum)")
                connection.executemany("DELETE FROM entries WHERE path = ?", ((os.fsencode(path),) for path in gone))
                connection.executemany(
                    "INSERT OR REPLACE INTO entries VALUES (?, ?, ?, ?)",
                    ((path, stamp, value, crc32(value, crc32(path + stamp))) for path, stamp, value in rows),
                )
        except (sqlite3.Error, OSError, ValueError) as error:
            self._recover_from(error)

    def _recover_from(self, error: Exception) -> None:
        if not (isinstance(error, sqlite3.Error) and is_passing(error)):
            discard(self._database)
