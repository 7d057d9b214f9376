"""The status of a check, and how a record gives one."""

from enum import StrEnum
from typing import NamedTuple

from sayso.base.wording import counted
from sayso.evidence.ledger.record import Record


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


def status_from_record(record: Record, command: str) -> CheckStatus:
    """Return the status that a check has if this record of it stands."""
    return CheckStatus(
        name=record.subject,
        status=CheckState.PASSED if record.passed else CheckState.FAILED,
        command=command,
        why=how_it_ended(record),
        record=record.id,
        exit_code=record.detail("exit_code"),
        seconds=record.detail("seconds"),
        signed=bool(record.signature),
    )


def how_it_ended(record: Record) -> str:
    """Return a few words on the end of a recorded run."""
    if record.passed:
        duration = f"in {record.detail('seconds')} s"
        if record.detail("edited"):
            return f"{duration}, but is doubted since files changed while it ran: {record.detail('edited')}"
        if record.detail("failed_tests"):
            return f"{duration}, although its output tells of {counted(record.detail('failed_tests'), 'failed test')}"
        return duration
    if record.detail("fault"):
        return str(record.detail("fault"))
    if record.detail("exit_code") is None:
        return "its time ran out"
    return f"exit code {record.detail('exit_code')}"
