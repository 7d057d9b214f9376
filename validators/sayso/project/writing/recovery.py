"""Dealing with a change that a killed process has left unfinished."""

from enum import Enum, auto
from pathlib import Path

from sayso import git
from sayso.base.errors import SaysoError
from sayso.base.paths import is_within
from sayso.project.writing import places
from sayso.project.writing.journal import Journal, delete_journal
from sayso.project.writing.undoing import undo

COMPARE_VERSIONS = "Compare the versions, run `sayso check`, and then run the command again."


class Recovery(Enum):
    """What to do with an unfinished change."""

    UNDO_UNLESS_COMMITTED = auto()
    UNDO = auto()
    KEEP = auto()


def recover(top: Path, recovery: Recovery) -> list[str]:
    """End the unfinished changes, and return the commands of those that were undone. The caller has the lock."""
    undone = []
    for file in places.unfinished_journals(top):
        if recovery is Recovery.KEEP:
            delete_journal(file)
            continue
        journal = Journal.read(file, top)
        if recovery is Recovery.UNDO_UNLESS_COMMITTED and _git_has_moved_on(journal):
            message = (
                f"A `{journal.header.command}` is unfinished, and its files have been committed or checked out since."
            )
            fix = "Look at them. Then run `sayso recover --keep` to leave them as they are, or `sayso recover --undo`."
            raise SaysoError("unfinished-change", message, fix)
        conflicts = undo(journal)
        if conflicts:
            raise undone_with_conflicts(journal, conflicts)
        undone.append(journal.header.command)
    return undone


def undone_with_conflicts(journal: Journal, conflicts: list[str]) -> SaysoError:
    """Return the error that stops a command because the files are now a mixture."""
    message = "\n".join([f"An unfinished `{journal.header.command}` was undone, except for this:", *conflicts])
    return SaysoError("changed-meanwhile", message, COMPARE_VERSIONS)


def head_commit(top: Path) -> str | None:
    """Return the commit that is checked out, or None if git knows of none."""
    if not git.find_top(top):
        return None
    try:
        return git.git(top, "rev-parse", "--verify", "--quiet", "HEAD").decode().strip()
    except git.GitError:
        return None


def _git_has_moved_on(journal: Journal) -> bool:
    """Return whether the journal's files differ between the commit that it started on and the present one.

    What looks like the unfinished change may then be committed work, or another branch's.
    """
    then = journal.header.head
    now = head_commit(journal.top)
    if then == now or not journal.steps:
        return False
    if not then or not now:
        return True
    try:
        output = git.git(journal.top, "diff-tree", "-r", "-z", "--name-only", "--end-of-options", then, now)
    except git.GitError:
        return True
    names = {journal.name_of(path) for path in journal.paths()}
    return any(is_within(path, name) for path in git.split_nul(output) for name in names)
