"""Gather what an approver needs to see. Wherever something is cut, the review says so."""

import re
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from sayso.base.errors import UsageError
from sayso.base.wording import counted, name_a_few
from sayso.evidence.verify import CheckStatus
from sayso.gate.approvals import ApprovalRecords
from sayso.gate.decision import check_statuses
from sayso.gate.proposal import Proposal
from sayso.gate.review.records import Brief, FindingsCheck
from sayso.gate.risk.score import FileRisk, Risk, assess
from sayso.gate.risk.triggers import TriggerFinder
from sayso.gate.rules import SignedVerdict
from sayso.git.objects import EXECUTABLE_MODE, SUBMODULE_MODE, SYMLINK_MODE
from sayso.git.patches import Patch

_POINTS_FOR_DOUBT = 30  # how far a confidence of 0 moves a file up in the reading order
_MODE_REMARKS = {SYMLINK_MODE: "a symlink", SUBMODULE_MODE: "a submodule", EXECUTABLE_MODE: "executable"}
_INVISIBLE_CHARACTER = re.compile(
    "["
    "\x00-\x08\x0a-\x1f\x7f-\x9f"  # control characters, except the tab
    "\xad\u061c\u200b-\u200f\u2028-\u202e\u2060-\u2069\ufeff"  # marks of no width, separators, changes of direction
    "\ud800-\udfff"  # surrogates
    "\U000e0000-\U000e007f"  # tags
    "]"
)


class DiffLimits(NamedTuple):
    """The limits on how much of the diff a review shows."""

    lines_per_file: int = 1000
    total_lines: int = 10_000
    characters_per_line: int = 1000


class ReviewedFile(NamedTuple):
    """One changed file, as a review shows it."""

    risk: FileRisk
    agent_confidence: float | None
    remarks: list[str]
    diff: list[str]
    lines_cut: int


class GoverningDocument(NamedTuple):
    """A document that governs a changed file, or whose own authority the change touches."""

    path: str
    role: str
    owner: str | None
    contact: str | None
    signers: list[str]
    changed: bool


class ReviewTable(NamedTuple):
    """A table of a review, in no particular format."""

    title: str
    rows: list[tuple[str, ...]]  # the first is the heading
    if_empty: str  # what to say when there is only the heading


class Review(NamedTuple):
    """Everything that an approver is shown."""

    risk: Risk
    checks: list[CheckStatus]
    documents: list[GoverningDocument]
    approvals: list[SignedVerdict]
    files: list[ReviewedFile]  # in the order to read them
    without_confidence: list[str]  # the files that the agent's confidence leaves out, if it gave any
    brief: Brief | None = None
    findings: FindingsCheck | None = None

    @property
    def headline(self) -> str:
        """One line that says how large the change is, and exactly which one it is."""
        added = sum(file.added for file in self.risk.files)
        removed = sum(file.removed for file in self.risk.files)
        since = f"since {self.risk.base} at {self.risk.merge_base:.10}"
        return f"{counted(len(self.files), 'file')}, +{added:,} -{removed:,}, {since}; tree {self.risk.tree:.12}"

    @property
    def cautions(self) -> Iterator[str]:
        """A sentence for each way in which the review may be incomplete."""
        yield from self.risk.cautions
        if self.without_confidence:
            yield f"The agent gave no confidence for {counted(len(self.without_confidence), 'file')}."
        lines_cut = sum(file.lines_cut for file in self.files)
        if lines_cut:
            yield f"The diff is cut by at least {counted(lines_cut, 'line')}. `sayso review --full` shows all."

    def tables(self) -> Iterator[ReviewTable]:
        """Yield the tables that every format shows above the diff."""
        signal_rows = [(signal.name, signal.points_label, signal.why) for signal in self.risk.signals]
        yield ReviewTable(title="Risk", rows=[("Signal", "Points", "Why"), *signal_rows], if_empty="No signal.")
        yield ReviewTable(
            title="Evidence",
            rows=[("Check", "Status", "Record", "Detail"), *map(_check_row, self.checks)],
            if_empty="No checks are declared, so nothing shows that this works.",
        )
        yield ReviewTable(
            title="Governing documents",
            rows=[("Document", "State", "Owner", "Signers"), *map(_document_row, self.documents)],
            if_empty="None governs these files.",
        )
        yield ReviewTable(
            title="Approvals",
            rows=[("Who", "Verdict", "Note"), *map(_approval_row, self.approvals)],
            if_empty="Nobody has approved this exact change.",
        )


def build_review(proposal: Proposal, confidence: Mapping[str, float] | None, room: DiffLimits | None) -> Review:
    """Return the review of a change. `confidence` is the agent's own, by path. Without `room`, nothing is cut."""
    triggers = TriggerFinder(proposal)
    risk = assess(proposal, triggers)
    patches = {proposal.policy.from_root(patch.new.path): patch for patch in proposal.patches}
    without_confidence = []
    if confidence is None:
        confidence = {}
    else:
        without_confidence = sorted(patches.keys() - confidence.keys())
    unknown_paths = confidence.keys() - patches.keys()
    if unknown_paths:
        message = f"A confidence is given for {name_a_few(unknown_paths)}, which is not in the change."
        raise UsageError("usage", message, "Write paths from the root.")
    files = _reviewed_files(_in_reading_order(risk.files, confidence), patches, confidence, room)
    for file in files:
        if confidence and file.agent_confidence is None:
            file.remarks.append("the agent gave no confidence")
    documents = _governing_documents(proposal, risk, triggers)
    return Review(
        risk=risk,
        checks=check_statuses(proposal),
        documents=documents,
        approvals=ApprovalRecords(proposal).standing_verdicts(),
        files=files,
        without_confidence=without_confidence,
    )


