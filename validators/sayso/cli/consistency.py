"""`sayso consistency`: compare the rules consumed from other projects with their reviewed text."""

from collections.abc import Iterator

import click

from sayso.base.errors import Exit
from sayso.base.findings import Severity
from sayso.base.wording import counted
from sayso.cli.base import Invocation, command, print_json, terminal_safe
from sayso.cli.outcomes import dry_run_option
from sayso.cli.phrases import tense
from sayso.cli.reports import text
from sayso.documents.checking.consistency import ConsistencyReport, check_consistency


@command(
    ConsistencyReport,
    {
        Exit.HOLDS: "every consumed rule is as it was reviewed",
        Exit.FAILS: "there are findings",
        Exit.CANNOT_TELL: "a source cannot be read, or nothing is consumed",
    },
)
@click.argument("topics", nargs=-1, metavar="[TOPIC | DOCUMENT]...")
@click.option(
    "--accept", is_flag=True, help="Record in sayso.lock that the rules, as they are now, have been reviewed."
)
@click.option("--hand-over", metavar="DIR", help="Write a note for each affected owner into DIR.")
@dry_run_option
def consistency(
    invocation: Invocation, topics: tuple[str, ...], accept: bool, hand_over: str | None, dry_run: bool, as_json: bool
) -> Exit:
    """Compare the rules consumed from other projects with the versions that were reviewed.

    Topics and documents narrow it to those rules and those consumers.
    It fetches the git URLs in `[sources]`, and sends nothing.
    """
    writes = accept or hand_over is not None
    project = invocation.project_to_edit(dry_run=dry_run) if writes else invocation.project()
    result = check_consistency(project, topics, accept=accept, hand_over=hand_over, dry_run=dry_run)
    if as_json:
        print_json(result)
    else:
        summary = terminal_safe("\n".join(_summary(result, dry_run)))
        click.echo("\n\n".join([*text.blocks(result.findings, project), summary]))
    if any(finding.severity is Severity.ERROR for finding in result.findings):
        return Exit.FAILS
    return Exit.CANNOT_TELL if result.unreachable else Exit.HOLDS


def _summary(result: ConsistencyReport, dry_run: bool) -> Iterator[str]:
    for consumer, rule in result.accepted:
        yield f"{tense('Accepted', 'Would accept', dry_run=dry_run)} {rule} for {consumer}"
    for path in result.notes:
        yield f"{tense('Wrote', 'Would write', dry_run=dry_run)} {path}"
    for source, message, fix in result.unreachable:
        yield f"Cannot tell about the source `{source}`. {message} {fix}"
    yield f"{counted(len(result.findings), 'finding')}. Compared {counted(result.checked, 'consumed rule')}."
