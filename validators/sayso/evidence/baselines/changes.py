"""The ways in which code can differ from its baseline."""

from enum import StrEnum
from typing import NamedTuple


class ChangeKind(StrEnum):
    """What a difference means for callers. The members are in the order in which they are reported."""

    BROKEN = "broken"
    UNKNOWN = "unknown"
    ADDED = "added"


class BaselineChange(NamedTuple):
    """One difference from a baseline."""

    kind: ChangeKind
    subject: str
    before: str | None
    after: str | None
    why: str
    path: str | None = None
    line: int | None = None


class AcceptedBreak(NamedTuple):
    """A deliberate break, exactly as it was seen. If its subject changes again, that is a new break."""

    subject: str
    before: str | None
    after: str | None
    reason: str

    def covers(self, change: BaselineChange) -> bool:
        return (
            change.kind is ChangeKind.BROKEN
            and change.subject == self.subject
            and change.before == self.before
            and change.after == self.after
        )


def unknown_change(subject: str, why: str, path: str | None = None, line: int | None = None) -> BaselineChange:
    """Return the change that stands for something which could not be compared."""
    return BaselineChange(
        kind=ChangeKind.UNKNOWN, subject=subject, before=None, after=None, why=why, path=path, line=line
    )
