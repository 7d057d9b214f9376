"""`sayso mv`: move a file or folder, and repair the references."""

import click

from sayso.base.errors import Exit
from sayso.cli.base import Invocation
from sayso.cli.outcomes import dry_run_option, editing_command, print_outcome
from sayso.documents.editing import moving


@editing_command
@click.argument("old")
@click.argument("new")
@dry_run_option
def mv(invocation: Invocation, old: str, new: str, dry_run: bool, as_json: bool) -> Exit:
    """Move a file or folder, and repair the documents' references to it and from it.

    Settings and templates that name it are listed for you, and a program's imports are not looked at.
    It does not touch git's index.
    """
    outcome = moving.move(invocation.project_to_edit(dry_run=dry_run), old, new, dry_run=dry_run)
    return print_outcome(outcome, as_json)
