"""Listing the branches, worktrees and stashes of a repository, with their reflogs."""

import os
import re
from collections import defaultdict
from pathlib import Path
from typing import NamedTuple

from sayso.base.errors import UsageError
from sayso.git.repository import Repository, as_lines
from sayso.git.worktree_list import ListedWorktree, list_worktrees

HEADS = "refs/heads/"
_TAGS = "refs/tags/"
_STASH = "refs/stash"

# These are the fields of `_Ref`, with NUL between them.
_REF_FORMAT = "%(refname)%00%(objectname)%00%(upstream:remotename)%00%(upstream:remoteref)%00%(symref)%00%(objecttype)"
_REFLOG_ROW = r"(?P<ref>.*?)@\{(?P<time>\d+)\} (?P<sha>\w+) (?P<message>.*)"
_STASH_ROW = r"(?P<first_parent>\w+) (?:.*? ??(?:WIP on|On) (?P<branch>[^:]+):)?"
_COMMIT_ID = r"[0-9a-f]{40,}"
_CHECKED_OUT = re.compile(r"checkout: moving from (?P<previous>\S+) to ")
_RENAMED = re.compile(r"(?i)branch: renamed refs/heads/(?P<old_name>\S+) to ")

# A paused operation leaves these refs, which with reftable are no files.
_OPERATION_REFS = {"CHERRY_PICK_HEAD": "a cherry-pick", "REVERT_HEAD": "a revert"}
# It leaves these in the worktree's git folder, whatever the format of refs. No command of git reports them.
_OPERATION_FILES = {
    "rebase-merge": "a rebase",
    "rebase-apply": "a rebase or `git am`",
    "MERGE_HEAD": "a merge",
    "sequencer": "a cherry-pick or revert",
    "BISECT_LOG": "a bisection",
    "index.lock": "a git command",
}
_FILES_NAMING_BRANCHES = (
    "rebase-merge/head-name",
    "rebase-apply/head-name",
    "BISECT_START",
    "rebase-merge/update-refs",
)


class ReflogEntry(NamedTuple):
    """One line of a reflog: where the ref went, when, and why."""

    sha: str
    time: int
    message: str


class Branch(NamedTuple):
    """A local branch."""

    name: str
    sha: str
    remote: str  # the remote of its upstream
    upstream: str  # the ref's name there
    is_alias: bool  # whether it is a symbolic ref
    log: list[ReflogEntry]  # oldest first

    @property
    def names(self) -> set[str]:
        """Its name, and those that it had before it was renamed."""
        names = {self.name}
        for entry in self.log:
            renamed = _RENAMED.match(entry.message)
            if renamed:
                names.add(renamed["old_name"])
        return names


class Worktree(NamedTuple):
    """The primary worktree, or a linked one."""

    path: Path
    git_folder: Path | None  # its own
    sha: str
    branch: str | None  # the one that is checked out
    serves: list[str]  # that branch; or, if it is detached, those that it is working on or last left
    is_primary: bool
    lock: str | None  # the reason, which may be empty, if it is locked
    operation: str | None  # what it is in the middle of, such as "a rebase"
    log: list[ReflogEntry]  # that of its HEAD, oldest first


class Stash(NamedTuple):
    """Where a stash was made."""

    branch: str  # "(no branch)" on a detached HEAD, and "" if its message does not say
    commit: str


class Inventory(NamedTuple):
    branches: list[Branch]
    worktrees: list[Worktree]
    stashes: list[Stash]
    tagged: list[str]  # the ids that the tags point at


class _Ref(NamedTuple):
    name: str
    sha: str
    remote: str
    upstream: str
    symbolic_target: str
    object_type: str


class _LocatedWorktree(NamedTuple):
    listed: ListedWorktree
    git_folder: Path | None
    is_primary: bool

    @property
    def ref_prefix(self) -> str:
        """What goes before the name of one of its own refs, to read that from any worktree."""
        if self.is_primary or not self.git_folder:
            return "main-worktree/"
        return f"worktrees/{self.git_folder.name}/"


def take_inventory(repository: Repository, only: str | None = None) -> Inventory:
    """Return the branches, worktrees, stashes and tags as they are now.

    With `only`, the branches of other names come without their reflogs.
    """
    refs = _list_refs(repository)
    heads = [ref for ref in refs if ref.name.startswith(HEADS)]
    logged_heads = [ref.name for ref in heads if only is None or ref.name == HEADS + only]
    located = _locate_worktrees(repository)
    linked_heads = [
        f"{worktree.ref_prefix}HEAD"
        for worktree in located
        if worktree.git_folder and not worktree.is_primary and is_commit(worktree.listed.sha)
    ]
    logs = read_reflogs(repository, logged_heads + linked_heads)
    operation_refs = [worktree.ref_prefix + name for worktree in located for name in _OPERATION_REFS]
    paused = repository.existing_refs(operation_refs)
    worktrees = [_worktree(worktree, logs[f"{worktree.ref_prefix}HEAD"], paused) for worktree in located]
    has_stashes = any(ref.name == _STASH for ref in refs)
    return Inventory(
        branches=[_branch(ref, logs[ref.name]) for ref in heads],
        worktrees=worktrees,
        stashes=_list_stashes(repository) if has_stashes else [],
        tagged=[ref.sha for ref in refs if ref.name.startswith(_TAGS) and ref.object_type in ("commit", "tag")],
    )


