"""The worktrees of a repository, as git lists them."""

import os
import re
from pathlib import Path
from typing import NamedTuple

from sayso.git.command import git

# Git has `-z` here only since 2.36. Without it a path may span lines, so it ends where the next attribute begins.
_RECORD = re.compile(
    rb"worktree (?P<path>.*?)\n"
    rb"(?P<attributes>(?:bare|HEAD [0-9a-f]{40,})\n(?:[^\n]+\n)*)\n",
    re.DOTALL,
)


class ListedWorktree(NamedTuple):
    """What `git worktree list` says of one worktree."""

    path: Path
    sha: str  # zeros on a branch that has no commit yet, and "" in a bare repository
    ref: str  # the full name of the branch that is checked out, or ""
    is_bare: bool
    lock: str | None  # the reason, which may be empty, if it is locked


def list_worktrees(folder: Path) -> list[ListedWorktree]:
    """Return the worktrees of the repository that holds `folder`. The primary one comes first."""
    output = git(folder, "worktree", "list", "--porcelain")
    return [_parse_record(record["path"], record["attributes"]) for record in _RECORD.finditer(output)]


def primary_top(top: Path) -> Path:
    """Return the top of the repository's first worktree, or `top` if that is no ordinary checkout."""
    if (top / ".git").is_dir():
        return top
    primary = list_worktrees(top)[0]
    if primary.is_bare or not (primary.path / ".git").exists():  # a submodule lists its git folder
        return top
    return primary.path


def _parse_record(path: bytes, lines: bytes) -> ListedWorktree:
    attributes = {}
    for line in lines.splitlines():
        name, _, value = line.partition(b" ")
        attributes[name.decode()] = os.fsdecode(_unquote(value))
    return ListedWorktree(
        path=Path(os.fsdecode(path)),
        sha=attributes.get("HEAD", ""),
        ref=attributes.get("branch", ""),
        is_bare="bare" in attributes,
        lock=attributes.get("locked"),
    )


def _unquote(value: bytes) -> bytes:
    """Return the bytes that git has written as a C string, which it does if any of them is unusual."""
    if not value.startswith(b'"'):
        return value
    return value[1:-1].decode("unicode_escape").encode("latin-1")
