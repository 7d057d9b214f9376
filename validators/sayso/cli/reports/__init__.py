"""The same findings, for a person, for GitHub Actions, and for code scanning."""

from sayso.cli.reports import github, sarif, text
from sayso.findings import Report
from sayso.project import Project


def render(form: str, report: Report, project: Project, *, dry_run: bool = False) -> str:
    if form == "sarif":
        return sarif.render(report, project)
    if form == "github":
        return github.render(report, project)
    return text.render(report, project, dry_run=dry_run)
