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


class Cause(NamedTuple):
    """What many findings may have in common, and the one step that resolves them all."""

    message: str
    fix: str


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
    cause: Cause | None = None

    def under(self, rule: str, severity: Severity) -> "Finding":
        """Return the finding with its rule and its severity filled in. This is quicker than `_replace`."""
        path, line, column, message, fix, subject, target, related, edit, _, _, cause = self
        return Finding(path, line, column, message, fix, subject, target, related, edit, rule, severity, cause)


class CheckedCounts(NamedTuple):
    """How many documents and links were checked."""

    documents: int
    links: int


class InternalLinks(NamedTuple):
    """How many of the links that do not name another host were judged, and how many were not."""

    checked: int
    unjudged: int


class UncheckedDetail(NamedTuple):
    """One sentence on why links were not judged, and how many it is true of."""

    reason: str  # a key of `Report.unchecked`
    detail: str
    links: int


class UnjudgedLink(NamedTuple):
    """An internal link that could not be judged."""

    path: str
    line: int
    column: int
    target: str
    reason: str  # a key of `Report.unchecked`


class RendererUse(NamedTuple):
    """A renderer, the folder that it was found for, and how many of the checked documents it shows."""

    name: str
    title: str
    folder: str
    documents: int


class SparedKind(StrEnum):
    """Why a Markdown file is not taken for one of the project's documents."""

    FIXTURES = "test fixtures"
    VENDORED = "vendored"
    TEMPLATES = "templates"
    GENERATED = "generated"


class Spared(NamedTuple):
    """A place whose files were left out of a check, and how many findings were left out with them."""

    path: str  # a folder, or a pattern from `.gitattributes`
    kind: SparedKind
    documents: int
    findings: int


class Report(NamedTuple):
    """The findings, and how much was and was not checked to get them."""

    checked: CheckedCounts
    unchecked: dict[str, int]
    findings: list[Finding]
    suppressed: int = 0
    fixed: Sequence[Edit] = ()
    cannot_tell: Sequence[str] = ()  # why a check that the team asked for could not run
    blind_spots: Sequence[str] = ()  # a sentence for each large part that could not be judged
    internal_links: InternalLinks | None = None
    unchecked_details: Sequence[UncheckedDetail] = ()  # the largest first
    renderers: Sequence[RendererUse] = ()
    spared: Sequence[Spared] = ()
    unjudged: Sequence[UnjudgedLink] = ()  # only where they were asked for

    @property
    def is_faultless(self) -> bool:
        """Whether nothing was found, and enough was seen to say that there are no faults."""
        return not self.findings and not self.blind_spots and not self.cannot_tell

    def count_of(self, severity: Severity) -> int:
        """Return the number of findings with this severity."""
        return sum(1 for finding in self.findings if finding.severity is severity)

    def fails(self, *, strict: bool = False) -> bool:
        """Return whether there is an error or, if `strict`, any finding at all."""
        if strict:
            return bool(self.findings)
        return any(finding.severity is Severity.ERROR for finding in self.findings)

    def holds(self, *, strict: bool = False) -> bool:
        """Return whether nothing fails, and everything that was asked for could be checked."""
        return not self.fails(strict=strict) and not self.cannot_tell
