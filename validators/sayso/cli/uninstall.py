"""`sayso uninstall`: take Sayso out of coding agents."""

from sayso.agents.setup import installing
from sayso.base.errors import Exit
from sayso.cli.base import Invocation
from sayso.cli.install import agent_option
from sayso.cli.outcomes import dry_run_option, editing_command, print_outcome


@editing_command
@agent_option("By default, all.")
@dry_run_option
def uninstall(invocation: Invocation, agents: tuple[str, ...], dry_run: bool, as_json: bool) -> Exit:
    """Take out exactly what `install` put in."""
    outcome = installing.uninstall(invocation.project_to_edit(dry_run=dry_run), agents, dry_run=dry_run)
    return print_outcome(outcome, as_json)
