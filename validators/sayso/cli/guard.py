import click

from sayso.agents.guard import classify as tiers
from sayso.base.errors import Exit
from sayso.cli.base import Invocation, command, print_json
from sayso.cli.tables import table

_COLOURS = {"read": "green", "local": "green", "unknown": "yellow", "productive": "yellow", "destructive": "red"}


@command(tiers.Judgement, {Exit.HOLDS: "judged, whatever the tier", Exit.CANNOT_TELL: "the extra `code` is missing"})
@click.argument("line", metavar="COMMAND")
def guard(invocation: Invocation, line: str, as_json: bool) -> Exit:
    """Give the permission tier of a shell command, without running it.

    Put the whole command in quotes. This prevents accidents, and is no sandbox.
    """
    judgement = tiers.guard(line, invocation.project().config.guard)
    if as_json:
        print_json(judgement)
    else:
        _, *rows = table([("", "", ""), *judgement.steps], _COLOURS)
        click.echo("\n".join([click.style(judgement.tier, bold=True), *(f"  {row}" for row in rows)]))
    return Exit.HOLDS
