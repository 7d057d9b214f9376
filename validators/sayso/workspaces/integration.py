"""Deciding what a branch holds: work that is in main, work that is not, or none."""

import re
from collections.abc import Iterable, Iterator, Sequence
from enum import StrEnum
from typing import NamedTuple

from sayso.git import remote
from sayso.git.objects import BlobReader, FileChange, changes_between
from sayso.workspaces.history import CommitIdentity, History
from sayso.workspaces.inventory import Branch, ReflogEntry
from sayso.workspaces.landing import ChangeStatus, ChangeTracker

# These match the messages of reflog entries. The first is for those that made a commit, rather than went to one.
_MADE_A_COMMIT = re.compile(
    r"(?:commit|cherry-pick|revert|am)\b(?!.*: fast-forward$)"  # a cherry-pick may merely fast-forward
    r"|(?:merge|pull)\b.*: Merge made"
)
_CREATED = re.compile(r"branch: (?:Created from|Reset to) (?P<start_point>.*)")
_FAST_FORWARDED = re.compile(r"merge (?P<ref>.*): Fast-forward")

_UNNAMED_START_POINT = r"HEAD|FETCH_HEAD|[0-9a-f]{7,}"


class WorkspaceContent(StrEnum):
    """What a workspace holds, compared with main."""

    INTEGRATED = "integrated"
    UNIQUE = "unique"
    REVERTED = "reverted"
    NOT_STARTED = "not-started"
    UNKNOWN = "unknown"


class IntegrationResult(NamedTuple):
    """Whether some work is in main, and what main lacks of it."""

    content: WorkspaceContent
    how: str | None = None  # the way in which it was integrated
    own_commits: Sequence[str] = ()  # newest first
    missing_paths: Sequence[str] = ()  # the files whose changes main does not have
    was_merged: bool = False  # main has the commits, and the merge left out those changes

    @property
    def is_integrated(self) -> bool:
        return self.content is WorkspaceContent.INTEGRATED


class _CommitRange(NamedTuple):
    """Commits that end in `tip`, and are built on `base`."""

    tip: str
    commits: list[str]
    base: str | None


