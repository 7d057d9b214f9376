"""`sayso evidence`: list, add and exchange the records of the ledger."""

import json
from collections.abc import Iterator
from typing import NamedTuple

import click

from sayso.base import json_output
from sayso.base.config import CheckSettings
from sayso.base.errors import Exit, UsageError
from sayso.base.wording import counted
from sayso.cli.base import CommandGroup, Duration, Invocation, command, output_relay, print_json, print_lines
from sayso.cli.outcomes import dry_run_option, editing_command, print_outcome
from sayso.cli.tables import table
from sayso.documents.editing import attaching
from sayso.evidence.ledger import exchange, observing
from sayso.evidence.ledger.exchange import ExchangeResult
from sayso.evidence.ledger.notes import Ledger, find_record
from sayso.evidence.ledger.record import Basis, Record
from sayso.evidence.verify.status import how_it_ended

evidence = CommandGroup("evidence", default="list", help="List, add and exchange the records of the ledger.")

_exchange_command = command(
    ExchangeResult, {Exit.HOLDS: "done", Exit.FAILS: "refused, or some lines could not be read"}
)
_remote_option = click.option("--remote", default="", metavar="NAME", help="By default `origin`, or the only one.")
_HEADING = ("RECORD", "TIME (UTC)", "KIND", "BASIS", "RESULT", "CONTENT", "SUBJECT")
_COLOURS = {"passed": "green", "failed": "red", "doubted": "yellow"}
_LONGEST_SUBJECT = 100


class Listing(NamedTuple):
    tree: str
    records: list[Record]
    left_out: int
    unreadable: int


class Recorded(NamedTuple):
    record: Record


@evidence.subcommand("list")
@command(Listing, {Exit.HOLDS: "done", Exit.FAILS: "there is no such record"})
@click.argument("ids", nargs=-1, metavar="[ID]...")
@click.option("--current", is_flag=True, help="Only those of the present content.")
@click.option(
    "--limit", type=click.IntRange(0), default=30, metavar="N", help="The latest N, by default 30; 0 for all."
)
def listing(invocation: Invocation, ids: tuple[str, ...], current: bool, limit: int, as_json: bool) -> Exit:
    """List the records, or show some in full."""
    repository = invocation.repository()
    tree = observing.current_tree(repository)
    known, unreadable = Ledger(repository).read()
    if ids:
        chosen = [find_record(known, prefix) for prefix in ids]
    elif current:
        chosen = [record for record in known if record.tree == tree]
    else:
        chosen = list(known)
    latest = chosen[-limit:]  # all of them, for a limit of 0
    result = Listing(tree=tree, records=latest, left_out=len(chosen) - len(latest), unreadable=unreadable)

    if as_json:
        print_json(result._replace(records=[_as_listed(record) for record in latest]))
    elif ids:
        for record in chosen:
            click.echo(json.dumps(json_output.to_json(_as_listed(record)), indent=2))
    else:
        click.echo("\n".join(_listing_lines(result)))
    return Exit.HOLDS


@evidence.subcommand("add")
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
    basis = Basis.MANUAL if manual else Basis.ASSUMED
    by = f"person:{person}" if person else f"agent:{agent}"
    paths = [invocation.path(file) for file in files]
    record = observing.record_claim(invocation.repository(), claim, basis, by, paths, passed=not failed)
    _print_record(record, as_json)
    return Exit.HOLDS


@evidence.subcommand("run")
@command(Recorded, {Exit.HOLDS: "the command passed", Exit.FAILS: "it failed", Exit.CANNOT_TELL: "it could not start"})
@click.argument("words", nargs=-1, required=True, metavar="-- COMMAND...")
@click.option("--timeout", type=Duration(), default="1h", help="By default 1h.")
@click.option(
    "--writes", multiple=True, metavar="GLOB", help="It may write these, if it leaves them as they were. Repeatable."
)
@click.option("--allow-no-tests", is_flag=True, help="It may pass although a test runner ran no test.")
def run(
    invocation: Invocation,
    words: tuple[str, ...],
    timeout: float,
    writes: tuple[str, ...],
    allow_no_tests: bool,
    as_json: bool,
) -> Exit:
    """Run any one command, and record how it ended."""
    from sayso.evidence.verify.running import observe_run

    settings = CheckSettings(run=" ".join(words), timeout=timeout, writes=writes, allow_no_tests=allow_no_tests)
    record = observe_run(invocation.repository(), words, settings, output_relay(to_stderr=as_json))
    _print_record(record, as_json)
    return Exit.HOLDS if record.passed else Exit.FAILS


