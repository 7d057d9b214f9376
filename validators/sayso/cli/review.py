"""`sayso review`: lay a change out for its approver."""

from collections.abc import Iterator

import click

from sayso.base import json_output
from sayso.base.errors import Exit
from sayso.base.wording import counted
from sayso.cli import risk, verify
from sayso.cli.base import Invocation, command, print_json
from sayso.cli.tables import table
from sayso.gate.proposal import Proposal
from sayso.gate.review import build, markdown, page
from sayso.gate.review.build import DiffLimits, Review, ReviewedFile, spell_out_invisible
from sayso.project.writing.steps import WriteFile, present_content
from sayso.project.writing.writer import apply_steps

_DIFF_COLOURS = {"+": "green", "-": "red", "@": "cyan"}


@command(Review, {Exit.HOLDS: "shown", Exit.CANNOT_TELL: "git did not answer, so the change is not known"})
@risk.base_option
@click.option(
    "--format", "form", type=click.Choice(["text", "markdown", "html", "json"]), default="text", help="How to show it."
)
@click.option("--output", "-o", metavar="FILE", help="Write it there. Choose a place that git does not see.")
@click.option("--confidence", metavar="FILE", help="The agent's confidence in each path, as JSON, from 0 to 1.")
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
    if output:
        invocation.lock_files()
    confidences = build.read_confidence(invocation.path(confidence)) if confidence else {}
    with Proposal(invocation.repository(), base) as proposal:
        result = build.build_review(proposal, confidences, _diff_limits(form, full=full))
    text = _render(result, form, full=full)
    if output:
        file = invocation.path(output).resolve()
        step = WriteFile(path=file, before=present_content(file), after=click.unstyle(text).encode())
        apply_steps(proposal.repository.top, [step])

    if as_json:
        print_json(result)
    elif output:
        click.echo(f"Wrote {output}.")
    else:
        click.echo(text, nl=False)
    return Exit.HOLDS


def _diff_limits(form: str, *, full: bool) -> DiffLimits | None:
    if full:
        return None
    if form == "markdown":
        return markdown.COMMENT_LIMITS
    return DiffLimits()


def _render(result: Review, form: str, *, full: bool) -> str:
    if form == "markdown":
        return markdown.render(result, full=full)
    if form == "json":
        return "".join(json_output.document_text(result))
    if form == "html":
        return page.render(result)
    return "".join(f"{line}\n" for line in _lines(result))


def _lines(result: Review) -> Iterator[str]:
    yield risk.verdict_line(result.risk)
    yield spell_out_invisible(result.headline)
    yield from result.cautions
    for title, (heading, *rows), text_if_empty in result.tables():
        yield _title(title)
        if rows:
            shown = [[cell.upper() for cell in heading]]
            for row in rows:
                shown.append([spell_out_invisible(cell) for cell in row])
            yield from table(shown, risk.COLOURS | verify.COLOURS)
        else:
            yield text_if_empty
    for file in result.files:
        yield from _file_lines(file)


def _file_lines(file: ReviewedFile) -> Iterator[str]:
    yield _title(spell_out_invisible(file.risk.path))
    size = f"+{file.risk.added:,} -{file.risk.removed:,}"
    yield spell_out_invisible(f"score {file.risk.score:g}, {size}, {', '.join(file.remarks)}")
    for signal in file.risk.signals:
        if signal.forces_review:
            yield click.style(spell_out_invisible(f"forces review ({signal.name}): {signal.why}"), fg="yellow")
    if file.agent_confidence is not None:
        yield click.style(f"The agent's own word: {file.agent_confidence:.0%} confident.", italic=True)
    for line in file.diff:
        yield click.style(f"  {line}", fg=_DIFF_COLOURS.get(line[:1]))
    if file.lines_cut:
        yield click.style(f"{counted(file.lines_cut, 'line')} cut.", fg="yellow")


def _title(text: str) -> str:
    return "\n" + click.style(text, bold=True, underline=True)
