"""What may differ between two clones of one commit: where history ends, and which objects they have."""

import os
from collections.abc import Collection
from pathlib import Path
from typing import NamedTuple

from sayso.git.command import LONG_TIMEOUT, git

_PLACES = ("shallow", "info/grafts", "objects", "index")


class Clone(NamedTuple):
    """A clone, seen from one of its worktrees. Replace refs are not among its traits, as git is told to ignore them."""

    head: str  # empty before the first commit
    shallow_boundary: str  # the commits at which a shallow clone ends
    grafts: str  # the commits that are given other parents
    objects_folder: str
    packs: list[str]
    index_file: str

    @property
    def ancestry(self) -> str:
        """A text that two clones share if each commit has the same parents in both."""
        return f"{self.shallow_boundary}\0{self.grafts}"

    @property
    def holdings(self) -> str:
        """A text that is this clone's alone, and that changes when it gains or loses a pack."""
        return f"{self.objects_folder}\0{self.packs}"

    @property
    def has_promisor_packs(self) -> bool:
        """Whether some objects came from a remote that has only promised others."""
        return any(pack.endswith(".promisor") for pack in self.packs)


NO_CLONE = Clone(head="", shallow_boundary="", grafts="", objects_folder="", packs=[], index_file="")


def read_clone(top: Path) -> Clone:
    """Return the state of the clone, or raise `GitError`."""
    questions = [word for place in _PLACES for word in ("--git-path", place)]
    output = git(top, "rev-parse", *questions, "--verify", "--quiet", "HEAD", ok=(0, 1))
    shallow_file, grafts_file, objects_folder, index_file, head, *_ = os.fsdecode(output).split("\n")
    return Clone(
        head=head,
        shallow_boundary=_text_or_nothing(top / shallow_file),
        grafts=_text_or_nothing(top / grafts_file),
        objects_folder=os.path.realpath(top / objects_folder),
        packs=_packs_in(top / objects_folder / "pack"),
        index_file=str(top / index_file),
    )


def missing_objects(top: Path, objects: Collection[str], *, is_partial: bool) -> set[str]:
    """Return those of the objects that the clone lacks, or raise `GitError`."""
    if not objects:
        return set()
    listing = ("cat-file", "--buffer", "--batch-check=%(objectname)")
    if is_partial:  # to ask it for an object that it lacks would be to ask for a fetch
        output = git(top, *listing, "--batch-all-objects", "--unordered", timeout=LONG_TIMEOUT)
        return set(objects).difference(output.decode().split())
    request = "\n".join([*objects, ""]).encode()
    rows = git(top, *listing, stdin=request, timeout=LONG_TIMEOUT).decode().splitlines()
    return {row.removesuffix(" missing") for row in rows if row.endswith(" missing")}


def _text_or_nothing(file: Path) -> str:
    try:
        return file.read_text(errors="replace")
    except OSError:
        return ""


def _packs_in(folder: Path) -> list[str]:
    try:
        return sorted(name for name in os.listdir(folder) if name.endswith((".pack", ".promisor")))
    except OSError:
        return []
