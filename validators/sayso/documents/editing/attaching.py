"""Copying into a report the records that it cites."""

from sayso.base.errors import UsageError
from sayso.documents.citations import FENCE, carried, citations
from sayso.documents.editing.outcome import Outcome, conclude
from sayso.documents.editing.transaction import Change
from sayso.evidence.ledger.notes import Ledger, cited
from sayso.markdown.outline import sections
from sayso.project.project import Project


def attach(project: Project, ledger: Ledger, report: str, *, dry_run: bool = False) -> Outcome:
    path, change = project.path_of(report), Change(project)
    file = change.read(path)
    if "claims" not in (parts := sections(file.text)):
        raise UsageError("usage", f"{path} has no section `## Claims`.", "Start from `sayso new --kind report TITLE`.")
    own = carried(parts)
    known = [*own, *ledger.read().records]
    prefixes = [(prefix, claim) for claim in parts["claims"].rows for prefix in citations(claim)]
    wanted = [
        cited(known, prefix)
        for prefix, claim in prefixes
        # A manual claim's evidence is free text, in which a commit's id may stand.
        if claim.text("basis").lower() == "observed" or any(record.id.startswith(prefix) for record in known)
    ]
    if lines := list(dict.fromkeys(record.line for record in wanted if record not in own)):
        added = ["", *["", "## Records"] * ("records" not in parts), "", f"```{FENCE}", *lines, "```", ""]
        change.write(path, file.encode(file.verbatim.rstrip("\r\n") + file.newline.join(added)))
    return conclude(change, dry_run=dry_run)
