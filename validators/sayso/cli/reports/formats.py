"""The option `--format`, and the choice of a format by it."""

import click

from sayso.base.findings import Report
from sayso.project.project import Project

format_option = click.option(
    "--format", "form", type=click.Choice(["text", "json", "github", "sarif"]), default="text", help="How to report."
)


def render(
    form: str,
    report: Report,
    project: Project,
    *,
    dry_run: bool = False,
    outgoing: bool = False,
    ungrouped: bool = False,
) -> str:
    """Return the report in one format. The files of an `outgoing` folder are never quoted: a line may hold a secret."""
    from sayso.cli.reports import github, sarif, text

    if form == "sarif":
        return sarif.render(report, project, outgoing=outgoing)
    if form == "github":
        return github.render(report, project, outgoing=outgoing)
    return text.render(report, project, dry_run=dry_run, outgoing=outgoing, ungrouped=ungrouped)
