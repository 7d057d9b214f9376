"""The commits behind HEAD, the files that each changed, and their content. Nothing is ever fetched."""

import os
import posixpath
from collections.abc import Iterable, Sequence
from contextlib import ExitStack, suppress
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from sayso.git import worktree
from sayso.git.clone import NO_CLONE, Clone, read_clone
from sayso.git.command import LONG_TIMEOUT, GitError, git, split_nul, without_credentials
from sayso.git.objects import SUBMODULE_MODE, BlobReader, FileChange, parse_raw
from sayso.git.repository import Repository, as_lines

_RAW = ("-r", "-z", "--raw", "--no-abbrev", "--no-ext-diff", "--no-textconv", "--ignore-submodules=none")
# These overrule each setting that would change what `git log` prints, or have it start a program.
PLAIN_LOG = ("--root", "--no-renames", "--no-show-signature", "--no-color", "--encoding=UTF-8", f"-O{os.devnull}")
_RENAME_LIMIT = "-l3000"
_MODES_LENGTH = len(":100644 100644 ")


class Checkout(NamedTuple):
    """Which commit is checked out, and how much of its history the clone has."""

    clone: Clone
    is_partial: bool
    has_all_trees: bool  # as even a partial clone has, if it leaves out only blobs
    remote_urls: dict[str, str]  # by the name of the remote
    branches: dict[str, str]  # the usual default branches of the remotes, each with its target or its commit

    @property
    def head(self) -> str:
        return self.clone.head

    @property
    def shallow_boundary(self) -> str:
        return self.clone.shallow_boundary

    @property
    def view_of_history(self) -> str:
        """A text that two clones share if they show the same commits and changes behind any one commit."""
        if self.has_all_trees:
            return self.clone.ancestry
        return f"{self.clone.ancestry}\0{self.clone.holdings}"

    @property
    def repository_names(self) -> set[str]:
        """The last name in each remote's URL, in lower case."""
        return {posixpath.basename(url.rstrip("/")).removesuffix(".git").lower() for url in self.remote_urls.values()}


NO_CHECKOUT = Checkout(clone=NO_CLONE, is_partial=False, has_all_trees=True, remote_urls={}, branches={})


class CommitChanges(NamedTuple):
    """One commit, and the files that it changed. A merge has changed none."""

    id: str
    time: int
    parents: list[str]
    subject: str
    paths: list[str]
    blobs: list[str]  # for each path, `OLD_BLOB NEW_BLOB STATUS`
    submodule_commits: list[str]  # those of the ids in `blobs` that are not of this repository


def read_checkout(top: Path) -> Checkout:
    """Return the state of the clone, or raise `GitError`."""
    clone = read_clone(top)
    keys = r"^(remote\..*\.(url|promisor|partialclonefilter)|extensions\.partialclone)$"
    is_partial = False
    filters = []
    remote_urls = {}
    for row in split_nul(git(top, "config", "-z", "--get-regexp", keys, ok=(0, 1))):
        key, _, value = row.partition("\n")
        if key.endswith(".url"):
            remote_urls[key.removeprefix("remote.").removesuffix(".url")] = without_credentials(value)
        elif key.endswith(".partialclonefilter"):
            filters.append(value)
        elif value != "false":
            is_partial = True
    leaves_out_only_blobs = bool(filters) and all(spec.startswith("blob:") for spec in filters)
    return Checkout(
        clone=clone,
        is_partial=is_partial,
        has_all_trees=leaves_out_only_blobs or not is_partial,
        remote_urls=remote_urls,
        branches=_default_branches(top, remote_urls) if remote_urls else {},
    )


def _default_branches(top: Path, remotes: Iterable[str]) -> dict[str, str]:
    patterns = [f"refs/remotes/{remote}/{name}" for remote in remotes for name in ("HEAD", "main", "master", "trunk")]
    output = git(top, "for-each-ref", "--format=%(refname:lstrip=2) %(symref:lstrip=3) %(objectname)", *patterns)
    rows = [row.split(" ") for row in os.fsdecode(output).splitlines()]
    return {name: target or commit for name, target, commit in rows}


