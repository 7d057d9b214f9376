"""The journal of what each run took away, written before it is taken.

A run is a folder, with one entry for each workspace.
"""

import json
from enum import StrEnum
from pathlib import Path
from typing import NamedTuple

from sayso.base.errors import UsageError
from sayso.base.files import write_atomically
from sayso.base.json_output import to_json
from sayso.git.repository import Repository

FORMAT = 1


class QuarantineState(StrEnum):
    """How far a workspace has come on its way into or out of the quarantine."""

    MOVING = "moving"  # out or back: either way, restoring makes it whole
    QUARANTINED = "quarantined"
    RESTORED = "restored"
    EMPTYING = "emptying"


class JournalEntry(NamedTuple):
    """All that is needed to bring one removed workspace back."""

    run: str
    number: int
    state: QuarantineState
    name: str
    branch: str | None
    sha: str
    reflog: str | None  # the content of the branch's reflog, where git keeps reflogs in files
    moves: list[list[str]]  # otherwise, the commit, time and message of each of its entries
    settings: list[list[str]]  # the key and value of each of the branch's git settings
    folders: list[list[str]]  # each with its place in the quarantine; relative paths are from the git folder

    @property
    def ref_prefix(self) -> str:
        """The start of the names of the refs that keep its commits from garbage collection."""
        return f"refs/sayso/quarantine/{self.run}/{self.number}/"


def folder_of_runs(repository: Repository) -> Path:
    return repository.sayso_folder / "quarantine"


def file_of(repository: Repository, entry: JournalEntry) -> Path:
    return folder_of_runs(repository) / entry.run / f"{entry.number}.json"


def write(repository: Repository, entry: JournalEntry, state: QuarantineState) -> JournalEntry:
    """Store the entry with a new state, and return it so."""
    entry = entry._replace(state=state)
    file = file_of(repository, entry)
    file.parent.mkdir(parents=True, exist_ok=True)
    stored = {"version": FORMAT, **to_json(entry)}
    write_atomically(file, json.dumps(stored, indent=2).encode())
    return entry


def entries(repository: Repository) -> list[JournalEntry]:
    """Return the entries of all runs, oldest first."""
    stored = [_read(file) for file in folder_of_runs(repository).glob("*/*.json")]
    return sorted(stored, key=lambda entry: (entry.run, entry.number))


def _read(file: Path) -> JournalEntry:
    try:
        stored = json.loads(file.read_bytes())
        if stored.pop("version") == FORMAT:
            stored["state"] = QuarantineState(stored["state"])
            return JournalEntry(**stored)
    except (OSError, ValueError, KeyError, TypeError, AttributeError):
        pass
    fix = "Upgrade Sayso. If it is damaged, its files lie beside it and its commits under refs/sayso/quarantine."
    raise UsageError("bad-stored-file", f"{file} is damaged, or from a later release.", fix)
