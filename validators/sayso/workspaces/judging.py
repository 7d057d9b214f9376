"""Answering two separate questions about each workspace: whether it is integrated, and whether it is removable."""

import os
from collections.abc import Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack
from fnmatch import fnmatchcase
from pathlib import Path
from typing import NamedTuple

from sayso.base.config import ConsolidateSettings
from sayso.base.errors import CannotTell
from sayso.base.globs import Globs
from sayso.base.wording import name_a_few
from sayso.git import remote
from sayso.git.objects import BlobReader
from sayso.git.repository import Repository, as_lines
from sayso.workspaces import holds, inventory, leftovers
from sayso.workspaces.activity import RunningProcesses, recent_activity
from sayso.workspaces.history import Commit, History
from sayso.workspaces.holds import Hold
from sayso.workspaces.integration import IntegrationChecker, IntegrationResult, WorkspaceContent
from sayso.workspaces.inventory import Branch, Inventory, Stash
from sayso.workspaces.lost_commits import find_lost_commits
from sayso.workspaces.reasons import Reason
from sayso.workspaces.target import RemoteState, Target, choose_remotes, read_local_state, read_remote_state
from sayso.workspaces.workspace import Workspace, group_into_workspaces
from sayso.workspaces.worktree_state import reasons_to_keep_worktree

PROTECTED = ("main", "master", "trunk", "develop", "gh-pages", "release/*")

_MAX_THREADS = 8
_SHORT_SHA_LENGTH = 8


class ConsolidationRequest(NamedTuple):
    """What to judge, and against what."""

    settings: ConsolidateSettings
    named: Sequence[str] = ()  # the branches and worktrees that the user claims; if there are any, no others are judged
    local: bool = False
    timeout: float = 30


class Judgement(NamedTuple):
    """What one workspace holds, and every reason to keep it."""

    workspace: Workspace
    integration: IntegrationResult
    reasons: list[Reason]
    missing_commits: Sequence[Commit] = ()  # those that main lacks

    @property
    def is_integrated(self) -> bool | None:
        """Whether all its changes are in main, or None if that cannot be told."""
        if self.integration.content is WorkspaceContent.UNKNOWN:
            return None
        return self.integration.is_integrated

    @property
    def is_removable(self) -> bool:
        return not self.reasons


class Assessment(NamedTuple):
    """The judgements of several workspaces at one moment."""

    target: Target
    judgements: list[Judgement]
    problem: CannotTell | None  # why main could not be found


