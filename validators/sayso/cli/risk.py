import click

from sayso.base.errors import Exit
from sayso.cli.base import Invocation, command, harmless, print_json
from sayso.cli.tables import table
from sayso.gate.proposal import Proposal
from sayso.gate.risk.score import Risk, assess

COLOURS = {"proceed": "green", "review": "yellow", "forces": "yellow", "block": "red"}
base_option = click.option("--base", metavar="REV", help="What the change is for. By default, the main branch.")

_MOST_FILES = 20


@command(Risk, {Exit.HOLDS: "judged, whatever the verdict", Exit.CANNOT_TELL: "git did not answer"})
@base_option
def risk(invocation: Invocation, base: str | None, as_json: bool) -> Exit:
    """Score everything since the merge base, uncommitted and untracked work included."""
    with Proposal(invocation.repository(), base) as proposal:
        result = assess(proposal)
    if as_json:
        print_json(result)
        return Exit.HOLDS
    lines = [verdict(result)]
    if result.files:
        signals = [(found.name, found.worth, _one_line(found.why)) for found in result.signals]
        files = [
            (_one_line(file.path), f"{file.score:g}", ", ".join(found.name for found in file.signals))
            for file in result.files[:_MOST_FILES]
        ]
        lines += [
            "",
            *table([("SIGNAL", "POINTS", ""), *signals], COLOURS),
            "",
            *table([("FILE", "SCORE", ""), *files], {}),
        ]
    lines += [f"... and {len(result.files) - _MOST_FILES:,} more, which --json lists"] * (
        len(result.files) > _MOST_FILES
    )
    click.echo("\n".join([*lines, *result.cautions]))
    return Exit.HOLDS


def _one_line(text: str) -> str:
    return text.replace("\n", "\\n").encode(errors="backslashreplace").decode()


def verdict(result: Risk) -> str:
    word = click.style(result.verdict, fg=COLOURS[result.verdict], bold=True)
    return f"{word}: " + harmless(f"{result.why}. Score {result.score:g}, against {result.base}.")
