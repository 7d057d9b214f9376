"""Taking the lock for a command that writes, and telling the user what had to happen first."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import click

from sayso.project.writing.recovery import Recovery
from sayso.project.writing.unfinished import unfinished_changes
from sayso.project.writing.writer import Writer, writing


@contextmanager
def locked(root: Path, recovery: Recovery = Recovery.UNDO_UNLESS_COMMITTED) -> Iterator[Writer]:
    """Hold the lock for the project's files, and say if an unfinished change had to be undone."""
    command = click.get_current_context().command_path
    with writing(root, command, recovery=recovery, on_wait=_say_waiting) as writer:
        for name in writer.undone:
            click.echo(f"An unfinished `{name}` was undone: its files are as they were before it.", err=True)
        yield writer


def warn_of_unfinished_changes(root: Path) -> None:
    for change in unfinished_changes(root):
        click.echo(f"{change} A real run would undo it first, and may then differ.", err=True)


def _say_waiting() -> None:
    click.echo("Waiting for another Sayso, which is changing files here.", err=True)
