import json
import sys
from typing import NamedTuple

import click

from sayso.base import json_output as records
from sayso.base.errors import Exit, UsageError
from sayso.base.wording import counted
from sayso.cli.base import Duration, Family, Invocation, command, harmless, passing_through, print_json
from sayso.cli.outcomes import dry_run_option, editing_command, show
from sayso.cli.tables import table
from sayso.documents.editing import attaching
from sayso.evidence.ledger import exchange, observing
from sayso.evidence.ledger.exchange import Exchange
from sayso.evidence.ledger.notes import Ledger, cited
from sayso.evidence.ledger.record import Basis, Record
from sayso.evidence.verify import observe_run

evidence = Family("evidence", default="list", help="List, add and exchange the records of the ledger.")

_exchanging = command(Exchange, {Exit.HOLDS: "done", Exit.FAILS: "refused, or some lines could not be read"})
_remote = click.option("--remote", default="", metavar="NAME", help="By default `origin`, or the only one.")


class Listing(NamedTuple):
    tree: str
    records: list[Record]
    left_out: int
    unreadable: int


class Recorded(NamedTuple):
    record: Record


@evidence.member("list")
@command(Listing, {Exit.HOLDS: "done", Exit.FAILS: "there is no such record"})
@click.argument("ids", nargs=-1, metavar="[ID]...")
@click.option("--current", is_flag=True, help="Only those of the present content.")
@click.option(
    "--limit", type=click.IntRange(0), default=30, metavar="N", help="The latest N, by default 30; 0 for all."
)
def listing(invocation: Invocation, ids: tuple[str, ...], current: bool, limit: int, as_json: bool) -> Exit:
    """List the records, or show some in full."""
    repository = invocation.repository()
    tree, (known, unreadable) = observing.current_tree(repository), Ledger(repository).read()
    chosen = [cited(known, prefix) for prefix in ids] or [found for found in known if not current or found.tree == tree]
    result = Listing(tree, chosen[-limit:], len(chosen) - len(chosen[-limit:]), unreadable)
    if as_json:
        print_json(result)
    elif ids:
        click.echo("\n".join(json.dumps(records.to_json(found), indent=2) for found in chosen))
    else:
        heading = ("RECORD", "TIME (UTC)", "KIND", "BASIS", "RESULT", "CONTENT", "SUBJECT")
        rows = [heading, *(_row(found, tree) for found in result.records)]
        lines = [*table(rows, {"passed": "green", "failed": "red"})] if chosen else ["No records."]
        lines += [f"{result.left_out:,} earlier ones are left out: see --limit."] * bool(result.left_out)
        click.echo("\n".join(lines + [_unreadable(unreadable)] * bool(unreadable)))
    return Exit.HOLDS


@evidence.member("add")
@command(Recorded, {Exit.HOLDS: "recorded"})
@click.argument("claim")
@click.option("--manual", is_flag=True, help="Someone looked.")
@click.option("--assumed", is_flag=True, help="Nobody did.")
@click.option("--person", metavar="NAME", help="The person whose word this is.")
@click.option("--agent", metavar="NAME", help="The agent whose word this is.")
@click.option(
    "--file", "files", multiple=True, metavar="FILE", help="Record its digest, such as a screenshot's. Repeatable."
)
@click.option("--failed", is_flag=True, help="The claim was found not to hold.")
def add(
    invocation: Invocation,
    claim: str,
    manual: bool,
    assumed: bool,
    person: str | None,
    agent: str | None,
    files: tuple[str, ...],
    failed: bool,
    as_json: bool,
) -> Exit:
    """Record someone's word. It never counts as observed."""
    if manual == assumed or bool(person) == bool(agent):
        fix = "Pass one of --manual and --assumed, and one of --person NAME and --agent NAME."
        raise UsageError("usage", "A claim needs one basis and one name.", fix)
    basis, by = Basis.MANUAL if manual else Basis.ASSUMED, f"person:{person}" if person else f"agent:{agent}"
    paths = [invocation.path(file) for file in files]
    _recorded(observing.claim(invocation.repository(), claim, basis, by, paths, passed=not failed), as_json)
    return Exit.HOLDS


@evidence.member("run")
@command(Recorded, {Exit.HOLDS: "the command passed", Exit.FAILS: "it failed", Exit.CANNOT_TELL: "it could not start"})
@click.argument("words", nargs=-1, required=True, metavar="-- COMMAND...")
@click.option("--timeout", type=Duration(), default="1h", help="By default 1h.")
def run(invocation: Invocation, words: tuple[str, ...], timeout: float, as_json: bool) -> Exit:
    """Run any one command, and record how it ended."""
    made = observe_run(invocation.repository(), words, timeout, passing_through(sys.stderr if as_json else sys.stdout))
    _recorded(made, as_json)
    return Exit.HOLDS if made.passed else Exit.FAILS


@evidence.member("attach")
@editing_command
@click.argument("report")
@dry_run_option
def attach(invocation: Invocation, report: str, dry_run: bool, as_json: bool) -> Exit:
    """Copy the records that a report cites into it, so that any clone can check it."""
    return show(
        attaching.attach(invocation.project(), Ledger(invocation.repository()), report, dry_run=dry_run), as_json
    )


@evidence.member("fetch")
@_exchanging
@_remote
def fetch(invocation: Invocation, remote: str, as_json: bool) -> Exit:
    """Merge the remote's records into this clone's."""
    return _exchanged(exchange.fetch(Ledger(invocation.repository()), remote), as_json)


@evidence.member("push")
@_exchanging
@_remote
def push(invocation: Invocation, remote: str, as_json: bool) -> Exit:
    """Merge with the remote's records, and push the result."""
    return _exchanged(exchange.push(Ledger(invocation.repository()), remote), as_json)


@evidence.member("export")
@_exchanging
@click.argument("file")
def export(invocation: Invocation, file: str, as_json: bool) -> Exit:
    """Write the records to a file, one on each line."""
    return _exchanged(exchange.export(Ledger(invocation.repository()), invocation.path(file)), as_json)


@evidence.member("import")
@_exchanging
@click.argument("file")
def take_in(invocation: Invocation, file: str, as_json: bool) -> Exit:
    """Merge an exported file into the ledger."""
    result = exchange.take_in(Ledger(invocation.repository()), invocation.path(file))
    _exchanged(result, as_json)
    return Exit.FAILS if result.unreadable else Exit.HOLDS


def _row(found: Record, tree: str) -> tuple[str, ...]:
    result = "-" if found.basis is Basis.ASSUMED else "passed" if found.passed else "failed"
    subject = " ".join(found.subject.split())[:100] + f" ({found.by})" * (found.basis is not Basis.OBSERVED)
    content = "current" if found.tree == tree else "other"
    return found.short, found.time[:16].replace("T", " "), found.kind, found.basis, result, content, subject


def _recorded(made: Record, as_json: bool) -> None:
    if as_json:
        print_json(Recorded(made))
    else:
        outcome = (
            f", {'passed' if made.passed else 'failed'} in {made.details['seconds']} s" if made.kind == "run" else ""
        )
        click.echo(f"Recorded as {made.short}: {made.basis}{outcome}.")


def _exchanged(result: Exchange, as_json: bool) -> Exit:
    if as_json:
        print_json(result)
    else:
        line = harmless(f"{result.place}: received {counted(result.received, 'record')}, sent {result.sent:,}.")
        click.echo("\n".join([line, *[_unreadable(result.unreadable)] * bool(result.unreadable)]))
    return Exit.HOLDS


def _unreadable(lines: int) -> str:
    return f"Passed over {counted(lines, 'line')}: damaged, or from a later release."
