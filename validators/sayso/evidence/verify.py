"""The declared checks, and whether each has passed on exactly this content."""

import hashlib
import os
import posixpath
import shlex
from collections.abc import Callable, Mapping, Sequence
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from sayso import git
from sayso.base import config
from sayso.base.config import Check
from sayso.base.errors import CannotTell, UsageError
from sayso.base.globs import FileIndex, Globs
from sayso.base.processes import in_background
from sayso.base.wording import did_you_mean, some
from sayso.evidence.ledger import observing, record
from sayso.evidence.ledger.notes import Ledger
from sayso.evidence.ledger.record import Basis, Record
from sayso.git.repository import Repository
from sayso.git.snapshot import Snapshot

if TYPE_CHECKING:
    from sayso.base.run_command import Sink


class Status(StrEnum):
    PASSED = "passed"
    FAILED = "failed"
    STALE = "stale"
    MISSING = "missing"


class CheckStatus(NamedTuple):
    name: str
    status: Status
    command: str
    why: str
    record: str | None = None
    exit_code: int | None = None
    seconds: float | None = None
    signed: bool = False


class Verification(NamedTuple):
    tree: str
    checks: list[CheckStatus]

    @property
    def holds(self) -> bool:
        return all(check.status is Status.PASSED for check in self.checks)


Trust = Callable[[Record], bool]


def trust_all(_: Record) -> bool:
    return True


def declared(checks: Mapping[str, Check], names: Sequence[str] = ()) -> dict[str, Check]:
    if not checks:
        fix = 'Add `[checks]` to sayso.toml, as in `tests = "pytest -q"`. `sayso init` proposes some.'
        raise CannotTell("no-checks", "No checks are declared, so nothing shows that this works.", fix)
    for name in names:
        if name not in checks:
            raise UsageError(
                "usage",
                f"There is no check `{name}`.",
                did_you_mean(name, checks, f"The checks are: {', '.join(checks)}."),
            )
    return {name: checks[name] for name in names or checks}


