"""`sayso cache`: show the cache, or clear it."""

from collections.abc import Iterator

import click

from sayso.base.cache.holdings import Part
from sayso.base.cache.limit import VARIABLE
from sayso.base.cache.usage import CacheUsage, cache_usage
from sayso.base.errors import Exit
from sayso.cli.base import Invocation, command, print_json, print_lines
from sayso.cli.tables import table

_PURPOSES = {
    Part.STORE: "facts of pages, link verdicts, symbols and history, by content",
    Part.INDEXES: "the search indexes of `route`",
    Part.CHECKOUTS: "what belongs to one repository or checkout",
    Part.SESSIONS: "what the hooks have told each session of an agent",
    Part.CODE: "the stamp of each installation of Sayso",
    Part.OLD_FORMAT: "left by an earlier release, and no longer read",
}
_UNITS = {"GB": 10**9, "MB": 10**6, "kB": 10**3}


@command(CacheUsage, {Exit.HOLDS: "shown, or cleared", Exit.FAILS: "with --clear, some of it could not be removed"})
@click.option("--clear", is_flag=True, help="Remove all of it. No answer changes, and the next runs are slower.")
def cache(invocation: Invocation, clear: bool, as_json: bool) -> Exit:
    """Show the place, size and limit of the cache that all your checkouts share, or clear it.

    SAYSO_CACHE_DIR moves it. SAYSO_CACHE_LIMIT sets the limit, such as 500MB, and 0 switches the cache off.
    """
    usage = cache_usage(clear=clear)
    if as_json:
        print_json(usage)
    elif clear:
        print_lines(_clearing_lines(usage))
    else:
        print_lines([_summary(usage)])
        _print_parts(usage)
    return Exit.FAILS if clear and usage.size else Exit.HOLDS


def _clearing_lines(usage: CacheUsage) -> Iterator[str]:
    yield f"Cleared {_size(usage.cleared)} from {usage.path}."
    if usage.size:
        yield f"{_size(usage.size)} could not be removed. Check that you may write there, and that no Sayso is running."


def _summary(usage: CacheUsage) -> str:
    summary = f"The cache in {usage.path} holds {_size(usage.size)}."
    if not usage.limit:
        return f"{summary} {VARIABLE} switches it off."
    return f"{summary} Its limit is {_size(usage.limit)}."


def _print_parts(usage: CacheUsage) -> None:
    rows = [(part.name, _size(part.size), _PURPOSES[part.name]) for part in usage.parts if part.size]
    if rows:
        click.echo("\n".join(["", *table([("PART", "SIZE", ""), *rows], {})]))


def _size(size: int) -> str:
    for unit, unit_size in _UNITS.items():
        if size >= unit_size:
            return f"{round(size / unit_size, 1):g} {unit}"
    return f"{size} bytes"
