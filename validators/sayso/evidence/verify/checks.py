"""The checks of a project: running them, and looking up their results."""

import posixpath
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from sayso.base.config import CheckSettings
from sayso.base.errors import CannotTell, UsageError
from sayso.base.processes import in_background
from sayso.base.wording import did_you_mean, name_a_few
from sayso.evidence.ledger import observing
from sayso.evidence.ledger.notes import Ledger
from sayso.evidence.ledger.record import Basis, Record, new_record
from sayso.evidence.verify.content import CheckContent
from sayso.evidence.verify.status import CheckState, CheckStatus, Verification, status_from_record
from sayso.git.repository import Repository
from sayso.git.snapshot import Snapshot

if TYPE_CHECKING:
    from sayso.base.run_command import OutputSink
    from sayso.evidence.verify.running import Runner

_RECORD_KIND = "check"
_DEFINING_DETAILS = ("command", "cwd", "paths", "writes", "allow_no_tests")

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

    def __init__(
        self,
        repository: Repository,
        root: Path,
        checks: Mapping[str, CheckSettings],
        *,
        runner: "Runner | None" = None,
        by: str = "",
    ) -> None:
        """By default, the checks run unconfined, and the records name the caller."""
        self._runner = runner
        self._by = by
        self._repository = repository
        self._root = root
        self._checks = checks
        self._prefix = repository.prefix_of(root)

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
            status = status_from_record(record, check.run)
            if not record.passed:
                problems[name] = status
            elif touched_paths:
                why = (
                    f"files changed while it ran: {name_a_few(touched_paths)}. If it writes them, list them in "
                    ".gitignore, or in its `writes` if it leaves them as they were"
                )
                problems[name] = status._replace(status=CheckState.STALE, why=why)

        # A later check may have changed the files on which an earlier one passed, so the ledger is asked again.
        verification = self.status()
        return Verification(verification.tree, [problems.get(status.name, status) for status in verification.checks])

    def _run_check(
        self, name: str, announce: Callable[[str, CheckSettings], None], output: "OutputSink"
    ) -> tuple[Record, set[str]]:
        """Run one check. Return a record of it, and the paths among its files that changed meanwhile."""
        from sayso.evidence.verify.running import UNCONFINED, observe

        check = self._checks[name]
        with Snapshot(self._repository) as snapshot:
            before = self._content_of(name, snapshot)
            identity = before.identity()
            announce(name, check)
            observation = observe(check.run, self._root / check.cwd, before, output, self._runner or UNCONFINED)
            earlier = [
                record
                for record in self._records_of(name, self._read_records())
                if before.is_that_of(record) or record.detail("content") == observation.identity.get("content")
            ]

        details = self._definition(name) | identity | observation.details
        details["steady"] = not observation.touched_paths
        if not observation.touched_paths:
            details |= observation.identity  # an ignored file that a link leads to may have been built meanwhile
            # Clocks differ between clones, so a record names the ones that it comes after.
            details["follows"] = [record.id for record in _latest_runs(earlier)]
        record = new_record(
            kind=_RECORD_KIND,
            basis=Basis.OBSERVED,
            by=self._by or observing.caller_name(self._repository),
            subject=name,
            passed=observation.passed,
            tree=snapshot.tree,
            details=details,
        )
        return record, observation.touched_paths

    def _read_records(self) -> list[Record]:
        records = Ledger(self._repository).read(_RECORD_KIND).records
        return [record for record in records if record.basis is Basis.OBSERVED]

    def _status_of(self, name: str, snapshot: Snapshot, records: list[Record], trusted: RecordFilter) -> CheckStatus:
        command = self._checks[name].run
        content = self._content_of(name, snapshot)
        content.require_matches()
        on_this_content = [record for record in self._records_of(name, records) if content.is_that_of(record)]
        results = [record for record in on_this_content if not record.doubt]
        standing = _latest_runs([record for record in results if trusted(record)])
        for record in standing:
            if not record.passed:
                return status_from_record(record, command)
        if standing:
            return status_from_record(standing[-1], command)

        if results:
            why = "no trusted key has signed its record"
            return CheckStatus(name=name, status=CheckState.MISSING, command=command, why=why)
        earlier = [record for record in records if record.subject == name]
        if not earlier:
            return CheckStatus(name=name, status=CheckState.MISSING, command=command, why="it has never run")
        latest = (on_this_content or earlier)[-1]
        if on_this_content:
            why = f"its record {latest.doubt}"
        elif self._records_of(name, [latest]):
            why = "files have changed since it ran"
        else:
            why = "its definition has changed since it ran"
        return CheckStatus(name=name, status=CheckState.STALE, command=command, why=why, record=latest.id)

    def _content_of(self, name: str, snapshot: Snapshot) -> CheckContent:
        return CheckContent(snapshot, self._prefix, name, self._checks[name])

    def _records_of(self, name: str, records: list[Record]) -> list[Record]:
        """Return the records of this check as it is now defined."""
        definition = self._definition(name)
        return [
            record
            for record in records
            if record.subject == name
            and all(record.details.get(key) == definition.get(key) for key in _DEFINING_DETAILS)
        ]

    def _definition(self, name: str) -> dict[str, Any]:
        check = self._checks[name]
        definition: dict[str, Any] = {
            "command": check.run,
            "cwd": posixpath.normpath(self._prefix + check.cwd),
            "paths": list(check.paths),
        }
        if check.writes:
            definition["writes"] = list(check.writes)
        if check.allow_no_tests:
            definition["allow_no_tests"] = True
        return definition


def _latest_runs(records: list[Record]) -> list[Record]:
    """Return those of a check's records on one content that no later run has replaced."""
    replaced_ids: set[str] = set()
    for record in records:
        if not record.doubt:
            replaced_ids.update(str(earlier) for earlier in record.detail("follows") or ())
    return [record for record in records if record.id not in replaced_ids]
