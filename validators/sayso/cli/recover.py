"""`sayso recover`: undo a change that was cut short."""

from typing import NamedTuple

import click

from sayso.base.errors import Exit
from sayso.cli.base import Invocation, command, print_json


class Recovery(NamedTuple):
    undone: list[str]  # the commands whose changes were undone


@command(Recovery, {Exit.HOLDS: "no change is unfinished now", Exit.FAILS: "a file could not be put back"})
def recover(invocation: Invocation, as_json: bool) -> Exit:
    """Undo an edit that was cut short by a kill or a crash.

    Every command that edits does this first. A file that someone has changed since is left as it is.
    """
    writer = invocation.lock_files()
    if as_json:
        print_json(Recovery(writer.undone))
    elif not writer.undone:
        click.echo("No change is unfinished.")
    return Exit.HOLDS
