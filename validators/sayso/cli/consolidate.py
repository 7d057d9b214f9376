"""`sayso consolidate`: judge branches and worktrees, and move the removable ones into the quarantine."""

import os
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import click

from sayso.base.errors import Exit, UsageError
from sayso.cli.base import Duration, Invocation, command, print_json, terminal_safe
from sayso.cli.phrases import tense
from sayso.cli.tables import table
from sayso.workspaces import consolidating
from sayso.workspaces.consolidating import BranchReport, ConsolidationReport, WorktreeReport
from sayso.workspaces.journal import QuarantineState
from sayso.workspaces.judging import ConsolidationRequest

_COLOURS = {"removable": "green", "removed": "green", "keep": "yellow", "reverted": "red", "unknown": "red"}
_MOST_COMMITS = 3
_HEADING = ("BRANCH", "HOLDS", "WORKTREE", "VERDICT", "BECAUSE")


class _Row(NamedTuple):
    branch: str
    content: str
    worktree: str
    verdict: str
    reasons: str


@command(
    ConsolidationReport,
    {
        Exit.HOLDS: "it could judge, whatever it keeps",
        Exit.FAILS: "something could not be removed or restored, and nothing was lost",
        Exit.CANNOT_TELL: "git or a remote did not answer",
    },
)
@click.argument("named", nargs=-1, metavar="[BRANCH_OR_WORKTREE]...")
@click.option("--apply", is_flag=True, help="Move what is removable into the quarantine.")
@click.option("--undo", is_flag=False, flag_value="", metavar="[RUN]", help="Bring back the last run, or this one.")
@click.option(
    "--empty-quarantine",
    "empty",
    is_flag=False,
    flag_value="",
    metavar="[RUN]",
    help="Delete all runs, or this one, for good.",
)
@click.option("--dry-run", is_flag=True, help="With one of the three above: report, and change nothing.")
@click.option("--remote", metavar="NAME", help="By default the one that the local main follows, or else `origin`.")
@click.option("--into", metavar="BRANCH", help="By default, the remote's default branch.")
@click.option("--local", is_flag=True, help="In a repository with no remote, judge against the local main.")
@click.option("--grace", type=Duration(), help="How long a workspace must have been at rest. By default 1d.")
@click.option("--timeout", type=Duration(), default="30s", help="How long to wait for the remote's answer.")
def consolidate(
    invocation: Invocation,
    named: tuple[str, ...],
    apply: bool,
    undo: str | None,
    empty: str | None,
    dry_run: bool,
    remote: str | None,
    into: str | None,
    local: bool,
    grace: float | None,
    timeout: float,
    as_json: bool,
) -> Exit:
    """Say which branches are in main, and which workspaces may go.

    Naming a branch or worktree judges only that one, and claims it as yours. It overrides no other reason to keep it.
    """
    steps = [apply or bool(named), undo is not None, empty is not None]
    if steps.count(True) > 1:
        raise UsageError("usage", "--undo and --empty-quarantine stand alone.", "Run one step at a time.")
    repository = invocation.repository()
    if undo is not None:
        result = consolidating.undo(repository, undo or None, dry_run=dry_run)
    elif empty is not None:
        result = consolidating.empty(repository, empty or None, dry_run=dry_run)
    else:
        settings = invocation.project().config.consolidate
        settings = settings._replace(remote=remote or settings.remote, into=into or settings.into)
        if grace is not None:
            settings = settings._replace(grace=grace)
        request = ConsolidationRequest(settings=settings, named=named, local=local, timeout=timeout)
        if apply and not dry_run:
            result = consolidating.apply(repository, request)
        else:
            result = consolidating.report(repository, request)._replace(dry_run=dry_run)

    if as_json:
        print_json(result)
        return result.exit
    lines: list[str] = []
    if undo is None and empty is None:
        lines += _judgement_lines(result, repository.folder)
    lines += [terminal_safe(line) for line in _action_lines(result)]
    click.echo("\n".join(lines) or "The quarantine is empty.")
    return result.exit


def _judgement_lines(result: ConsolidationReport, folder: Path) -> Iterator[str]:
    yield terminal_safe(_judged_against(result))
    yield ""
    rows = sorted(_rows(result, folder), key=_row_order)
    yield from table([_HEADING, *rows], _COLOURS)
    yield ""
    verdicts = [row.verdict for row in rows]
    summary = f"{verdicts.count('keep')} to keep"
    if "removable" in verdicts:
        summary += f", {verdicts.count('removable')} removable with --apply"
    yield f"{summary}."


def _judged_against(result: ConsolidationReport) -> str:
    main = result.remote
    if result.cannot_tell:
        return f"Cannot tell what is integrated. {result.cannot_tell}"
    if main.name:
        return f"Against {main.branch} at {main.sha:.8}, as {main.name} reports it now."
    return f"Against the local {main.branch} at {main.sha:.8}. No remote has a copy."


def _rows(result: ConsolidationReport, folder: Path) -> Iterator[_Row]:
    for branch in result.branches:
        yield _row(branch.name, branch.worktree, branch, result, folder)
    listed = {branch.worktree for branch in result.branches}
    for worktree in result.worktrees:
        if worktree.path not in listed and not worktree.branch:
            yield _row("(detached)", worktree.path, worktree, result, folder)


def _row_order(row: _Row) -> tuple[bool, str]:
    """Put what stays last, and rows with the same kind of content together."""
    return row.verdict == "keep", row.content.partition(" ")[0]


def _row(
    name: str, worktree: str | None, report: BranchReport | WorktreeReport, result: ConsolidationReport, folder: Path
) -> _Row:
    content = report.content.replace("-", " ")
    reasons = list(report.reasons)
    if isinstance(report, BranchReport):
        if report.how or report.commits:
            content += f" ({report.how or len(report.commits)})"
        reasons = reasons[:1] + _commit_lines(report) + reasons[1:]

    if name in result.removed or worktree in result.removed:
        verdict = "removed"
    elif report.removable:
        verdict = "removable"
    else:
        verdict = "keep"

    shortest_path = ""
    if worktree:
        shortest_path = min(os.path.relpath(worktree, folder), worktree, key=len)
    return _Row(branch=name, content=content, worktree=shortest_path, verdict=verdict, reasons="\n".join(reasons))


def _commit_lines(branch: BranchReport) -> list[str]:
    lines = [f"  {commit.sha:.8} {commit.subject:.60}" for commit in branch.commits[:_MOST_COMMITS]]
    if len(branch.commits) > _MOST_COMMITS:
        lines.append("  ...")
    return lines


def _action_lines(result: ConsolidationReport) -> Iterator[str]:
    if result.restored:
        verb = tense("Restored", "Would restore", dry_run=result.dry_run)
        yield f"{verb} {', '.join(result.restored)}."
    if result.emptied:
        verb = tense("Deleted", "Would delete", dry_run=result.dry_run)
        yield f"{verb} for good: {', '.join(result.emptied)}."
    if result.removed:
        yield f"Moved {len(result.removed)} into the quarantine. To undo: sayso consolidate --undo {result.run}"
    yield from result.failed

    cut_short = [entry.name for entry in result.quarantine if entry.state is QuarantineState.MOVING]
    earlier_runs = sorted({entry.run for entry in result.quarantine if entry.run != result.run})
    if cut_short:
        yield f"A run was cut short at {', '.join(cut_short)}. --undo or --apply makes it whole again."
    elif earlier_runs:
        yield f"In the quarantine: {', '.join(earlier_runs)}."
