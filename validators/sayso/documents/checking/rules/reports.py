"""In a report every claim is observed, manual or assumed, and what is observed can be looked up."""

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from sayso.base.findings import Finding, Severity
from sayso.documents.checking.context import Survey
from sayso.documents.checking.sections import Outlined, cells
from sayso.markdown.outline import Row
from sayso.rules.catalogue import rule
from sayso.rules.examples import document

if TYPE_CHECKING:
    from sayso.evidence.ledger.record import Record

_SPEED = re.compile(
    r"(?i)\b(?<!the )(?:faster|quicker|slower|speed-?ups?|(?:speeds?|sped) (?:\w+ )?up)\b"
    r"|\b(?:as (?:fast|quick)|(?:less|half the) time)\b"
    r"|\b[\d.,]+ ?(?:[mµn]?s|sec\w*|min\w*) ?(?:(?:down )?to|instead of|→|->) ?\d"
    r"|\b(?:cuts?|reduce[sd]|halve[sd])\b.*\b(?:time|latency) by\b|\bperformance\b.*\b\d+ ?[x×%]"
    r"|\b(?:latency|throughput|run ?time)\b.*\b(?:fell|drop\w+|rose|doubled|halved|improved|reduced|lower|higher)\b"
)


def _report(claim: str, *keys: str) -> dict[str, str]:
    table = f"## Claims\n| Claim | Basis | Evidence | Required |\n|-|-|-|-|\n{claim}"
    return {"kb/report.md": document("reference", "kind: report", *keys, body=table)}


@rule(
    "report/incomplete",
    example=_report("| The page looks right | manual | | |"),
    repair=_report("| The page looks right | manual | agent-7, in Firefox | |"),
)
def incomplete(survey: Survey) -> Iterator[Finding]:
    """A report has no claims, or a claim lacks its basis or its evidence.

    An observed claim cites a record, and a manual one names who looked.
    `schemas/report.schema.json` is what is enforced.
    """
    for report in survey.of_kind("report"):
        rows = report.section("claims").rows
        claims = [
            cells(row, "claim", "evidence") | {key: row.text(key).lower() for key in ("basis", "required")}
            for row in rows
        ]
        yield from report.against_schema("report", {"claims": claims})
        for row in rows:
            if row.text("evidence").lower().strip(".") in ("todo", "tbd", "?"):
                yield report.finding(row.line, "`Evidence` is still to be written.", "Name who looked, or a record.")
        for name, section in report.sections.items():
            if name != "claims" and section.rows and {"claim", "basis"} <= section.rows[0].cells.keys():
                yield report.finding(section.line, "These claims are not checked.", "Move them under `## Claims`.")


@rule(
    "report/unsupported",
    example=_report("| The tests pass | observed | 0123456789ab | |"),
    repair=_report("| The tests pass | assumed | | |"),
)
def unsupported(survey: Survey) -> Iterator[Finding]:
    """An observed claim cites no record, or one that does not exist, was not observed, or did not pass.

    Whether the record bears on the claim is for a reader to judge.
    """
    for report, claim, records in _claims(survey, "observed"):
        if not records and claim.text("evidence"):
            yield report.finding(
                claim.line,
                "The claim cites no record.",
                "Give the id that `sayso verify` or `sayso evidence run` printed.",
            )
        for prefix, record in records.items():
            if not record:
                fix = "Run it again and cite the new id, or get the record with `sayso evidence fetch`."
                yield report.finding(claim.line, f"There is no record {prefix}, here or in the ledger.", fix, prefix)
            elif fault := _fault(record):
                yield report.finding(
                    claim.line, f"The record {prefix} {fault}.", "Cite a run that passed, or change the basis.", prefix
                )
    for report, claim, records in _claims(survey, "manual"):
        for prefix, record in records.items():
            if record and (record.basis == "assumed" or not record.passed):
                fault = "is only assumed" if record.passed else "did not pass"
                yield report.finding(claim.line, f"The record {prefix} {fault}.", "Look, and record that.", prefix)


