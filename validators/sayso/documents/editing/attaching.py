"""Copying into a report the records that it cites."""

from sayso.base.errors import UsageError
from sayso.base.files import TextFile
from sayso.documents.citations import RECORDS_FENCE_LANGUAGE, carried_records, cited_record_ids
from sayso.documents.editing.outcome import EditOutcome, commit_and_report
from sayso.documents.editing.transaction import Transaction
from sayso.evidence.ledger.notes import Ledger, find_record
from sayso.markdown.outline import read_sections
from sayso.project.project import Project


def attach(project: Project, ledger: Ledger, report: str, *, dry_run: bool = False) -> EditOutcome:
    """Append to a report each record of the ledger that its claims cite and that it does not carry yet."""
    path = project.path_of(report)
    transaction = Transaction(project)
    file = transaction.read(path)
    report_sections = read_sections(file.text)
    if "claims" not in report_sections:
        raise UsageError("usage", f"{path} has no section `## Claims`.", "Start from `sayso new --kind report TITLE`.")

    attached_records = carried_records(report_sections)
    known_records = [*attached_records, *ledger.read().records]
    cited_records = []
    for claim in report_sections["claims"].rows:
        is_observed = claim.text("basis").lower() == "observed"
        for prefix in cited_record_ids(claim):
            # A manual claim's evidence is free text, in which a commit's id may stand.
            if is_observed or any(record.id.startswith(prefix) for record in known_records):
                cited_records.append(find_record(known_records, prefix))

    missing_lines = [record.line for record in cited_records if record not in attached_records]
    if missing_lines:
        transaction.write(path, _with_records(file, missing_lines, needs_heading="records" not in report_sections))
    return commit_and_report(transaction, dry_run=dry_run)


def _with_records(file: TextFile, record_lines: list[str], *, needs_heading: bool) -> bytes:
    """Return the file with a fenced block of these lines, each once, at its end."""
    lines = [file.verbatim.rstrip("\r\n"), ""]
    if needs_heading:
        lines += ["## Records", ""]
    lines.append(f"```{RECORDS_FENCE_LANGUAGE}")
    lines.extend(dict.fromkeys(record_lines))
    lines.append("```")
    return file.encode(file.newline.join(lines) + file.newline)
