"""Many small entries that are always loaded together."""

import json
from io import BytesIO

from sayso.base.cache.packing import digest, pack
from sayso.base.cache.store import Store

TableEntries = dict[str, tuple[str, bytes]]  # for each path, a stamp and the line that was derived under it

_RECENT_ONE_IN = 20  # the main part is rewritten once one entry in this many is recent


class Table:
    """One line of bytes for each path, with the stamp that it was derived under. `name` says what all lines rest on.

    Recent entries go to a small second part, so that one edit does not rewrite the large one.
    Any mix of old and new entries may come back: only its stamp says whether an entry holds.
    """

    def __init__(self, kind: str, name: str) -> None:
        self._store = Store(kind)
        self._main_key = digest(name)
        self._recent_key = f"{self._main_key} recent"
        self._main_entries: TableEntries = {}

    def load(self) -> TableEntries:
        """Return the stored entries, or none if the cache is missing or damaged."""
        parts = self._store.get_many([self._main_key, self._recent_key])
        self._main_entries = _unpacked(parts.get(self._main_key))
        return self._main_entries | _unpacked(parts.get(self._recent_key))

    def save(self, entries: TableEntries) -> None:
        """Store the entries. If few are new since `load`, only those are written."""
        recent = {path: entry for path, entry in entries.items() if self._main_entries.get(path) is not entry}
        if len(recent) * _RECENT_ONE_IN < len(entries):
            self._store.put_many({self._recent_key: _packed(recent)})
        else:
            self._store.put_many({self._main_key: _packed(entries), self._recent_key: b""})
            self._main_entries = dict(entries)


def _packed(entries: TableEntries) -> bytes:
    """Return a header with all paths and their stamps, and then one line for each path."""
    stamps = [stamp for stamp, _ in entries.values()]
    lines = [line for _, line in entries.values()]
    return b"".join([pack([list(entries), stamps]), *lines])


def _unpacked(packed: bytes | None) -> TableEntries:
    if not packed:
        return {}
    header, *lines = BytesIO(packed)
    paths, stamps = json.loads(header)
    return dict(zip(paths, zip(stamps, lines, strict=True), strict=True))
