"""What an editing command did, or with `dry_run` would do."""

from collections.abc import Sequence
from typing import NamedTuple

from sayso.documents.editing.transaction import Change


class Note(NamedTuple):
    path: str
    message: str


class Move(NamedTuple):
    old: str
    new: str


class Outcome(NamedTuple):
    dry_run: bool
    created: list[str]
    changed: list[str]  # under the names that they had before any move
    moved: list[Move]
    undecided: list[Note]  # what is left for a person
    removed: Sequence[str] = ()


def conclude(change: Change, undecided: Sequence[Note] = (), *, dry_run: bool) -> Outcome:
    if not dry_run:
        change.commit()
    created = [path for path in change.paths if change.creates(path)]
    changed = [path for path in change.paths if not change.creates(path) and not change.removes(path)]
    removed = [path for path in change.paths if change.removes(path)]
    return Outcome(dry_run, created, changed, [Move(*move) for move in change.moves], sorted(undecided), removed)
