"""Making records."""

import hashlib
import os
from pathlib import Path
from typing import TYPE_CHECKING, Any

from sayso.base.errors import UsageError
from sayso.evidence.ledger import record
from sayso.evidence.ledger.notes import Ledger
from sayso.evidence.ledger.record import Basis, Record
from sayso.git.repository import Repository
from sayso.git.snapshot import Snapshot

if TYPE_CHECKING:
    from sayso.base.run_command import Run


def caller(repository: Repository) -> str:
    return f"agent:{name}" if (name := os.environ.get("SAYSO_AGENT")) else f"git:{repository.email}"


def current_tree(repository: Repository) -> str:
    with Snapshot(repository) as snapshot:
        return snapshot.tree


def facts_of(run: "Run") -> dict[str, Any]:
    """Never the output itself, which may hold secrets."""
    return {"exit_code": run.exit_code, "seconds": run.seconds, "output": run.digest, "machine": record.machine()}


def observe(
    repository: Repository, kind: str, subject: str, passed: bool, tree: str | None = None, /, **details: Any
) -> Record:
    tree = tree or current_tree(repository)
    return Ledger(repository).add(
        record.new(kind, Basis.OBSERVED, caller(repository), subject, passed, tree, **details)
    )


def claim(
    repository: Repository, text: str, basis: Basis, by: str, files: list[Path], *, passed: bool = True
) -> Record:
    """Someone's word."""
    if basis is Basis.OBSERVED:
        raise UsageError(
            "usage", "Only Sayso itself records what was observed.", "Use `sayso evidence run -- COMMAND`."
        )
    if not text.strip():
        raise UsageError("usage", "The claim is empty.", "Say what was seen, or what is assumed.")
    digests = [{"name": file.name, "sha256": _digest(file)} for file in files]
    return Ledger(repository).add(record.new("claim", basis, by, text, passed, current_tree(repository), files=digests))


def _digest(file: Path) -> str:
    if not file.is_file():
        raise UsageError("usage", f"{file} is not a file.", "Check the path.")
    with file.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()
