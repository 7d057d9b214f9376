from textwrap import indent

import click

from sayso.base.errors import Exit
from sayso.cli.base import Duration, Invocation, command, harmless, print_json
from sayso.evidence import prove as proving
from sayso.evidence.ledger.record import SHORT


@command(
    proving.Proof,
    {
        Exit.HOLDS: "the test fails without the fix, and passes with it",
        Exit.FAILS: "it does not, or not every time",
        Exit.CANNOT_TELL: "the command cannot start, the paths are unchanged, or git did not answer",
    },
    greedy="--fix",
)
@click.argument("test", nargs=-1, required=True, metavar="-- COMMAND...")
@click.option(
    "--fix", multiple=True, required=True, metavar="PATH...", help="The files or folders of the fix, without the test."
)
@click.option("--base", default="HEAD", metavar="REV", help="Where the fix is still missing. By default HEAD.")
@click.option(
    "--repeat", type=click.IntRange(1), default=1, metavar="N", help="Run each side N times, to expose a flaky test."
)
@click.option("--timeout", type=Duration(), default="10m", help="For each run. By default 10m.")
def prove(
    invocation: Invocation,
    test: tuple[str, ...],
    fix: tuple[str, ...],
    base: str,
    repeat: int,
    timeout: float,
    as_json: bool,
) -> Exit:
    """Show that a regression test guards a fix.

    Both runs happen in a scratch copy, never on your files.
    """
    proof = proving.prove(invocation.repository(), fix, base, proving.Trial(test, repeat, timeout))
    if as_json:
        print_json(proof)
    else:
        for title, side in (("Without the fix", proof.without_fix), ("With the fix", proof.with_fix)):
            if side and any(code != 0 for code in side.exit_codes):
                click.echo(harmless(f"{title}:\n{indent(side.output or '(no output)', '  | ', lambda _: True)}\n"))
        verdict = {True: "Proven.", False: "Not proven.", None: "Cannot tell."}[proof.proven]
        lines = (f"{verdict} {proof.why}", proof.doubt, proof.record and f"Recorded as {proof.record[:SHORT]}.")
        click.echo(harmless("\n".join(filter(None, lines))))
    return {True: Exit.HOLDS, False: Exit.FAILS, None: Exit.CANNOT_TELL}[proof.proven]
