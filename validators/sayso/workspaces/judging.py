"""Two separate verdicts on each workspace: whether it is integrated, and whether it is removable."""

import os
import time
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from fnmatch import fnmatchcase
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

from sayso.base import durations
from sayso.base.config import Consolidation
from sayso.base.errors import CannotTell, UsageError
from sayso.base.globs import Globs
from sayso.base.wording import some
from sayso.git import remote
from sayso.git.command import GitError
from sayso.git.objects import Blobs
from sayso.git.repository import Repository, as_lines
from sayso.workspaces import holds, inventory, leftovers, target
from sayso.workspaces.activity import Processes
from sayso.workspaces.history import History
from sayso.workspaces.integration import Content, Integration, Verdict
from sayso.workspaces.inventory import Branch, Inventory, Move, Worktree
from sayso.workspaces.reasons import Reason
from sayso.workspaces.target import Observation, Target

PROTECTED = ("main", "master", "trunk", "develop", "gh-pages", "release/*")


class Request(NamedTuple):
    settings: Consolidation
    named: Sequence[str] = ()  # branches and worktrees that the caller claims; no others are judged
    local: bool = False
    timeout: float = 30


class Workspace(NamedTuple):
    """A branch with the worktrees that serve it, or a detached worktree that serves none."""

    branch: Branch | None
    worktrees: list[Worktree]

    @property
    def name(self) -> str:
        return self.branch.name if self.branch else str(self.worktrees[0].path)

    @property
    def sha(self) -> str:
        return self.branch.sha if self.branch else self.worktrees[0].sha

    @property
    def heads(self) -> set[str]:
        """A branch that has no commit yet is at zeros."""
        return {sha for sha in (self.sha, *(worktree.sha for worktree in self.worktrees)) if sha.strip("0")}

    @property
    def logs(self) -> list[list[Move]]:
        return [part.log for part in (self.branch, *self.worktrees) if part]

    @property
    def reset_from(self) -> set[str]:
        moves = (pair for log in self.logs for pair in pairwise(log))
        return {before.sha for before, move in moves if move.message.startswith(("reset", "branch: Reset"))}


class Judgement(NamedTuple):
    workspace: Workspace
    verdict: Verdict
    commits: list[tuple[str, str]]  # that main lacks, each with its subject
    reasons: list[Reason]


class Survey(NamedTuple):
    target: Target
    judgements: list[Judgement]
    problem: CannotTell | None


