"""`sayso adopt`: bring existing decision records under governance."""

import click

from sayso.base.errors import Exit
from sayso.cli.base import Invocation
from sayso.cli.outcomes import dry_run_option, editing_command, print_outcome
from sayso.documents.editing import adopting


@editing_command
@click.argument("folder", metavar="DIR")
@click.option(
    "--owner", default="", metavar="NAME", help="The owner where neither the document nor CODEOWNERS names one."
)
@dry_run_option
def adopt(invocation: Invocation, folder: str, owner: str, dry_run: bool, as_json: bool) -> Exit:
    """Bring a folder of existing decision records under governance.

    Roles come from their statuses, owners from CODEOWNERS, and topics from their titles.
    What cannot be decided is listed.
    """
    outcome = adopting.adopt(invocation.project_to_edit(dry_run=dry_run), folder, owner=owner, dry_run=dry_run)
    return print_outcome(outcome, as_json)
