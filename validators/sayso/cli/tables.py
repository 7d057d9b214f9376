"""Columns that line up, in a terminal and in a log alike."""

from collections.abc import Iterator, Sequence

import click

from sayso.cli.base import terminal_safe

_WIDEST_COLUMN = 44
_GAP = "  "


def table(rows: Sequence[Sequence[str]], colours: dict[str, str]) -> Iterator[str]:
    """Yield the lines of a table whose first row is its heading.

    A cell's first word picks its colour, and the last cell of a row may have several lines.
    """
    safe_rows = [_harmless_row(row) for row in rows]
    heading, *body = safe_rows
    widths = [_width(safe_rows, column) for column in range(len(heading) - 1)]
    yield click.style(_line(heading, widths, colours), bold=True).rstrip()
    for row in body:
        yield _line(row, widths, colours).rstrip()


def _harmless_row(row: Sequence[str]) -> list[str]:
    return [terminal_safe(cell) for cell in row]


def _width(rows: list[list[str]], column: int) -> int:
    longest = max(len(row[column]) for row in rows)
    return min(longest, _WIDEST_COLUMN) + len(_GAP)


def _line(row: list[str], widths: list[int], colours: dict[str, str]) -> str:
    *cells, last = row
    line = ""
    for cell, width in zip(cells, widths, strict=True):
        line += _coloured(f"{cell}{_GAP}".ljust(width), colours)
    indent = " " * sum(widths)
    return line + last.replace("\n", f"\n{indent}")


def _coloured(cell: str, colours: dict[str, str]) -> str:
    first_word = cell.partition(" ")[0]
    if first_word not in colours:
        return cell
    return click.style(cell, fg=colours[first_word])
