"""The tables of the overviews, which a script lets a reader filter and sort."""

from collections.abc import Iterable, Sequence

from sayso.base.paths import child
from sayso.publish.site.layout import Layout
from sayso.publish.site.markup import table
from sayso.publish.site.pages import Addition
from sayso.renderers.mkdocs.config import GENERATED_FOLDER

_SCRIPT = child(GENERATED_FOLDER, "tables.js")


def listing(columns: Sequence[str], rows: Iterable[Sequence[str]], css_class: str = "") -> Addition:
    """Return a table whose rows the page's filter counts."""
    return Addition(css_classes=f"sayso-table {css_class}".strip(), markdown=table(columns, rows))


def summary(columns: Sequence[str], rows: Iterable[Sequence[str]]) -> Addition:
    """Return a table that only sums up the listings below it."""
    return listing(columns, rows, "sayso-summary")


def sorted_as(key: int | str, cell: str) -> str:
    """Return a cell that sorts by a key of ours in place of its text."""
    return f'<span data-sayso-sort="{key}">{cell}</span>'


def aside(markdown: str) -> str:
    """Return a quieter line, for below the main one of a cell."""
    return f' <span class="sayso-aside">{markdown}</span>'


def table_script(layout: Layout, place: str) -> str:
    """Return the last block of a page that has tables."""
    return f'<script src="{layout.url(_SCRIPT, place)}"></script>'
