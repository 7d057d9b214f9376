"""`sayso check`: find faults in the documents, and repair or suppress them."""

import click

from sayso.base import config
from sayso.base.errors import Exit, UsageError
from sayso.base.findings import Report
from sayso.cli.base import Invocation, command, print_json
from sayso.cli.reports import formats
from sayso.documents.checking import run


@command(
    Report,
    {
        Exit.HOLDS: "no errors (with --strict, no warnings either)",
        Exit.FAILS: "there are findings",
        Exit.CANNOT_TELL: "nothing to check, or a check could not run",
    },
)
@click.argument("paths", nargs=-1, metavar="[PATH]...")
@click.option("--strict", is_flag=True, help="Fail on warnings too.")
@formats.format_option
@click.option("--ungrouped", is_flag=True, help="In text, show each finding, though many have one cause.")
@click.option("--unjudged", is_flag=True, help="List the internal links that could not be judged.")
@click.option("--dialect", type=click.Choice(config.DIALECTS), help="Read every file as this renderer does.")
@click.option("--fix", is_flag=True, help="Make the repairs that have one right answer.")
@click.option("--suppress-all", is_flag=True, help="Record today's findings, so that only new ones fail.")
@click.option("--prune-suppressions", is_flag=True, help="Drop the recorded findings that are gone.")
@click.option("--dry-run", is_flag=True, help="With one of the three above: report, and write nothing.")
def check(
    invocation: Invocation,
    paths: tuple[str, ...],
    strict: bool,
    form: str,
    ungrouped: bool,
    unjudged: bool,
    dialect: str | None,
    fix: bool,
    suppress_all: bool,
    prune_suppressions: bool,
    dry_run: bool,
    as_json: bool,
) -> Exit:
    """Check links, front matter, structure and skills.

    The whole project is always read. PATH keeps the findings that have a location or a target in it,
    so it also shows what an edit there broke elsewhere. Test fixtures, vendored code and templates are spared,
    unless PATH names them.
    """
    if [fix, suppress_all, prune_suppressions].count(True) > 1:
        message = "--fix, --suppress-all and --prune-suppressions are separate steps."
        raise UsageError("usage", message, "Run them one after the other, --fix first.")
    if fix or suppress_all or prune_suppressions:
        from sayso.documents.checking.fix import check_and_fix, update_suppressions

        project = invocation.project_to_edit(dry_run=dry_run, dialect=dialect)
        scope = [project.path_of(path) for path in paths]
        if fix:
            report = check_and_fix(project, scope, dry_run=dry_run)
        else:
            report = update_suppressions(project, scope, add=suppress_all, dry_run=dry_run)
    else:
        project = invocation.project(dialect)
        report = run.check(project, paths)
    if unjudged:
        from sayso.documents.checking.unjudged import unjudged_links

        report = report._replace(unjudged=unjudged_links(project, [project.path_of(path) for path in paths]))

    if as_json or form == "json":
        print_json(report)
    else:
        click.echo(formats.render(form, report, project, dry_run=dry_run, ungrouped=ungrouped))
    if report.fails(strict=strict):
        return Exit.FAILS
    if report.cannot_tell or not report.checked.documents:
        return Exit.CANNOT_TELL
    return Exit.HOLDS
