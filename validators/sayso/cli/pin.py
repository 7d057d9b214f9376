"""`sayso pin`: tie a document to the definitions that it explains."""

import click

from sayso.base.errors import Exit
from sayso.cli.base import Invocation
from sayso.cli.outcomes import dry_run_option, editing_command, print_outcome
from sayso.documents.editing import specs


@editing_command
@click.argument("document")
@click.argument("symbols", nargs=-1, metavar="[FILE#NAME]...")
@dry_run_option
def pin(invocation: Invocation, document: str, symbols: tuple[str, ...], dry_run: bool, as_json: bool) -> Exit:
    """Confirm that a document describes these symbols as they are now.

    Without symbols, it confirms all that the document pins. `sayso check` flags it when one changes.
    """
    outcome = specs.pin(invocation.project_to_edit(dry_run=dry_run), document, symbols, dry_run=dry_run)
    return print_outcome(outcome, as_json)
