"""Findings, and the report that collects them."""

from collections.abc import Sequence
from enum import StrEnum
from typing import NamedTuple


class Severity(StrEnum):
    ERROR = "error"
    WARNING = "warning"


class Location(NamedTuple):
    """Another place that helps to explain a finding."""

    path: str
    line: int
    note: str


class Edit(NamedTuple):
    """A repair that replaces `old`, which starts at this line and column of the file, with `new`."""

    path: str
    line: int
    column: int
    old: str
    new: str


class Finding(NamedTuple):
    """One fault in one place. Lines and columns count from 1, columns in characters."""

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


class CheckedCounts(NamedTuple):
    """How many documents and links were checked."""

    documents: int
    links: int


class Report(NamedTuple):
    """The findings, and how much was and was not checked to get them."""

    checked: CheckedCounts
    unchecked: dict[str, int]
    findings: list[Finding]
    suppressed: int = 0
    fixed: Sequence[Edit] = ()
    cannot_tell: Sequence[str] = ()  # why a check that the team asked for could not run

    def count_of(self, severity: Severity) -> int:
        """Return the number of findings with this severity."""
        return sum(1 for finding in self.findings if finding.severity is severity)

    def fails(self, *, strict: bool = False) -> bool:
        """Return whether there is an error or, if `strict`, any finding at all."""
        if strict:
            return bool(self.findings)
        return self.count_of(Severity.ERROR) > 0

    def holds(self, *, strict: bool = False) -> bool:
        """Return whether nothing fails, and everything that was asked for could be checked."""
        return not self.fails(strict=strict) and not self.cannot_tell
