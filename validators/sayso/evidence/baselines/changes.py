"""The ways in which code can differ from its baseline."""

from enum import StrEnum
from typing import NamedTuple


class Kind(StrEnum):
    """What a difference means for callers. The members are in the order in which they are reported."""

    BROKEN = "broken"
    UNKNOWN = "unknown"
    ADDED = "added"


class Change(NamedTuple):
    """One difference from a baseline."""

    kind: Kind
    subject: str
    before: str | None
    after: str | None
    why: str
    path: str | None = None
    line: int | None = None


class Accepted(NamedTuple):
    """A deliberate break, exactly as it was seen. If its subject changes again, that is a new break."""

    subject: str
    before: str | None
    after: str | None
    reason: str

    def covers(self, change: Change) -> bool:
        return (
            change.kind is Kind.BROKEN
            and change.subject == self.subject
            and change.before == self.before
            and change.after == self.after
        )


def unknown_change(subject: str, why: str, path: str | None = None, line: int | None = None) -> Change:
    """Return the change that stands for something which could not be compared."""
    return Change(kind=Kind.UNKNOWN, subject=subject, before=None, after=None, why=why, path=path, line=line)
