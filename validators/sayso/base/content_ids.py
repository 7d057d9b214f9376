"""Naming a file's content by its git blob id, which is the same in every worktree, clone and branch."""

import os
import time
from collections.abc import Collection, Iterable, Mapping
from contextlib import AbstractContextManager, nullcontext, suppress
from functools import cached_property
from hashlib import sha1
from pathlib import Path

from sayso.base import cache
from sayso.base.files import MAX_BYTES, TooLarge, Unreadable, read_bytes
from sayso.base.forking import meanwhile

_NOT_KNOWN = ("", b"")
_MIN_FILES_FOR_ANOTHER_CORE = 3000  # stamping fewer costs less than forking


def blob_id(content: bytes) -> str:
    """Return the id that git gives to these very bytes."""
    blob = sha1(b"blob %d\0" % len(content), usedforsecurity=False)
    blob.update(content)
    return blob.hexdigest()


class ContentIds:
    """The ids of the files in one checkout. A file's stamp is the shortcut to its id, so only a changed one is read."""

    def __init__(self, root: Path, *, remembered: bool) -> None:
        """A checkout that is opened only once is not `remembered`."""
        self._root = root
        self._root_with_slash = f"{root}/"
        self._is_remembered = remembered
        self.opened_at = time.time_ns()
        self._stamps: dict[str, str | None] = {}
        self._ids: dict[str, str | None] = {}
        self._news: dict[str, tuple[str, str]] = {}  # the stamps and ids that are not stored yet

    def stamp(self, path: str) -> str | None:
        """Return a text that changes whenever the file does, or None if it is missing or has only just changed."""
        if path not in self._stamps:
            self._stamps[path] = cache.stamp(self._root_with_slash + path, self.opened_at)
        return self._stamps[path]

    def known_paths(self, endings: tuple[str, ...]) -> list[str]:
        """Return the files with these endings whose ids an earlier run has stored."""
        return [path for path in self._known if path.endswith(endings)]

    def stamping_ahead(self, paths: Collection[str]) -> AbstractContextManager[None]:
        """Return a context during which another core stamps these files."""
        if len(paths) < _MIN_FILES_FOR_ANOTHER_CORE:
            return nullcontext()

        def stamp_all() -> bytes:
            return " ".join([self.stamp(path) or "" for path in paths]).encode()

        def take(stamps: bytes) -> None:
            taken = zip(paths, stamps.decode().split(" "), strict=True)
            self._stamps = {path: stamp for path, stamp in taken if stamp} | self._stamps

        return meanwhile(stamp_all, take)

    def stamp_of_all(self, paths: list[str]) -> str | None:
        """Return one stamp for many files, or None if one of them is missing or has only just changed."""
        return cache.stamp_of_all(self._root, paths, self.opened_at)

    def of(self, path: str) -> str | None:
        """Return a file's id, or None if it cannot be read or has only just changed."""
        if path not in self._ids:
            try:
                self._ids[path] = self._identify(path, MAX_BYTES)
            except TooLarge:  # nothing reads it whole, so any text that changes with it will do
                self.vouch_for(path, cache.digest(f"{self._root_with_slash}{path} {self.stamp(path)}"))
        return self._ids[path]

    def identify_small(self, paths: Iterable[str], largest: int) -> dict[str, int]:
        """Identify the files of at most `largest` bytes, and return the sizes of the others that have no id yet."""
        sizes = {}
        for path in paths:
            if path in self._ids:
                continue
            try:
                self._ids[path] = self._identify(path, largest)
            except TooLarge:
                with suppress(OSError):
                    sizes[path] = os.path.getsize(self._root_with_slash + path)
        return sizes

    def learn(self, stamps_and_ids: Mapping[str, tuple[str, str]]) -> None:
        """Take the ids of files that were hashed elsewhere, each with the stamp that it had before and after."""
        for path, (stamp, content_id) in stamps_and_ids.items():
            self._stamps[path] = stamp
            self._ids[path] = content_id
        self._news.update(stamps_and_ids)

    def vouch_for(self, path: str, content_id: str) -> None:
        """Take an id that was worked out after the file's stamp was taken, unless the file has changed since."""
        self._ids[path] = None
        stamp = self.stamp(path)
        if stamp and self.is_unchanged(path):
            self.learn({path: (stamp, content_id)})

    def is_unchanged(self, path: str) -> bool:
        """Return whether a file still has the content that its id names. Ask this before storing what was read."""
        stamp = self.stamp(path)
        return stamp is not None and stamp == cache.stamp(self._root_with_slash + path, self.opened_at)

    def remember(self, present: Iterable[str]) -> None:
        """Store the way from each stamp to its id, and forget the project's files that are not `present`."""
        if not self._news or not self._is_remembered:
            return
        known = self._known
        for path, (stamp, content_id) in self._news.items():
            known[path] = (stamp, f"{content_id}\n".encode())
        for path in set(known).difference(present):
            if not path.startswith("../"):
                del known[path]
        self._table.save(known)
        self._news.clear()

    @cached_property
    def _table(self) -> cache.Table:
        return cache.Table("ids", str(self._root))

    @cached_property
    def _known(self) -> cache.TableEntries:
        return self._table.load() if self._is_remembered else {}

    def _identify(self, path: str, largest: int) -> str | None:
        """Return a file's id. Raise `TooLarge` if it has to be read for that, and is over `largest` bytes."""
        stamp = self.stamp(path)
        if stamp is None:
            return None
        known_stamp, line = self._known.get(path, _NOT_KNOWN)
        if known_stamp == stamp:
            return line[:-1].decode()
        try:
            content_id = blob_id(read_bytes(self._root_with_slash + path, largest))
        except TooLarge:
            raise
        except Unreadable:
            return None
        if not self.is_unchanged(path):
            return None
        self._news[path] = (stamp, content_id)
        return content_id
