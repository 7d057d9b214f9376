"""The branches, worktrees and stashes of a repository, with the past that their reflogs tell."""

import os
import re
from collections import defaultdict
from pathlib import Path
from typing import NamedTuple

from sayso.git.command import fields
from sayso.git.repository import Repository, as_lines

HEADS = "refs/heads/"

_LEFT = re.compile(r"checkout: moving from (\S+) to ")
_RENAMED = re.compile(r"(?i)branch: renamed refs/heads/(\S+) to ")
# What a paused operation leaves in the worktree's git folder.
_OPERATIONS = {
    "rebase-merge": "a rebase",
    "rebase-apply": "a rebase or `git am`",
    "MERGE_HEAD": "a merge",
    "CHERRY_PICK_HEAD": "a cherry-pick",
    "REVERT_HEAD": "a revert",
    "sequencer": "a cherry-pick or revert",
    "BISECT_LOG": "a bisection",
    "index.lock": "a git command",
}
_NAMING_A_BRANCH = ("rebase-merge/head-name", "rebase-apply/head-name", "BISECT_START", "rebase-merge/update-refs")


class Move(NamedTuple):
    """A line of a reflog: where the ref went."""

    sha: str
    time: int
    message: str


class Branch(NamedTuple):
    name: str
    sha: str
    remote: str  # of its upstream
    upstream: str  # the ref's name there
    is_alias: bool
    log: list[Move]  # oldest first

    @property
    def names(self) -> set[str]:
        return {self.name, *(found[1] for move in self.log if (found := _RENAMED.match(move.message)))}


class Worktree(NamedTuple):
    path: Path
    admin: Path | None  # its own git folder
    sha: str
    branch: str | None  # the one that is checked out
    serves: list[str]  # that one; or if it is detached, those that it is working on or last left
    is_primary: bool
    lock: str | None
    operation: str | None
    log: list[Move]


class Inventory(NamedTuple):
    branches: list[Branch]
    worktrees: list[Worktree]
    stashes: list[tuple[str, str]]  # the branch that each was made on, and the commit
    tagged: list[str]


def take(repository: Repository) -> Inventory:
    columns = "%(refname)%00%(objectname)%00%(upstream:remotename)%00%(upstream:remoteref)%00%(symref)%00%(objecttype)"
    listed = repository.lines("for-each-ref", f"--format={columns}", HEADS, "refs/tags/", "refs/stash")
    rows = [row.split("\0") for row in listed]
    heads = [row for row in rows if row[0].startswith(HEADS)]
    admins, blocks = _admin_folders(repository), _worktree_blocks(repository)
    places = [Path(block["worktree"]) for block in blocks]
    folders = [repository.common, *(admins.get(place.resolve()) for place in places[1:])]
    linked = {
        folder: f"worktrees/{folder.name}/HEAD"
        for folder, block in zip(folders[1:], blocks[1:], strict=True)
        if folder and block.get("HEAD", "").strip("0")
    }
    logs = _reflogs(repository, [*(row[0] for row in heads), *linked.values()])
    branches = [
        Branch(ref.removeprefix(HEADS), sha, remote, upstream, bool(alias), logs[ref])
        for ref, sha, remote, upstream, alias, _ in heads
    ]
    worktrees = [
        _worktree(block, folder, logs[linked[folder]] if folder in linked else [], folder == repository.common)
        for block, folder in zip(blocks, folders, strict=True)
        if "bare" not in block
    ]
    stashes = _stashes(repository) if any(row[0] == "refs/stash" for row in rows) else []
    tagged = [row[1] for row in rows if row[0].startswith("refs/tags/") and row[5] in ("commit", "tag")]
    return Inventory(branches, worktrees, stashes, tagged)


def _worktree_blocks(repository: Repository) -> list[dict[str, str]]:
    listing = "\0".join(fields(repository.run("worktree", "list", "--porcelain", "-z"))).rstrip("\0")
    return [dict(line.partition(" ")[::2] for line in block.split("\0")) for block in listing.split("\0\0")]


def _admin_folders(repository: Repository) -> dict[Path, Path]:
    pointers = repository.common.glob("worktrees/*/gitdir")
    return {(pointer.parent / _read(pointer)).parent.resolve(): pointer.parent for pointer in pointers}


def _worktree(block: dict[str, str], admin: Path | None, log: list[Move], is_primary: bool) -> Worktree:
    branch = block.get("branch", "").removeprefix(HEADS) or None
    operation, serves = None, [branch] if branch else []
    if admin:
        operation = next((what for name, what in _OPERATIONS.items() if (admin / name).exists()), None)
        serves += [word.removeprefix(HEADS) for name in _NAMING_A_BRANCH for word in _read(admin / name).split()]
    if not serves:
        left = (found[1] for move in reversed(log) if (found := _LEFT.match(move.message)))
        serves = [name for name in left if not re.fullmatch("[0-9a-f]{40,}", name)][:1]
    path, sha = Path(block["worktree"]), block.get("HEAD", "")
    return Worktree(path, admin, sha, branch, serves, is_primary, block.get("locked"), operation, log)


def _reflogs(repository: Repository, refs: list[str]) -> dict[str, list[Move]]:
    logs: dict[str, list[Move]] = defaultdict(list)
    command = ("log", "--walk-reflogs", "--no-show-signature", "--date=unix", "--format=%gD %H %gs", "--stdin")
    for row in reversed(repository.lines(*command, stdin=as_lines(refs)) if refs else []):
        if found := re.fullmatch(r"(.*?)@\{(\d+)\} (\w+) (.*)", row):
            logs[found[1]].append(Move(found[3], int(found[2]), found[4]))
    return logs


def _stashes(repository: Repository) -> list[tuple[str, str]]:
    rows = repository.lines("log", "--walk-reflogs", "--no-show-signature", "--format=%P %s", "refs/stash", "--")
    found = (re.match(r"(\w+) (?:.*? ??(?:WIP on|On) ([^:]+):)?", row) for row in rows)
    return [(stash[2] or "", stash[1]) for stash in found if stash]


def _read(file: Path) -> str:
    try:
        return os.fsdecode(file.read_bytes()).rstrip("\r\n")
    except OSError:
        return ""
