"""How a contract differs from its baseline."""

from enum import StrEnum
from typing import NamedTuple


class Kind(StrEnum):
    BROKEN = "broken"
    UNKNOWN = "unknown"
    ADDED = "added"


class Change(NamedTuple):
    kind: Kind
    subject: str
    before: str | None
    after: str | None
    why: str
    path: str | None = None
    line: int | None = None


class Accepted(NamedTuple):
    """One break, exactly as it was seen. If it changes again, it is a new one."""

    subject: str
    before: str | None
    after: str | None
    reason: str

    def covers(self, change: Change) -> bool:
        return change.kind is Kind.BROKEN and self[:3] == change[1:4]
