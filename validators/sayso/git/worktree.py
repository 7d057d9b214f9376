"""What git knows about the files of a worktree. Paths are from its top."""

import io
import re
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from sayso.base.paths import basename
from sayso.git.command import GitError, git, split_nul

_DEFAULT_BRANCHES = ("HEAD", "main", "master", "trunk")
_MAX_UPSTREAM_DOCUMENTS = 200
_ADDED_SUPERSEDES = re.compile(
    r"^\+\W*supersedes\b.*\n"  # a line of a patch that adds the key
    r"(?:\+ *- .*\n)*",  # and the list items that are added below it
    re.IGNORECASE | re.MULTILINE,
)


class UpstreamChanges(NamedTuple):
    """What the remote's default branch, as last fetched, has gained since HEAD left it."""

    ref: str | None  # such as `origin/main`; None if there is nothing to compare with
    paths: set[str]
    added_supersedes: str  # the lines of the patch that add a `supersedes` claim


def ignored(top: Path) -> set[str]:
    """Return the untracked files and folders that git ignores. What is in such a folder is not listed."""
    output = git(top, "ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory")
    return {path.rstrip("/") for path in split_nul(output)}


def not_checked_out(top: Path) -> set[str]:
    """Return the tracked paths whose content may be absent: submodules, and what a sparse checkout leaves out."""
    absent = set()
    for entry in split_nul(git(top, "ls-files", "-z", "--stage", "-t")):
        details, _, path = entry.partition("\t")
        is_left_out = details.startswith("S ")
        is_submodule = " 160000 " in details
        if is_left_out or is_submodule:
            absent.add(path)
    return absent


def submodules_of(top: Path) -> set[str]:
    """Return the path of each submodule that the index has."""
    entries = split_nul(git(top, "ls-files", "-z", "--stage"))
    return {entry.partition("\t")[2] for entry in entries if entry.startswith("160000 ")}


def tracked_at(folder: Path, path: str) -> list[str]:
    """Return the files of the index that have this path from the folder, or lie below it."""
    return split_nul(git(folder, "ls-files", "-z", "--", path))


def blobs(top: Path, ids: Iterable[str]) -> dict[str, bytes]:
    """Return the content of each of these blobs that the repository has."""
    try:
        output = git(top, "cat-file", "--batch", "--buffer", stdin="".join(f"{blob}\n" for blob in ids).encode())
    except GitError:
        return {}
    contents = {}
    stream = io.BytesIO(output)
    for header in stream:
        blob, _kind, *size = header.decode().split()
        if size:  # a missing object has none
            contents[blob] = stream.read(int(size[0]))
            stream.readline()
    return contents


def changed_upstream(top: Path) -> UpstreamChanges:
    """Compare HEAD with the tracking ref of the default branch. Nothing is fetched."""
    nothing = UpstreamChanges(ref=None, paths=set(), added_supersedes="")
    try:
        ref = _default_tracking_ref(top)
        if not ref:
            return nothing
        diff = ("diff", "--no-renames", "--no-ext-diff", "--no-textconv", "--no-color", f"HEAD...{ref}")
        changed = split_nul(git(top, *diff, "-z", "--name-only"))
        documents = [path for path in changed if path.endswith((".md", ".mdx"))]
        patch = ""
        if documents:
            patch = git(top, *diff, "-U0", "--", *documents[:_MAX_UPSTREAM_DOCUMENTS]).decode(errors="replace")
    except GitError:
        return nothing  # no commits, or no history in common
    return UpstreamChanges(
        ref=ref.removeprefix("refs/remotes/"),
        paths=set(changed),
        added_supersedes="".join(_ADDED_SUPERSEDES.findall(patch)),
    )


def _default_tracking_ref(top: Path) -> str | None:
    """Return the ref that most likely tracks the default branch. One of `origin` is preferred."""
    patterns = [f"refs/remotes/*/{name}" for name in _DEFAULT_BRANCHES]
    output = git(top, "for-each-ref", "--format=%(refname) %(symref)", *patterns).decode(errors="replace")
    targets = {}
    for row in output.splitlines():
        ref, _, symbolic_target = row.partition(" ")
        targets[ref] = symbolic_target or ref
    if not targets:
        return None
    of_origin = [ref for ref in targets if "/origin/" in ref]
    best = min(of_origin or targets, key=lambda ref: _DEFAULT_BRANCHES.index(basename(ref)))
    return targets[best]
