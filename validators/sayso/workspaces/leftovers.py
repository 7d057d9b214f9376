"""What exists only in one worktree, whatever its index and settings would have git overlook."""

import os
import tempfile
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from sayso.base.globs import Globs
from sayso.base.paths import child
from sayso.base.wording import some
from sayso.git.command import fields, git
from sayso.git.objects import SUBMODULE
from sayso.git.repository import as_lines
from sayso.workspaces.reasons import Reason

CACHES = (
    "__pycache__/", "*.py[co]", "*.egg-info/", ".pytest_cache/", ".mypy_cache/", ".ruff_cache/", ".tox/", ".nox/",
    ".venv/", "node_modules/", ".next/", ".turbo/", ".parcel-cache/", ".eslintcache", "*.tsbuildinfo", ".gradle/",
    ".DS_Store",
)  # fmt: skip

_KINDS = {
    "staged": "staged changes",
    "unstaged": "uncommitted changes",
    "hidden": "changes that `git status` hides",
    "untracked": "untracked files",
    "ignored": "ignored files that are no known cache",
    "nested": "nested repositories",
}
_SEEING_ALL = [
    "core.untrackedCache=false",
    "core.ignoreStat=false",
    "core.sparseCheckout=false",
    "core.splitIndex=false",
]
_SEEING_ALL += ["core.fileMode=true"] * (os.name == "posix")


class Scan(NamedTuple):
    newest: float
    repositories: list[str]


def scan(top: Path) -> Scan:
    """Raises OSError for a folder that cannot be read, since anything might be in it."""
    newest, repositories, pending = top.stat().st_mtime, [], [""]
    while pending:
        folder = pending.pop()
        with os.scandir(top / folder) as entries:
            for entry in entries:
                if entry.name == ".git":
                    repositories += [folder] * bool(folder)
                    continue
                newest = max(newest, entry.stat(follow_symlinks=False).st_mtime)
                if entry.is_dir(follow_symlinks=False):
                    pending.append(child(folder, entry.name))
    return Scan(newest, repositories)


def in_files(top: Path, repositories: list[str], caches: Globs) -> Iterator[Reason]:
    found = _differences(top, repositories, caches)
    yield from (Reason(kind, f"{what}: {some(found[kind])}") for kind, what in _KINDS.items() if found[kind])


def in_git_folder(admin: Path) -> Iterator[Reason]:
    """A linked worktree has refs of its own, and its own copy of each submodule's repository."""
    if refs := os.fsdecode(git(admin, "--git-dir=.", "for-each-ref", "--format=%(refname)", "refs/worktree/")).split():
        yield Reason("own-refs", f"refs that only this worktree has: {some(refs)}")
    for module in (objects.parent for objects in admin.glob("modules/**/objects") if (objects / "../HEAD").exists()):
        unpushed = ("rev-list", "-n1", "--all", "--reflog", "--not", "--remotes")
        if git(module, "--git-dir=.", "--work-tree=.", *unpushed):
            yield Reason("submodule", f"commits or stashes that only the submodule {module.name} has")


def _differences(top: Path, repositories: list[str], caches: Globs) -> dict[str, list[str]]:
    found: dict[str, list[str]] = defaultdict(list)
    for state, path in _status(top, "--untracked-files=normal", "--ignored=matching"):
        if state == "!!":
            found["ignored"] += _precious(top, path, caches)
        else:
            found["untracked" if state == "??" else "staged" if state[1] == " " else "unstaged"].append(path)
    index = [entry.split("\t", 1) for entry in fields(git(top, "ls-files", "-z", "--stage", "-t"))]
    if not found["staged"] and not found["unstaged"]:
        found["hidden"] += _hidden(top, sparse={path for facts, path in index if facts.startswith("S")})
        found["hidden"] += _filtered_out(top, [path for _, path in index])
    submodules = [path for facts, path in index if f" {SUBMODULE} " in facts]
    found["nested"] += [path for path in repositories if not any(_inside(path, module) for module in submodules)]
    for module in submodules:
        if module not in repositories:
            found["untracked"] += [child(module, path.name) for path in (top / module).glob("*")]
        elif (top / module / ".git").is_dir():
            found["nested"].append(module)
        else:
            below = [path[len(module) + 1 :] for path in repositories if path != module and _inside(path, module)]
            for kind, paths in _differences(top / module, below, caches).items():
                found[kind] += [child(module, path) for path in paths]
    return found


def _inside(path: str, folder: str) -> bool:
    return f"{path}/".startswith(f"{folder}/")


def _status(top: Path, *flags: str, env: dict[str, str] | None = None) -> list[tuple[str, str]]:
    settings = [word for setting in _SEEING_ALL for word in ("-c", setting)]
    output = git(
        top, *settings, "status", "--porcelain", "-z", "--no-renames", "--ignore-submodules=none", *flags, env=env
    )
    return [(entry[:2], entry[3:]) for entry in fields(output)]


def _hidden(top: Path, sparse: set[str]) -> list[str]:
    """A new index has no bits and no remembered times, so git must read every file."""
    with tempfile.TemporaryDirectory() as scratch:
        env = {"GIT_INDEX_FILE": os.path.join(scratch, "index")}
        git(top, *(word for setting in _SEEING_ALL for word in ("-c", setting)), "read-tree", "HEAD", env=env)
        changed = _status(top, "--untracked-files=no", env=env)
    return [path for state, path in changed if not (state == " D" and path in sparse)]


def _filtered_out(top: Path, paths: list[str]) -> Iterator[str]:
    """A clean filter, such as one that strips a notebook's output, makes a changed file look unchanged."""
    if not any(path.endswith(".gitattributes") for path in paths) and not git(
        top, "config", "--get-regexp", r"^filter\.", ok=(0, 1)
    ):
        return
    answers = fields(git(top, "check-attr", "-z", "--stdin", "filter", stdin=as_lines(paths).replace(b"\n", b"\0")))
    for path, name in zip(answers[::3], answers[2::3], strict=True):
        is_filtered = name not in ("unspecified", "unset", "lfs") and (top / path).is_file()
        if is_filtered and git(top, "cat-file", "--filters", f"HEAD:{path}") != (top / path).read_bytes():
            yield path


def _precious(top: Path, path: str, caches: Globs) -> list[str]:
    """The ignored path, unless it holds nothing but caches."""
    if caches.match(path) or _is_tagged_cache(top / path):
        return []
    if not path.endswith("/"):
        return [path]
    with os.scandir(top / path) as entries:
        below = [path + entry.name + "/" * entry.is_dir(follow_symlinks=False) for entry in entries]
    return [path] * any(_precious(top, inner, caches) for inner in below)


def _is_tagged_cache(folder: Path) -> bool:
    tag = folder / "CACHEDIR.TAG"
    return tag.is_file() and tag.read_bytes().startswith(b"Signature: 8a477f597d28d172789f06886806bc55")
