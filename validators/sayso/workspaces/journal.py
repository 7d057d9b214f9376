"""What each run took away, written before it is taken. A run is a folder, with one entry for each workspace."""

import json
import os
from enum import StrEnum
from pathlib import Path
from typing import NamedTuple

from sayso.base import json_output as records
from sayso.base.errors import UsageError
from sayso.base.files import write_atomically
from sayso.git.repository import Repository

FORMAT = 1


class State(StrEnum):
    MOVING = "moving"  # out or back: either way, restoring makes it whole
    QUARANTINED = "quarantined"
    RESTORED = "restored"
    EMPTYING = "emptying"


class Entry(NamedTuple):
    run: str
    number: int
    state: State
    name: str
    branch: str | None
    sha: str
    reflog: str | None  # the file, where git keeps reflogs in files
    moves: list[list[str]]  # otherwise its commits, times and messages
    settings: list[list[str]]
    folders: list[list[str]]  # each with its place in the quarantine. Relative paths are from the git folder

    @property
    def pins(self) -> str:
        return f"refs/sayso/quarantine/{self.run}/{self.number}/"


def home(repository: Repository) -> Path:
    return repository.own / "quarantine"


def file_of(repository: Repository, entry: Entry) -> Path:
    return home(repository) / entry.run / f"{entry.number}.json"


def write(repository: Repository, entry: Entry, state: State) -> Entry:
    entry = entry._replace(state=state)
    file = file_of(repository, entry)
    file.parent.mkdir(parents=True, exist_ok=True)
    write_atomically(file, json.dumps({"version": FORMAT, **records.to_json(entry)}, indent=2).encode())
    return entry


def entries(repository: Repository) -> list[Entry]:
    """Oldest first."""
    return sorted(map(_read, home(repository).glob("*/*.json")), key=lambda entry: (entry.run, entry.number))


def _read(file: Path) -> Entry:
    try:
        stored = json.loads(file.read_bytes())
        if stored.pop("version") == FORMAT:
            return Entry(**stored | {"state": State(stored["state"])})
    except (OSError, ValueError, KeyError, TypeError, AttributeError):
        pass
    fix = "Upgrade Sayso. If it is damaged, its files lie beside it and its commits under refs/sayso/quarantine."
    raise UsageError("bad-stored-file", f"{os.fspath(file)} is damaged, or from a later release.", fix)