class IntegrationChecker:
    """Compares branches and commits with main, however they were merged."""

    def __init__(self, history: History, blobs: BlobReader) -> None:
        self.history = history
        self._tracker = ChangeTracker(history, blobs)
        self._diffs: dict[tuple[str, str], list[FileChange]] = {}  # by old and new commit

    def prepare(self, branches: Iterable[Branch], tips: Iterable[str]) -> None:
        """Ask git at once for what checking these one by one would need."""
        history = self.history
        ranges = []
        for branch in branches:
            last_own = self._last_own_commit(branch)
            if last_own:
                ranges.append(self._range_ending_in(last_own, branch.log))
        ranges += [self._range_ending_in(tip) for tip in tips if not history.is_in_main(tip)]
        self._load_diffs(ranges)
        base_positions = [history.arrival[work.base] for work in ranges if work.base]
        self._tracker.load(since=min(base_positions, default=len(history.mainline)))

    def of_branch(self, branch: Branch) -> IntegrationResult:
        """Check a branch, whose reflog tells its own work from what it merely followed."""
        last_own = self._last_own_commit(branch)
        if not last_own:
            return IntegrationResult(WorkspaceContent.NOT_STARTED)
        result = self.of_commit(last_own, branch.log)
        if result.is_integrated:
            if self._only_borrows(branch):
                return IntegrationResult(WorkspaceContent.NOT_STARTED)
            return self._with_earlier_merges(branch, result)
        was_dropped = self.history.is_in_main(branch.sha) and not self.history.is_in_main(last_own)
        if was_dropped and result.content is WorkspaceContent.UNIQUE:
            return IntegrationResult(WorkspaceContent.NOT_STARTED)
        return result

    def of_commit(self, tip: str, log: Sequence[ReflogEntry] = ()) -> IntegrationResult:
        """Check the work that ends in `tip`."""
        history = self.history
        work = self._range_ending_in(tip, log)
        merged_at = history.arrival.get(tip)
        integrated = IntegrationResult(
            WorkspaceContent.INTEGRATED, how=self._merge_method(tip), own_commits=work.commits
        )
        if work.base is None:
            if merged_at is None:
                return IntegrationResult(WorkspaceContent.UNIQUE, own_commits=work.commits)
            return integrated

        self._load_diffs([work])
        since = history.arrival[work.base]
        if merged_at:
            # A branch that merged main, and was then fast-forwarded, has put its base after its own commits.
            first_arrival = min(history.arrival[sha] for sha in work.commits)
            since = min(since, first_arrival - 1)
        changes = self._diffs[work.base, tip]
        statuses = [(change.new.path, self._tracker.status(change, since, merged_at)) for change in changes]
        if merged_at is None:
            if not changes:
                return self._without_net_change(work)
            statuses += self._statuses_of_later_edits(work, since)

        missing_paths = sorted({path for path, status in statuses if status is not ChangeStatus.LANDED})
        if not missing_paths:
            return integrated
        some_never_landed = any(status is ChangeStatus.MISSING for _, status in statuses)
        content = WorkspaceContent.UNIQUE if some_never_landed else WorkspaceContent.REVERTED
        return IntegrationResult(
            content, own_commits=work.commits, missing_paths=missing_paths, was_merged=merged_at is not None
        )

    def _merge_method(self, tip: str) -> str:
        """Return how the work that ends in `tip` came into main, supposing that it did."""
        if self.history.is_on_mainline(tip):
            return "fast-forward"
        if self.history.is_in_main(tip):
            return "merge"
        return "squash or rebase"

    def _with_earlier_merges(self, branch: Branch, latest: IntegrationResult) -> IntegrationResult:
        """Check the earlier merges of a branch that was merged more than once."""
        history = self.history
        latest_commits = set(latest.own_commits)
        merged_tips = {}  # for each position, the last of the branch's commits that arrived there
        for sha in _commits_made(branch.log):
            was_merged = history.is_in_main(sha) and not history.is_on_mainline(sha)
            if was_merged and sha not in latest_commits:
                merged_tips[history.arrival[sha]] = sha
        missing_paths: set[str] = set()
        for tip in merged_tips.values():
            missing_paths.update(self.of_commit(tip).missing_paths)
        if not missing_paths:
            return latest

        # What the branch itself rewrote later is not missed.
        work = self._range_ending_in(latest.own_commits[0], branch.log)
        if work.base:
            latest_changes = self._diffs.get((work.base, work.tip), [])
            missing_paths -= {change.old.path for change in latest_changes}
        if not missing_paths:
            return latest
        return IntegrationResult(
            WorkspaceContent.REVERTED, own_commits=latest.own_commits, missing_paths=sorted(missing_paths)
        )

    def _without_net_change(self, work: _CommitRange) -> IntegrationResult:
        """Check commits that together change nothing.

        Merging main back into an integrated branch leaves no difference. Nor does work that was undone,
        but that never landed.
        """
        parents = self.history.commits[work.tip].parents
        if len(parents) > 1:
            sides = [self.of_commit(parent) for parent in parents if parent != work.base]
            if sides and all(side.is_integrated for side in sides):
                return sides[0]._replace(own_commits=work.commits)
        return IntegrationResult(WorkspaceContent.UNIQUE, own_commits=work.commits)

    def _statuses_of_later_edits(self, work: _CommitRange, since: int) -> Iterator[tuple[str, ChangeStatus]]:
        """Where main took an earlier version of a file from the branch, yield the status of the edits made since."""
        assert work.base
        final_versions = {change.new.path: change.new for change in self._diffs[work.base, work.tip]}
        for pair in self._single_commit_pairs(work):  # newest first
            for change in self._diffs[pair]:
                final = final_versions.setdefault(change.new.path, change.new)
                if change.new == final:
                    continue
                taken_at = self._tracker.position_of(change.new, since)
                if taken_at is not None:
                    yield final.path, self._tracker.status(FileChange(change.new, final), taken_at)

    def _last_own_commit(self, branch: Branch) -> str | None:
        """Return the branch's tip or, if that has only followed main since, its last commit. None if it made none."""
        history = self.history
        if not history.is_on_mainline(branch.sha):
            return branch.sha
        made_here = self._identities_made(branch.log)
        for entry in reversed(branch.log):
            if history.commits[entry.sha].identity in made_here:
                return entry.sha
        if _is_remote_namesake(_start_point(branch), branch) and branch.log[0].sha == branch.sha:
            return branch.sha  # its work was done elsewhere
        return None

    def _only_borrows(self, branch: Branch) -> bool:
        """Return whether the branch was started on another's work, and has added none."""
        history = self.history
        start_point = _start_point(branch)
        if not start_point or _is_remote_namesake(start_point, branch) or _commits_made(branch.log):
            return False
        has_moved = any(entry.sha != branch.sha for entry in branch.log)
        if has_moved:
            followed = _FAST_FORWARDED.fullmatch(branch.log[-1].message)
            return followed is not None and not _is_remote_namesake(followed["ref"], branch)
        if not re.fullmatch(_UNNAMED_START_POINT, start_point):
            return True
        if not history.is_in_main(branch.sha):
            return False
        merge_time = history.commits[history.arrived_with(branch.sha)].committed
        creation_time = branch.log[0].time
        return merge_time <= creation_time

    def _range_ending_in(self, tip: str, log: Sequence[ReflogEntry] = ()) -> _CommitRange:
        history = self.history
        if not history.is_in_main(tip):
            commits = history.beside_main(tip)
        elif history.is_on_mainline(tip):
            commits = self._fast_forwarded_commits(tip, log)
        else:
            commits = history.walk(tip, lambda sha: history.arrival[sha] == history.arrival[tip])
        return _CommitRange(tip=tip, commits=commits, base=history.base_of(commits))

    def _fast_forwarded_commits(self, tip: str, log: Sequence[ReflogEntry]) -> list[str]:
        """Return a branch's commits on the mainline, where only its reflog tells them from those of others."""
        made_here = self._identities_made(log)
        start = log[0].sha if log else None

        def is_own(sha: str) -> bool:
            if sha == tip:
                return True
            return sha != start and self.history.commits[sha].identity in made_here

        return self.history.walk(tip, is_own)

    def _identities_made(self, log: Sequence[ReflogEntry]) -> set[CommitIdentity]:
        return {self.history.commits[sha].identity for sha in _commits_made(log)}

    def _single_commit_pairs(self, work: _CommitRange) -> list[tuple[str, str]]:
        """Return each commit that is no merge, after its parent. Work that is in main by ancestry needs none."""
        if self.history.is_in_main(work.tip):
            return []
        commits = [self.history.commits[sha] for sha in work.commits]
        return [(commit.parents[0], commit.sha) for commit in commits if len(commit.parents) == 1]

    def _load_diffs(self, ranges: list[_CommitRange]) -> None:
        """Load the change of each range as a whole, and that of each of its commits."""
        pairs = set()
        for work in ranges:
            if work.base is not None:
                pairs.add((work.base, work.tip))
                pairs.update(self._single_commit_pairs(work))
        unloaded = [pair for pair in pairs if pair not in self._diffs]
        if unloaded:
            diffs = changes_between(self.history.repository, unloaded, remote.online_environment())
            self._diffs.update(zip(unloaded, diffs, strict=True))


def _commits_made(log: Sequence[ReflogEntry]) -> list[str]:
    """Return the commits that were made on a ref, oldest first."""
    return [entry.sha for entry in log if _MADE_A_COMMIT.match(entry.message)]


def _start_point(branch: Branch) -> str:
    """Return what the branch was created from, as it was typed, or "" if its reflog does not say."""
    if not branch.log:
        return ""
    created = _CREATED.match(branch.log[0].message)
    if not created:
        return ""
    return created["start_point"]


def _is_remote_namesake(ref: str, branch: Branch) -> bool:
    """Return whether `ref` looks like the same branch on a remote, as `origin/topic` does for `topic`."""
    return ref.endswith(f"/{branch.name}")
