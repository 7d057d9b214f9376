"""`sayso baseline`: capture a baseline, compare with it, and accept a break."""

from typing import NamedTuple

import click

from sayso.base.errors import Exit, UsageError
from sayso.cli.base import CommandGroup, Duration, Invocation, command, print_json, print_lines
from sayso.cli.baseline_text import comparison_lines, describe_covered, describe_not_covered, idle_probe_lines
from sayso.cli.outcomes import dry_run_option
from sayso.cli.phrases import tense
from sayso.evidence.baselines.accept import accept_break
from sayso.evidence.baselines.capture import CaptureResult, capture_baseline
from sayso.evidence.baselines.changes import AcceptedBreak, ChangeKind
from sayso.evidence.baselines.compare import BaselineComparison, compare_with_baselines, compare_with_commit
from sayso.evidence.baselines.file import DEFAULT_NAME
from sayso.evidence.baselines.model import BaselineRecipe, Invariant
from sayso.evidence.baselines.probes import Probe, ProbeConditions
from sayso.evidence.baselines.suites import Suite
from sayso.project.project import Project

baseline = CommandGroup("baseline", help="Record a contract before a refactoring, and compare afterwards.")

_name_option = click.option("--name", default=DEFAULT_NAME, metavar="NAME", help="The baseline, if there are several.")


class Acceptance(NamedTuple):
    accepted: list[AcceptedBreak]
    dry_run: bool


@baseline.subcommand("capture")
@command(
    CaptureResult,
    {
        Exit.HOLDS: "written",
        Exit.FAILS: "it exists already",
        Exit.CANNOT_TELL: "a file does not parse, or a command cannot run",
    },
)
@click.argument("paths", nargs=-1, metavar="[PATH]...")
@_name_option
@click.option(
    "--probe",
    "probes",
    multiple=True,
    metavar="COMMAND",
    help="Its exit code, output and written files must stay. Repeatable.",
)
@click.option(
    "--listing",
    "listings",
    multiple=True,
    metavar="COMMAND",
    help="A probe that may come to print more lines. Repeatable.",
)
@click.option(
    "--mask",
    "masks",
    multiple=True,
    metavar="REGEX",
    help="A part of the probes' output, or of the tests' names, that varies. Repeatable.",
)
@click.option(
    "--writes",
    multiple=True,
    metavar="GLOB",
    help="Files of the probes that count although git ignores them. Repeatable.",
)
@click.option(
    "--format", "formats", multiple=True, metavar="GLOB", help="Samples and schemas that must stay. Repeatable."
)
@click.option("--junit", "reports", multiple=True, metavar="FILE", help="A report of the tests' outcomes. Repeatable.")
@click.option("--tests", default="", metavar="COMMAND", help="What writes those reports.")
@click.option(
    "--invariant",
    "invariants",
    multiple=True,
    nargs=2,
    metavar="TEXT GUARD",
    help="GUARD is a test, a probe or `manual`. Repeatable.",
)
@click.option("--timeout", type=Duration(), default="10m", help="For each command, by default 10m.")
@click.option(
    "--replace", is_flag=True, help="Capture again, once every break is accepted. What you do not name again stays."
)
@dry_run_option
def capture(
    invocation: Invocation,
    paths: tuple[str, ...],
    name: str,
    probes: tuple[str, ...],
    listings: tuple[str, ...],
    masks: tuple[str, ...],
    writes: tuple[str, ...],
    formats: tuple[str, ...],
    reports: tuple[str, ...],
    tests: str,
    invariants: tuple[tuple[str, str], ...],
    timeout: float,
    replace: bool,
    dry_run: bool,
    as_json: bool,
) -> Exit:
    """Record the public surface of PATH, and any behaviour that you name.

    Commands and globs start at the project's root.
    """
    project = invocation.project_to_edit(dry_run=dry_run, is_slow=True)
    exact_probes = [Probe(probe) for probe in probes]
    listing_probes = [Probe(listing, is_listing=True) for listing in listings]
    report_paths = tuple(project.path_of(report) for report in reports)
    recipe = BaselineRecipe(
        paths=tuple(project.path_of(path) for path in paths),
        probes=(*exact_probes, *listing_probes),
        conditions=ProbeConditions(masks=masks, writes=writes, timeout=timeout),
        formats=formats,
        suite=Suite(report_paths, tests),
        invariants=tuple(Invariant(text, guard) for text, guard in invariants),
    )
    result = capture_baseline(project, name, recipe, replace=replace, dry_run=dry_run)
    if as_json:
        print_json(result)
    else:
        verb = tense("Wrote", "Would write", dry_run=dry_run)
        click.echo(f"{verb} {result.path}: {describe_covered(result.covered)}.")
        for line in idle_probe_lines(result.idle_probes):
            click.echo(line)
        if result.not_covered:
            click.echo(describe_not_covered(result.not_covered))
    return Exit.HOLDS


