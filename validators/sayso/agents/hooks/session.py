"""What a hook remembers of one session. It is a cache: without it, something is at worst said again."""

import json
from contextlib import suppress
from pathlib import Path
from typing import Any

from sayso.base import cache
from sayso.base.files import write_atomically


class Session:
    """The facts that the hook has noted about one session of one agent."""

    def __init__(self, root: Path, name: str) -> None:
        self._file = cache.folder_for(root) / "sessions" / cache.digest(name)
        self.facts: dict[str, Any] = {}
        with suppress(OSError, ValueError, TypeError):
            self.facts = dict(json.loads(self._file.read_bytes()))

    def note(self, **facts: Any) -> None:
        """Remember these facts for later calls of the hook."""
        self.facts |= facts
        with suppress(OSError):
            cache.make_private(self._file.parent)
            write_atomically(self._file, cache.pack(self.facts), durable=False)

    def tell_once(self, texts: dict[str, str]) -> list[str]:
        """Return the texts whose keys have not come up in this session, and remember that they now have."""
        told = self.facts.get("told", [])
        known = set(told)
        untold = {}
        for key, text in texts.items():
            digest = cache.digest(key)
            if digest not in known:
                untold[digest] = text
        if untold:
            self.note(told=[*told, *untold])
        return list(untold.values())
