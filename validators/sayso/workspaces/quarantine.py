"""Taking a workspace away, and bringing it back. Folders are renamed and commits pinned; only `empty` deletes."""

import os
import re
import shutil
from contextlib import suppress
from pathlib import Path

from sayso.base.errors import SaysoError
from sayso.base.files import write_atomically
from sayso.git.command import GitError, fields
from sayso.git.repository import Repository, as_lines
from sayso.workspaces import journal
from sayso.workspaces.inventory import HEADS
from sayso.workspaces.journal import Entry, State
from sayso.workspaces.judging import Workspace


def remove(repository: Repository, space: Workspace, run: str, number: int) -> None:
    """If a step fails, the earlier ones are taken back."""
    entry = journal.write(repository, _entry(repository, space, run, number), State.MOVING)
    try:
        commits = {space.sha, *(move.sha for log in space.logs for move in log), *(w.sha for w in space.worktrees)}
        repository.run("update-ref", "--stdin", stdin=as_lines(f"update {entry.pins}{sha} {sha}" for sha in commits))
        for place, kept in _folders(repository, entry):
            kept.parent.mkdir(parents=True, exist_ok=True)
            place.rename(kept)
        if entry.branch:
            repository.run("update-ref", "--no-deref", "-d", HEADS + entry.branch, entry.sha)
            if entry.settings:
                repository.run("config", "--local", "--remove-section", f"branch.{entry.branch}")
    except (OSError, GitError) as error:
        restore(repository, entry)
        raise SaysoError("not-removed", f"could not be removed, and is as it was: {error}", "Try again.") from error
    journal.write(repository, entry, State.QUARANTINED)


def restore(repository: Repository, entry: Entry) -> None:
    """Each step is skipped if it is already done, so this also mends a run that was cut short."""
    tip = entry.branch and repository.resolve(HEADS + entry.branch)
    away = [(place, kept) for place, kept in _folders(repository, entry) if kept.exists()]
    if tip and tip != entry.sha and entry.state is State.QUARANTINED:
        raise SaysoError("in-the-way", f"a new branch `{entry.branch}` is in the way", "Rename it, and undo again.")
    for place, _ in away:
        if os.path.lexists(place):
            raise SaysoError("in-the-way", f"{place} is in the way", "Move or remove that worktree, and undo again.")
    if entry.branch and not tip:
        try:
            repository.run(
                "update-ref",
                "--stdin",
                stdin=as_lines(["start", f"create {HEADS}{entry.branch} {entry.sha}", "prepare", "abort"]),
            )
        except GitError as error:
            raise SaysoError("in-the-way", error.message, "Rename that branch, and undo again.") from error
    entry = journal.write(repository, entry, State.MOVING)
    if entry.branch:
        _restore_branch(repository, entry, exists=bool(tip))
    for place, kept in reversed(away):
        place.parent.mkdir(parents=True, exist_ok=True)
        kept.rename(place)
    journal.write(repository, entry, State.RESTORED)
    if tip in (None, entry.sha):
        empty(repository, entry._replace(state=State.RESTORED))


def empty(repository: Repository, entry: Entry) -> None:
    """Delete it for good."""
    if entry.state is State.QUARANTINED:
        journal.write(repository, entry, State.EMPTYING)
    for _, kept in _folders(repository, entry):
        if kept.exists():
            shutil.rmtree(kept)
        with suppress(OSError):
            kept.parent.rmdir()
    pins = repository.lines("for-each-ref", "--format=delete %(refname)", entry.pins)
    repository.run("update-ref", "--stdin", stdin=as_lines(pins))
    (file := journal.file_of(repository, entry)).unlink()
    with suppress(OSError):
        file.parent.rmdir()


def _entry(repository: Repository, space: Workspace, run: str, number: int) -> Entry:
    home, folders = journal.home(repository).relative_to(repository.common) / run, []
    for index, worktree in enumerate(space.worktrees):
        assert worktree.admin
        # A rename cannot cross file systems, and a copy could miss a last write.
        is_near = worktree.path.stat().st_dev == repository.common.stat().st_dev
        files = (
            home / f"{number}.{index}.files"
            if is_near
            else worktree.path.with_name(".sayso-quarantine") / f"{run}.{number}.{index}"
        )
        # The git folder goes first: left behind alone, `git worktree prune` would delete it.
        folders.append([str(worktree.admin.relative_to(repository.common)), str(home / f"{number}.{index}.git")])
        folders.append([str(worktree.path), str(files)])
    if not (branch := space.branch):
        return Entry(run, number, State.MOVING, space.name, None, space.sha, None, [], [], folders)
    file = _reflog_file(repository, branch.name)
    reflog = os.fsdecode(file.read_bytes()) if file.is_file() else None
    moves = [] if reflog else [[move.sha, str(move.time), move.message] for move in branch.log]
    settings = _settings(repository, branch.name)
    return Entry(run, number, State.MOVING, branch.name, branch.name, branch.sha, reflog, moves, settings, folders)


def _restore_branch(repository: Repository, entry: Entry, *, exists: bool) -> None:
    assert entry.branch
    ref, file = HEADS + entry.branch, _reflog_file(repository, entry.branch)
    if not exists:
        if entry.reflog:
            file.parent.mkdir(parents=True, exist_ok=True)
            write_atomically(file, os.fsencode(entry.reflog))
        previous = ""
        for sha, when, message in entry.moves:
            date = {"GIT_COMMITTER_DATE": f"{when} +0000"}
            repository.run("update-ref", "--create-reflog", "-m", message or "restored", ref, sha, previous, env=date)
            previous = sha
        repository.run("update-ref", "-m", "sayso: restored from the quarantine", ref, entry.sha, previous)
    present = _settings(repository, entry.branch)
    for key, value in entry.settings:
        if [key, value] not in present:
            repository.run("config", "--local", "--add", "--", key, value)


def _settings(repository: Repository, branch: str) -> list[list[str]]:
    rows = (row.partition("\n") for row in fields(repository.run("config", "--local", "--list", "-z")))
    return [[key, value] for key, _, value in rows if re.fullmatch(rf"branch\.{re.escape(branch)}\.[^.]+", key)]


def _reflog_file(repository: Repository, branch: str) -> Path:
    return repository.common / "logs" / HEADS / branch


def _folders(repository: Repository, entry: Entry) -> list[tuple[Path, Path]]:
    return [(repository.common / place, repository.common / kept) for place, kept in entry.folders]
