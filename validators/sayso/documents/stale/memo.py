"""Answers that are kept between runs, each under a stamp for all that it rests on."""

import json
from typing import Any

from sayso.base import cache
from sayso.project.project import Project

_MOST_ENTRIES = 200_000


class Memo:
    """Plain data that all checkouts share which give the same `name`. An answer comes back only under its own stamp."""

    def __init__(self, project: Project, kind: str, name: str) -> None:
        self._project = project
        self._table = cache.Table(f"stale-{kind}", name)
        self._entries = self._table.load()
        self._has_changed = False

    def get(self, key: str, stamp: str = "") -> Any:
        """Return the answer, or None if there is none that still holds."""
        entry = self._entries.get(key)
        if entry is None or entry[0] != stamp:
            return None
        return json.loads(entry[1])

    def put(self, key: str, answer: object, stamp: str = "") -> None:
        entry = (stamp, cache.pack(answer))
        if self._entries.get(key) != entry:
            self._entries.pop(key, None)  # the newest come last, and are the last to be dropped
            self._entries[key] = entry
            self._has_changed = True

    def save(self) -> None:
        """Store the answers, if any is new."""
        if self._has_changed and self._project.is_cached:
            newest = list(self._entries.items())[-_MOST_ENTRIES:]
            self._table.save(dict(newest))
            self._has_changed = False
