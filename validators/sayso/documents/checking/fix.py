"""The forms of `sayso check` that write: repairing what has one right answer, and updating the suppressions file."""

from collections.abc import Sequence

from sayso.base.findings import Edit, Report
from sayso.documents import suppressions
from sayso.documents.checking.context import CheckContext
from sayso.documents.checking.run import build_report, is_suppression_rule
from sayso.documents.editing.transaction import Transaction
from sayso.project.project import Project
from sayso.project.writing.writer import writing

# Once a link reaches its file, its anchor can be judged, and may need a repair of its own.
_REPAIR_ROUNDS = 2


def check_and_fix(project: Project, scope: Sequence[str] = (), *, dry_run: bool = False) -> Report:
    """Make the certain repairs, and report what is left. A dry run reports the project as it is."""
    report = build_report(CheckContext(project, scope=scope, all_history=True))
    if dry_run:
        return report._replace(fixed=_certain_edits(report))

    fixed: list[Edit] = []
    with writing(project.root) as writer, writer.one_change():
        for _ in range(_REPAIR_ROUNDS):
            edits = _certain_edits(report)
            if not edits:
                break
            transaction = Transaction(project)
            transaction.edit(edits)
            transaction.commit()
            fixed.extend(edits)
            project = project.reopened()
            report = build_report(CheckContext(project, scope=scope, all_history=True))
    return report._replace(fixed=fixed)


def _certain_edits(report: Report) -> list[Edit]:
    return sorted({finding.edit for finding in report.findings if finding.edit})


def update_suppressions(project: Project, scope: Sequence[str] = (), *, add: bool, dry_run: bool = False) -> Report:
    """Drop the entries of the suppressions file that match nothing, and report what is left.

    With `add`, also enter the current findings in `scope`.
    """
    transaction = Transaction(project)
    transaction.watch(suppressions.FILE)
    context = CheckContext(project, scope=scope)
    report = build_report(context)

    added = []
    remaining = []
    for finding in report.findings:
        if add and not is_suppression_rule(finding.rule):
            added.append(suppressions.SuppressionEntry.of(finding))
        elif finding.path != suppressions.FILE:  # a finding there is about an entry that is being dropped
            remaining.append(finding)

    stored = context.suppressions.stored_entries
    used = context.suppressions.used_entries
    dormant = [entry for entry in (stored - used).elements() if entry.rule in context.dormant_rules]
    entries = [*used.elements(), *dormant, *added]
    if not dry_run and (entries or stored):
        transaction.write(suppressions.FILE, suppressions.render(entries))
        transaction.commit()
    return report._replace(findings=remaining, suppressed=report.suppressed + len(added))
