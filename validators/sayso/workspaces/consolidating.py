"""The steps of `sayso consolidate`: report, remove what is removable, undo a run, and empty the quarantine."""

import time
from collections.abc import Sequence
from typing import NamedTuple

from sayso.base.errors import Exit, SaysoError, UsageError
from sayso.git.repository import Repository
from sayso.workspaces import holds, journal, quarantine
from sayso.workspaces.integration import WorkspaceContent
from sayso.workspaces.inventory import Worktree
from sayso.workspaces.journal import JournalEntry, QuarantineState
from sayso.workspaces.judging import Assessment, ConsolidationRequest, Judge, Judgement
from sayso.workspaces.reasons import Reason
from sayso.workspaces.target import Target

_LOCK = "consolidate"


class CommitLine(NamedTuple):
    sha: str
    subject: str


class BranchReport(NamedTuple):
    """Whether a branch is integrated, and whether it is removable."""

    name: str
    sha: str
    content: WorkspaceContent
    integrated: bool | None
    how: str | None
    commits: list[CommitLine]  # those that main lacks
    worktree: str | None
    removable: bool
    reasons: list[str]
    reason_codes: list[str]


class WorktreeReport(NamedTuple):
    """Whether a worktree is integrated, and whether it is removable."""

    path: str
    branch: str | None
    sha: str
    content: WorkspaceContent
    integrated: bool | None
    removable: bool
    reasons: list[str]
    reason_codes: list[str]


class QuarantinedWorkspace(NamedTuple):
    run: str
    name: str
    state: QuarantineState


class ConsolidationReport(NamedTuple):
    """What `sayso consolidate` found, and what it did."""

    remote: Target
    branches: list[BranchReport]
    worktrees: list[WorktreeReport]
    quarantine: list[QuarantinedWorkspace]
    run: str | None = None
    removed: Sequence[str] = ()
    restored: Sequence[str] = ()
    emptied: Sequence[str] = ()
    failed: Sequence[str] = ()
    cannot_tell: str | None = None
    dry_run: bool = False

    @property
    def exit(self) -> Exit:
        if self.failed:
            return Exit.FAILS
        if self.cannot_tell or any(branch.integrated is None for branch in self.branches):
            return Exit.CANNOT_TELL
        return Exit.HOLDS


def report(repository: Repository, request: ConsolidationRequest) -> ConsolidationReport:
    """Judge the workspaces, and remove nothing."""
    with Judge(repository, request) as judge:
        return _full_report(repository, judge.assess())


def apply(repository: Repository, request: ConsolidationRequest) -> ConsolidationReport:
    """Remove what is removable. Each workspace is judged again at the last moment, while no hold can be placed."""
    removed = []
    with repository.locked(_LOCK), Judge(repository, request) as judge:
        cut_short = [entry for entry in journal.entries(repository) if entry.state is QuarantineState.MOVING]
        restored, failed = _restore_all(repository, cut_short)
        assessment = judge.assess()
        run = _name_new_run(repository)
        for number, first in enumerate(assessment.judgements):
            if not first.is_removable:
                continue
            name = first.workspace.name
            with repository.locked(holds.LOCK):
                for latest in judge.assess(only=name).judgements:  # there is none if it has gone meanwhile
                    assessment.judgements[number] = latest
                    if not latest.is_removable:
                        continue
                    try:
                        quarantine.remove(repository, latest.workspace, run, number)
                    except SaysoError as error:
                        latest.reasons.append(Reason("failed", error.message))
                        failed.append(f"{name} {error.message}")
                    else:
                        removed.append(name)
    return _full_report(repository, assessment)._replace(
        run=run if removed else None, removed=tuple(removed), restored=tuple(restored), failed=tuple(failed)
    )


def undo(repository: Repository, run: str | None, *, dry_run: bool = False) -> ConsolidationReport:
    """Bring back the named run, or else the last one."""
    with repository.locked(_LOCK):
        entries = _entries_of_run(repository, run)
        restorable = [
            entry for entry in entries if entry.state in (QuarantineState.MOVING, QuarantineState.QUARANTINED)
        ]
        if not restorable:
            raise SaysoError("nothing-to-undo", "Nothing is in the quarantine.", "There is nothing to do.")
        last_run = restorable[-1].run
        of_last_run = [entry for entry in restorable if entry.run == last_run]
        if dry_run:
            restored = [entry.name for entry in of_last_run]
            failed: list[str] = []
        else:
            restored, failed = _restore_all(repository, of_last_run)
    return _quarantine_report(repository)._replace(
        run=last_run, restored=tuple(restored), failed=tuple(failed), dry_run=dry_run
    )


