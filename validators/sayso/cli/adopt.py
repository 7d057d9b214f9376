"""`sayso adopt`: bring existing decision records under governance."""

from collections import Counter
from collections.abc import Iterator

import click

from sayso.base.errors import Exit, SaysoError
from sayso.base.findings import Severity
from sayso.base.wording import counted
from sayso.cli.base import Invocation, print_lines
from sayso.cli.outcomes import dry_run_option, editing_command, print_outcome
from sayso.documents.editing import adopting
from sayso.project.project import Project


@editing_command
@click.argument("folder", metavar="DIR")
@click.option(
    "--owner", default="", metavar="NAME", help="The owner where neither the document nor CODEOWNERS names one."
)
@click.option("--contact", default="", metavar="TEXT", help="Where to reach that owner, or the only one that lacks it.")
@click.option("--accepted-when-merged", is_flag=True, help="Declare that a record without a status is accepted.")
@click.option(
    "--set-aside",
    multiple=True,
    type=click.Choice(list(adopting.NAMES_WHEN_SET_ASIDE)),
    help="Rename a key that the records use in another sense: `topics` to `tags`, or `applies_to` to `components`.",
)
@dry_run_option
def adopt(
    invocation: Invocation,
    folder: str,
    owner: str,
    contact: str,
    accepted_when_merged: bool,
    set_aside: tuple[str, ...],
    dry_run: bool,
    as_json: bool,
) -> Exit:
    """Bring a folder of existing decision records under governance.

    Roles come from their statuses, owners from CODEOWNERS, and topics from their titles.
    What cannot be decided is listed.
    """
    project = invocation.project_to_edit(dry_run=dry_run)
    outcome = adopting.adopt(
        project,
        folder,
        owner=owner,
        contact=contact,
        accepted_when_merged=accepted_when_merged,
        set_aside=set_aside,
        dry_run=dry_run,
    )
    exit_code = print_outcome(outcome, as_json)
    if not dry_run and not as_json:
        print_lines(["", *_way_to_green(project)])
    return exit_code


def _way_to_green(project: Project) -> Iterator[str]:
    """Yield what `check` finds after the adoption, and how to begin without repairing all of it."""
    from sayso.documents.checking.run import check

    try:
        report = check(project.reopened())
    except SaysoError as error:
        yield f"`sayso check` cannot run. {error.message} {error.fix}"
        return
    yield from report.blind_spots
    if not report.findings:
        if report.is_faultless:
            yield "`sayso check` finds no faults."
        return
    counts = Counter(finding.rule for finding in report.findings)
    errors = sum(finding.severity is Severity.ERROR for finding in report.findings)
    warnings = len(report.findings) - errors
    yield f"`sayso check` now finds {counted(errors, 'error')} and {counted(warnings, 'warning')}:"
    for rule, count in counts.most_common():
        yield f"  {count:,} {rule}"
    yield "First settle what is about roles, owners and topics. Then repair the rest, or run"
    yield "`sayso check --suppress-all`, which records today's findings so that only new ones fail."