@rule(
    "report/only-assumed",
    example=_report("| Old files still open | assumed | | yes |", "complete: true"),
    repair=_report("| Old files still open | assumed | | yes |", "complete: false"),
)
def only_assumed(survey: Survey) -> Iterator[Finding]:
    """A report calls itself complete while a required claim is only assumed.

    A claim is required unless it says `no`.
    """
    for report, claim, _ in _claims(survey, "assumed"):
        said = {str(report.document.values.get(key)).lower() for key in ("complete", "status")}
        if said & {"true", "yes", "complete", "completed", "done"} and claim.text("required").lower() != "no":
            yield report.finding(
                claim.line,
                "The report says that it is complete, and this is only assumed.",
                "Observe it, or set `complete: false`.",
            )


@rule(
    "report/incomparable",
    example=_report("| Search is twice as fast | manual | agent-7 | |"),
    repair=_report("| Search is twice as fast | assumed | | |"),
)
def incomparable(survey: Survey) -> Iterator[Finding]:
    """A claim about speed does not cite two comparable runs, before and after.

    Comparable runs have the same command, folder and machine, and different content.
    Such a claim is known by its words, such as "faster" or "from 3 s to 1 s".
    """
    for report, claim, records in _claims(survey, "observed", "manual"):
        text = claim.text("claim")
        if _SPEED.search(text) and (fault := _difference([*filter(None, records.values())], text)):
            fix = "Record the same `sayso evidence run -- COMMAND` before and after the change, and cite both."
            yield report.finding(claim.line, f"This is a claim about speed, and {fault}.", fix)


@rule(
    "report/not-attached",
    Severity.WARNING,
    example={
        "$": "git init && sayso evidence add --manual --agent agent-7 'It looks right'",
        **_report("| It looks right | manual | ID | |"),
    },
    repair={"$": "sayso evidence attach kb/report.md"},
)
def not_attached(survey: Survey) -> Iterator[Finding]:
    """A report cites a record that it does not carry, so a fresh clone could not check it."""
    for report, claim, records in _claims(survey, "observed", "manual"):
        from sayso.documents.citations import carried

        for prefix, record in records.items():
            if record and record not in carried(report.sections):
                fix = f"Run `sayso evidence attach {report.document.path}`."
                yield report.finding(claim.line, f"The record {prefix} is only in this clone's ledger.", fix, prefix)


def _claims(survey: Survey, *bases: str) -> Iterator[tuple[Outlined, Row, "dict[str, Record | None]"]]:
    for report in survey.of_kind("report"):
        from sayso.documents.citations import carried, citations

        own = carried(report.sections)
        for claim in report.section("claims").rows:
            if claim.text("basis").lower() in bases:
                yield (
                    report,
                    claim,
                    {prefix: _find(prefix, own) or _find(prefix, survey.records) for prefix in citations(claim)},
                )


def _find(prefix: str, records: "list[Record]") -> "Record | None":
    return next((record for record in records if record.id.startswith(prefix)), None)


def _fault(record: "Record") -> str | None:
    if record.basis != "observed":
        return f"is {record.basis}, not observed"
    if record.details.get("doubtful"):
        return "is a proof whose test failed to start, rather than to hold"
    if record.kind == "check" and not record.details.get("steady"):
        return "is of files that changed while it ran"
    return None if record.passed else "did not pass"


def _difference(records: "list[Record]", claim: str) -> str | None:
    runs = [record for record in records if record.passed and "seconds" in record.details]
    if len(runs) < 2:
        return "it does not cite two timed runs"
    for key, what in (("command", "commands"), ("cwd", "folders"), ("machine", "machines")):
        if len({str(run.details.get(key)) for run in runs}) > 1:
            return f"its runs have different {what}"
    if len({run.tree for run in runs}) == 1:
        return "its runs are of the same content"
    first, *_, last = sorted(runs, key=lambda run: run.time)
    is_gain = re.search(r"(?i)\b(?:faster|quicker)\b", claim) and not re.search(r"(?i)\b(?:not?|slower)\b", claim)
    return "the later run was the slower" if is_gain and last.details["seconds"] > first.details["seconds"] else None
