"""`sayso recover`: undo a change that was cut short."""

from typing import NamedTuple

import click

from sayso.base.errors import Exit, UsageError
from sayso.cli.base import Invocation, command, print_json
from sayso.cli.locking import locked
from sayso.project.writing.recovery import Recovery


class RecoveryReport(NamedTuple):
    undone: list[str]  # the commands whose changes were undone


@command(RecoveryReport, {Exit.HOLDS: "no change is unfinished now", Exit.FAILS: "it needs your decision or your look"})
@click.option("--undo", is_flag=True, help="Undo it even if its files have been committed since.")
@click.option("--keep", is_flag=True, help="Leave the files as they are, and forget the unfinished change.")
def recover(invocation: Invocation, undo: bool, keep: bool, as_json: bool) -> Exit:
    """Undo an edit that was cut short by a kill or a crash.

    Every command that edits does this first. A file that someone has changed since is left as it is.
    """
    if undo and keep:
        raise UsageError("usage", "--undo and --keep are opposites.", "Leave one out.")
    recovery = Recovery.UNDO_UNLESS_COMMITTED
    if undo:
        recovery = Recovery.UNDO
    elif keep:
        recovery = Recovery.KEEP

    with locked(invocation.root(), recovery) as writer:
        undone = writer.undone
    if as_json:
        print_json(RecoveryReport(undone))
    else:
        click.echo("No change is unfinished.")
    return Exit.HOLDS
