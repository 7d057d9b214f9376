"""A review as lines for a terminal."""

from collections.abc import Iterator

import click

from sayso.base.wording import counted
from sayso.cli.tables import table
from sayso.gate.review.build import Review, ReviewedFile
from sayso.gate.review.lead import NOTHING_WRONG, GateState, Lead
from sayso.gate.review.tables import tables
from sayso.gate.risk.hidden_characters import spell_out_invisible

_CELL_COLOURS = {"failed": "red", "rejected": "red", "stale": "yellow", "missing": "yellow", "forces": "yellow"}
_GREEN_CELLS = {"passed": "green", "approved": "green"}
_DIFF_COLOURS = {"+": "bright_blue", "-": "red"}  # green is kept for what has been verified


def lines(review: Review, *, with_next_step: bool = True) -> Iterator[str]:
    """Yield the whole review."""
    yield from lead_lines(review, with_next_step=with_next_step)
    yield from _table_lines(review)
    yield from diff_lines(review)


def lead_lines(review: Review, *, with_next_step: bool = True) -> Iterator[str]:
    """Yield the top of the review, and its cautions. A command that is itself the next step leaves that out."""
    lead = review.lead
    if lead is None:
        return
    yield click.style(f"{lead.title}.", fg=_state_colour(lead), bold=True)
    yield spell_out_invisible(review.headline)
    yield _title("What is wrong")
    for problem in lead.problems:
        yield f"- {spell_out_invisible(problem)}"
    if not lead.problems:
        yield NOTHING_WRONG
    if lead.first_files:
        yield _title("Read first")
        for number, file in enumerate(lead.first_files, start=1):
            yield spell_out_invisible(f"{number}. {file.path}")
            yield spell_out_invisible(f"   {file.why}")
    if with_next_step:
        yield _title("Next")
        yield spell_out_invisible(lead.next.advice)
        yield "  " + click.style(spell_out_invisible(lead.next.command), bold=True)
    cautions = list(review.cautions)
    if cautions:
        yield ""
    for caution in cautions:
        yield click.style(spell_out_invisible(caution), fg="yellow")


def diff_lines(review: Review) -> Iterator[str]:
    """Yield each file with its diff, in the order to read them."""
    for file in review.files:
        yield from _file_lines(file)


def _state_colour(lead: Lead) -> str:
    if lead.is_all_well:
        return "green"
    if lead.state is GateState.WOULD_NOT_PASS:
        return "red"
    return "yellow"


def _table_lines(review: Review) -> Iterator[str]:
    colours = dict(_CELL_COLOURS)
    if review.may_show_green:
        colours |= _GREEN_CELLS
    for title, (heading, *rows), text_if_empty in tables(review):
        yield _title(title)
        if rows:
            shown = [[cell.upper() for cell in heading]]
            for row in rows:
                shown.append([spell_out_invisible(cell) for cell in row])
            yield from table(shown, colours)
        else:
            yield text_if_empty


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
        yield click.style(f"  {line}", fg=_DIFF_COLOURS.get(line[:1]), dim=line.startswith("@") or None)
    if file.lines_cut:
        yield click.style(f"{counted(file.lines_cut, 'line')} cut.", fg="yellow")


def _title(text: str) -> str:
    return "\n" + click.style(text, bold=True, underline=True)
