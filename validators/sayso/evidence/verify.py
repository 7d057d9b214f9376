"""Run the declared checks, and tell whether each has passed on exactly this content."""

import hashlib
import os
import posixpath
import shlex
from collections.abc import Callable, Mapping, Sequence
from enum import StrEnum
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from sayso import git
from sayso.base import config
from sayso.base.config import CheckSettings
from sayso.base.errors import CannotTell, UsageError
from sayso.base.globs import FileIndex, Globs
from sayso.base.processes import in_background
from sayso.base.wording import did_you_mean, name_a_few
from sayso.evidence.ledger import observing
from sayso.evidence.ledger.notes import Ledger
from sayso.evidence.ledger.record import Basis, Record, new_record
from sayso.git.objects import FileVersion
from sayso.git.repository import Repository
from sayso.git.snapshot import Snapshot

if TYPE_CHECKING:
    from sayso.base.run_command import OutputSink

_RECORD_KIND = "check"


class CheckState(StrEnum):
    """What the ledger says about a check on the present content."""

    PASSED = "passed"
    FAILED = "failed"
    STALE = "stale"
    MISSING = "missing"


class CheckStatus(NamedTuple):
    """The status of one check, and the record that it rests on."""

    name: str
    status: CheckState
    command: str
    why: str
    record: str | None = None
    exit_code: int | None = None
    seconds: float | None = None
    signed: bool = False


class Verification(NamedTuple):
    """The status of the checks on one tree."""

    tree: str
    checks: list[CheckStatus]

    @property
    def holds(self) -> bool:
        return all(check.status is CheckState.PASSED for check in self.checks)


RecordFilter = Callable[[Record], bool]


def _trust_all(_: Record) -> bool:
    return True


def select_checks(checks: Mapping[str, CheckSettings], names: Sequence[str] = ()) -> dict[str, CheckSettings]:
    """Return the checks with these names, or all of them if none is named."""
    if not checks:
        fix = 'Add `[checks]` to sayso.toml, as in `tests = "pytest -q"`. `sayso init` proposes some.'
        raise CannotTell("no-checks", "No checks are declared, so nothing shows that this works.", fix)
    if not names:
        return dict(checks)
    for name in names:
        if name not in checks:
            fix = did_you_mean(name, checks, f"The checks are: {', '.join(checks)}.")
            raise UsageError("usage", f"There is no check `{name}`.", fix)
    return {name: checks[name] for name in names}


