"""The ledger: records of evidence, in git notes.

Each note is attached to its own blob. That object exists for as long as the note does, so neither `git gc` nor
`git notes prune` drops it, and two clones never write different notes to one place.
"""

import hashlib
import time
from collections.abc import Iterable
from typing import NamedTuple

from sayso.base.errors import SaysoError
from sayso.evidence.ledger.record import Record, parse
from sayso.git.command import GitError
from sayso.git.objects import read_all
from sayso.git.repository import Repository
from sayso.git.snapshot import files_of

REF = "refs/notes/sayso"

_ATTEMPTS = 5


class Contents(NamedTuple):
    records: list[Record]  # oldest first
    unreadable: int  # lines that are damaged, or from a later release


class Ledger:
    def __init__(self, repository: Repository) -> None:
        self.repository = repository

    def lines(self, commit: str | None = None) -> set[str]:
        if not (commit := commit or self.repository.resolve(REF)):
            return set()
        blobs = read_all(self.repository, [note.blob for note in files_of(self.repository, commit)])
        return {line.strip() for blob in blobs for line in blob.decode(errors="replace").split("\n")} - {""}

    def read(self, kind: str | None = None) -> Contents:
        return contents(line for line in self.lines() if not kind or f'"kind":"{kind}"' in line)

    def add(self, record: Record) -> Record:
        self._commit([record.line], None)
        return record

    def merge(self, lines: Iterable[str], theirs: str | None = None) -> int:
        """Add the lines that are new, and say how many. `theirs` is the commit that they come from."""
        fresh = sorted(set(lines) - self.lines())
        if fresh or theirs:
            self._commit(fresh, theirs)
        return len(fresh)

    def _commit(self, lines: list[str], theirs: str | None) -> None:
        repository = self.repository
        algorithm = repository.text("rev-parse", "--show-object-format")
        notes = b"".join(_note(f"{line}\n".encode(), algorithm) for line in lines)
        with repository.locked("ledger"):
            for attempts_left in reversed(range(_ATTEMPTS)):
                ours = repository.resolve(REF)
                head = [f"commit {REF}", f"committer Sayso <sayso> {int(time.time())} +0000", "data 9", "Evidence"]
                head += [f"from {ours}"] * bool(ours) + [f"merge {theirs}"] * bool(theirs)
                try:
                    # It refuses to move the ref unless that is a fast-forward, so it overwrites no other writer.
                    repository.run(
                        "fast-import", "--quiet", "--done", stdin="\n".join([*head, ""]).encode() + notes + b"done\n"
                    )
                    return
                except GitError:
                    if not attempts_left:
                        raise
                    time.sleep(0.05)


def contents(lines: Iterable[str]) -> Contents:
    parsed = [parse(line) for line in lines]
    records = {record.id: record for record in parsed if record}
    return Contents(sorted(records.values(), key=lambda record: (record.time, record.id)), parsed.count(None))


def cited(records: Iterable[Record], prefix: str) -> Record:
    found = {record.id: record for record in records if record.id.startswith(prefix.lower())}
    if len(found) != 1:
        message = f"{'Several records have' if found else 'No record has'} an id that starts with {prefix}."
        raise SaysoError(
            "unknown-record", message, "`sayso evidence list` shows the ids; `sayso evidence fetch` gets others'."
        )
    return found.popitem()[1]


def _note(content: bytes, algorithm: str) -> bytes:
    name = hashlib.new(algorithm, b"blob %d\0%s" % (len(content), content)).hexdigest()
    return f"M 100644 inline {name[:2]}/{name[2:]}\ndata {len(content)}\n".encode() + content