def first_parents(top: Path, commit: str, *, most: int = -1) -> list[str]:
    """Return a commit, its first parent, and so on to the first commit, or up to `most` of them."""
    output = git(top, "rev-list", "--first-parent", f"--max-count={most}", commit, "--", timeout=LONG_TIMEOUT)
    return output.decode().split()


def commits_between(top: Path, known: Iterable[str], head: str) -> list[CommitChanges]:
    """Return the commits that lead to `head` and to none of the `known` ones, which may have been pruned.

    No blob is read.
    """
    request = as_lines([head, *(f"^{commit}" for commit in known)])
    command = ("log", "--ignore-missing", *PLAIN_LOG, *_RAW, "--format=%H%x00%ct%x00%P%x00%s", "--stdin")
    fields = iter(split_nul(git(top, *command, stdin=request, timeout=LONG_TIMEOUT, env={"GIT_FLUSH": "0"})))
    commits: list[CommitChanges] = []
    for field in fields:
        if field.startswith((":", "\n:")):
            _add_change(commits[-1], details=field.lstrip(), path=next(fields))
            continue
        time, parents, subject = next(fields), next(fields), next(fields)
        commit = CommitChanges(
            id=field,
            time=int(time or 0),
            parents=parents.split(),
            subject=subject,
            paths=[],
            blobs=[],
            submodule_commits=[],
        )
        commits.append(commit)
    return commits


def _add_change(commit: CommitChanges, *, details: str, path: str) -> None:
    commit.paths.append(path)
    commit.blobs.append(details[_MODES_LENGTH:])
    if SUBMODULE_MODE in details[:_MODES_LENGTH]:
        old_mode, new_mode, old_id, new_id, _ = details.removeprefix(":").split(" ")
        sides = ((old_mode, old_id), (new_mode, new_id))
        commit.submodule_commits.extend(object_id for mode, object_id in sides if mode == SUBMODULE_MODE)


def blobs_since(top: Path, ancestor: str, head: str) -> set[str]:
    """Return the blobs that each commit since an ancestor has replaced or brought in, merges included."""
    command = ("log", *PLAIN_LOG, *_RAW, "--diff-merges=first-parent", "--format=", f"{ancestor}..{head}", "--")
    changes = [
        change for change in parse_raw(git(top, *command, timeout=LONG_TIMEOUT)) if isinstance(change, FileChange)
    ]
    versions = [version for change in changes for version in change]
    return {version.blob for version in versions if version.exists and version.mode != SUBMODULE_MODE}


def renames_in(top: Path, commit: str) -> dict[str, str]:
    """Return the new path by the old for what git takes for renames. Without the content, raise `GitError`."""
    output = git(top, "diff-tree", "--no-commit-id", "-M", _RENAME_LIMIT, "--diff-filter=R", *_RAW, commit)
    rows = split_nul(output)
    return dict(zip(rows[1::3], rows[2::3], strict=True))


def files_at(top: Path, commit: str) -> dict[str, str]:
    """Return the blob of each file of a commit, by its path."""
    files = {}
    for row in split_nul(git(top, "ls-tree", "-r", "-z", "--full-tree", commit)):
        details, _, path = row.partition("\t")
        _, _, files[path] = details.rpartition(" ")
    return files


class LocalBlobs(ExitStack):
    """Reads the blobs that the clone has. To ask a partial clone for one that it lacks would be to ask for a fetch."""

    def __init__(self, top: Path, *, is_partial: bool) -> None:
        super().__init__()
        self._top = top
        self._is_partial = is_partial

    def read(self, blob: str) -> bytes | None:
        """Return a blob's content, or None if the clone lacks it."""
        if self._may_have(blob):
            with suppress(GitError):
                return self._reader.read(blob)
        return None

    def read_all(self, blobs: Sequence[str]) -> dict[str, bytes]:
        """Return the content of those of the blobs that the clone has."""
        return worktree.blobs(self._top, filter(self._may_have, blobs))

    def _may_have(self, blob: str) -> bool:
        return not self._is_partial or blob in self._objects

    @cached_property
    def _objects(self) -> set[str]:
        listing = ("cat-file", "--batch-all-objects", "--unordered", "--batch-check=%(objectname)")
        return set(git(self._top, *listing, timeout=LONG_TIMEOUT).decode().split())

    @cached_property
    def _reader(self) -> BlobReader:
        return self.enter_context(BlobReader(Repository(self._top)))
