"""Asking and fetching from elsewhere, without a prompt."""

import os
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

from sayso.base.errors import CannotTell, UsageError
from sayso.git.command import GitError, git
from sayso.git.repository import Repository, as_lines

_PROTOCOLS = ("https", "ssh", "file")
_NO_PROMPT = {"GIT_ASKPASS": "", "SSH_ASKPASS_REQUIRE": "never", "GCM_INTERACTIVE": "never"}


class Advertised(NamedTuple):
    refs: dict[str, str]  # a tag is peeled to its commit
    default: str | None  # the branch that HEAD names


def online(protocols: Sequence[str] = (*_PROTOCOLS, "http", "git")) -> dict[str, str]:
    allowed = os.environ.get("GIT_ALLOW_PROTOCOL", ":".join(protocols)).split(":")
    permitted = ":".join(name for name in protocols if name in allowed)
    return _NO_PROMPT | {"GIT_ALLOW_PROTOCOL": permitted, "GIT_NO_LAZY_FETCH": "0"}


def choose(repository: Repository, wanted: str = "") -> str:
    """The remote that was asked for, else `origin`, else the only one."""
    names = repository.lines("remote")
    if not names:
        raise CannotTell("no-remote", "This repository has no remote.", "Add one with `git remote add origin URL`.")
    if (name := wanted or (names[0] if len(names) == 1 else "origin")) not in names:
        raise UsageError("usage", f"There is no remote `{name}`.", f"Pass --remote with one of: {', '.join(names)}.")
    return name


def ask(repository: Repository, remote: str, *patterns: str, timeout: float = 30) -> Advertised:
    """What the remote holds at this moment."""
    try:
        rows = repository.lines("ls-remote", "--symref", "--", remote, *patterns, timeout=timeout, env=online())
    except GitError as error:
        raise GitError(error.message, f"Check that `git ls-remote {remote}` works without a prompt.") from error
    refs, default = {}, None
    for value, name in (row.split("\t") for row in rows):
        if not value.startswith("ref: "):
            refs[name.removesuffix("^{}")] = value
        elif name == "HEAD":
            default = value.removeprefix("ref: refs/heads/")
    return Advertised(refs, default)


def fetch(repository: Repository, remote: str, refspecs: Iterable[str], *flags: str, timeout: float = 300) -> None:
    """It brings objects, and moves no ref that a refspec does not name."""
    quiet = ("--quiet", "--no-tags", "--no-prune", "--refmap=", "--no-write-fetch-head", "--no-auto-maintenance")
    command = ("fetch", *quiet, "--no-recurse-submodules", *flags, "--stdin", "--", remote)
    repository.run(*command, stdin=as_lines(refspecs), timeout=timeout, env=online())


def check_out(url: str, ref: str, folder: Path) -> None:
    """One commit's files, into an empty folder. Nothing in them runs, and a symlink becomes a plain file."""
    git(folder, "init", "--quiet", "--template=")
    for setting, value in (("core.symlinks", "false"), ("core.hooksPath", os.devnull)):
        git(folder, "config", setting, value)
    try:
        git(folder, "fetch", "--quiet", "--depth=1", "--no-tags", "--", url, ref, timeout=120, env=online(_PROTOCOLS))
    except GitError as error:
        raise GitError(
            error.message, "Check the URL, your access, and that `ref` is a branch, tag or full id."
        ) from error
    git(folder, "checkout", "--quiet", "--detach", "FETCH_HEAD", env={"GIT_LFS_SKIP_SMUDGE": "1"})


def origin_url(folder: Path) -> str | None:
    """It may hold credentials."""
    try:
        return git(folder, "config", "--get", "remote.origin.url").decode(errors="replace").strip()
    except GitError:
        return None
