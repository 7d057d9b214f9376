"""Many small entries that are always loaded together."""

import json
from io import BytesIO

from sayso.base.cache.packing import digest, pack
from sayso.base.cache.store import Store

TableEntries = dict[str, tuple[str, bytes]]  # for each path, a stamp and the line that was derived under it

_RECENT_ONE_IN = 20  # the main part is rewritten once one entry in this many is recent
_RECENT_ONE_IN_IF_SHARED = 5  # since that costs every other checkout something


class Table:
    """One line of bytes for each path, with the stamp that it was derived under. `name` says what all lines rest on.

    Recent entries go to a small second part, so that one edit does not rewrite the large one.
    Any mix of old and new entries may come back: only its stamp says whether an entry holds.
    """

    def __init__(self, kind: str, name: str, *, shared_by: str = "") -> None:
        """If several checkouts use the table, `shared_by` names this one. Its recent entries are then its own."""
        self._store = Store(kind)
        self._main_key = digest(name)
        self._recent_key = f"{self._main_key} recent {digest(shared_by)}"
        self._recent_one_in = _RECENT_ONE_IN_IF_SHARED if shared_by else _RECENT_ONE_IN
        self._main_entries: TableEntries = {}

    def load(self) -> TableEntries:
        """Return the stored entries, or none if the cache is missing or damaged."""
        parts = self._store.get_many([self._main_key, self._recent_key])
        self._main_entries = _unpacked(parts.get(self._main_key))
        return self._main_entries | _unpacked(parts.get(self._recent_key))

    def save(self, entries: TableEntries) -> bool:
        """Store the entries. If few are new since `load`, only those are written. Return whether all were."""
        main_entry = self._main_entries.get
        recent = {path: entry for path, entry in entries.items() if main_entry(path) is not entry}
        if len(recent) * self._recent_one_in < len(entries):
            self._store.put_many({self._recent_key: _packed(recent)})
            return False
        self._store.put_many({self._main_key: _packed(entries), self._recent_key: b""})
        self._main_entries = dict(entries)
        return True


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
