"""Taking a workspace away, and bringing it back.

Its folders are renamed, and refs keep its commits. Only `empty` deletes anything.
"""

import os
import re
import shutil
from contextlib import suppress
from itertools import groupby
from operator import itemgetter
from pathlib import Path
from typing import NamedTuple

from sayso.base.errors import SaysoError
from sayso.base.files import write_atomically
from sayso.git.command import GitError, split_nul
from sayso.git.repository import Repository, as_lines
from sayso.workspaces import journal
from sayso.workspaces.inventory import HEADS, read_reflogs
from sayso.workspaces.journal import JournalEntry, QuarantineState
from sayso.workspaces.workspace import Workspace


class _FolderMove(NamedTuple):
    original: Path
    quarantined: Path


def remove(repository: Repository, workspace: Workspace, run: str, number: int) -> None:
    """Move a workspace into the quarantine. If a step fails, the earlier ones are taken back."""
    entry = _new_entry(repository, workspace, run, number)
    entry = journal.write(repository, entry, QuarantineState.MOVING)
    try:
        commits = {workspace.sha, *workspace.logged_commits, *(worktree.sha for worktree in workspace.worktrees)}
        _update_refs(repository, [f"update {entry.ref_prefix}{sha} {sha}" for sha in commits])
        for move in _folder_moves(repository, entry):
            move.quarantined.parent.mkdir(parents=True, exist_ok=True)
            move.original.rename(move.quarantined)
        if entry.branch:
            # Git refuses this if the branch has moved since it was judged.
            repository.run("update-ref", "--no-deref", "-d", HEADS + entry.branch, entry.sha)
            if entry.settings:
                repository.run("config", "--local", "--remove-section", f"branch.{entry.branch}")
    except (OSError, GitError) as error:
        restore(repository, entry)
        raise SaysoError("not-removed", f"could not be removed, and is as it was: {error}", "Try again.") from error
    journal.write(repository, entry, QuarantineState.QUARANTINED)


def restore(repository: Repository, entry: JournalEntry) -> None:
    """Bring a workspace back. Each step is skipped if it is already done, so this mends a run that was cut short."""
    current_tip = repository.resolve(HEADS + entry.branch) if entry.branch else None
    replayed = _replayed_so_far(repository, entry, current_tip)
    branch_has_moved = current_tip not in (None, entry.sha) and not replayed
    moves = [move for move in _folder_moves(repository, entry) if move.quarantined.exists()]

    if branch_has_moved and entry.state is QuarantineState.QUARANTINED:
        raise SaysoError("in-the-way", f"a new branch `{entry.branch}` is in the way", "Rename it, and undo again.")
    for move in moves:
        if os.path.lexists(move.original):
            fix = "Move or remove that worktree, and undo again."
            raise SaysoError("in-the-way", f"{move.original} is in the way", fix)
    if entry.branch and not current_tip:
        _check_branch_can_be_created(repository, entry.branch, entry.sha)

    entry = journal.write(repository, entry, QuarantineState.MOVING)
    if entry.branch:
        if not current_tip or replayed:
            _recreate_branch(repository, entry.branch, entry, replayed)
        _restore_settings(repository, entry.branch, entry.settings)
    for move in reversed(moves):
        move.original.parent.mkdir(parents=True, exist_ok=True)
        move.quarantined.rename(move.original)
    entry = journal.write(repository, entry, QuarantineState.RESTORED)
    if not branch_has_moved:
        empty(repository, entry)


def empty(repository: Repository, entry: JournalEntry) -> None:
    """Delete for good what the quarantine keeps of a workspace."""
    if entry.state is QuarantineState.QUARANTINED:
        journal.write(repository, entry, QuarantineState.EMPTYING)
    for move in _folder_moves(repository, entry):
        if move.quarantined.exists():
            shutil.rmtree(move.quarantined)
        _remove_if_empty(move.quarantined.parent)
    deletions = repository.lines("for-each-ref", "--format=delete %(refname)", entry.ref_prefix)
    _update_refs(repository, deletions)
    journal_file = journal.file_of(repository, entry)
    journal_file.unlink()
    _remove_if_empty(journal_file.parent)


def _new_entry(repository: Repository, workspace: Workspace, run: str, number: int) -> JournalEntry:
    entry = JournalEntry(
        run=run,
        number=number,
        state=QuarantineState.MOVING,
        name=workspace.name,
        branch=None,
        sha=workspace.sha,
        reflog=None,
        moves=[],
        settings=[],
        folders=_plan_folder_moves(repository, workspace, run, number),
    )
    branch = workspace.branch
    if not branch:
        return entry
    reflog_file = _reflog_file(repository, branch.name)
    reflog = None
    if repository.keeps_refs_in_files and reflog_file.is_file():
        reflog = os.fsdecode(reflog_file.read_bytes())
    moves = []
    if not reflog:
        moves = [[logged.sha, str(logged.time), logged.message] for logged in branch.log]
    settings = _branch_settings(repository, branch.name)
    return entry._replace(branch=branch.name, reflog=reflog, moves=moves, settings=settings)


