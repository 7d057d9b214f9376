"""Hearing from Linux what happens to the files of some folders. Other systems tell nothing.

watchdog would serve, but it either watches every ignored folder too, or takes a scarce inotify instance for each one.
"""

import ctypes
import os
import select
import struct
import sys
import threading
from collections.abc import Collection
from contextlib import suppress
from pathlib import Path

from sayso.base.paths import child

# From inotify(7).
_MODIFY = 0x2
_ATTRIB = 0x4
_MOVED_TO = 0x80
_CREATE = 0x100
_OVERFLOW = 0x4000
_HEADER = struct.Struct("iIII")  # the watch, what happened, a cookie, and the length of the name
_READ_BYTES = 256 * 1024
_LIMIT_FILE = Path("/proc/sys/fs/inotify/max_user_watches")
_LOWEST_LIMIT = 8192


class FileEvents:
    """Listens from its creation until `stop`. Paths start at `top`."""

    def __init__(self, top: Path, folders: Collection[str]) -> None:
        self.written: set[str] = set()  # also those that were created, or renamed to
        self.restamped: set[str] = set()  # as by `touch` and `chmod`
        self.is_complete = False
        self._folders: dict[int, str] = {}
        self._listener: threading.Thread | None = None
        # The command may need watches too, as may the user's editor.
        if sys.platform == "linux" and len(folders) <= _most_watches() // 2:
            self._start(top, folders)

    def stop(self) -> None:
        if self._listener:
            os.close(self._stop_writer)
            self._listener.join()
            os.close(self._stop_reader)
            os.close(self._events)

    def _start(self, top: Path, folders: Collection[str]) -> None:
        libc = ctypes.CDLL(None)
        self._events = libc.inotify_init1(os.O_NONBLOCK | os.O_CLOEXEC)
        if self._events < 0:
            return
        wanted = _MODIFY | _ATTRIB | _MOVED_TO | _CREATE
        for folder in folders:
            watch = libc.inotify_add_watch(self._events, os.fsencode(os.path.join(top, folder)), wanted)
            self._folders[watch] = folder
        self.is_complete = -1 not in self._folders
        self._stop_reader, self._stop_writer = os.pipe()
        self._listener = threading.Thread(target=self._listen, daemon=True)
        self._listener.start()

    def _listen(self) -> None:
        ready: list[int] = []
        while self._stop_reader not in ready:
            ready, _, _ = select.select([self._events, self._stop_reader], [], [])
            with suppress(BlockingIOError):
                while True:
                    self._note(os.read(self._events, _READ_BYTES))

    def _note(self, events: bytes) -> None:
        position = 0
        while position < len(events):
            watch, happened, _cookie, length = _HEADER.unpack_from(events, position)
            position += _HEADER.size + length
            name = os.fsdecode(events[position - length : position].rstrip(b"\0"))
            if happened & _OVERFLOW:
                self.is_complete = False
            elif name and happened & _ATTRIB:
                self.restamped.add(child(self._folders[watch], name))
            elif name:
                self.written.add(child(self._folders[watch], name))


def _most_watches() -> int:
    try:
        return int(_LIMIT_FILE.read_text())
    except (OSError, ValueError):
        return _LOWEST_LIMIT
