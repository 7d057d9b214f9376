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
    digest: str | None = None  # of the whole new state, where `before` and `after` show only a part

    @property
    def is_acceptable(self) -> bool:
        """Whether a person can settle it. What could not be read or run at all has no state to accept."""
        if self.kind is ChangeKind.UNKNOWN:
            return self.before is not None or self.after is not None
        return self.kind is ChangeKind.BROKEN


class AcceptedBreak(NamedTuple):
    """A deliberate break, exactly as it was seen. If its subject changes again, that is a new break."""

    subject: str
    before: str | None
    after: str | None
    reason: str
    digest: str | None = None
    settled: bool = False  # a later capture took it in, so only its reason is still of use

    def covers(self, change: BaselineChange) -> bool:
        return (
            change.is_acceptable
            and change.subject == self.subject
            and change.before == self.before
            and change.after == self.after
            and self.digest in (None, change.digest)
            and not self.settled
        )


def unknown_change(subject: str, why: str, path: str | None = None, line: int | None = None) -> BaselineChange:
    """Return the change that stands for something which could not be compared."""
    return BaselineChange(
        kind=ChangeKind.UNKNOWN, subject=subject, before=None, after=None, why=why, path=path, line=line
    )
