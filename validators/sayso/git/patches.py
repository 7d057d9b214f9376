"""What differs between two trees, line by line, the same under any settings and attributes."""

import re
from collections.abc import Mapping
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from sayso.git.command import LONG_TIMEOUT, GitError, git
from sayso.git.objects import RAW_DIFF_FLAGS, FileChange, FileVersion, parse_raw
from sayso.git.repository import Repository

_NO_SETTINGS = {
    "GIT_CONFIG_NOSYSTEM": "1",
    "GIT_ATTR_NOSYSTEM": "1",
    "GIT_CONFIG_COUNT": "0",
    "GIT_CONFIG_PARAMETERS": "",
}
_SHA256_CONFIG = "[core]\nrepositoryformatversion = 1\n[extensions]\nobjectformat = sha256\n"
_PATCH_FLAGS = (
    "-p",
    "-U3",
    "-M",
    "-l2000",
    "--diff-algorithm=myers",
    "--indent-heuristic",
    "--no-textconv",
    "--no-color",
)
_SECTION_START = re.compile(rb"(?m)^diff --git ")
_SHA256_ID_LENGTH = 64


class Patch(NamedTuple):
    """One file's change, with its lines."""

    old: FileVersion
    new: FileVersion
    lines: list[str]  # the hunks, with their `@@` lines
    added: list[str]
    removed: list[str]
    is_binary: bool


def patches(repository: Repository, old: str, new: str, env: Mapping[str, str]) -> list[Patch]:
    """Return a patch for each file that differs between two trees or commits, given by their full ids."""
    output = _diff(repository, old, new, env)
    listing, _, text = output.partition(b"\0\0")
    deltas = []
    if listing:
        deltas = [delta for delta in parse_raw(listing + b"\0") if isinstance(delta, FileChange)]
    _, *sections = _SECTION_START.split(text)
    if sum(_section_count(delta) for delta in deltas) != len(sections):
        raise GitError("`git diff-tree` left out a part of the change.", "Run `git fsck`.")

    result = []
    start = 0
    for delta in deltas:
        end = start + _section_count(delta)
        result.append(_parse_patch(delta, sections[start:end]))
        start = end
    return result


def _diff(repository: Repository, old: str, new: str, env: Mapping[str, str]) -> bytes:
    """Return the raw listing of the changed files, followed by their patches."""
    with TemporaryDirectory() as temporary:
        folder = Path(temporary)
        blank_env = _blank_repository(folder, is_sha256=len(old) == _SHA256_ID_LENGTH)
        blank_env["GIT_OBJECT_DIRECTORY"] = env.get("GIT_OBJECT_DIRECTORY", str(repository.common_dir / "objects"))
        command = ("-c", "core.attributesFile=", "diff-tree", *RAW_DIFF_FLAGS, *_PATCH_FLAGS, old, new)
        return git(folder, *command, env=blank_env, timeout=LONG_TIMEOUT)


def _blank_repository(folder: Path, *, is_sha256: bool) -> dict[str, str]:
    """Make a repository with no settings, and return the environment that points git at it.

    Seen from there, no setting and no attribute can pass text off as binary.
    """
    (folder / "refs").mkdir()
    (folder / "HEAD").write_bytes(b"ref: refs/heads/main\n")
    (folder / "config").write_bytes(_SHA256_CONFIG.encode() if is_sha256 else b"")
    return _NO_SETTINGS | {"GIT_DIR": str(folder), "GIT_CONFIG_GLOBAL": str(folder / "none"), "GIT_DIFF_OPTS": ""}


def _section_count(delta: FileChange) -> int:
    """Return how many `diff --git` sections git prints for a change."""
    old, new = delta
    changes_type = old.mode[:2] != new.mode[:2]  # a mode's first two digits are the type of file
    if old.exists and new.exists and changes_type:
        return 2  # a file that becomes a symlink or a submodule is shown as removed, and then as added
    return 1


def _parse_patch(delta: FileChange, sections: list[bytes]) -> Patch:
    hunks = b""
    is_binary = False
    for section in sections:
        header, _, body = section.partition(b"\n@@")
        if body:
            hunks += b"@@" + body
        if b"\nBinary files " in header:
            is_binary = True
    lines = hunks.decode(errors="backslashreplace").split("\n")[:-1]
    return Patch(
        old=delta.old,
        new=delta.new,
        lines=lines,
        added=[line[1:] for line in lines if line.startswith("+")],
        removed=[line[1:] for line in lines if line.startswith("-")],
        is_binary=is_binary,
    )
