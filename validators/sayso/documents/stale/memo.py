"""Answers that are kept between runs, each under a stamp for all that it rests on."""

import json
from typing import Any

from sayso.base import cache
from sayso.project.project import Project

_MOST_ENTRIES = 200_000


class Memo:
    """One cache file of plain data. An answer comes back only under the stamp that it was stored with."""

    def __init__(self, project: Project, name: str, stamp: str = "") -> None:
        self._project = project
        self._store = cache.Table(f"stale-{name}", str(project.root))
        self._stamp = f"{cache.code_stamp()} {stamp}"
        self._entries = self._store.load()
        self._has_changed = False

    def get(self, key: str, stamp: str = "") -> Any:
        """Return the answer, or None if there is none that still holds."""
        stored_stamp, packed = self._entries.get(key, ("", b""))
        if stored_stamp != f"{self._stamp} {stamp}":
            return None
        return json.loads(packed)

    def put(self, key: str, answer: object, stamp: str = "") -> None:
        self._entries[key] = (f"{self._stamp} {stamp}", cache.pack(answer))
        self._has_changed = True

    def save(self) -> None:
        """Write the file, if there is anything new."""
        if self._has_changed and self._project.is_cached:
            current = [item for item in self._entries.items() if item[1][0].startswith(self._stamp)]
            self._store.save(dict(current[-_MOST_ENTRIES:]))
            self._has_changed = False
