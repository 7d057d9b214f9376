import click

from sayso.agents import installing
from sayso.cli.base import Invocation
from sayso.cli.outcomes import dry_run_option, editing_command, show
from sayso.errors import Exit
from sayso.skillset.agents import AGENTS


@editing_command
@click.option(
    "--agent",
    "agents",
    multiple=True,
    type=click.Choice(list(AGENTS), case_sensitive=False),
    metavar="NAME",
    help="By default, all. Repeatable.",
)
@dry_run_option
def uninstall(invocation: Invocation, agents: tuple[str, ...], dry_run: bool, as_json: bool) -> Exit:
    """Take out exactly what `install` put in."""
    return show(installing.uninstall(invocation.project(), agents, dry_run=dry_run), as_json)