@baseline.subcommand("compare")
@command(
    BaselineComparison,
    {
        Exit.HOLDS: "nothing is broken",
        Exit.FAILS: "something is",
        Exit.CANNOT_TELL: "something is unknown, or there is no baseline",
    },
)
@click.argument("paths", nargs=-1, metavar="[PATH]...")
@click.option("--name", "names", multiple=True, metavar="NAME", help="By default, every baseline. Repeatable.")
@click.option("--against", metavar="REV", help="Compare with the surface of that commit, which needs no baseline.")
@click.option("--record", is_flag=True, help="Put the result into the ledger.")
def compare(
    invocation: Invocation,
    paths: tuple[str, ...],
    names: tuple[str, ...],
    against: str | None,
    record: bool,
    as_json: bool,
) -> Exit:
    """Say what is broken, added or unknown since the baseline. It runs the baseline's commands.

    PATH says where the code is now, if it has moved. With --against, it says what to compare.
    """
    if against and names:
        raise UsageError("usage", "--against compares with a commit, not with a baseline.", "Leave --name out.")
    project = invocation.project()
    scope = [project.path_of(path) for path in paths]
    if against:
        result = compare_with_commit(project, against, scope)
    else:
        result = compare_with_baselines(project, names, scope)
    code = _exit_code(result)
    if record:
        result = result._replace(record=_record(project, result, scope, passed=code is Exit.HOLDS))
    if as_json:
        print_json(result)
    else:
        click.echo("\n".join(comparison_lines(result)))
    return code


@baseline.subcommand("accept")
@command(Acceptance, {Exit.HOLDS: "recorded"})
@click.argument("subject")
@click.option("--reason", required=True, metavar="TEXT", help="Why it is right. It stays in the file.")
@_name_option
@dry_run_option
def accept(invocation: Invocation, subject: str, reason: str, name: str, dry_run: bool, as_json: bool) -> Exit:
    """Accept one deliberate break, or one change that Sayso cannot judge."""
    accepted = accept_break(
        invocation.project_to_edit(dry_run=dry_run, is_slow=True), name, subject, reason, dry_run=dry_run
    )
    if as_json:
        print_json(Acceptance(accepted=accepted, dry_run=dry_run))
    else:
        verb = tense("Accepted", "Would accept", dry_run=dry_run)
        print_lines([f"{verb} {subject}."])
    return Exit.HOLDS


def _exit_code(result: BaselineComparison) -> Exit:
    if result.of_kind(ChangeKind.BROKEN):
        return Exit.FAILS
    if result.of_kind(ChangeKind.UNKNOWN):
        return Exit.CANNOT_TELL
    return Exit.HOLDS


def _record(project: Project, result: BaselineComparison, scope: list[str], *, passed: bool) -> str:
    """Put the result into the ledger, and return the id of its record."""
    from sayso.evidence.ledger import observing
    from sayso.git.repository import Repository

    counts = {kind.value: len(result.of_kind(kind)) for kind in ChangeKind}
    counts["accepted"] = len(result.accepted)
    if result.assumed:
        counts["assumed"] = len(result.assumed)
    subject = result.commit or ", ".join(result.baselines)
    record = observing.record_observation(Repository(project.root), "baseline", subject, passed, paths=scope, **counts)
    return record.id