def empty(repository: Repository, run: str | None, *, dry_run: bool = False) -> ConsolidationReport:
    """Delete the named run for good, or else all runs. What was cut short is no finished removal, and stays."""
    with repository.locked(_LOCK):
        entries = [entry for entry in _entries_of_run(repository, run) if entry.state is not QuarantineState.MOVING]
        if not dry_run:
            for entry in entries:
                quarantine.empty(repository, entry)
    emptied = tuple(entry.name for entry in entries)
    return _quarantine_report(repository)._replace(run=run, emptied=emptied, dry_run=dry_run)


def _restore_all(repository: Repository, entries: list[JournalEntry]) -> tuple[list[str], list[str]]:
    """Restore the entries, last first. Return the names that came back, and a message for each that did not."""
    restored = []
    failed = []
    for entry in reversed(entries):
        try:
            quarantine.restore(repository, entry)
        except (SaysoError, OSError) as error:
            fix = error.fix if isinstance(error, SaysoError) else "Undo again."
            failed.append(f"{entry.name} stays in the quarantine: {error}. {fix}")
        else:
            restored.append(entry.name)
    restored.reverse()
    return restored, failed


def _entries_of_run(repository: Repository, run: str | None) -> list[JournalEntry]:
    """Return the entries of the named run, or of all runs if `run` is None."""
    entries = journal.entries(repository)
    if run is None:
        return entries
    runs = sorted({entry.run for entry in entries})
    if run and run not in runs:
        raise UsageError("usage", f"The quarantine holds no run `{run}`.", f"It holds: {', '.join(runs) or 'nothing'}.")
    return [entry for entry in entries if entry.run == run]


def _name_new_run(repository: Repository) -> str:
    """Return a name that opens with a serial number, so that runs sort in their order whatever the clock did."""
    last_serial = 0
    for entry in journal.entries(repository):
        serial, _, _ = entry.run.partition("-")
        last_serial = max(last_serial, int(serial))
    now = time.strftime("%Y%m%d-%H%M%S", time.gmtime())
    return f"{last_serial + 1:04}-{now}"


def _quarantine_report(repository: Repository) -> ConsolidationReport:
    """Return a report that lists only what is in the quarantine."""
    quarantined = [
        QuarantinedWorkspace(run=entry.run, name=entry.name, state=entry.state)
        for entry in journal.entries(repository)
        if entry.state is not QuarantineState.RESTORED
    ]
    no_target = Target(name=None, branch=None, sha=None)
    return ConsolidationReport(remote=no_target, branches=[], worktrees=[], quarantine=quarantined)


def _full_report(repository: Repository, assessment: Assessment) -> ConsolidationReport:
    branches = []
    worktrees = {}  # by path, since one worktree may serve several branches
    for judgement in assessment.judgements:
        if judgement.workspace.branch:
            branches.append(_branch_report(judgement))
        for worktree in judgement.workspace.worktrees:
            worktrees[worktree.path] = _worktree_report(worktree, judgement)
    cannot_tell = None
    if assessment.problem:
        cannot_tell = f"{assessment.problem.message} {assessment.problem.fix}"
    return _quarantine_report(repository)._replace(
        remote=assessment.target, branches=branches, worktrees=list(worktrees.values()), cannot_tell=cannot_tell
    )


def _branch_report(judgement: Judgement) -> BranchReport:
    workspace = judgement.workspace
    return BranchReport(
        name=workspace.name,
        sha=workspace.sha,
        content=judgement.integration.content,
        integrated=judgement.is_integrated,
        how=judgement.integration.how,
        commits=[CommitLine(commit.sha, commit.subject) for commit in judgement.missing_commits],
        worktree=str(workspace.worktrees[0].path) if workspace.worktrees else None,
        removable=judgement.is_removable,
        reasons=[reason.text for reason in judgement.reasons],
        reason_codes=[reason.code for reason in judgement.reasons],
    )


def _worktree_report(worktree: Worktree, judgement: Judgement) -> WorktreeReport:
    return WorktreeReport(
        path=str(worktree.path),
        branch=worktree.branch,
        sha=worktree.sha,
        content=judgement.integration.content,
        integrated=judgement.is_integrated,
        removable=judgement.is_removable,
        reasons=[reason.text for reason in judgement.reasons],
        reason_codes=[reason.code for reason in judgement.reasons],
    )