class Judge(ExitStack):
    """Each survey looks at everything afresh. Only what follows from commit ids alone is remembered."""

    def __init__(self, repository: Repository, request: Request) -> None:
        super().__init__()
        self.repository, self.request = repository, request
        self._caches = Globs([*leftovers.CACHES, *request.settings.caches])
        self._integration: Integration | None = None

    def survey(self, only: str | None = None) -> Survey:
        found = inventory.take(self.repository)
        spaces = self._chosen(_workspaces(found))
        spaces = [space for space in spaces if only in (None, space.name)]
        linked = [worktree for space in spaces for worktree in space.worktrees if not worktree.is_primary]
        processes = Processes() if linked else None  # before any git of ours runs in those folders
        standing = holds.read(self.repository)
        with ThreadPoolExecutor(min(8, os.cpu_count() or 1)) as pool:
            on_disk = {worktree.path: pool.submit(self._in_worktree, worktree, processes) for worktree in linked}
            seen, problem = self._observe(found, spaces)
            safe = self._prepare(seen, found, spaces) if seen.target.sha else set()
            judgements = []
            for space in spaces:
                verdict, commits, reasons = self._by_history(space, seen, safe)
                reasons += self._by_standing(space, found, verdict, standing, seen.target)
                for worktree in space.worktrees:
                    primary = [Reason("primary", "checked out in the primary worktree")]
                    reasons += primary if worktree.is_primary else on_disk[worktree.path].result()
                judgements.append(Judgement(space, verdict, commits, _each_once(reasons)))
        return Survey(seen.target, judgements, problem)

    def _chosen(self, spaces: list[Workspace]) -> list[Workspace]:
        chosen: dict[str, Workspace] = {}
        for given in self.request.named:
            path = (self.repository.folder / given).resolve()
            matching = [space for space in spaces if space.name == given]
            matching = matching or [space for space in spaces if any(w.path.resolve() == path for w in space.worktrees)]
            if not matching and self._integration is None:  # on a later look, it may have been removed
                raise UsageError("usage", f"`{given}` is no branch and no worktree.", "`sayso consolidate` lists them.")
            chosen |= {space.name: space for space in matching}
        return list(chosen.values()) if self.request.named else spaces

    def _observe(self, found: Inventory, spaces: list[Workspace]) -> tuple[Observation, CannotTell | None]:
        settings, name = self.request.settings, None
        if self.request.local:
            return target.locally(self.repository, found.branches, settings.into), None
        try:
            name = remote.choose(self.repository, settings.remote)
            branches = [space.branch for space in spaces if space.branch]
            return target.remotely(self.repository, branches, name, settings.into, self.request.timeout), None
        except CannotTell as error:
            problem = (
                error
                if name
                else CannotTell(error.code, error.message, "To judge against the local main, pass --local.")
            )
            return Observation(Target(name, settings.into or None, None), {}, {}, []), problem

    def _prepare(self, seen: Observation, found: Inventory, spaces: list[Workspace]) -> set[str]:
        """Returns the commits beside main that a branch, a tag or the remote keeps."""
        assert seen.target.sha
        if not self._integration or self._integration.history.main != seen.target.sha:
            blobs = self.enter_context(Blobs(self.repository, remote.online()))
            self._integration = Integration(History(self.repository, seen.target.sha), blobs)
        open_spaces = [space for space in spaces if not self._is_protected(space, seen.target)]
        pushed = {tip for branch, tips in seen.pushed.items() if branch not in seen.unreachable for tip in tips}
        heads = {sha for space in spaces for sha in space.heads}
        past = {move.sha for space in open_spaces for log in space.logs for move in log}
        self._integration.history.include(heads | pushed | past)
        self._integration.prepare([space.branch for space in open_spaces if space.branch], pushed)
        keeping = [*(branch.sha for branch in found.branches), *found.tagged, *seen.published, f"^{seen.target.sha}"]
        return set(self.repository.lines("rev-list", "--stdin", stdin=as_lines(keeping)))

    def _by_history(
        self, space: Workspace, seen: Observation, safe: set[str]
    ) -> tuple[Verdict, list[tuple[str, str]], list[Reason]]:
        if not (self._integration and seen.target.sha) or space.name in seen.unreachable:
            why = seen.unreachable.get(space.name, "there is no answer on where main is")
            return Verdict(Content.UNKNOWN), [], [Reason("unknown", f"cannot tell: {why}")]
        if not space.heads:
            return Verdict(Content.NOT_STARTED), [], [Reason("not-started", "no commit yet")]
        history, is_protected = self._integration.history, self._is_protected(space, seen.target)
        verdict, where = self._content(space, is_protected), ""
        known = ({move.sha for log in space.logs for move in log} - space.reset_from).union(verdict.own)
        for tip in seen.pushed.get(space.name, ()):
            is_news = tip not in known and tip != space.sha and tip not in history.arrival
            if is_news and verdict.content in (Content.INTEGRATED, Content.NOT_STARTED):
                theirs = self._integration.of_commit(tip)
                verdict, where = (
                    (verdict, "") if theirs.content is Content.INTEGRATED else (theirs, " on the remote branch")
                )
        reasons = list(_of_content(verdict, where, seen.target.branch or "main"))
        if not is_protected and (lost := list(self._lost(space, verdict, safe))):
            reasons.append(Reason("lost-commits", f"commits that only its reflog or HEAD keeps: {some(lost)}"))
        lacking = verdict.own if verdict.content in (Content.UNIQUE, Content.REVERTED) else ()
        return verdict, [(sha, history.commits[sha].subject) for sha in lacking], reasons

    def _content(self, space: Workspace, is_protected: bool) -> Verdict:
        assert self._integration
        history = self._integration.history
        if space.branch and not is_protected:
            return self._integration.of_branch(space.branch)
        if is_protected and space.sha in history.arrival:
            return Verdict(Content.INTEGRATED, "ancestor")
        if space.branch:
            return self._integration.of_commit(space.sha)
        return self._integration.of_branch(Branch("HEAD", space.sha, "", "", False, space.worktrees[0].log))

    def _lost(self, space: Workspace, verdict: Verdict, safe: set[str]) -> Iterator[str]:
        """Commits that would go with the reflogs, unless they were only drafts of something that stays."""
        assert self._integration
        history = self._integration.history
        left = [(before.sha, after) for log in space.logs for before, after in pairwise(log)]
        amended = {sha for sha, move in left if move.message.startswith("commit (amend)")}
        left_behind = {sha for sha, move in left if sha not in history.commits[move.sha].parents}
        kept = [history.commits[sha] for sha in (*verdict.own, *amended)]
        redone, trees = {commit.identity for commit in kept}, {commit.tree for commit in kept}
        for tip in (left_behind | space.heads) - safe - {space.sha}:
            only_here = history.walk(tip, lambda sha: sha not in history.arrival and sha not in safe)
            was_rebased = tip not in space.heads | space.reset_from and all(
                commit.identity in redone or commit.subject.startswith(("fixup! ", "squash! ", "amend! "))
                for commit in map(history.commits.__getitem__, only_here)
            )
            is_draft = was_rebased or (tip not in space.heads | amended and history.commits[tip].tree in trees)
            if only_here and not is_draft and self._integration.of_commit(tip).content is not Content.INTEGRATED:
                yield tip[:8]

    def _is_protected(self, space: Workspace, main: Target) -> bool:
        patterns = (*PROTECTED, *self.request.settings.protected)
        branch = space.branch
        return bool(
            branch
            and (branch.is_alias or branch.name == main.branch or any(fnmatchcase(branch.name, p) for p in patterns))
        )

    def _by_standing(
        self, space: Workspace, found: Inventory, verdict: Verdict, held: list[holds.Hold], main: Target
    ) -> Iterator[Reason]:
        if self._is_protected(space, main):
            yield Reason("protected", "a protected branch")
            return
        names = space.branch.names if space.branch else set()
        commits = {*verdict.own, *(move.sha for worktree in space.worktrees for move in worktree.log)}
        if any(on in names or (on in ("(no branch)", "") and sha in commits) for on, sha in found.stashes):
            yield Reason("stash", "a stash was made on it")
        yield from self._if_recent(max((move.time for log in space.logs for move in log), default=0))
        mine = [hold for hold in held if hold.covers(names, {str(worktree.path) for worktree in space.worktrees})]
        for hold in filter(lambda hold: hold.stands, mine):
            yield Reason("held", f"held by {hold.name} until {hold.expires}" + f": {hold.purpose}" * bool(hold.purpose))
        if self._integration and not self.request.named and not any(hold.released_at == space.sha for hold in mine):
            authors = {self._integration.history.commits[sha].email for sha in verdict.own}
            if others := authors - {self.repository.email}:
                yield Reason("not-yours", f"has commits by {some(others)} (name it to claim it)")

    def _in_worktree(self, worktree: Worktree, processes: Processes | None) -> list[Reason]:
        path, reasons = worktree.path, []
        if path.resolve() == self.repository.top:
            reasons.append(Reason("current", "the current worktree"))
        if worktree.lock is not None:
            reasons.append(Reason("locked", "locked" + f": {worktree.lock}" * bool(worktree.lock)))
        if worktree.operation:
            reasons.append(Reason("operation", f"in the middle of {worktree.operation}"))
        if not worktree.admin or not _points_to(path, worktree.admin):
            return [*reasons, Reason("missing", "its worktree was moved or is missing (see `git worktree repair`)")]
        if processes and (users := processes.inside(path)):
            reasons.append(Reason("in-use", f"in use by {some(users)}"))
        try:
            newest, repositories = leftovers.scan(path)
            reasons += [*leftovers.in_files(path, repositories, self._caches), *leftovers.in_git_folder(worktree.admin)]
            reasons += self._if_recent(newest)
        except (OSError, GitError) as error:
            reasons.append(Reason("unreadable", f"its worktree cannot be read: {error}"))
        return reasons

    def _if_recent(self, when: float) -> Iterator[Reason]:
        grace = self.request.settings.grace
        if grace and (age := time.time() - when) < grace:
            yield Reason("recent", f"active {durations.spoken(age)} ago")


