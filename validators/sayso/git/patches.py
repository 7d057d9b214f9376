"""What differs between two trees, line by line, the same under any settings and attributes."""

import re
from collections.abc import Mapping
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from sayso.git.command import GitError, git
from sayso.git.objects import RAW, Delta, Version, parse_raw
from sayso.git.repository import Repository

_UNSET = {"GIT_CONFIG_NOSYSTEM": "1", "GIT_ATTR_NOSYSTEM": "1", "GIT_CONFIG_COUNT": "0", "GIT_CONFIG_PARAMETERS": ""}
_SHA256 = "[core]\nrepositoryformatversion = 1\n[extensions]\nobjectformat = sha256\n"
_FLAGS = ("-p", "-U3", "-M", "-l2000", "--diff-algorithm=myers", "--indent-heuristic", "--no-textconv", "--no-color")
_SECTION = re.compile(rb"(?m)^diff --git ")


class Patch(NamedTuple):
    old: Version
    new: Version
    lines: list[str]  # the hunks, with their `@@` lines
    added: list[str]
    removed: list[str]
    is_binary: bool


def patches(repository: Repository, old: str, new: str, env: Mapping[str, str]) -> list[Patch]:
    with TemporaryDirectory() as empty:
        objects = {"GIT_OBJECT_DIRECTORY": env.get("GIT_OBJECT_DIRECTORY", str(repository.common / "objects"))}
        plain = _blank_repository(Path(empty), is_sha256=len(old) == 64) | objects
        output = git(
            Path(empty), "-c", "core.attributesFile=", "diff-tree", *RAW, *_FLAGS, old, new, env=plain, timeout=600
        )
    listing, _, text = output.partition(b"\0\0")
    deltas = [delta for delta in parse_raw(listing + b"\0") if isinstance(delta, Delta)] if listing else []
    sections = _SECTION.split(text)[1:]
    # A file that becomes a symlink or a submodule is shown as removed, and then as added.
    counts = [1 + (before.exists and after.exists and before.mode[:2] != after.mode[:2]) for before, after in deltas]
    if sum(counts) != len(sections):
        raise GitError("`git diff-tree` left out a part of the change.", "Run `git fsck`.")
    rest = iter(sections)
    return [_patch(delta, [next(rest) for _ in range(count)]) for delta, count in zip(deltas, counts, strict=True)]


def _blank_repository(folder: Path, *, is_sha256: bool) -> dict[str, str]:
    """Seen from there, no setting and no attribute can pass text off as binary."""
    (folder / "refs").mkdir()
    (folder / "HEAD").write_bytes(b"ref: refs/heads/main\n")
    (folder / "config").write_bytes(_SHA256.encode() * is_sha256)
    return _UNSET | {"GIT_DIR": str(folder), "GIT_CONFIG_GLOBAL": str(folder / "none"), "GIT_DIFF_OPTS": ""}


def _patch(delta: Delta, sections: list[bytes]) -> Patch:
    heads, bodies = zip(*(section.partition(b"\n@@")[::2] for section in sections), strict=True)
    lines = b"".join(b"@@" + body for body in bodies if body).decode(errors="backslashreplace").split("\n")[:-1]
    added, removed = ([line[1:] for line in lines if line.startswith(sign)] for sign in "+-")
    return Patch(*delta, lines, added, removed, any(b"\nBinary files " in head for head in heads))
