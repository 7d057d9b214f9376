"""The reasons to keep a linked worktree that lie in its present state, and not in its commits."""

import os
from pathlib import Path

from sayso.base.globs import Globs
from sayso.base.wording import name_a_few
from sayso.git.command import DistrustedOwnerError, GitError
from sayso.workspaces import leftovers
from sayso.workspaces.activity import RunningProcesses, recent_activity
from sayso.workspaces.inventory import Worktree
from sayso.workspaces.reasons import Reason


def reasons_to_keep_worktree(
    worktree: Worktree, *, current_top: Path, processes: RunningProcesses, caches: Globs, grace: float
) -> list[Reason]:
    """Return why a linked worktree must stay: it is in use, locked or unreadable, or holds something of its own."""
    path = worktree.path
    reasons = []
    if path.resolve() == current_top:
        reasons.append(Reason("current", "the current worktree"))
    if worktree.lock is not None:
        text = f"locked: {worktree.lock}" if worktree.lock else "locked"
        reasons.append(Reason("locked", text))
    if worktree.operation:
        reasons.append(Reason("operation", f"in the middle of {worktree.operation}"))
    if not worktree.git_folder or not _is_linked_to(path, worktree.git_folder):
        reasons.append(Reason("missing", "its worktree was moved or is missing (see `git worktree repair`)"))
        return reasons

    users = processes.inside(path)
    if users:
        reasons.append(Reason("in-use", f"in use by {name_a_few(users)}"))
    try:
        scan = leftovers.scan(path)
        in_files = leftovers.in_files(path, scan.repositories, caches)
        in_git_folder = leftovers.in_git_folder(worktree.git_folder)
    except DistrustedOwnerError as error:
        reasons.append(Reason("unreadable", f"its worktree cannot be read: {error}. {error.fix}"))
        return reasons
    except (OSError, GitError) as error:
        reasons.append(Reason("unreadable", f"its worktree cannot be read: {error}"))
        return reasons
    return reasons + in_files + in_git_folder + recent_activity(scan.last_modified, grace)


def _is_linked_to(worktree: Path, git_folder: Path) -> bool:
    """Return whether the folder really is the worktree that `git_folder` belongs to."""
    try:
        dot_git = os.fsdecode((worktree / ".git").read_bytes())
    except OSError:
        return False
    if worktree.is_symlink():
        return False
    pointer = dot_git.removeprefix("gitdir: ").rstrip("\r\n")
    return (worktree / pointer).resolve() == git_folder.resolve()