def _workspaces(found: Inventory) -> list[Workspace]:
    names = {branch.name for branch in found.branches}
    spaces = [Workspace(branch, [w for w in found.worktrees if branch.name in w.serves]) for branch in found.branches]
    return spaces + [Workspace(None, [worktree]) for worktree in found.worktrees if names.isdisjoint(worktree.serves)]


def _of_content(verdict: Verdict, where: str, main: str) -> Iterator[Reason]:
    if verdict.content is Content.UNIQUE:
        paths = f": {some(verdict.paths)}" * bool(verdict.paths)
        yield Reason("unique", f"work{where} that {main} lacks{paths}")
    elif verdict.content is Content.REVERTED:
        yield Reason("reverted", f"{main} took its changes back: {some(verdict.paths)}")
    elif verdict.content is Content.NOT_STARTED:
        yield Reason("not-started", "no commit of its own")


def _points_to(worktree: Path, admin: Path) -> bool:
    try:
        pointer = os.fsdecode((worktree / ".git").read_bytes()).removeprefix("gitdir: ").rstrip("\r\n")
    except OSError:
        return False
    return not worktree.is_symlink() and (worktree / pointer).resolve() == admin.resolve()


def _each_once(reasons: list[Reason]) -> list[Reason]:
    """A reflog and a file can both show recent activity."""
    return list({"recent" if reason.code == "recent" else reason: reason for reason in reasons}.values())
