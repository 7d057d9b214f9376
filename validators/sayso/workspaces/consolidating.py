"""The report, and the runs that act on it."""

import time
from collections.abc import Sequence
from typing import NamedTuple

from sayso.base.errors import Exit, SaysoError, UsageError
from sayso.git.repository import Repository
from sayso.workspaces import holds, journal, quarantine
from sayso.workspaces.integration import Content
from sayso.workspaces.journal import Entry, State
from sayso.workspaces.judging import Judge, Judgement, Request, Survey
from sayso.workspaces.reasons import Reason
from sayso.workspaces.target import Target

_LOCK = "consolidate"


class CommitLine(NamedTuple):
    sha: str
    subject: str


class BranchReport(NamedTuple):
    name: str
    sha: str
    content: Content
    integrated: bool | None
    how: str | None
    commits: list[CommitLine]  # that main lacks
    worktree: str | None
    removable: bool
    reasons: list[str]
    reason_codes: list[str]


class WorktreeReport(NamedTuple):
    path: str
    branch: str | None
    sha: str
    content: Content
    integrated: bool | None
    removable: bool
    reasons: list[str]
    reason_codes: list[str]


class Quarantined(NamedTuple):
    run: str
    name: str
    state: State


class Consolidation(NamedTuple):
    remote: Target
    branches: list[BranchReport]
    worktrees: list[WorktreeReport]
    quarantine: list[Quarantined]
    run: str | None = None
    removed: Sequence[str] = ()
    restored: Sequence[str] = ()
    emptied: Sequence[str] = ()
    failed: Sequence[str] = ()
    cannot_tell: str | None = None
    dry_run: bool = False

    @property
    def exit(self) -> Exit:
        unknown = self.cannot_tell or any(branch.integrated is None for branch in self.branches)
        return Exit.FAILS if self.failed else Exit.CANNOT_TELL if unknown else Exit.HOLDS


def report(repository: Repository, request: Request) -> Consolidation:
    with Judge(repository, request) as judge:
        return _report(repository, judge.survey())


def apply(repository: Repository, request: Request) -> Consolidation:
    """Remove what is removable. Each workspace is judged again at the last moment, while no hold can be placed."""
    removed, failed = list[str](), list[str]()
    with repository.locked(_LOCK), Judge(repository, request) as judge:
        cut_short = [entry for entry in journal.entries(repository) if entry.state is State.MOVING]
        restored = _restore(repository, cut_short, failed)
        survey, run = judge.survey(), _new_run(repository)
        for index, first in enumerate(survey.judgements):
            if first.reasons:
                continue
            with repository.locked(holds.LOCK):
                for latest in judge.survey(only=first.workspace.name).judgements:
                    survey.judgements[index] = latest
                    try:
                        if not latest.reasons:
                            quarantine.remove(repository, latest.workspace, run, index)
                            removed.append(latest.workspace.name)
                    except SaysoError as error:
                        latest.reasons.append(Reason("failed", error.message))
                        failed.append(f"{latest.workspace.name} {error.message}")
    done = _report(repository, survey)
    return done._replace(run=run if removed else None, removed=tuple(removed), restored=restored, failed=tuple(failed))


def undo(repository: Repository, run: str | None, *, dry_run: bool = False) -> Consolidation:
    """Bring back the named run, or else the last one."""
    failed: list[str] = []
    with repository.locked(_LOCK):
        entries = [entry for entry in _of_run(repository, run) if entry.state in (State.MOVING, State.QUARANTINED)]
        if not entries:
            raise SaysoError("nothing-to-undo", "Nothing is in the quarantine.", "There is nothing to do.")
        entries = [entry for entry in entries if entry.run == entries[-1].run]
        restored = tuple(entry.name for entry in entries) if dry_run else _restore(repository, entries, failed)
    return _bare(repository)._replace(run=entries[0].run, restored=restored, failed=tuple(failed), dry_run=dry_run)


def empty(repository: Repository, run: str | None, *, dry_run: bool = False) -> Consolidation:
    """Delete the named run for good, or else all. What was cut short is no finished removal, and stays."""
    with repository.locked(_LOCK):
        entries = [entry for entry in _of_run(repository, run) if entry.state is not State.MOVING]
        for entry in () if dry_run else entries:
            quarantine.empty(repository, entry)
    return _bare(repository)._replace(run=run, emptied=tuple(entry.name for entry in entries), dry_run=dry_run)


def _restore(repository: Repository, entries: list[Entry], failed: list[str]) -> tuple[str, ...]:
    restored = []
    for entry in reversed(entries):
        try:
            quarantine.restore(repository, entry)
            restored.append(entry.name)
        except (SaysoError, OSError) as error:
            failed.append(f"{entry.name} stays in the quarantine: {error}. {getattr(error, 'fix', 'Undo again.')}")
    return tuple(reversed(restored))


def _of_run(repository: Repository, run: str | None) -> list[Entry]:
    entries = journal.entries(repository)
    if run and run not in (runs := sorted({entry.run for entry in entries})):
        raise UsageError("usage", f"The quarantine holds no run `{run}`.", f"It holds: {', '.join(runs) or 'nothing'}.")
    return [entry for entry in entries if run in (None, entry.run)]


def _new_run(repository: Repository) -> str:
    """Names sort as the runs followed each other, whatever the clock did."""
    last = max((int(entry.run.partition("-")[0]) for entry in journal.entries(repository)), default=0)
    return f"{last + 1:04}-{time.strftime('%Y%m%d-%H%M%S', time.gmtime())}"


def _bare(repository: Repository) -> Consolidation:
    kept = [Quarantined(e.run, e.name, e.state) for e in journal.entries(repository) if e.state is not State.RESTORED]
    return Consolidation(Target(None, None, None), [], [], kept)


def _report(repository: Repository, survey: Survey) -> Consolidation:
    branches, worktrees = [], {}
    for judgement in survey.judgements:
        space, verdict, commits, _ = judgement
        integrated = None if verdict.content is Content.UNKNOWN else verdict.content is Content.INTEGRATED
        if space.branch:
            place = str(space.worktrees[0].path) if space.worktrees else None
            lines = [CommitLine(*commit) for commit in commits]
            facts = (verdict.content, integrated, verdict.how, lines, place)
            branches.append(BranchReport(space.name, space.sha, *facts, *_removability(judgement)))
        for worktree in space.worktrees:
            where = (str(worktree.path), worktree.branch, worktree.sha)
            worktrees[worktree.path] = WorktreeReport(*where, verdict.content, integrated, *_removability(judgement))
    problem = f"{survey.problem.message} {survey.problem.fix}" if survey.problem else None
    return _bare(repository)._replace(
        remote=survey.target, branches=branches, worktrees=list(worktrees.values()), cannot_tell=problem
    )


def _removability(judgement: Judgement) -> tuple[bool, list[str], list[str]]:
    reasons = judgement.reasons
    return not reasons, [reason.text for reason in reasons], [reason.code for reason in reasons]
