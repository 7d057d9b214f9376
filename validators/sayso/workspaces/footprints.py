"""The marks that a change leaves on a file, by which the few edits that bear on it are found among many.

A mark is a path, a mode, a blob, a line, or a run of neighbouring lines. To take a change back, an edit must remove
a mark that the change made, or restore one that it removed. The runs tell where in the file a line stands.
"""

from collections import Counter
from collections.abc import Hashable, Iterable
from itertools import pairwise
from typing import NamedTuple

from sayso.git.objects import FileChange, FileVersion

_CONTEXT = 2  # the longest run has this many lines besides a changed one
_EDGE = b"\0"  # it stands before the first line and after the last


class Footprint(NamedTuple):
    """The marks of which a change leaves more, and those of which it leaves fewer."""

    gained: set[Hashable]
    lost: set[Hashable]

    def opposite(self) -> "Footprint":
        """Return the footprint of taking the change back."""
        return Footprint(gained=self.lost, lost=self.gained)


def footprint_of(change: FileChange, old_text: bytes, new_text: bytes) -> Footprint:
    """Return the footprint of a change. A version that is no text is given as empty."""
    old_lines = [_EDGE, *old_text.splitlines(keepends=True), _EDGE]
    new_lines = [_EDGE, *new_text.splitlines(keepends=True), _EDGE]
    start = _skippable_lines(old_lines, new_lines)
    from_end = _skippable_lines(reversed(old_lines[start:]), reversed(new_lines[start:]))
    old_runs = _count_runs(old_lines[start : len(old_lines) - from_end])
    new_runs = _count_runs(new_lines[start : len(new_lines) - from_end])
    old_marks = _single_marks(change.old, old_text)
    new_marks = _single_marks(change.new, new_text)
    return Footprint(
        gained=(new_marks - old_marks).union(new_runs - old_runs),
        lost=(old_marks - new_marks).union(old_runs - new_runs),
    )


def _skippable_lines(old_lines: Iterable[bytes], new_lines: Iterable[bytes]) -> int:
    """Return how many of the first lines are the same on both sides, and in no run with a line that differs."""
    same = 0
    for old_line, new_line in zip(old_lines, new_lines, strict=False):
        if old_line != new_line:
            break
        same += 1
    return max(same - _CONTEXT, 0)


def _count_runs(lines: list[bytes]) -> Counter[Hashable]:
    runs: Counter[Hashable] = Counter(pairwise(lines))
    runs.update(zip(lines, lines[1:], lines[2:], strict=False))
    return runs


def _single_marks(version: FileVersion, text: bytes) -> set[Hashable]:
    return {("path", version.path), ("mode", version.mode), ("blob", version.blob), *text.splitlines()}
