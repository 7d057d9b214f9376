"""The folders in which a user's indexes lie. Each belongs to one checkout, which alone writes to it.

A label beside each index says roughly what it holds. It is only a hint: the index itself says what it is good for.
"""

import json
import os
import time
from array import array
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from sayso.base import cache
from sayso.base.cache.folders import shared_folder
from sayso.base.files import write_atomically
from sayso.documents.routing.index_contents import IndexContents

_DATABASE = "index.sqlite"
_LABEL = "label"
_SKETCH_ITEM = "I"  # the type code of an array of 32-bit hashes
_USE_NOTED_EVERY = 600  # seconds


class IndexFolder(NamedTuple):
    """The folder of one index. It need not exist, and may vanish at any moment."""

    path: Path

    @classmethod
    def of(cls, root: Path) -> "IndexFolder":
        """Return the folder that belongs to a checkout."""
        return cls(_all_indexes() / cache.folder_for(root).name)

    @property
    def database(self) -> Path:
        return self.path / _DATABASE

    def write_label(self, root: Path, contents: IndexContents) -> None:
        """Tell other checkouts whose index this is, and what it holds."""
        header = cache.pack([cache.code_stamp(), str(root)])
        sketch = array(_SKETCH_ITEM, contents.sketch)
        with suppress(OSError):
            write_atomically(self.path / _LABEL, header + sketch.tobytes(), durable=False)

    def note_use(self) -> None:
        """Touch the folder, since a full cache drops the oldest first."""
        with suppress(OSError):
            if time.time() - self.path.stat().st_mtime > _USE_NOTED_EVERY:
                os.utime(self.path)

    def discard(self) -> None:
        from shutil import rmtree

        rmtree(self.path, ignore_errors=True)


class RelatedIndex(NamedTuple):
    """An index that holds some of the documents that are wanted."""

    folder: IndexFolder
    root: str  # of the checkout that it belongs to
    distance: int  # about how many documents would have to be added or removed


def related_indexes(contents: IndexContents) -> list[RelatedIndex]:
    """Return the indexes that are less work to update than a new one is to build, the nearest first."""
    try:
        names = os.listdir(_all_indexes())
    except OSError:
        return []
    related = []
    for name in names:
        with suppress(OSError, ValueError, TypeError):
            index = _compare(IndexFolder(_all_indexes() / name), contents.sketch)
            if index:
                related.append(index)
    return sorted(related, key=lambda index: (index.distance, index.root))


def _compare(folder: IndexFolder, wanted: set[int]) -> RelatedIndex | None:
    """Return how far an index is from the wanted sketch, or None if it is of no use."""
    with open(folder.path / _LABEL, "rb") as label:
        code_stamp, root = json.loads(label.readline())
        if code_stamp != cache.code_stamp():
            return None
        sketch = array(_SKETCH_ITEM, label.read())
    shared = len(wanted.intersection(sketch))
    distance = len(wanted) + len(sketch) - 2 * shared
    if distance >= len(wanted):
        return None
    return RelatedIndex(folder=folder, root=str(root), distance=distance)


def _all_indexes() -> Path:
    return shared_folder() / "indexes"
