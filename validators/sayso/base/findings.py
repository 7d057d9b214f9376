"""What a validator reports."""

from collections.abc import Sequence
from enum import StrEnum
from typing import NamedTuple


class Severity(StrEnum):
    ERROR = "error"
    WARNING = "warning"


class Location(NamedTuple):
    path: str
    line: int
    note: str


class Edit(NamedTuple):
    """Replace `old`, which starts at this line and column of the file, with `new`."""

    path: str
    line: int
    column: int
    old: str
    new: str


class Finding(NamedTuple):
    """One fault. Lines and columns count from 1, columns in characters."""

    path: str
    line: int
    column: int
    message: str
    fix: str
    subject: str = ""  # what is at fault, as written: it identifies the finding when lines move
    target: str | None = None  # the file that a reference reaches, or was meant to
    related: Sequence[Location] = ()
    edit: Edit | None = None  # set only when the repair has one right answer
    rule: str = ""
    severity: Severity = Severity.ERROR


class Checked(NamedTuple):
    documents: int
    links: int


class Report(NamedTuple):
    """The findings, and how much was and was not checked to get them."""

    checked: Checked
    unchecked: dict[str, int]
    findings: list[Finding]
    suppressed: int = 0
    fixed: Sequence[Edit] = ()
    cannot_tell: Sequence[str] = ()  # why a check that the team asked for could not run

    def count_of(self, severity: Severity) -> int:
        return sum(finding.severity is severity for finding in self.findings)

    def fails(self, *, strict: bool = False) -> bool:
        return bool(self.findings if strict else self.count_of(Severity.ERROR))

    def holds(self, *, strict: bool = False) -> bool:
        return not self.fails(strict=strict) and not self.cannot_tell