@evidence.subcommand("attach")
@editing_command
@click.argument("report")
@dry_run_option
def attach(invocation: Invocation, report: str, dry_run: bool, as_json: bool) -> Exit:
    """Copy the records that a report cites into it, so that any clone can check it."""
    outcome = attaching.attach(
        invocation.project_to_edit(dry_run=dry_run), Ledger(invocation.repository()), report, dry_run=dry_run
    )
    return print_outcome(outcome, as_json)


@evidence.subcommand("fetch")
@_exchange_command
@_remote_option
def fetch(invocation: Invocation, remote: str, as_json: bool) -> Exit:
    """Merge the remote's records into this clone's."""
    result = exchange.fetch(Ledger(invocation.repository()), remote)
    _print_exchange(result, as_json)
    return Exit.HOLDS


@evidence.subcommand("push")
@_exchange_command
@_remote_option
def push(invocation: Invocation, remote: str, as_json: bool) -> Exit:
    """Merge with the remote's records, and push the result."""
    result = exchange.push(Ledger(invocation.repository()), remote)
    _print_exchange(result, as_json)
    return Exit.HOLDS


@evidence.subcommand("export")
@_exchange_command
@click.argument("file")
def export(invocation: Invocation, file: str, as_json: bool) -> Exit:
    """Write the records to a file, one on each line."""
    invocation.lock_files()
    result = exchange.export_file(Ledger(invocation.repository()), invocation.path(file))
    _print_exchange(result, as_json)
    return Exit.HOLDS


@evidence.subcommand("import")
@_exchange_command
@click.argument("file")
def import_file(invocation: Invocation, file: str, as_json: bool) -> Exit:
    """Merge an exported file into the ledger."""
    result = exchange.import_file(Ledger(invocation.repository()), invocation.path(file))
    _print_exchange(result, as_json)
    return Exit.FAILS if result.unreadable else Exit.HOLDS


def _listing_lines(result: Listing) -> Iterator[str]:
    if result.records:
        rows = [_row(record, result.tree) for record in result.records]
        yield from table([_HEADING, *rows], _COLOURS)
    else:
        yield "No records."
    if result.left_out:
        yield f"{result.left_out:,} earlier ones are left out: see --limit."
    if result.unreadable:
        yield _unreadable(result.unreadable)


def _row(record: Record, current_tree: str) -> tuple[str, ...]:
    minute = record.time[: len("2026-01-31T12:00")].replace("T", " ")
    result = "-" if record.basis is Basis.ASSUMED else _result(record)
    content = "current" if record.tree == current_tree else "other"
    subject = " ".join(record.subject.split())[:_LONGEST_SUBJECT]
    if record.basis is not Basis.OBSERVED:
        subject += f" ({record.by})"
    return record.short_id, minute, record.kind, record.basis, result, content, subject


def _as_listed(record: Record) -> Record:
    """Return the record as it counts. `evidence export` gives it as it is stored."""
    return record._replace(passed=record.is_pass)


def _result(record: Record) -> str:
    if record.doubt or record.details.get("doubtful"):
        return "doubted"
    return "passed" if record.passed else "failed"


def _print_record(record: Record, as_json: bool) -> None:
    if as_json:
        print_json(Recorded(record))
        return
    line = f"Recorded as {record.short_id}: {record.basis}"
    if record.kind == "run":
        line += f", {_how_it_ran(record)}"
    print_lines([f"{line}."])


def _how_it_ran(record: Record) -> str:
    if record.passed:
        return f"passed {how_it_ended(record)}"
    return f"failed in {record.detail('seconds')} s ({how_it_ended(record)})"


def _print_exchange(result: ExchangeResult, as_json: bool) -> None:
    if as_json:
        print_json(result)
        return
    print_lines([f"{result.place}: received {counted(result.received, 'record')}, sent {result.sent:,}."])
    if result.unreadable:
        click.echo(_unreadable(result.unreadable))


def _unreadable(lines: int) -> str:
    return f"Passed over {counted(lines, 'line')}: damaged, or from a later release."