def is_commit(sha: str) -> bool:
    """Return whether a HEAD is at a commit. On a branch that has none yet, git reports zeros."""
    return bool(sha.strip("0"))


def no_such_workspace(given: str | None) -> UsageError:
    """Return the error for an argument that names no workspace."""
    return UsageError("usage", f"`{given}` is no branch and no worktree.", "`sayso consolidate` lists them.")


def _list_refs(repository: Repository) -> list[_Ref]:
    rows = repository.lines("for-each-ref", f"--format={_REF_FORMAT}", HEADS, _TAGS, _STASH)
    return [_Ref._make(row.split("\0")) for row in rows]


def _branch(ref: _Ref, log: list[ReflogEntry]) -> Branch:
    return Branch(
        name=ref.name.removeprefix(HEADS),
        sha=ref.sha,
        remote=ref.remote,
        upstream=ref.upstream,
        is_alias=bool(ref.symbolic_target),
        log=log,
    )


def _locate_worktrees(repository: Repository) -> list[_LocatedWorktree]:
    """Return each worktree with its git folder. The primary one comes first, unless the repository is bare."""
    git_folders = _linked_git_folders(repository)
    primary, *linked = list_worktrees(repository.top)
    located = []
    if not primary.is_bare:
        located.append(_LocatedWorktree(listed=primary, git_folder=repository.common_dir, is_primary=True))
    for listed in linked:
        git_folder = git_folders.get(listed.path.resolve())
        located.append(_LocatedWorktree(listed=listed, git_folder=git_folder, is_primary=False))
    return located


def _linked_git_folders(repository: Repository) -> dict[Path, Path]:
    """Return the git folder of each linked worktree, by the worktree's path."""
    git_folders = {}
    for pointer in repository.common_dir.glob("worktrees/*/gitdir"):
        git_folder = pointer.parent
        dot_git = git_folder / _read_or_empty(pointer)  # the path in the file may be relative
        git_folders[dot_git.parent.resolve()] = git_folder
    return git_folders


def _worktree(located: _LocatedWorktree, log: list[ReflogEntry], existing_refs: set[str]) -> Worktree:
    listed = located.listed
    branch = listed.ref.removeprefix(HEADS) or None
    return Worktree(
        path=listed.path,
        git_folder=located.git_folder,
        sha=listed.sha,
        branch=branch,
        serves=_served_branches(branch, located.git_folder, log),
        is_primary=located.is_primary,
        lock=listed.lock,
        operation=_paused_operation(located, existing_refs),
        log=log,
    )


def _paused_operation(worktree: _LocatedWorktree, existing_refs: set[str]) -> str | None:
    if not worktree.git_folder:
        return None
    for name, operation in _OPERATION_FILES.items():
        if (worktree.git_folder / name).exists():
            return operation
    for name, operation in _OPERATION_REFS.items():
        if worktree.ref_prefix + name in existing_refs:
            return operation
    return None


def _served_branches(checked_out: str | None, git_folder: Path | None, log: list[ReflogEntry]) -> list[str]:
    """Return the branches that a worktree has checked out or is working on, or else the one that it last left."""
    branches = []
    if checked_out:
        branches.append(checked_out)
    if git_folder:
        for file in _FILES_NAMING_BRANCHES:
            words = _read_or_empty(git_folder / file).split()
            branches += [word.removeprefix(HEADS) for word in words]
    if branches:
        return branches
    for entry in reversed(log):
        checkout = _CHECKED_OUT.match(entry.message)
        if checkout and not re.fullmatch(_COMMIT_ID, checkout["previous"]):
            return [checkout["previous"]]
    return []


def read_reflogs(repository: Repository, refs: list[str]) -> dict[str, list[ReflogEntry]]:
    """Return the reflog of each ref, oldest entry first. A ref that has none gets an empty one."""
    logs: dict[str, list[ReflogEntry]] = defaultdict(list)
    if not refs:
        return logs
    command = ("log", "--walk-reflogs", "--no-show-signature", "--date=unix", "--format=%gD %H %gs", "--stdin")
    for row in reversed(repository.lines(*command, stdin=as_lines(refs))):
        match = re.fullmatch(_REFLOG_ROW, row)
        if match:
            entry = ReflogEntry(sha=match["sha"], time=int(match["time"]), message=match["message"])
            logs[match["ref"]].append(entry)
    return logs


def _list_stashes(repository: Repository) -> list[Stash]:
    stashes = []
    for row in repository.lines("log", "--walk-reflogs", "--no-show-signature", "--format=%P %s", _STASH, "--"):
        match = re.match(_STASH_ROW, row)
        if match:
            stashes.append(Stash(branch=match["branch"] or "", commit=match["first_parent"]))
    return stashes


def _read_or_empty(file: Path) -> str:
    try:
        return os.fsdecode(file.read_bytes()).rstrip("\r\n")
    except OSError:
        return ""
