import sys
from pathlib import Path

import click

from sayso.base import config
from sayso.base.errors import Exit
from sayso.cli.base import Invocation, command, harmless, passing_through, print_json
from sayso.cli.tables import table
from sayso.evidence.ledger.record import SHORT
from sayso.evidence.verify import Checks, Verification, declared

COLOURS = {"passed": "green", "failed": "red", "stale": "yellow", "missing": "yellow"}


@command(
    Verification,
    {
        Exit.HOLDS: "every check has passed on this content",
        Exit.FAILS: "one has failed, is stale or has never run",
        Exit.CANNOT_TELL: "no checks are declared, or git did not answer",
    },
)
@click.argument("names", nargs=-1, metavar="[NAME]...")
@click.option("--status", is_flag=True, help="Run nothing, and say what the ledger knows.")
@click.option("--key", metavar="FILE", help="Sign the records with this SSH key.")
def verify(invocation: Invocation, names: tuple[str, ...], status: bool, key: str | None, as_json: bool) -> Exit:
    """Run the checks in sayso.toml, and record the result for exactly this content."""
    repository = invocation.repository()
    root = config.find_root(repository.folder, repository.top)
    checks = Checks(repository, root, declared(config.load(root).checks, names))
    result = checks.status() if status else run_aloud(checks, invocation.path(key) if key else None, aside=as_json)
    if as_json:
        print_json(result)
    else:
        rows = [(check.name, check.status, (check.record or "")[:SHORT], check.why) for check in result.checks]
        click.echo("\n" * (not status) + "\n".join(table([("CHECK", "STATUS", "RECORD", ""), *rows], COLOURS)))
        if status and not result.holds:
            click.echo("Run `sayso verify`.")
    return Exit.HOLDS if result.holds else Exit.FAILS


def run_aloud(checks: Checks, key: Path | None = None, *, aside: bool) -> Verification:
    """`aside` keeps standard output free for data."""

    def announce(name: str, check: config.Check) -> None:
        click.secho(harmless(f"{name}: {check.run}"), bold=True, err=aside)

    return checks.run(announce, passing_through(sys.stderr if aside else sys.stdout), key)
