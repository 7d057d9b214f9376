from collections.abc import Iterator
from typing import NamedTuple

import click

from sayso.base.errors import Exit, UsageError
from sayso.base.wording import counted
from sayso.cli.base import Duration, Family, Invocation, command, harmless, print_json
from sayso.cli.outcomes import dry_run_option
from sayso.evidence.baselines import compare as baselines
from sayso.evidence.baselines.changes import Accepted, Change, Kind
from sayso.evidence.baselines.compare import Captured, Comparison, Covered
from sayso.evidence.baselines.file import Invariant, Recipe
from sayso.evidence.baselines.outcomes import Suite
from sayso.evidence.baselines.probes import Conditions, Probe
from sayso.evidence.ledger.record import SHORT
from sayso.project.project import Project

baseline = Family("baseline", help="Record a contract before a refactoring, and compare afterwards.")

_COLOURS = {Kind.BROKEN: "red", Kind.UNKNOWN: "yellow", Kind.ADDED: "green"}
_MOST_ADDED = 20
_name = click.option("--name", default=baselines.DEFAULT, metavar="NAME", help="The baseline, if there are several.")


class Acceptance(NamedTuple):
    accepted: list[Accepted]
    dry_run: bool


@baseline.member("capture")
@command(
    Captured,
    {
        Exit.HOLDS: "written",
        Exit.FAILS: "it exists already",
        Exit.CANNOT_TELL: "a file does not parse, or a command cannot run",
    },
)
@click.argument("paths", nargs=-1, metavar="[PATH]...")
@_name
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
    "--mask", "masks", multiple=True, metavar="REGEX", help="A part of the probes' output that varies. Repeatable."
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
    project = invocation.project()
    recipe = Recipe(
        tuple(map(project.path_of, paths)),
        (*map(Probe, probes), *(Probe(listing, is_listing=True) for listing in listings)),
        Conditions(masks, writes, timeout),
        formats,
        Suite(tuple(map(project.path_of, reports)), tests),
        tuple(Invariant(*pair) for pair in invariants),
    )
    result = baselines.capture(project, name, recipe, replace=replace, dry_run=dry_run)
    if as_json:
        print_json(result)
    else:
        done = f"{'Would write' if dry_run else 'Wrote'} {result.path}: {_covered(result.covered)}."
        click.echo("\n".join([done, *_not_covered(result.not_covered)]))
    return Exit.HOLDS


@baseline.member("compare")
@command(
    Comparison,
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
    scope = [*map(project.path_of, paths)]
    result = baselines.against(project, against, scope) if against else baselines.compare(project, names, scope)
    code = (
        Exit.FAILS if result.of_kind(Kind.BROKEN) else Exit.CANNOT_TELL if result.of_kind(Kind.UNKNOWN) else Exit.HOLDS
    )
    if record:
        result = result._replace(record=_record(project, result, scope, passed=code is Exit.HOLDS))
    if as_json:
        print_json(result)
    else:
        click.echo("\n".join(_lines(result)))
    return code


@baseline.member("accept")
@command(Acceptance, {Exit.HOLDS: "recorded"})
@click.argument("subject")
@click.option("--reason", required=True, metavar="TEXT", help="Why it is right. It stays in the file.")
@_name
@dry_run_option
def accept(invocation: Invocation, subject: str, reason: str, name: str, dry_run: bool, as_json: bool) -> Exit:
    """Accept one deliberate break."""
    result = Acceptance(baselines.accept(invocation.project(), name, subject, reason, dry_run=dry_run), dry_run)
    if as_json:
        print_json(result)
    else:
        click.echo(harmless(f"{'Would accept' if dry_run else 'Accepted'} {subject}."))
    return Exit.HOLDS


def _record(project: Project, result: Comparison, scope: list[str], *, passed: bool) -> str:
    from sayso.evidence.ledger import observing
    from sayso.git.repository import Repository

    counts = {kind.value: len(result.of_kind(kind)) for kind in Kind}
    subject, details = result.commit or ", ".join(result.baselines), counts | {"accepted": len(result.accepted)}
    return observing.observe(Repository(project.root), "baseline", subject, passed, paths=scope, **details).id


def _lines(result: Comparison) -> Iterator[str]:
    added = result.of_kind(Kind.ADDED)
    for change in result.changes[: len(result.changes) - len(added[_MOST_ADDED:])]:
        yield from _change(change)
    yield from [f"... and {len(added) - _MOST_ADDED:,} more additions, which --json lists"] * (len(added) > _MOST_ADDED)
    yield from (harmless(f"accepted: {found.subject}: {found.reason}") for found in result.accepted)
    yield from (harmless(f"Manual, and not compared: {text}") for text in result.manual)
    counts = ", ".join(f"{len(result.of_kind(kind)):,} {kind}" for kind in Kind if result.of_kind(kind))
    otherwise = "No open break" if result.accepted else "No change"
    yield f"{click.style(counts or otherwise, bold=True)}. Compared {_covered(result.covered)}."
    yield from _not_covered(result.not_covered)
    for path in result.missing_paths:
        yield harmless(f"{path} is gone. If it has moved, run `sayso baseline compare NEW_PATH`.")
    if result.of_kind(Kind.BROKEN) and not result.commit:
        yield "Repair each break, or if it is meant: `sayso baseline accept SUBJECT --reason TEXT`."
    yield from [f"Recorded as {result.record[:SHORT]}."] if result.record else []


def _change(change: Change) -> Iterator[str]:
    place = f" ({change.path}:{change.line})" if change.line else ""
    yield f"{click.style(f'{change.kind}:', fg=_COLOURS[change.kind], bold=True)} " + harmless(
        f"{change.subject}: {change.why}{place}"
    )
    for mark, text in (("-", change.before), ("+", change.after)) if not change.subject.startswith("line ") else ():
        yield from (harmless(f"  {mark} {line[:300]}" + "…" * (len(line) > 300)) for line in (text or "").splitlines())


def _covered(covered: Covered) -> str:
    return ", ".join(counted(number, noun[:-1]) for noun, number in covered._asdict().items() if number) or "nothing"


def _not_covered(files: dict[str, int]) -> list[str]:
    listed = ", ".join(f"{number:,} {suffix}" for suffix, number in files.items())
    return [f"Not covered: {listed}. A probe can stand in for those files."] * bool(files)