def _plan_folder_moves(repository: Repository, workspace: Workspace, run: str, number: int) -> list[list[str]]:
    """Return each folder of the workspace with its place in the quarantine, in the order in which they are moved."""
    run_folder = journal.folder_of_runs(repository).relative_to(repository.common_dir) / run
    folders = []
    for index, worktree in enumerate(workspace.worktrees):
        assert worktree.git_folder
        label = f"{number}.{index}"
        # A rename cannot cross file systems, and a copy could miss a last write.
        is_on_same_file_system = worktree.path.stat().st_dev == repository.common_dir.stat().st_dev
        if is_on_same_file_system:
            place_for_files = run_folder / f"{label}.files"
        else:
            place_for_files = worktree.path.with_name(".sayso-quarantine") / f"{run}.{label}"
        # The git folder goes first: left behind alone, `git worktree prune` would delete it.
        git_folder = worktree.git_folder.relative_to(repository.common_dir)
        folders.append([str(git_folder), str(run_folder / f"{label}.git")])
        folders.append([str(worktree.path), str(place_for_files)])
    return folders


def _folder_moves(repository: Repository, entry: JournalEntry) -> list[_FolderMove]:
    return [
        _FolderMove(original=repository.common_dir / original, quarantined=repository.common_dir / quarantined)
        for original, quarantined in entry.folders
    ]


def _check_branch_can_be_created(repository: Repository, branch: str, sha: str) -> None:
    """Try to create the branch in a transaction that is then aborted. A new `a/b` would be in the way of `a`."""
    try:
        _update_refs(repository, ["start", f"create {HEADS}{branch} {sha}", "prepare", "abort"])
    except GitError as error:
        raise SaysoError("in-the-way", error.message, "Rename that branch, and undo again.") from error


def _moves_to_replay(entry: JournalEntry) -> list[list[str]]:
    """Return the saved reflog entries that moved the branch. Git logs no update that leaves a ref where it is."""
    return [next(moves) for _sha, moves in groupby(entry.moves, key=itemgetter(0))]


def _replayed_so_far(repository: Repository, entry: JournalEntry, current_tip: str | None) -> int:
    """Return how many entries of its reflog the branch got back before an undo was cut short.

    That is 0 if there is no such branch, or if anyone else has made or moved it.
    """
    if not entry.branch or not current_tip or not entry.moves or entry.state is not QuarantineState.MOVING:
        return 0
    ref = HEADS + entry.branch
    log = read_reflogs(repository, [ref])[ref]
    if not log or log[-1].sha != current_tip:
        return 0
    present = [(logged.sha, logged.time) for logged in log]
    saved = [(sha, int(timestamp)) for sha, timestamp, _message in _moves_to_replay(entry)]
    if present != saved[: len(present)]:
        return 0
    return len(present)


def _recreate_branch(repository: Repository, branch: str, entry: JournalEntry, replayed: int) -> None:
    """Create the branch with its old reflog: from the saved file, or by replaying the entries after `replayed`."""
    if entry.reflog:
        reflog_file = _reflog_file(repository, branch)
        reflog_file.parent.mkdir(parents=True, exist_ok=True)
        write_atomically(reflog_file, os.fsencode(entry.reflog))
    ref = HEADS + branch
    previous = ""  # to git, this means that the ref must not exist yet
    moves = _moves_to_replay(entry)
    if replayed:
        previous, _timestamp, _message = moves[replayed - 1]
    for sha, timestamp, message in moves[replayed:]:
        env = {"GIT_COMMITTER_DATE": f"@{timestamp} +0000"}
        repository.run("update-ref", "--create-reflog", "-m", message or "restored", ref, sha, previous, env=env)
        previous = sha
    repository.run("update-ref", "-m", "sayso: restored from the quarantine", ref, entry.sha, previous)


def _restore_settings(repository: Repository, branch: str, settings: list[list[str]]) -> None:
    present = _branch_settings(repository, branch)
    for key, value in settings:
        if [key, value] not in present:
            repository.run("config", "--local", "--add", "--", key, value)


def _branch_settings(repository: Repository, branch: str) -> list[list[str]]:
    """Return the key and value of each git setting of a branch."""
    key_pattern = rf"branch\.{re.escape(branch)}\.[^.]+"
    settings = []
    for row in split_nul(repository.run("config", "--local", "--list", "-z")):
        key, _, value = row.partition("\n")
        if re.fullmatch(key_pattern, key):
            settings.append([key, value])
    return settings


def _reflog_file(repository: Repository, branch: str) -> Path:
    return repository.common_dir / "logs" / HEADS / branch


def _update_refs(repository: Repository, instructions: list[str]) -> None:
    repository.run("update-ref", "--stdin", stdin=as_lines(instructions))


def _remove_if_empty(folder: Path) -> None:
    with suppress(OSError):
        folder.rmdir()
