"""Finding what exists only in one worktree, whatever its index and settings would have git overlook."""

import os
import tempfile
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from sayso.base.globs import Globs
from sayso.base.paths import child, is_within
from sayso.base.wording import name_a_few
from sayso.git.command import TEAM_REFS, git, split_nul
from sayso.git.objects import SUBMODULE_MODE
from sayso.workspaces.reasons import Reason

CACHES = (
    "__pycache__/", "*.py[co]", "*.egg-info/", ".pytest_cache/", ".mypy_cache/", ".ruff_cache/", ".tox/", ".nox/",
    ".venv/", "node_modules/", ".next/", ".turbo/", ".parcel-cache/", ".eslintcache", "*.tsbuildinfo", ".gradle/",
    ".DS_Store",
)  # fmt: skip

# The kinds of leftover, by the code of the reason that each gives.
_DESCRIPTIONS = {
    "staged": "staged changes",
    "unstaged": "uncommitted changes",
    "hidden": "changes that `git status` hides",
    "untracked": "untracked files",
    "ignored": "ignored files that are no known cache",
    "nested": "nested repositories",
}
_CACHE_TAG_SIGNATURE = b"Signature: 8a477f597d28d172789f06886806bc55"  # it opens every CACHEDIR.TAG

# These override the settings under which git would overlook a change.
_SEE_EVERYTHING = [
    "-c", "core.untrackedCache=false",
    "-c", "core.ignoreStat=false",
    "-c", "core.sparseCheckout=false",
    "-c", "core.splitIndex=false",
]  # fmt: skip
if os.name == "posix":
    _SEE_EVERYTHING += ["-c", "core.fileMode=true"]


class WorktreeScan(NamedTuple):
    """What a walk through all the files of a worktree found."""

    last_modified: float
    repositories: list[str]  # the folders below the top that have a `.git`


class _Index(NamedTuple):
    paths: list[str]
    sparse: set[str]  # those that are marked as left out of the checkout
    submodules: list[str]


def scan(top: Path) -> WorktreeScan:
    """Walk a worktree. Raise `OSError` for a folder that cannot be read, since anything might be in it."""
    last_modified = top.stat().st_mtime
    repositories = []
    pending = [""]
    while pending:
        folder = pending.pop()
        with os.scandir(top / folder) as entries:
            for entry in entries:
                if entry.name == ".git":
                    if folder:
                        repositories.append(folder)
                    continue
                last_modified = max(last_modified, entry.stat(follow_symlinks=False).st_mtime)
                if entry.is_dir(follow_symlinks=False):
                    pending.append(child(folder, entry.name))
    return WorktreeScan(last_modified=last_modified, repositories=repositories)


def in_files(top: Path, repositories: list[str], caches: Globs) -> list[Reason]:
    """Return a reason for each kind of leftover among a worktree's files. `repositories` comes from `scan`."""
    leftovers = _leftovers_by_kind(top, repositories, caches)
    return [
        Reason(kind, f"{description}: {name_a_few(leftovers[kind])}")
        for kind, description in _DESCRIPTIONS.items()
        if leftovers[kind]
    ]


def in_git_folder(git_folder: Path) -> list[Reason]:
    """Return a reason for what only a linked worktree's git folder has.

    It has refs of its own, and its own copy of each submodule's repository.
    """
    reasons = []
    output = git(git_folder, "--git-dir=.", "for-each-ref", "--format=%(refname)", "refs/worktree/")
    refs = os.fsdecode(output).split()
    if refs:
        reasons.append(Reason("own-refs", f"refs that only this worktree has: {name_a_few(refs)}"))
    for objects in git_folder.glob("modules/**/objects"):
        submodule = objects.parent
        if (objects / "../HEAD").exists() and _has_unpushed_commits(submodule):
            reasons.append(Reason("submodule", f"commits or stashes that only the submodule {submodule.name} has"))
    return reasons


def _has_unpushed_commits(git_folder: Path) -> bool:
    first_unpushed = ("rev-list", "-n1", f"--exclude={TEAM_REFS}/*", "--all", "--reflog", "--not", "--remotes")
    return bool(git(git_folder, "--git-dir=.", "--work-tree=.", *first_unpushed))