class Checks:
    def __init__(self, repository: Repository, root: Path, checks: Mapping[str, Check]) -> None:
        self._repository, self._root, self._checks = repository, root, checks
        self._prefix = "".join(f"{part}/" for part in root.relative_to(repository.top).parts)

    def status(self, trusted: Trust = trust_all) -> Verification:
        records = in_background(self._records)
        with Snapshot(self._repository) as snapshot:
            return Verification(
                snapshot.tree, [self._status(name, snapshot, records(), trusted) for name in self._checks]
            )

    def run(self, announce: Callable[[str, Check], None], output: "Sink", key: Path | None = None) -> Verification:
        from sayso.base import run_command as running
        from sayso.evidence.ledger import signing

        fresh, key = {}, key and signing.require(key)
        for name, check in self._checks.items():
            with Snapshot(self._repository) as snapshot:
                tree, content, before = snapshot.tree, self._content(name, snapshot), set(self._files(check, snapshot))
            announce(name, check)
            done = running.run(check.run, self._root / check.cwd, git.without_inherited(), check.timeout, output=output)
            with Snapshot(self._repository) as snapshot:
                touched = {file[0] for file in before.symmetric_difference(self._files(check, snapshot))}
            details = self._definition(check) | observing.facts_of(done) | {"content": content, "steady": not touched}
            if not touched:  # clocks differ between clones, so a record names the ones that it comes after
                details["follows"] = [found.id for found in self._standing(name, content, self._records(), trust_all)]
            made = record.new(
                "check", Basis.OBSERVED, observing.caller(self._repository), name, done.passed, tree, **details
            )
            Ledger(self._repository).add(made := signing.signed(made, key, signing.EVIDENCE) if key else made)
            if not done.passed:
                fresh[name] = _from(made, check)
            elif touched:
                why = f"files changed while it ran: {some(touched)}. If it writes them, list them in .gitignore"
                fresh[name] = _from(made, check)._replace(status=Status.STALE, why=why)
        tree, checks = self.status()
        return Verification(tree, [fresh.get(check.name, check) for check in checks])

    def _records(self) -> list[Record]:
        return [found for found in Ledger(self._repository).read("check").records if found.basis is Basis.OBSERVED]

    def _status(self, name: str, snapshot: Snapshot, records: list[Record], trusted: Trust) -> CheckStatus:
        check, content = self._checks[name], self._content(name, snapshot)
        if standing := self._standing(name, content, records, trusted):
            return _from(next((found for found in standing if not found.passed), standing[-1]), check)
        if self._standing(name, content, records, trust_all):
            return CheckStatus(name, Status.MISSING, check.run, "no trusted key has signed its record")
        if not (earlier := [found for found in records if found.subject == name]):
            return CheckStatus(name, Status.MISSING, check.run, "it has never run")
        changed = "files have" if self._is_of(name, earlier[-1]) else "its definition has"
        return CheckStatus(name, Status.STALE, check.run, f"{changed} changed since it ran", earlier[-1].id)

    def _standing(self, name: str, content: str, records: list[Record], trusted: Trust) -> list[Record]:
        """The records of this check on this content that no later run has replaced."""
        here = (found for found in records if found.details.get("content") == content)
        here = (found for found in here if found.details.get("steady") or not found.passed)
        counted = [found for found in here if self._is_of(name, found) and trusted(found)]
        replaced = {earlier for found in counted for earlier in found.details.get("follows", ())}
        return [found for found in counted if found.id not in replaced]

    def _is_of(self, name: str, found: Record) -> bool:
        definition = self._definition(self._checks[name])
        return found.subject == name and all(found.details.get(key) == value for key, value in definition.items())

    def _definition(self, check: Check) -> dict[str, Any]:
        return {"command": check.run, "cwd": posixpath.normpath(self._prefix + check.cwd), "paths": list(check.paths)}

    def _files(self, check: Check, snapshot: Snapshot) -> list[tuple[str, str, str]]:
        if not check.paths:
            return list(snapshot.files)
        globs, prefix = Globs(check.paths), self._prefix
        return [
            file for file in snapshot.files if file.path.startswith(prefix) and globs.match(file.path[len(prefix) :])
        ]

    def _content(self, name: str, snapshot: Snapshot) -> str:
        if not self._checks[name].paths:
            return snapshot.tree
        files = self._files(self._checks[name], snapshot)
        index = FileIndex([path.removeprefix(self._prefix) for path, _, _ in files])
        dead = [glob for glob in self._checks[name].paths if not glob.startswith("!") and not index.has_match(glob)]
        if dead or not files:
            problem = f"`{some(dead) or 'each glob'}` in `checks.{name}.paths` matches no file, so no edit would count"
            raise config.invalid(problem, "Correct the globs. They start at the root, and stay below it.")
        return hashlib.sha256(os.fsencode("\0".join(part for file in files for part in file))).hexdigest()


def observe_run(repository: Repository, command: Sequence[str], timeout: float, output: "Sink") -> Record:
    """Any one command, in the caller's folder."""
    from sayso.base import run_command as running

    tree = observing.current_tree(repository)
    done = running.run(command, repository.folder, git.without_inherited(), timeout, output=output)
    folder, steady = (
        repository.folder.relative_to(repository.top).as_posix(),
        tree == observing.current_tree(repository),
    )
    details = {"command": shlex.join(command), "cwd": folder, "steady": steady} | observing.facts_of(done)
    return observing.observe(repository, "run", shlex.join(command), done.passed, tree, **details)


def _from(found: Record, check: Check) -> CheckStatus:
    code, seconds = found.details.get("exit_code"), found.details.get("seconds")
    why = f"in {seconds} s" if found.passed else "its time ran out" if code is None else f"exit code {code}"
    status = Status.PASSED if found.passed else Status.FAILED
    return CheckStatus(found.subject, status, check.run, why, found.id, code, seconds, bool(found.signature))
