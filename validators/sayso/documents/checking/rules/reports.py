"""Rules for reports. Every claim is observed, manual or assumed, and what is observed can be looked up."""

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple

from sayso.base.findings import Finding, Severity
from sayso.documents.checking.context import CheckContext
from sayso.documents.checking.sections import SectionedDocument
from sayso.markdown.outline import TableRow
from sayso.rules.catalogue import ExampleFiles, rule
from sayso.rules.examples import document_text

if TYPE_CHECKING:
    from sayso.documents.citations import RecordIndex
    from sayso.evidence.ledger.record import Record

# These are compiled on first use, since most projects have no report.
# `^(?>.*?WORD)` tries only the first such word, since whatever follows a later one follows that too.
_ABOUT_SPEED = (
    # "is faster", "a speed-up", "sped it up", but not "the faster of the two"
    r"(?i)\b(?<!the )(?:faster|quicker|slower|speed-?ups?|(?:speeds?|sped) (?:\w+ )?up)\b"
    # "twice as fast", "in half the time"
    r"|\b(?:as (?:fast|quick)|(?:less|half the) time)\b"
    # "from 3 s to 1 s"
    r"|\b[\d.,]{1,30} ?(?:[mµn]?s|sec\w*|min\w*) ?(?:(?:down )?to|instead of|→|->) ?\d"
    # "cuts the build time by a third"
    r"|^(?>.*?\b(?:cuts?|reduce[sd]|halve[sd])\b).*\b(?:time|latency) by\b"
    # "performance is up 20%"
    r"|^(?>.*?\bperformance\b).*\b\d+ ?[x×%]"
    # "latency fell"
    r"|^(?>.*?\b(?:latency|throughput|run ?time)\b)"
    r".*\b(?:fell|drop\w+|rose|doubled|halved|improved|reduced|lower|higher)\b"
)
_SAYS_FASTER = r"(?i)\b(?:faster|quicker)\b"
_DENIES_FASTER = r"(?i)\b(?:not?|slower)\b"

_PLACEHOLDERS = ("todo", "tbd", "?")
_MEANS_COMPLETE = ("true", "yes", "complete", "completed", "done")
# The details that comparable runs share, each with the word for it in a message.
_SHARED_RUN_DETAILS = {"command": "commands", "cwd": "folders", "machine": "machines"}


class _ReportClaim(NamedTuple):
    """One row of a report's table of claims."""

    report: SectionedDocument
    row: TableRow
    cited: "dict[str, Record | None]"  # by the id as it is written; None if there is no such record
    carried: "RecordIndex"  # all the records that the report carries

    def finding(self, *, message: str, fix: str, subject: str = "") -> Finding:
        return self.report.finding(line=self.row.line, message=message, fix=fix, subject=subject)


def _example_report(claim: str, *front_matter: str) -> ExampleFiles:
    table = f"## Claims\n| Claim | Basis | Evidence | Required |\n|-|-|-|-|\n{claim}"
    return {"kb/report.md": document_text("reference", "kind: report", *front_matter, body=table)}


@rule(
    "report/incomplete",
    example=_example_report("| The page looks right | manual | | |"),
    repair=_example_report("| The page looks right | manual | agent-7, in Firefox | |"),
)
def incomplete(context: CheckContext) -> Iterator[Finding]:
    """A report has no claims, or a claim lacks its basis or its evidence.

    The evidence of an observed claim cites a record, and that of a manual claim names who looked.
    The exact requirements are in `schemas/report.schema.json`.
    """
    for report in context.documents_of_kind("report"):
        rows = report.section("claims").rows
        yield from report.schema_findings("report", {"claims": [_claim_content(row) for row in rows]})
        for row in rows:
            if row.text("evidence").lower().strip(".") in _PLACEHOLDERS:
                yield report.finding(
                    line=row.line,
                    message="`Evidence` is still to be written.",
                    fix="Name who looked, or a record.",
                )
        for name, section in report.sections.items():
            if name != "claims" and section.rows and _is_claim(section.rows[0]):
                yield report.finding(
                    line=section.line,
                    message="These claims are not checked.",
                    fix="Move them under `## Claims`.",
                )


def _claim_content(row: TableRow) -> dict[str, str]:
    return {
        "claim": row.text("claim"),
        "evidence": row.text("evidence"),
        "basis": row.text("basis").lower(),
        "required": row.text("required").lower(),
    }


def _is_claim(row: TableRow) -> bool:
    return "claim" in row.cells and "basis" in row.cells


@rule(
    "report/unsupported",
    example=_example_report("| The tests pass | observed | 0123456789ab | |"),
    repair=_example_report("| The tests pass | assumed | | |"),
)
def unsupported(context: CheckContext) -> Iterator[Finding]:
    """An observed claim cites no record, or cites one that does not exist, was not observed, or did not pass.

    Sayso does not judge whether the record bears on the claim. That is left to the reader.
    """
    for claim in _claims_with_basis(context, "observed"):
        yield from _check_observed_claim(claim)
    for claim in _claims_with_basis(context, "manual"):
        yield from _check_manual_claim(claim)


