from collections.abc import Iterator

import click

from sayso.base import json_output as records
from sayso.base.errors import Exit, SaysoError
from sayso.base.files import write_atomically
from sayso.base.wording import counted
from sayso.cli import risk, verify
from sayso.cli.base import Invocation, command, print_json
from sayso.cli.tables import table
from sayso.gate.proposal import Proposal
from sayso.gate.review import build as reviewing
from sayso.gate.review import markdown, page
from sayso.gate.review.build import Review, Room, visible

_DIFF = {"+": "green", "-": "red", "@": "cyan"}


@command(Review, {Exit.HOLDS: "shown", Exit.CANNOT_TELL: "git did not answer, so the change is not known"})
@risk.base_option
@click.option(
    "--format", "form", type=click.Choice(["text", "markdown", "html", "json"]), default="text", help="How to show it."
)
@click.option("--output", "-o", metavar="FILE", help="Write it there. Choose a place that git does not see.")
@click.option("--confidence", metavar="FILE", help="The agent's own, as JSON: a number from 0 to 1 for any path.")
@click.option("--full", is_flag=True, help="Cut nothing, however long the diff.")
def review(
    invocation: Invocation,
    base: str | None,
    form: str,
    output: str | None,
    confidence: str | None,
    full: bool,
    as_json: bool,
) -> Exit:
    """Show an approver the change: the diff in order of risk, the evidence, and who owns what."""
    given = reviewing.read_confidence(invocation.path(confidence)) if confidence else {}
    with Proposal(invocation.repository(), base) as proposal:
        result = reviewing.review(proposal, given, None if full else markdown.ROOM if form == "markdown" else Room())
    if form == "markdown":
        text = markdown.render(result, full=full)
    elif form == "json":
        text = "".join(records.document_text(result))
    else:
        text = page.render(result) if form == "html" else "\n".join([*_lines(result), ""])
    if output:
        try:
            write_atomically(invocation.path(output), click.unstyle(text).encode())
        except OSError as error:
            raise SaysoError(
                "write-failed", f"{output} could not be written: {error.strerror}.", "Name another file."
            ) from error
    if as_json:
        print_json(result)
    else:
        click.echo(f"Wrote {output}.\n" if output else text, nl=False)
    return Exit.HOLDS


def _lines(result: Review) -> Iterator[str]:
    yield from (risk.verdict(result.risk), visible(result.headline), *result.cautions)
    for title, (heading, *rows), otherwise in result.tables():
        yield f"\n{click.style(title, bold=True, underline=True)}"
        shown = [[*map(str.upper, heading)], *([*map(visible, row)] for row in rows)]
        yield from table(shown, risk.COLOURS | verify.COLOURS) if rows else [otherwise]
    for file in result.files:
        yield f"\n{click.style(visible(file.risk.path), bold=True, underline=True)}"
        yield visible(
            f"score {file.risk.score:g}, +{file.risk.added:,} -{file.risk.removed:,}, {', '.join(file.remarks)}"
        )
        yield from (
            click.style(visible(f"forces review ({found.name}): {found.why}"), fg="yellow")
            for found in file.risk.signals
            if found.forces_review
        )
        if file.agent_confidence is not None:
            yield click.style(f"The agent's own word: {file.agent_confidence:.0%} confident.", italic=True)
        yield from (click.style(f"  {line}", fg=_DIFF.get(line[:1])) for line in file.diff)
        yield from [click.style(f"{counted(file.lines_cut, 'line')} cut.", fg="yellow")] * bool(file.lines_cut)
