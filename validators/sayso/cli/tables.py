"""Columns that line up, in a terminal and in a log alike."""

from collections.abc import Iterator, Sequence

import click

from sayso.cli.base import harmless

_WIDEST = 44


def table(rows: Sequence[Sequence[str]], colours: dict[str, str]) -> Iterator[str]:
    """The first row is the heading. A cell's first word picks its colour, and the last cell may have several lines."""
    rows = [[harmless(cell) for cell in row] for row in rows]
    widths = [min(max(len(row[at]) for row in rows), _WIDEST) + 2 for at in range(len(rows[0]) - 1)]
    for number, (*cells, last) in enumerate(rows):
        padded = (f"{cell}  ".ljust(width) for cell, width in zip(cells, widths, strict=True))
        line = "".join(_coloured(cell, colours) for cell in padded) + last.replace("\n", "\n" + " " * sum(widths))
        yield (line if number else click.style(line, bold=True)).rstrip()


def _coloured(cell: str, colours: dict[str, str]) -> str:
    return click.style(cell, fg=colour) if (colour := colours.get(cell.partition(" ")[0])) else cell