class Judge(ExitStack):
    """Judges workspaces. Each assessment looks afresh; only what follows from commit ids alone is remembered."""

    def __init__(self, repository: Repository, request: ConsolidationRequest) -> None:
        super().__init__()
        self.repository = repository
        self.request = request
        self._caches = Globs([*leftovers.CACHES, *request.settings.caches])
        self._checker: IntegrationChecker | None = None

    def assess(self, only: str | None = None) -> Assessment:
        """Judge the workspaces that the request covers, or `only` the one of that name."""
        existing = inventory.take_inventory(self.repository, only)
        workspaces = self._select(group_into_workspaces(existing))
        if only is not None:
            workspaces = [workspace for workspace in workspaces if workspace.name == only]
        all_holds = holds.read(self.repository)

        with ThreadPoolExecutor(min(_MAX_THREADS, os.cpu_count() or 1)) as pool:
            inspections = self._start_inspecting_worktrees(workspaces, pool)
            state, problem = self._read_state(existing, workspaces)
            kept_elsewhere: set[str] = set()
            if state.target.sha:
                self._load_history(state, workspaces)
                kept_elsewhere = self._commits_kept_elsewhere(state, existing)

            judgements = []
            for workspace in workspaces:
                judgement = self._judge_commits(workspace, state, kept_elsewhere)
                reasons = list(judgement.reasons)
                if self._is_protected(workspace, state.target):
                    reasons.append(Reason("protected", "a protected branch"))
                else:
                    reasons += self._signs_of_use(judgement, existing.stashes, all_holds)
                for worktree in workspace.worktrees:
                    if worktree.is_primary:
                        reasons.append(Reason("primary", "checked out in the primary worktree"))
                    else:
                        reasons += inspections[worktree.path].result()
                judgements.append(judgement._replace(reasons=_without_repeats(reasons)))
        return Assessment(target=state.target, judgements=judgements, problem=problem)

    def _select(self, workspaces: list[Workspace]) -> list[Workspace]:
        """Return the workspaces that the request names, or all if it names none."""
        if not self.request.named:
            return workspaces
        by_name = {workspace.name: [workspace] for workspace in workspaces}
        selected = {}
        for given in self.request.named:
            matching = by_name.get(given, [])
            if not matching:
                path = (self.repository.folder / given).resolve()
                matching = [workspace for workspace in workspaces if workspace.has_worktree_at(path)]
            if not matching and self._checker is None:  # in a later assessment, it may have been removed
                raise inventory.no_such_workspace(given)
            for workspace in matching:
                selected[workspace.name] = workspace
        return list(selected.values())

    def _start_inspecting_worktrees(
        self, workspaces: list[Workspace], pool: ThreadPoolExecutor
    ) -> dict[Path, Future[list[Reason]]]:
        """Look into each linked worktree in the background, while the remote and the history are read."""
        linked = []
        for workspace in workspaces:
            linked += [worktree for worktree in workspace.worktrees if not worktree.is_primary]
        if not linked:
            return {}
        processes = RunningProcesses()  # before any git of ours runs in those folders
        inspections = {}
        for worktree in linked:
            inspections[worktree.path] = pool.submit(
                reasons_to_keep_worktree,
                worktree,
                current_top=self.repository.top,
                processes=processes,
                caches=self._caches,
                grace=self.request.settings.grace,
            )
        return inspections

    def _read_state(self, existing: Inventory, workspaces: list[Workspace]) -> tuple[RemoteState, CannotTell | None]:
        """Return where main and the pushed branches are, and the error if that cannot be told."""
        settings = self.request.settings
        if self.request.local:
            return read_local_state(self.repository, existing.branches, settings.into), None
        try:
            remotes = choose_remotes(self.repository, existing.branches, settings.remote, settings.into)
        except CannotTell as error:
            problem = CannotTell(error.code, error.message, "To judge against the local main, pass --local.")
            return RemoteState.unknown(remote_name=None, into=settings.into), problem
        branches = [workspace.branch for workspace in workspaces if workspace.branch]
        try:
            return read_remote_state(self.repository, branches, remotes, settings.into, self.request.timeout), None
        except CannotTell as error:
            return RemoteState.unknown(remote_name=remotes.main, into=settings.into), error

    def _load_history(self, state: RemoteState, workspaces: list[Workspace]) -> None:
        """Load, in a few large requests, the commits and diffs that judging these workspaces needs."""
        main_sha = state.target.sha
        assert main_sha
        if not self._checker or self._checker.history.main != main_sha:
            blobs = self.enter_context(BlobReader(self.repository, remote.online_environment()))
            self._checker = IntegrationChecker(History(self.repository, main_sha), blobs)

        pushed_tips = set()
        for branch_name, tips in state.pushed.items():
            if branch_name not in state.unreachable:
                pushed_tips.update(tips)
        commits = set(pushed_tips)
        unprotected_branches = []
        for workspace in workspaces:
            commits |= workspace.heads
            if not self._is_protected(workspace, state.target):
                commits |= workspace.logged_commits
                if workspace.branch:
                    unprotected_branches.append(workspace.branch)
        self._checker.history.include(commits)
        self._checker.prepare(unprotected_branches, pushed_tips)

    def _commits_kept_elsewhere(self, state: RemoteState, existing: Inventory) -> set[str]:
        """Return the commits beside main that a branch, a tag or the remote keeps."""
        branch_tips = [branch.sha for branch in existing.branches]
        revisions = [*branch_tips, *existing.tagged, *state.published, f"^{state.target.sha}"]
        return set(self.repository.lines("rev-list", "--stdin", stdin=as_lines(revisions)))

    def _judge_commits(self, workspace: Workspace, state: RemoteState, kept_elsewhere: set[str]) -> Judgement:
        """Judge a workspace by its commits alone: those here, those on its remote branch, and those in its reflogs."""
        checker = self._checker
        if not checker or not state.target.sha or workspace.name in state.unreachable:
            cause = state.unreachable.get(workspace.name, "there is no answer on where main is")
            reasons = [Reason("unknown", f"cannot tell: {cause}")]
            return Judgement(workspace, integration=IntegrationResult(WorkspaceContent.UNKNOWN), reasons=reasons)
        if not workspace.heads:
            reasons = [Reason("not-started", "no commit yet")]
            return Judgement(workspace, integration=IntegrationResult(WorkspaceContent.NOT_STARTED), reasons=reasons)

        is_protected = self._is_protected(workspace, state.target)
        local_result = _check_local_work(checker, workspace, is_protected=is_protected)
        remote_result = _check_pushed_work(checker, workspace, local_result, state.pushed.get(workspace.name, []))
        result = remote_result or local_result
        reasons = _reasons_from_content(result, state.target.branch or "main", is_remote=remote_result is not None)
        if not is_protected:
            lost = find_lost_commits(checker, workspace, result.own_commits, kept_elsewhere)
            if lost:
                listed = name_a_few(sha[:_SHORT_SHA_LENGTH] for sha in lost)
                reasons.append(Reason("lost-commits", f"commits that only its reflog or HEAD keeps: {listed}"))
        missing_commits = []
        if result.content in (WorkspaceContent.UNIQUE, WorkspaceContent.REVERTED):
            missing_commits = [checker.history.commits[sha] for sha in result.own_commits]
        return Judgement(workspace, integration=result, reasons=reasons, missing_commits=missing_commits)

    def _is_protected(self, workspace: Workspace, target: Target) -> bool:
        branch = workspace.branch
        if not branch:
            return False
        if branch.is_alias or branch.name == target.branch:
            return True
        patterns = (*PROTECTED, *self.request.settings.protected)
        return any(fnmatchcase(branch.name, pattern) for pattern in patterns)

    def _signs_of_use(self, judgement: Judgement, stashes: list[Stash], all_holds: list[Hold]) -> Iterator[Reason]:
        """Yield the signs that someone still needs the workspace: a stash, activity, a hold, or another's commits."""
        workspace = judgement.workspace
        own_commits = judgement.integration.own_commits
        branch_names = workspace.branch.names if workspace.branch else set()
        if _has_stash(workspace, branch_names, own_commits, stashes):
            yield Reason("stash", "a stash was made on it")

        last_active = max((entry.time for entry in workspace.log_entries), default=0)
        yield from recent_activity(last_active, self.request.settings.grace)

        paths = {str(worktree.path) for worktree in workspace.worktrees}
        its_holds = [hold for hold in all_holds if hold.covers(branch_names, paths)]
        for hold in its_holds:
            if hold.is_active:
                yield _reason_from_hold(hold)

        is_claimed = bool(self.request.named)
        was_released = any(hold.released_at == workspace.sha for hold in its_holds)
        if self._checker and not is_claimed and not was_released:
            authors = {self._checker.history.commits[sha].email for sha in own_commits}
            other_authors = authors - {self.repository.email}
            if other_authors:
                yield Reason("not-yours", f"has commits by {name_a_few(other_authors)} (name it to claim it)")


