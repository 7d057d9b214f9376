"""`sayso doctor`: say what each coding agent will load."""

import click

from sayso.agents.setup.diagnoses import Checkup, DiagnosisState
from sayso.agents.setup.doctor import examine
from sayso.agents.vendors.table import AGENTS
from sayso.base.errors import Exit
from sayso.cli.base import Invocation, command, print_json
from sayso.cli.install import agent_option
from sayso.cli.tables import table

_COLOURS: dict[str, str] = {DiagnosisState.OK: "green", DiagnosisState.NOTE: "yellow", DiagnosisState.PROBLEM: "red"}


@command(Checkup, {Exit.HOLDS: "all that is installed will load", Exit.FAILS: "there is a problem"})
@agent_option("By default, those installed, or else detected.")
def doctor(invocation: Invocation, agents: tuple[str, ...], as_json: bool) -> Exit:
    """Say what each agent will load and what it will not, with the repair."""
    checkup = examine(invocation.folder, list(agents))
    if as_json:
        print_json(checkup)
    else:
        _print_table(checkup)
    if any(diagnosis.state is DiagnosisState.PROBLEM for diagnosis in checkup.diagnoses):
        return Exit.FAILS
    return Exit.HOLDS


def _print_table(checkup: Checkup) -> None:
    rows = [("AGENT", "PART", "STATE", "")]
    for diagnosis in checkup.diagnoses:
        title = AGENTS[diagnosis.agent].title if diagnosis.agent else ""
        text = f"{diagnosis.message}\n{diagnosis.fix}".strip()
        rows.append((title, diagnosis.subject, diagnosis.state, text))
    click.echo("\n".join(table(rows, _COLOURS)))
