"""The change: everything since the merge base, uncommitted and untracked work included."""

import hashlib
import os
from contextlib import ExitStack
from functools import cached_property

from sayso.base.errors import CannotTell
from sayso.base.processes import in_background
from sayso.gate import history
from sayso.gate.policy import Policy
from sayso.git.objects import Version
from sayso.git.patches import Patch, patches
from sayso.git.repository import Repository
from sayso.git.snapshot import Snapshot, files_of
from sayso.project.project import Project

_USUAL_BASES = (
    "refs/remotes/origin/HEAD",
    "refs/remotes/origin/main",
    "refs/remotes/origin/master",
    "refs/heads/main",
    "refs/heads/master",
)
_DEEPEN = "Fetch the whole history: `git fetch --unshallow`, or in GitHub Actions `fetch-depth: 0`."


class Proposal(ExitStack):
    """Its paths are from the top of the repository."""

    def __init__(self, repository: Repository, base: str | None) -> None:
        super().__init__()
        self.repository, self.base_name = repository, base or _usual_base(repository)
        self.base = repository.commit(_unshadowed(repository, self.base_name))
        self.merge_base = repository.text("merge-base", self.base, repository.commit("HEAD"), ok=(0, 1))
        if not self.merge_base:
            fix = _DEEPEN if repository.is_shallow else "Name the branch that this one started from."
            raise CannotTell("no-merge-base", f"HEAD and {self.base_name} have no commit in common here.", fix)
        self.history = in_background(lambda: history.read(repository, self.merge_base))
        policy = in_background(lambda: Policy(repository, self.base, self.base_name))
        with ExitStack() as opened:
            self.snapshot, self.policy = opened.enter_context(Snapshot(repository)), policy()
            self.push(opened.pop_all())

    @cached_property
    def patches(self) -> list[Patch]:
        return patches(self.repository, self.merge_base, self.snapshot.tree, self.snapshot.env)

    @cached_property
    def project(self) -> Project:
        """The working tree, under the base's settings."""
        return Project.rooted_at(self.policy.root, settings=self.policy.config)

    @cached_property
    def files_before(self) -> list[Version]:
        return self.policy.files if self.merge_base == self.base else files_of(self.repository, self.merge_base)

    @cached_property
    def digest(self) -> str:
        """Of exactly which content replaces which. Commits, and files that it leaves alone, are no part of it."""
        deltas = self.snapshot.since(self.merge_base, "--no-renames")
        rows = sorted(os.fsencode(f"{new.path}\0{old.mode} {new.mode} {old.blob} {new.blob}\0") for old, new in deltas)
        return hashlib.sha256(b"".join(rows)).hexdigest()

    @cached_property
    def identity(self) -> str:
        """The repository's first commit, which every clone has in common."""
        first = self.repository.text("rev-list", "--max-parents=0", "--first-parent", self.base, "--", timeout=600)
        if (
            self.repository.is_shallow
            and b"\nparent " in self.repository.run("cat-file", "commit", first).partition(b"\n\n")[0]
        ):
            raise CannotTell("shallow", "An approval names the first commit, which this shallow clone lacks.", _DEEPEN)
        return first


def _usual_base(repository: Repository) -> str:
    rows = repository.lines("for-each-ref", "--format=%(refname) %(symref)", *_USUAL_BASES)
    known = {name: target or name for name, _, target in (row.partition(" ") for row in rows)}
    if not (found := next((known[name] for name in _USUAL_BASES if name in known), None)):
        raise CannotTell("unknown-revision", "There is no main branch to compare with.", "Pass --base REV.")
    return found.split("/", 2)[2]


def _unshadowed(repository: Repository, name: str) -> str:
    """Git prefers a tag to a branch of the same name, and whoever may push a tag could so choose the policy."""
    branches = [f"refs/remotes/{name}", f"refs/heads/{name}"]
    present = repository.lines("for-each-ref", "--format=%(refname)", *branches)
    return next((ref for ref in branches if ref in present), name)