def _leftovers_by_kind(top: Path, repositories: list[str], caches: Globs) -> dict[str, list[str]]:
    leftovers: dict[str, list[str]] = defaultdict(list)
    for state, path in _status(top, "--untracked-files=normal", "--ignored=matching"):
        if state == "!!":
            if not _holds_only_caches(top, path, caches):
                leftovers["ignored"].append(path)
        elif state == "??":
            leftovers["untracked"].append(path)
        elif state.endswith(" "):  # the file is as the index has it
            leftovers["staged"].append(path)
        else:
            leftovers["unstaged"].append(path)

    index = _read_index(top)
    if not leftovers["staged"] and not leftovers["unstaged"]:
        leftovers["hidden"] += _hidden_by_index(top, index.sparse)
        leftovers["hidden"] += _hidden_by_filters(top, index.paths)

    for path in repositories:
        if not any(is_within(path, submodule) for submodule in index.submodules):
            leftovers["nested"].append(path)
    for submodule in index.submodules:
        if submodule not in repositories:  # it is not checked out, so git shows nothing that lies there
            leftovers["untracked"] += [child(submodule, file.name) for file in (top / submodule).glob("*")]
        elif (top / submodule / ".git").is_dir():
            leftovers["nested"].append(submodule)
        else:
            prefix = f"{submodule}/"
            inner_repositories = [path.removeprefix(prefix) for path in repositories if path.startswith(prefix)]
            for kind, paths in _leftovers_by_kind(top / submodule, inner_repositories, caches).items():
                leftovers[kind] += [prefix + path for path in paths]
    return leftovers


def _status(top: Path, *flags: str, env: dict[str, str] | None = None) -> list[tuple[str, str]]:
    """Return the two letters of state, and the path, of each row of `git status`."""
    command = ("status", "--porcelain", "-z", "--no-renames", "--ignore-submodules=none", *flags)
    output = git(top, *_SEE_EVERYTHING, *command, env=env)
    return [(row[:2], row[3:]) for row in split_nul(output)]


def _read_index(top: Path) -> _Index:
    index = _Index(paths=[], sparse=set(), submodules=[])
    for row in split_nul(git(top, "ls-files", "-z", "--stage", "-t")):
        details, _, path = row.partition("\t")
        index.paths.append(path)
        if details.startswith("S"):
            index.sparse.add(path)
        if f" {SUBMODULE_MODE} " in details:
            index.submodules.append(path)
    return index


def _hidden_by_index(top: Path, sparse: set[str]) -> list[str]:
    """Return the files that differ from HEAD, whatever the index says.

    A new index has no bits and no remembered times, so git must read every file.
    """
    with tempfile.TemporaryDirectory() as folder:
        env = {"GIT_INDEX_FILE": os.path.join(folder, "index")}
        git(top, *_SEE_EVERYTHING, "read-tree", "HEAD", env=env)
        rows = _status(top, "--untracked-files=no", env=env)
    changed = []
    for state, path in rows:
        is_left_out = state == " D" and path in sparse
        if not is_left_out:
            changed.append(path)
    return changed


def _hidden_by_filters(top: Path, paths: list[str]) -> Iterator[str]:
    """Yield the changed files that look unchanged through a clean filter, such as one that strips notebook output."""
    if not _may_use_filters(top, paths):
        return
    request = os.fsencode("".join(f"{path}\0" for path in paths))
    answer = split_nul(git(top, "check-attr", "-z", "--stdin", "filter", stdin=request))
    # The answer has three fields for each file: its path, the word "filter", and the filter's name.
    for path, filter_name in zip(answer[::3], answer[2::3], strict=True):
        file = top / path
        if filter_name in ("unspecified", "unset", "lfs") or not file.is_file():
            continue
        as_checked_out = git(top, "cat-file", "--filters", f"HEAD:{path}")
        if as_checked_out != file.read_bytes():
            yield path


def _may_use_filters(top: Path, paths: list[str]) -> bool:
    if any(path.endswith(".gitattributes") for path in paths):
        return True
    return bool(git(top, "config", "--get-regexp", r"^filter\.", ok=(0, 1)))


def _holds_only_caches(top: Path, path: str, caches: Globs) -> bool:
    """Return whether an ignored path is a cache, or a folder with nothing else in it. A folder's path ends in `/`."""
    if caches.match(path) or _is_tagged_cache(top / path):
        return True
    if not path.endswith("/"):
        return False
    inner_paths = []
    with os.scandir(top / path) as entries:
        for entry in entries:
            if entry.is_dir(follow_symlinks=False):
                inner_paths.append(f"{path}{entry.name}/")
            else:
                inner_paths.append(f"{path}{entry.name}")
    return all(_holds_only_caches(top, inner_path, caches) for inner_path in inner_paths)


def _is_tagged_cache(folder: Path) -> bool:
    tag = folder / "CACHEDIR.TAG"
    return tag.is_file() and tag.read_bytes().startswith(_CACHE_TAG_SIGNATURE)
