"""Fetching from elsewhere, without a prompt."""

import os
from pathlib import Path

from sayso.git import GitError, git

_PROTOCOLS = ("https", "ssh", "file")
_NO_PROMPT = {"GIT_ASKPASS": "", "SSH_ASKPASS_REQUIRE": "never", "GCM_INTERACTIVE": "never"}


def check_out(url: str, ref: str, folder: Path) -> None:
    """One commit's files, into an empty folder. Nothing in them runs, and a symlink becomes a plain file."""
    allowed = os.environ.get("GIT_ALLOW_PROTOCOL", ":".join(_PROTOCOLS)).split(":")
    online = _NO_PROMPT | {"GIT_ALLOW_PROTOCOL": ":".join(name for name in _PROTOCOLS if name in allowed)}
    git(folder, "init", "--quiet", "--template=")
    for setting, value in (("core.symlinks", "false"), ("core.hooksPath", os.devnull)):
        git(folder, "config", setting, value)
    try:
        git(folder, "fetch", "--quiet", "--depth=1", "--no-tags", "--", url, ref, timeout=120, env=online)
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