class Checks:
    """Runs the checks of the project at `root`, and looks up their results in the ledger."""

    def __init__(self, repository: Repository, root: Path, checks: Mapping[str, CheckSettings]) -> None:
        self._repository = repository
        self._root = root
        self._checks = checks
        self._prefix = "".join(f"{part}/" for part in root.relative_to(repository.top).parts)

    def status(self, trusted: RecordFilter = _trust_all) -> Verification:
        """Return what the `trusted` records say about each check. Nothing is run."""
        wait_for_records = in_background(self._read_records)
        with Snapshot(self._repository) as snapshot:
            statuses = [self._status_of(name, snapshot, wait_for_records(), trusted) for name in self._checks]
            return Verification(snapshot.tree, statuses)

    def run(
        self, announce: Callable[[str, CheckSettings], None], output: "OutputSink", key: Path | None = None
    ) -> Verification:
        """Run each check and record its result, signed with `key` if there is one."""
        from sayso.evidence.ledger import signing

        if key:
            key = signing.require_key(key)
        problems = {}
        for name, check in self._checks.items():
            record, touched_paths = self._run_check(name, announce, output)
            if key:
                record = signing.sign(record, key, signing.EVIDENCE_NAMESPACE)
            Ledger(self._repository).add(record)
            if not record.passed:
                problems[name] = _status_from_record(record, check)
            elif touched_paths:
                touched = name_a_few(touched_paths)
                why = f"files changed while it ran: {touched}. If it writes them, list them in .gitignore"
                problems[name] = _status_from_record(record, check)._replace(status=CheckState.STALE, why=why)

        # A later check may have changed the files on which an earlier one passed, so the ledger is asked again.
        verification = self.status()
        return Verification(verification.tree, [problems.get(status.name, status) for status in verification.checks])

    def _run_check(
        self, name: str, announce: Callable[[str, CheckSettings], None], output: "OutputSink"
    ) -> tuple[Record, set[str]]:
        """Run one check. Return a record of it, and the paths among its files that changed meanwhile."""
        from sayso.base import run_command

        check = self._checks[name]
        with Snapshot(self._repository) as snapshot:
            tree = snapshot.tree
            content_id = self._content_id(name, snapshot)
            files_before = set(self._files_of(check, snapshot))
        announce(name, check)
        run = run_command.run(
            check.run, self._root / check.cwd, git.environment_without_repository(), check.timeout, output=output
        )
        with Snapshot(self._repository) as snapshot:
            files_after = set(self._files_of(check, snapshot))
        touched_paths = {file.path for file in files_before ^ files_after}

        details = {
            **self._definition(check),
            **observing.run_details(run),
            "content": content_id,
            "steady": not touched_paths,
        }
        if not touched_paths:
            # Clocks differ between clones, so a record names the ones that it comes after.
            standing = self._standing_records(name, content_id, self._read_records(), _trust_all)
            details["follows"] = [earlier.id for earlier in standing]
        record = new_record(
            kind=_RECORD_KIND,
            basis=Basis.OBSERVED,
            by=observing.caller_name(self._repository),
            subject=name,
            passed=run.passed,
            tree=tree,
            details=details,
        )
        return record, touched_paths

    def _read_records(self) -> list[Record]:
        records = Ledger(self._repository).read(_RECORD_KIND).records
        return [record for record in records if record.basis is Basis.OBSERVED]

    def _status_of(self, name: str, snapshot: Snapshot, records: list[Record], trusted: RecordFilter) -> CheckStatus:
        check = self._checks[name]
        content_id = self._content_id(name, snapshot)
        standing = self._standing_records(name, content_id, records, trusted)
        for record in standing:
            if not record.passed:
                return _status_from_record(record, check)
        if standing:
            return _status_from_record(standing[-1], check)

        if self._standing_records(name, content_id, records, _trust_all):
            why = "no trusted key has signed its record"
            return CheckStatus(name=name, status=CheckState.MISSING, command=check.run, why=why)
        earlier = [record for record in records if record.subject == name]
        if not earlier:
            return CheckStatus(name=name, status=CheckState.MISSING, command=check.run, why="it has never run")
        latest = earlier[-1]
        if self._is_record_of(name, latest):
            why = "files have changed since it ran"
        else:
            why = "its definition has changed since it ran"
        return CheckStatus(name=name, status=CheckState.STALE, command=check.run, why=why, record=latest.id)

    def _standing_records(
        self, name: str, content_id: str, records: list[Record], trusted: RecordFilter
    ) -> list[Record]:
        """Return the records of this check on this content that no later run has replaced."""
        valid_records = []
        replaced_ids: set[str] = set()
        for record in records:
            if record.details.get("content") != content_id:
                continue
            if record.passed and not record.details.get("steady"):  # the files changed while it ran
                continue
            if self._is_record_of(name, record) and trusted(record):
                valid_records.append(record)
                replaced_ids.update(record.details.get("follows", ()))
        return [record for record in valid_records if record.id not in replaced_ids]

    def _is_record_of(self, name: str, record: Record) -> bool:
        """Return whether the record is of this check as it is now defined."""
        definition = self._definition(self._checks[name])
        return record.subject == name and all(record.details.get(key) == value for key, value in definition.items())

    def _definition(self, check: CheckSettings) -> dict[str, Any]:
        return {"command": check.run, "cwd": posixpath.normpath(self._prefix + check.cwd), "paths": list(check.paths)}

    def _files_of(self, check: CheckSettings, snapshot: Snapshot) -> list[FileVersion]:
        """Return the files on which the check's result depends."""
        if not check.paths:
            return snapshot.files
        globs = Globs(check.paths)
        return [
            file
            for file in snapshot.files
            if file.path.startswith(self._prefix) and globs.match(file.path.removeprefix(self._prefix))
        ]

    def _content_id(self, name: str, snapshot: Snapshot) -> str:
        """Return a digest of the files on which the check's result depends."""
        check = self._checks[name]
        if not check.paths:
            return snapshot.tree
        files = self._files_of(check, snapshot)
        index = FileIndex([file.path.removeprefix(self._prefix) for file in files])
        dead_globs = [glob for glob in check.paths if not glob.startswith("!") and not index.has_match(glob)]
        if dead_globs or not files:
            culprit = name_a_few(dead_globs) or "each glob"
            problem = f"`{culprit}` in `checks.{name}.paths` matches no file, so no edit would count"
            raise config.config_error(problem, "Correct the globs. They start at the root, and stay below it.")
        listing = "\0".join(chain.from_iterable(files))  # the path, mode and blob of each
        return hashlib.sha256(os.fsencode(listing)).hexdigest()


def observe_run(repository: Repository, command: Sequence[str], timeout: float, output: "OutputSink") -> Record:
    """Run any one command in the caller's folder, and record how it ended."""
    from sayso.base import run_command

    tree = observing.current_tree(repository)
    run = run_command.run(command, repository.folder, git.environment_without_repository(), timeout, output=output)
    command_line = shlex.join(command)
    details = {
        "command": command_line,
        "cwd": repository.folder.relative_to(repository.top).as_posix(),
        "steady": tree == observing.current_tree(repository),
        **observing.run_details(run),
    }
    return observing.record_observation(repository, "run", command_line, run.passed, tree, **details)


def _status_from_record(record: Record, check: CheckSettings) -> CheckStatus:
    exit_code = record.details.get("exit_code")
    seconds = record.details.get("seconds")
    if record.passed:
        why = f"in {seconds} s"
    elif exit_code is None:
        why = "its time ran out"
    else:
        why = f"exit code {exit_code}"
    return CheckStatus(
        name=record.subject,
        status=CheckState.PASSED if record.passed else CheckState.FAILED,
        command=check.run,
        why=why,
        record=record.id,
        exit_code=exit_code,
        seconds=seconds,
        signed=bool(record.signature),
    )
