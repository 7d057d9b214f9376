"""What an editing command did, or with `dry_run` would do."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from sayso.documents.editing.transaction import Transaction


class Note(NamedTuple):
    """Something about a file that a command leaves for a person to decide or do."""

    path: str
    message: str


class Move(NamedTuple):
    old: str
    new: str


class EditOutcome(NamedTuple):
    """The answer of every command that edits files."""

    dry_run: bool
    created: list[str]
    changed: list[str]  # under the names that they had before any move
    moved: list[Move]
    undecided: list[Note]
    removed: Sequence[str] = ()
    without_contact: Sequence[str] = ()  # the documents of owners whom nobody can reach


def commit_and_report(transaction: Transaction, undecided: Sequence[Note] = (), *, dry_run: bool) -> EditOutcome:
    """Write a change, unless this is a dry run, and return what it does to each file."""
    if not dry_run:
        transaction.commit()
    paths = transaction.paths
    return EditOutcome(
        dry_run=dry_run,
        created=[path for path in paths if transaction.creates(path)],
        changed=[path for path in paths if not transaction.creates(path) and not transaction.removes(path)],
        moved=[Move(old, new) for old, new in transaction.moves],
        undecided=sorted(undecided, key=_reading_order),
        removed=[path for path in paths if transaction.removes(path)],
    )


def _reading_order(note: Note) -> tuple[str, int, str]:
    line = re.match(r"Line (\d+)", note.message)
    return note.path, int(line[1]) if line else 0, note.message
