"""Reading what recent commits said and changed. Paths are from the top of the worktree."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from sayso.git.command import git, split_nul

_TIMEOUT = 20  # seconds
_SIMILAR_RENAMES = ("--find-renames", "-l400")  # the limit bounds the quadratic search in a commit that moves much
_EXACT_RENAMES = ("--find-renames=100%",)  # these are found without reading any file's content
_PARTIAL_CLONE_KEYS = r"^(extensions\.partialclone|remote\..*\.promisor)$"
_CHANGE_DETAILS = re.compile(r"\n?:.* (?P<status>[A-Z]\d*)")


class Commit(NamedTuple):
    """A commit, compared with its parent. The first of a repository has none, and so changed nothing."""

    id: str
    message: str
    edited: list[str]  # added or changed, under the name that the commit gave them
    renamed: dict[str, str]  # by old name, the new one


def commit_times(top: Path, head: str, *, most: int) -> dict[str, int]:
    """Return when each of the latest commits up to `head` was made, by its id, newest first. Merges are left out."""
    output = git(top, "rev-list", "--no-merges", "--timestamp", f"--max-count={most}", head, "--", timeout=_TIMEOUT)
    rows = [line.split() for line in output.decode().splitlines()]
    return {commit_id: int(time) for time, commit_id in rows}


def is_partial_clone(top: Path) -> bool:
    return bool(git(top, "config", "--get-regexp", _PARTIAL_CLONE_KEYS, ok=(0, 1)))


def read_commits(top: Path, commit_ids: Sequence[str], *, exact_renames: bool) -> list[Commit]:
    """Return these commits. With `exact_renames` only a file that moved unchanged is renamed, and none is read."""
    if not commit_ids:
        return []
    renames = _EXACT_RENAMES if exact_renames else _SIMILAR_RENAMES
    # Unlike `git log`, this heeds no setting that changes the output or starts a program.
    command = ("diff-tree", "--stdin", "-r", "-z", "--raw", "--always", "--encoding=UTF-8", "--format=%H%x00%B")
    lines = "".join(f"{commit_id}\n" for commit_id in commit_ids)
    output = git(top, *command, *renames, stdin=lines.encode(), timeout=_TIMEOUT)
    return _parse(iter(split_nul(output)))


def _parse(fields: Iterator[str]) -> list[Commit]:
    """Read each commit's id and message, and after them the details and the paths of each of its changes."""
    commits: list[Commit] = []
    for field in fields:
        details = _CHANGE_DETAILS.fullmatch(field)
        if not details:
            commits.append(Commit(id=field, message=next(fields), edited=[], renamed={}))
            continue
        commit = commits[-1]
        status = details["status"]
        path = next(fields)
        if status.startswith("R"):
            commit.renamed[path] = next(fields)
            path = commit.renamed[path]
        if status not in ("D", "R100"):
            commit.edited.append(path)
    return commits
