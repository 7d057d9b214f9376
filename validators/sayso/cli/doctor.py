import click

from sayso.agents.setup.doctor import Checkup, State
from sayso.agents.setup.doctor import doctor as examine
from sayso.agents.vendors.table import AGENTS
from sayso.base.errors import Exit
from sayso.cli.base import Invocation, command, print_json
from sayso.cli.install import agent_option
from sayso.cli.tables import table

_COLOURS: dict[str, str] = {State.OK: "green", State.NOTE: "yellow", State.PROBLEM: "red"}


@command(Checkup, {Exit.HOLDS: "all that is installed will load", Exit.FAILS: "there is a problem"})
@agent_option("By default, those installed, or else detected.")
def doctor(invocation: Invocation, agents: tuple[str, ...], as_json: bool) -> Exit:
    """Say what each agent will load and what it will not, with the repair."""
    checkup = examine(invocation.folder, list(agents))
    if as_json:
        print_json(checkup)
    else:
        rows = [
            (AGENTS[agent].title if agent else "", subject, state, f"{message}\n{fix}".strip())
            for agent, subject, state, message, fix in checkup.diagnoses
        ]
        click.echo("\n".join(table([("AGENT", "PART", "STATE", ""), *rows], _COLOURS)))
    return Exit.FAILS if any(found.state is State.PROBLEM for found in checkup.diagnoses) else Exit.HOLDS
