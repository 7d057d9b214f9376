import os
from collections.abc import Iterator
from pathlib import Path

import click

from sayso.base.errors import Exit, UsageError
from sayso.cli.base import Duration, Invocation, command, harmless, print_json
from sayso.cli.tables import table
from sayso.workspaces import consolidating
from sayso.workspaces.consolidating import BranchReport, Consolidation, WorktreeReport
from sayso.workspaces.journal import State
from sayso.workspaces.judging import Request

_COLOURS = {"removable": "green", "removed": "green", "keep": "yellow", "reverted": "red", "unknown": "red"}
_MOST_COMMITS = 3


@command(
    Consolidation,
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
@click.option("--remote", metavar="NAME", help="By default `origin`, or the only one.")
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
    if (apply or bool(named)) + (undo is not None) + (empty is not None) > 1:
        raise UsageError("usage", "--undo and --empty-quarantine stand alone.", "Run one step at a time.")
    repository = invocation.repository()
    if undo is not None:
        result = consolidating.undo(repository, undo or None, dry_run=dry_run)
    elif empty is not None:
        result = consolidating.empty(repository, empty or None, dry_run=dry_run)
    else:
        own = invocation.project().config.consolidate
        settings = own._replace(
            remote=remote or own.remote, into=into or own.into, grace=own.grace if grace is None else grace
        )
        act = consolidating.apply if apply and not dry_run else consolidating.report
        result = act(repository, Request(settings, named, local, timeout))._replace(dry_run=dry_run)
    if as_json:
        print_json(result)
    else:
        shown = _table(result, repository.folder) if undo is None and empty is None else ()
        click.echo("\n".join([*shown, *map(harmless, _outcome(result))]) or "The quarantine is empty.")
    return result.exit


def _table(result: Consolidation, folder: Path) -> Iterator[str]:
    main = result.remote
    if result.cannot_tell:
        yield harmless(f"Cannot tell what is integrated. {result.cannot_tell}\n")
    elif main.name:
        yield harmless(f"Against {main.branch} at {main.sha:.8}, as {main.name} reports it now.\n")
    else:
        yield harmless(f"Against the local {main.branch} at {main.sha:.8}. No remote has a copy.\n")
    served = {branch.worktree for branch in result.branches}
    rows = [_row(branch.name, branch.worktree, branch, result, folder) for branch in result.branches]
    rows += [
        _row("(detached)", w.path, w, result, folder) for w in result.worktrees if w.path not in served and not w.branch
    ]
    rows.sort(key=lambda row: (row[3] == "keep", row[1].partition(" ")[0]))
    yield from table([("BRANCH", "HOLDS", "WORKTREE", "VERDICT", "BECAUSE"), *rows], _COLOURS)
    kept, removable = (sum(row[3] == verdict for row in rows) for verdict in ("keep", "removable"))
    yield f"\n{kept} to keep" + (f", {removable} removable with --apply." if removable else ".")


def _row(
    name: str, worktree: str | None, found: BranchReport | WorktreeReport, result: Consolidation, folder: Path
) -> tuple[str, ...]:
    holds, because = found.content.replace("-", " "), list(found.reasons)
    if isinstance(found, BranchReport):
        holds += f" ({found.how or len(found.commits)})" if found.how or found.commits else ""
        commits = [f"  {commit.sha:.8} {commit.subject:.60}" for commit in found.commits]
        because[1:1] = commits[:_MOST_COMMITS] + ["  ..."] * (len(commits) > _MOST_COMMITS)
    verdict = "removed" if {name, worktree} & {*result.removed} else "removable" if found.removable else "keep"
    place = min(os.path.relpath(worktree, folder), worktree, key=len) if worktree else ""
    return name, holds, place, verdict, "\n".join(because)


def _outcome(result: Consolidation) -> Iterator[str]:
    if result.restored:
        yield f"{'Would restore' if result.dry_run else 'Restored'} {', '.join(result.restored)}."
    if result.emptied:
        yield f"{'Would delete' if result.dry_run else 'Deleted'} for good: {', '.join(result.emptied)}."
    if result.removed:
        yield f"Moved {len(result.removed)} into the quarantine. To undo: sayso consolidate --undo {result.run}"
    yield from result.failed
    if cut_short := [entry.name for entry in result.quarantine if entry.state is State.MOVING]:
        yield f"A run was cut short at {', '.join(cut_short)}. --undo or --apply makes it whole again."
    elif earlier := sorted({entry.run for entry in result.quarantine if entry.run != result.run}):
        yield f"In the quarantine: {', '.join(earlier)}."
