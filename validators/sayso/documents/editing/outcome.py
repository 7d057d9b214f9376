"""What an editing command did, or with `dry_run` would do."""

from collections.abc import Sequence
from typing import NamedTuple

from sayso.documents.editing.transaction import Change


class Note(NamedTuple):
    """Something about a file that a command leaves for a person to decide or do."""

    path: str
    message: str


class Move(NamedTuple):
    old: str
    new: str


class Outcome(NamedTuple):
    """The answer of every command that edits files."""

    dry_run: bool
    created: list[str]
    changed: list[str]  # under the names that they had before any move
    moved: list[Move]
    undecided: list[Note]
    removed: Sequence[str] = ()


def conclude(change: Change, undecided: Sequence[Note] = (), *, dry_run: bool) -> Outcome:
    """Write a change, unless this is a dry run, and return what it does to each file."""
    if not dry_run:
        change.commit()
    paths = change.paths
    return Outcome(
        dry_run=dry_run,
        created=[path for path in paths if change.creates(path)],
        changed=[path for path in paths if not change.creates(path) and not change.removes(path)],
        moved=[Move(old, new) for old, new in change.moves],
        undecided=sorted(undecided),
        removed=[path for path in paths if change.removes(path)],
    )
