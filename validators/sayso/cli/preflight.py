"""`sayso preflight`: check a folder before it is published."""

import click

from sayso.base.errors import Exit, UsageError
from sayso.base.files import Unreadable, read_text
from sayso.base.findings import Report
from sayso.cli.base import Invocation, command, print_json
from sayso.cli.reports import formats
from sayso.publish.preflight import run


@command(
    Report,
    {
        Exit.HOLDS: "no errors (with --strict, no warnings either)",
        Exit.FAILS: "there are findings",
        Exit.CANNOT_TELL: "the folder is empty",
    },
)
@click.argument("folder", metavar="DIR")
@click.option("--url", default="", metavar="URL", help="Where the site is served. By default, what its pages say.")
@click.option("--terms", metavar="FILE", help="Words that must not go out, one on each line.")
@click.option("--strict", is_flag=True, help="Fail on warnings too.")
@formats.format_option
def preflight(
    invocation: Invocation, folder: str, url: str, terms: str | None, strict: bool, form: str, as_json: bool
) -> Exit:
    """Check a built site, or any folder that is about to be published.

    It looks for broken links, for what search engines and screen readers need, and for private leftovers,
    which it never prints.
    """
    words = _read_terms(invocation, terms) if terms else []
    project = invocation.project()
    report = run.run_preflight(project, invocation.path(folder), url=url, terms=words)
    if as_json or form == "json":
        print_json(report)
    else:
        click.echo(formats.render(form, report, project, outgoing=True))
    return Exit.FAILS if report.fails(strict=strict) else Exit.HOLDS


def _read_terms(invocation: Invocation, file: str) -> list[str]:
    try:
        lines = read_text(invocation.path(file)).text.split("\n")
    except Unreadable as error:
        raise UsageError("usage", f"{file} {error.reason}.", error.fix) from error
    return [line.strip() for line in lines if line.strip() and not line.startswith("#")]
