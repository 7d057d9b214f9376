"""What one checkout's last run noted of each page, so that an unchanged file is neither read nor looked up."""

from collections.abc import Collection, Mapping
from pathlib import Path

from sayso.base import cache
from sayso.project.packed_page import SUMMARY

_KEY = slice(SUMMARY.stop, -1)  # a note is one line, with the summary and then the key


class PageNotes:
    """The summary and the key of each page, under a stamp that says for which state of its file they hold."""

    def __init__(self, root: Path, *, remembered: bool) -> None:
        """A checkout that is opened only once is not `remembered`."""
        self._table = cache.Table("page-notes", str(root))
        self._is_remembered = remembered
        self._entries = self._table.load() if remembered else {}

    @property
    def paths(self) -> Collection[str]:
        """The pages that have a note."""
        return self._entries.keys()

    def take(self, stamps: Mapping[str, str]) -> tuple[dict[str, bytes], dict[str, str]]:
        """Return the summaries and the keys of the pages that still have these stamps, and forget all others."""
        holding = {}
        summaries = {}
        keys = {}
        for path, entry in self._entries.items():
            stamp, note = entry
            if stamp == stamps.get(path):
                holding[path] = entry
                summaries[path] = note[SUMMARY]
                keys[path] = note[_KEY].decode()
        self._entries = holding
        return summaries, keys

    def save(self, stamps: Mapping[str, str], *, summaries: Mapping[str, bytes], keys: Mapping[str, str]) -> None:
        """Note the pages that have these stamps, beside those that were taken."""
        if not stamps or not self._is_remembered:
            return
        for path, stamp in stamps.items():
            self._entries[path] = (stamp, b"%b%b\n" % (summaries[path], keys[path].encode()))
        self._table.save(self._entries)
