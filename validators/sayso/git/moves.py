"""The paths that went away in commits or in the index, and the files that git takes for their successors."""

from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from sayso.git.command import git, split_nul

# The limit is git's default. It is stated, with the treatment of submodules, so that no setting changes the answer.
_FLAGS = ("-z", "--raw", "--no-abbrev", "--find-renames", "-l1000", "--ignore-submodules=none", "--diff-filter=RDA")
_SUBMODULE_MODE = "160000"
# The ids of the empty file, in SHA-1 and in SHA-256.
_EMPTY_BLOBS = (
    "e69de29bb2d1d6434b8b29ae775ad8c2e48c5391",
    "473a0f4c3be8a93681a267e3b1e9a7dcda1185436fe141f7749120a303721813",
)


class Departure(NamedTuple):
    """A path that went away in one commit."""

    old_path: str
    new_path: str | None  # the file that git takes for its successor
    old_blob: str
    new_blob: str
    has_twin: bool  # another file with the same content came or went in that commit


class CommitMoves(NamedTuple):
    """The departures of one commit."""

    departures: list[Departure]
    compared_blobs: list[str]  # git may have read these, so a clone that lacks one may get no answer


class _Row(NamedTuple):
    """One file that came, went or moved."""

    status: str
    change: Departure
    is_submodule: bool


def latest_commits(top: Path, head: str, most: int | None) -> list[str]:
    """Return the `most` latest commits up to `head`, or all of them, oldest first."""
    return git(top, "rev-list", "--reverse", "--topo-order", f"--max-count={most or -1}", head, "--").decode().split()


def straight_line(top: Path, head: str, most: int) -> list[str]:
    """Return `head` and its ancestors, newest first, up to the first merge or to `most` commits."""
    line = []
    for row in git(top, "rev-list", "--first-parent", "--parents", f"--max-count={most}", head, "--").splitlines():
        commit, *parents = row.decode().split()
        line.append(commit)
        if len(parents) > 1:
            break
    return line


def moves_in(top: Path, commits: Sequence[str]) -> dict[str, CommitMoves]:
    """Return the moves of each commit. Raise `GitError` if the clone lacks content that must be compared."""
    if not commits:
        return {}
    request = "".join(f"{commit}\n" for commit in commits).encode()
    rows = _rows_by_commit(git(top, "diff-tree", "--stdin", "-r", *_FLAGS, stdin=request))
    return {commit: _moves(rows.get(commit, [])) for commit in commits}


def staged_moves(top: Path, head: str) -> list[Departure]:
    """Return the paths that the index lacks, compared with `head`."""
    rows = _rows_by_commit(git(top, "diff-index", "--cached", *_FLAGS, head, "--"))
    return list(_departures(rows[""]))


def _rows_by_commit(output: bytes) -> dict[str, list[_Row]]:
    """Return the rows of git's raw output. Those that follow no commit's id are under ""."""
    rows: list[_Row] = []
    by_commit = {"": rows}
    fields = iter(split_nul(output))
    for field in fields:
        if not field.startswith(":"):
            rows = by_commit.setdefault(field, [])
            continue
        old_mode, new_mode, old_blob, new_blob, status = field.removeprefix(":").split()
        path = next(fields)
        new_path = next(fields) if status.startswith("R") else None
        change = Departure(old_path=path, new_path=new_path, old_blob=old_blob, new_blob=new_blob, has_twin=False)
        rows.append(_Row(status=status, change=change, is_submodule=_SUBMODULE_MODE in (old_mode, new_mode)))
    return by_commit


def _moves(rows: list[_Row]) -> CommitMoves:
    inexact = [row for row in rows if row.change.old_blob != row.change.new_blob and not row.is_submodule]
    gone = [row.change.old_blob for row in inexact if row.status != "A"]
    come = [row.change.new_blob for row in inexact if row.status != "D"]
    return CommitMoves(departures=list(_departures(rows)), compared_blobs=gone + come if gone and come else [])


def _departures(rows: list[_Row]) -> Iterator[Departure]:
    gone = Counter(row.change.old_blob for row in rows)
    come = Counter(row.change.new_blob for row in rows)
    for status, change, _ in rows:
        if change.old_blob in _EMPTY_BLOBS:
            yield change._replace(new_path=None)  # git pairs up any two empty files
        elif status != "A":
            yield change._replace(has_twin=gone[change.old_blob] > 1 or come[change.new_blob] > 1)