def _check_local_work(checker: IntegrationChecker, workspace: Workspace, *, is_protected: bool) -> IntegrationResult:
    if is_protected:
        if checker.history.is_in_main(workspace.sha):
            return IntegrationResult(WorkspaceContent.INTEGRATED, how="ancestor")
        return checker.of_commit(workspace.sha)
    if workspace.branch:
        return checker.of_branch(workspace.branch)
    log = workspace.worktrees[0].log
    detached_head = Branch(name="HEAD", sha=workspace.sha, remote="", upstream="", is_alias=False, log=log)
    return checker.of_branch(detached_head)


def _check_pushed_work(
    checker: IntegrationChecker, workspace: Workspace, local_result: IntegrationResult, pushed_tips: list[str]
) -> IntegrationResult | None:
    """Return the result for work that only a remote branch has and main lacks, if the local work is not missed."""
    if local_result.content not in (WorkspaceContent.INTEGRATED, WorkspaceContent.NOT_STARTED):
        return None
    known_here = workspace.logged_commits - workspace.reset_from
    known_here.update(local_result.own_commits)
    known_here.add(workspace.sha)
    for tip in pushed_tips:
        if tip in known_here or checker.history.is_in_main(tip):
            continue
        result = checker.of_commit(tip)
        if not result.is_integrated:
            return result
    return None


def _reasons_from_content(result: IntegrationResult, main: str, *, is_remote: bool) -> list[Reason]:
    if result.content is WorkspaceContent.UNIQUE and result.was_merged:
        return [Reason("unique", f"it was merged without all its changes to: {name_a_few(result.missing_paths)}")]
    if result.content is WorkspaceContent.UNIQUE:
        work = "work on the remote branch" if is_remote else "work"
        text = f"{work} that {main} lacks"
        if result.missing_paths:
            text += f": {name_a_few(result.missing_paths)}"
        return [Reason("unique", text)]
    if result.content is WorkspaceContent.REVERTED:
        return [Reason("reverted", f"{main} took its changes back: {name_a_few(result.missing_paths)}")]
    if result.content is WorkspaceContent.NOT_STARTED:
        return [Reason("not-started", "no commit of its own")]
    return []


def _has_stash(workspace: Workspace, branch_names: set[str], own_commits: Sequence[str], stashes: list[Stash]) -> bool:
    """Return whether a stash was made on the workspace. One that names no branch is known by its commit."""
    commits = set(own_commits)
    for worktree in workspace.worktrees:
        commits.update(entry.sha for entry in worktree.log)
    for stash in stashes:
        if stash.branch in branch_names:
            return True
        if stash.branch in ("(no branch)", "") and stash.commit in commits:
            return True
    return False


def _reason_from_hold(hold: Hold) -> Reason:
    text = f"held by {hold.name} until {hold.expires}"
    if hold.purpose:
        text += f": {hold.purpose}"
    return Reason("held", text)


def _without_repeats(reasons: list[Reason]) -> list[Reason]:
    """Return each reason once. A reflog and a file can both show recent activity, of which the last is kept."""
    unique: dict[Reason | str, Reason] = {}
    for reason in reasons:
        key = reason.code if reason.code == "recent" else reason
        unique[key] = reason
    return list(unique.values())