def spell_out_invisible(text: str) -> str:
    """Spell out the characters that show nothing, or that reorder others."""
    return _INVISIBLE_CHARACTER.sub(lambda match: f"<U+{ord(match[0]):04X}>", text)


def _in_reading_order(files: list[FileRisk], confidence: Mapping[str, float]) -> list[FileRisk]:
    def rank(file: FileRisk) -> tuple[bool, float]:
        # Doubt brings a file forward, and certainty buries none.
        doubt = 1 - confidence.get(file.path, 1)
        return not file.forces_review, -file.score - _POINTS_FOR_DOUBT * doubt

    return sorted(files, key=rank)


def _reviewed_files(
    files: list[FileRisk], patches: Mapping[str, Patch], confidence: Mapping[str, float], limits: DiffLimits | None
) -> list[ReviewedFile]:
    line_counts = [len(patches[file.path].lines) for file in files]
    if limits:
        line_counts = _share_out_lines(line_counts, limits)
    reviewed = []
    for file, line_count in zip(files, line_counts, strict=True):
        patch = patches[file.path]
        reviewed.append(
            ReviewedFile(
                risk=file,
                agent_confidence=confidence.get(file.path),
                remarks=list(_remarks(patch, file)),
                diff=_diff(patch, line_count, limits),
                lines_cut=len(patch.lines) - line_count,
            )
        )
    return reviewed


def _share_out_lines(wanted_counts: list[int], limits: DiffLimits) -> list[int]:
    """Return how many lines each file may show. The riskiest come first and get most, and none gets all."""
    granted_counts = []
    lines_left = limits.total_lines
    for index, wanted in enumerate(wanted_counts):
        files_left = len(wanted_counts) - index
        share = max(lines_left // 2, lines_left // files_left)
        granted = min(wanted, limits.lines_per_file, share)
        granted_counts.append(granted)
        lines_left -= granted
    return granted_counts


def _diff(patch: Patch, line_count: int, limits: DiffLimits | None) -> list[str]:
    """Return the first lines of the patch, ready to be shown."""
    lines = patch.lines[:line_count]
    # A carriage return is shown only where some lines have it and others do not.
    if all(line.endswith("\r") for line in patch.added + patch.removed):
        lines = [line.removesuffix("\r") for line in lines]
    if limits:
        lines = [_shorten(line, limits.characters_per_line) for line in lines]
    return [spell_out_invisible(line) for line in lines]


def _shorten(line: str, max_length: int) -> str:
    if len(line) <= max_length:
        return line
    return f"{line[:max_length]} [{len(line) - max_length:,} characters cut]"


def _remarks(patch: Patch, file: FileRisk) -> Iterator[str]:
    if file.old_path:
        yield f"renamed from {file.old_path}"
    else:
        yield file.status
    if patch.old.exists and patch.new.exists and patch.old.mode != patch.new.mode:
        yield f"mode {patch.old.mode} becomes {patch.new.mode}"
    elif patch.new.mode in _MODE_REMARKS:
        yield _MODE_REMARKS[patch.new.mode]
    if patch.is_binary:
        yield "binary, so its content is not shown"


def _governing_documents(proposal: Proposal, risk: Risk, triggers: TriggerFinder) -> list[GoverningDocument]:
    authorities = triggers.claimed_documents | proposal.policy.documents
    changed_paths = {file.path for file in risk.files} | triggers.affected_documents.keys()
    paths = {*triggers.affected_documents, *triggers.claimed_documents}
    for file in risk.files:
        paths.update(file.governed_by)
    documents = []
    for path in sorted(paths):
        authority = authorities[path]
        documents.append(
            GoverningDocument(
                path=path,
                role=authority.role,
                owner=authority.owner,
                contact=authority.contact,
                signers=authority.signers,
                changed=path in changed_paths,
            )
        )
    return documents


def _check_row(check: CheckStatus) -> tuple[str, ...]:
    if check.signed:
        record = "signed"
    elif check.record:
        record = "unsigned"
    else:
        record = ""
    return check.name, check.status, record, check.why


def _document_row(document: GoverningDocument) -> tuple[str, ...]:
    state = "changed" if document.changed else "unchanged"
    owner = document.owner or "none"
    if document.contact:
        owner += f" ({document.contact})"
    return document.path, state, owner, ", ".join(document.signers)


def _approval_row(signed: SignedVerdict) -> tuple[str, ...]:
    who = name_a_few(signed.reviewers) or "an untrusted key"
    verdict = "approved" if signed.approves else "rejected"
    return who, verdict, f"{signed.override} {signed.note}".strip()
