"""A check that also writes: repairs with one right answer, and the suppressions file."""

from collections.abc import Sequence

from sayso.base.findings import Edit, Report
from sayso.documents import suppressions as suppressed
from sayso.documents.checking import run as rules
from sayso.documents.checking.context import Survey
from sayso.documents.editing.transaction import Change
from sayso.project.project import Project

# Once a link reaches its file, its anchor can be judged, and may need a repair of its own.
_PASSES = 3


def fix(project: Project, scope: Sequence[str] = (), *, dry_run: bool = False) -> Report:
    """Make the certain repairs, and report what is left. A dry run reports the project as it is."""
    fixed: list[Edit] = []
    for remaining in reversed(range(_PASSES)):
        report = rules.report(Survey(project, all_history=True), scope)
        edits = sorted({finding.edit for finding in report.findings if finding.edit})
        if dry_run:
            return report._replace(fixed=edits)
        if not edits or not remaining:
            break
        change = Change(project)
        change.edit(edits)
        change.commit()
        fixed += edits
        project = project.reopened()
    return report._replace(fixed=fixed)


def suppress(project: Project, scope: Sequence[str] = (), *, add: bool, dry_run: bool = False) -> Report:
    """Drop the file's entries that match nothing, and with `add` enter today's findings in `scope`."""
    survey = Survey(project)
    report = rules.report(survey, scope)
    new = [finding for finding in report.findings if add and not finding.rule.startswith("suppression/")]
    dormant = (entry for entry in survey.suppressions.stored.elements() if entry.rule in survey.switched_off)
    entries = [*survey.suppressions.used.elements(), *dormant, *map(suppressed.Entry.of, new)]
    if not dry_run and (entries or survey.suppressions.stored):
        change = Change(project)
        change.write(suppressed.FILE, suppressed.render(entries))
        change.commit()
    left = [
        finding
        for finding in report.findings
        if finding.path != suppressed.FILE and (not add or finding.rule.startswith("suppression/"))
    ]
    return report._replace(findings=left, suppressed=report.suppressed + len(new))
