"""`sayso supersede`: replace one decision with another."""

import click

from sayso.base.errors import Exit
from sayso.cli.base import Invocation
from sayso.cli.outcomes import dry_run_option, editing_command, print_outcome
from sayso.documents.editing import superseding


@editing_command
@click.argument("old")
@click.argument("new")
@dry_run_option
def supersede(invocation: Invocation, old: str, new: str, dry_run: bool, as_json: bool) -> Exit:
    """Make OLD history, and NEW the canonical source in its place.

    NEW inherits the topics, owner and `applies_to` that it lacks. Each is a path, a stem or a number.
    """
    outcome = superseding.supersede(invocation.project_to_edit(dry_run=dry_run), old, new, dry_run=dry_run)
    return print_outcome(outcome, as_json)
