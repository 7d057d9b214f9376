"""Grouping branches and worktrees into workspaces, each of which is kept or removed as a whole."""

from collections import defaultdict
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

from sayso.workspaces.inventory import Branch, Inventory, ReflogEntry, Worktree, is_commit


class Workspace(NamedTuple):
    """A branch with the worktrees that serve it, or a detached worktree that serves none."""

    branch: Branch | None
    worktrees: list[Worktree]

    @property
    def name(self) -> str:
        if self.branch:
            return self.branch.name
        return str(self.worktrees[0].path)

    @property
    def sha(self) -> str:
        if self.branch:
            return self.branch.sha
        return self.worktrees[0].sha

    @property
    def heads(self) -> set[str]:
        """The commits that its branch and its worktrees are at. There are none before the first commit."""
        shas = {self.sha, *(worktree.sha for worktree in self.worktrees)}
        return {sha for sha in shas if is_commit(sha)}

    @property
    def logs(self) -> list[list[ReflogEntry]]:
        """The reflogs of its branch and its worktrees."""
        worktree_logs = [worktree.log for worktree in self.worktrees]
        if self.branch:
            return [self.branch.log, *worktree_logs]
        return worktree_logs

    @property
    def log_entries(self) -> list[ReflogEntry]:
        """The entries of all its reflogs."""
        return [entry for log in self.logs for entry in log]

    @property
    def logged_commits(self) -> set[str]:
        """Every commit that it has been at, as far as its reflogs tell."""
        return {entry.sha for entry in self.log_entries}

    @property
    def departures(self) -> list[tuple[str, ReflogEntry]]:
        """Each commit that it moved away from, with the reflog entry that moved it."""
        departures = []
        for log in self.logs:
            departures += [(before.sha, entry) for before, entry in pairwise(log)]
        return departures

    @property
    def reset_from(self) -> set[str]:
        """The commits that it was reset away from."""
        return {sha for sha, entry in self.departures if entry.message.startswith(("reset", "branch: Reset"))}

    def has_worktree_at(self, resolved_path: Path) -> bool:
        return any(worktree.path.resolve() == resolved_path for worktree in self.worktrees)


def group_into_workspaces(existing: Inventory) -> list[Workspace]:
    """Return a workspace for each branch, and then one for each worktree that serves no branch."""
    serving = defaultdict(list)  # by branch
    for worktree in existing.worktrees:
        for name in set(worktree.serves):
            serving[name].append(worktree)
    workspaces = [Workspace(branch=branch, worktrees=serving[branch.name]) for branch in existing.branches]
    branch_names = {branch.name for branch in existing.branches}
    for worktree in existing.worktrees:
        if branch_names.isdisjoint(worktree.serves):
            workspaces.append(Workspace(branch=None, worktrees=[worktree]))
    return workspaces