def _check_observed_claim(claim: _ReportClaim) -> Iterator[Finding]:
    if not claim.cited and claim.row.text("evidence"):
        yield claim.finding(
            message="The claim cites no record.",
            fix="Give the id that `sayso verify` or `sayso evidence run` printed.",
        )
    for record_id, record in claim.cited.items():
        if record is None:
            yield claim.finding(
                message=f"There is no record {record_id}, here or in the ledger.",
                fix="Run it again and cite the new id, or get the record with `sayso evidence fetch`.",
                subject=record_id,
            )
            continue
        fault = _why_not_observed_to_pass(record)
        if fault:
            yield claim.finding(
                message=f"The record {record_id} {fault}.",
                fix="Cite a run that passed, or change the basis.",
                subject=record_id,
            )


def _why_not_observed_to_pass(record: "Record") -> str | None:
    if record.basis != "observed":
        return f"is {record.basis}, not observed"
    if not record.passed:
        return "did not pass"
    return record.doubt


def _check_manual_claim(claim: _ReportClaim) -> Iterator[Finding]:
    for record_id, record in claim.cited.items():
        if record is None:
            continue  # the evidence is free text, in which other ids may stand
        if not record.passed:
            fault = "did not pass"
        elif record.doubt:
            fault = record.doubt
        elif record.basis == "assumed":
            fault = "is only assumed"
        else:
            continue
        yield claim.finding(message=f"The record {record_id} {fault}.", fix="Look, and record that.", subject=record_id)


@rule(
    "report/only-assumed",
    example=_example_report("| Old files still open | assumed | | yes |", "complete: true"),
    repair=_example_report("| Old files still open | assumed | | yes |", "complete: false"),
)
def only_assumed(context: CheckContext) -> Iterator[Finding]:
    """A report calls itself complete while a required claim is only assumed.

    A claim is required unless its `Required` column says `no`.
    """
    for claim in _claims_with_basis(context, "assumed"):
        is_required = claim.row.text("required").lower() != "no"
        if is_required and _calls_itself_complete(claim.report):
            yield claim.finding(
                message="The report says that it is complete, and this is only assumed.",
                fix="Observe it, or set `complete: false`.",
            )


def _calls_itself_complete(report: SectionedDocument) -> bool:
    values = report.document.values
    return any(str(values.get(key)).lower() in _MEANS_COMPLETE for key in ("complete", "status"))


@rule(
    "report/incomparable",
    example=_example_report("| Search is twice as fast | manual | agent-7 | |"),
    repair=_example_report("| Search is twice as fast | assumed | | |"),
)
def incomparable(context: CheckContext) -> Iterator[Finding]:
    """A claim about speed does not cite two comparable runs, one before the change and one after it.

    Two runs are comparable if they have the same command, folder and machine, and ran on different content.
    Sayso recognises a claim about speed by its words, such as "faster" or "from 3 s to 1 s".
    """
    for claim in _claims_with_basis(context, "observed", "manual"):
        if not re.search(_ABOUT_SPEED, claim.row.text("claim")):
            continue
        fault = _why_speed_is_not_shown(claim)
        if fault:
            yield claim.finding(
                message=f"This is a claim about speed, and {fault}.",
                fix="Record the same `sayso evidence run -- COMMAND` before and after the change, and cite both.",
            )


def _why_speed_is_not_shown(claim: _ReportClaim) -> str | None:
    runs = [
        record for record in claim.cited.values() if record and record.is_pass and record.detail("seconds") is not None
    ]
    if len(runs) < 2:
        return "it does not cite two timed runs"
    for detail, plural in _SHARED_RUN_DETAILS.items():
        values = {str(run.details.get(detail)) for run in runs}
        if len(values) > 1:
            return f"its runs have different {plural}"
    if len({run.tree for run in runs}) == 1:
        return "its runs are of the same content"

    first, *_, last = sorted(runs, key=lambda run: run.time)
    text = claim.row.text("claim")
    claims_a_gain = re.search(_SAYS_FASTER, text) and not re.search(_DENIES_FASTER, text)
    if claims_a_gain and last.details["seconds"] > first.details["seconds"]:
        return "the later run was the slower"
    return None


@rule(
    "report/not-attached",
    Severity.WARNING,
    example={
        "$": "git init && sayso evidence add --manual --agent agent-7 'It looks right'",
        **_example_report("| It looks right | manual | ID | |"),
    },
    repair={"$": "sayso evidence attach kb/report.md"},
)
def not_attached(context: CheckContext) -> Iterator[Finding]:
    """A report cites a record without carrying a copy of it, so a fresh clone could not check the claim."""
    for claim in _claims_with_basis(context, "observed", "manual"):
        for record_id, record in claim.cited.items():
            if record and record not in claim.carried:
                yield claim.finding(
                    message=f"The record {record_id} is only in this clone's ledger.",
                    fix=f"Run `sayso evidence attach {claim.report.document.path}`.",
                    subject=record_id,
                )


def _claims_with_basis(context: CheckContext, *bases: str) -> Iterator[_ReportClaim]:
    """Yield the claims of all reports that have one of these bases, with the records that they cite."""
    reports = context.documents_of_kind("report")
    if not reports:
        return
    from sayso.documents.citations import RecordIndex, carried_records, cited_record_ids

    ledger = None  # read only if a report lacks a record
    for report in reports:
        own_records = RecordIndex(carried_records(report.sections))
        for row in report.section("claims").rows:
            if row.text("basis").lower() not in bases:
                continue
            cited = {}
            for record_id in cited_record_ids(row):
                record = own_records.find(record_id)
                if record is None:
                    ledger = ledger or RecordIndex(context.ledger_records)
                    record = ledger.find(record_id)
                cited[record_id] = record
            yield _ReportClaim(report=report, row=row, cited=cited, carried=own_records)
