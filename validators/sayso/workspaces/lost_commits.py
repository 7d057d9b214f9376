"""Finding the commits that only a workspace's reflogs or HEADs keep, and that would be lost with it."""

from collections.abc import Sequence

from sayso.workspaces.history import Commit, CommitIdentity
from sayso.workspaces.integration import IntegrationChecker
from sayso.workspaces.workspace import Workspace

_AUTOSQUASH_PREFIXES = ("fixup! ", "squash! ", "amend! ")


def find_lost_commits(
    checker: IntegrationChecker, workspace: Workspace, own_commits: Sequence[str], kept_elsewhere: set[str]
) -> list[str]:
    """Return the tip of each line of work that would be lost, unless it was only a draft of something that stays.

    `kept_elsewhere` holds the commits beside main that a branch, a tag or the remote keeps.
    """
    history = checker.history
    amended = set()
    left_behind = set()
    for sha, entry in workspace.departures:
        if entry.message.startswith("commit (amend)"):
            amended.add(sha)
        if sha not in history.commits[entry.sha].parents:
            left_behind.add(sha)
    accounted_for = [history.commits[sha] for sha in (*own_commits, *amended)]
    known_identities = {commit.identity for commit in accounted_for}
    known_trees = {commit.tree for commit in accounted_for}
    heads = workspace.heads
    reset_from = workspace.reset_from

    def is_only_here(sha: str) -> bool:
        return not history.is_in_main(sha) and sha not in kept_elsewhere

    def is_draft(tip: str, commits: list[str]) -> bool:
        if tip in heads:
            return False
        was_rebased = all(_was_rewritten(history.commits[sha], known_identities) for sha in commits)
        if was_rebased and tip not in reset_from:
            return True
        return tip not in amended and history.commits[tip].tree in known_trees

    lost = []
    for tip in (left_behind | heads) - kept_elsewhere - {workspace.sha}:
        only_here = history.walk(tip, is_only_here)
        if only_here and not is_draft(tip, only_here) and not checker.of_commit(tip).is_integrated:
            lost.append(tip)
    return lost


def _was_rewritten(commit: Commit, known_identities: set[CommitIdentity]) -> bool:
    """Return whether a rebase made the commit anew, or folded it into another."""
    return commit.identity in known_identities or commit.subject.startswith(_AUTOSQUASH_PREFIXES)
