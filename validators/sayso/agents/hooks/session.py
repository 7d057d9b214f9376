"""What a hook remembers of one session. It is a cache: without it, something is at worst said again."""

import json
from contextlib import suppress
from pathlib import Path
from typing import Any

from sayso.base import cache
from sayso.base.files import write_atomically


class Session:
    def __init__(self, root: Path, name: str) -> None:
        self._file = cache.folder_for(root) / "sessions" / cache.digest(name)
        self.facts: dict[str, Any] = {}
        with suppress(OSError, ValueError, TypeError):
            self.facts = dict(json.loads(self._file.read_bytes()))

    def note(self, **facts: Any) -> None:
        self.facts |= facts
        with suppress(OSError):
            self._file.parent.mkdir(parents=True, exist_ok=True, mode=0o700)
            write_atomically(self._file, cache.pack(self.facts), durable=False)

    def untold(self, news: dict[str, str]) -> list[str]:
        """Those of these texts whose keys have not come up before. From now on they have."""
        told = self.facts.get("told", [])
        if fresh := {digest: text for key, text in news.items() if (digest := cache.digest(key)) not in told}:
            self.note(told=[*told, *fresh])
        return list(fresh.values())
