"""Work out the change: everything since the merge base, uncommitted and untracked work included."""

import hashlib
import os
from contextlib import ExitStack
from functools import cached_property

from sayso.base.errors import CannotTell
from sayso.base.processes import in_background
from sayso.gate.history import read_history
from sayso.gate.policy import Policy
from sayso.git.command import LONG_TIMEOUT
from sayso.git.objects import FileVersion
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
_FIX_SHALLOW = "Fetch the whole history: `git fetch --unshallow`, or in GitHub Actions `fetch-depth: 0`."


class Proposal(ExitStack):
    """A change that is proposed for a base, with the policy by which it is judged.

    Use it in a `with` block, since it holds a snapshot of the working tree. Its paths start at the top of the
    repository.
    """

    def __init__(self, repository: Repository, base: str | None) -> None:
        super().__init__()
        self.repository = repository
        self.base_name = base or _usual_base(repository)
        self.base = repository.commit(_prefer_branch(repository, self.base_name))
        self.merge_base = self._find_merge_base()
        self.wait_for_history = in_background(lambda: read_history(repository, self.merge_base))
        wait_for_policy = in_background(lambda: Policy(repository, self.base, self.base_name))
        with ExitStack() as opened:  # closes the snapshot if the policy cannot be read
            self.snapshot = opened.enter_context(Snapshot(repository))
            self.policy = wait_for_policy()
            self.push(opened.pop_all())

    @cached_property
    def patches(self) -> list[Patch]:
        return patches(self.repository, self.merge_base, self.snapshot.tree, self.snapshot.env)

    @cached_property
    def touched_paths(self) -> set[str]:
        """The path of each changed file, before and after the change."""
        return {patch.old.path for patch in self.patches} | {patch.new.path for patch in self.patches}

    @cached_property
    def project(self) -> Project:
        """The working tree, under the base's settings."""
        return Project.rooted_at(self.policy.root, settings=self.policy.config)

    @cached_property
    def files_before(self) -> list[FileVersion]:
        """The files of the merge base."""
        if self.merge_base == self.base:
            return self.policy.files
        return files_of(self.repository, self.merge_base)

    @cached_property
    def digest(self) -> str:
        """The digest of exactly which content replaces which. Commits and untouched files are no part of it."""
        deltas = self.snapshot.changes_since(self.merge_base, "--no-renames")
        rows = sorted(os.fsencode(f"{new.path}\0{old.mode} {new.mode} {old.blob} {new.blob}\0") for old, new in deltas)
        return hashlib.sha256(b"".join(rows)).hexdigest()

    @cached_property
    def identity(self) -> str:
        """The repository's first commit, which every clone has in common."""
        first = self.repository.text(
            "rev-list", "--max-parents=0", "--first-parent", self.base, "--", timeout=LONG_TIMEOUT
        )
        if self.repository.is_shallow and _names_a_parent(self.repository, first):
            message = "An approval names the first commit, which this shallow clone lacks."
            raise CannotTell("shallow", message, _FIX_SHALLOW)
        return first

    def _find_merge_base(self) -> str:
        repository = self.repository
        merge_base = repository.text("merge-base", self.base, repository.commit("HEAD"), ok=(0, 1))
        if not merge_base:
            fix = _FIX_SHALLOW if repository.is_shallow else "Name the branch that this one started from."
            raise CannotTell("no-merge-base", f"HEAD and {self.base_name} have no commit in common here.", fix)
        return merge_base


def _usual_base(repository: Repository) -> str:
    """Return the short name of the main branch, such as `origin/main`."""
    targets = {}
    for row in repository.lines("for-each-ref", "--format=%(refname) %(symref)", *_USUAL_BASES):
        ref, _, symbolic_target = row.partition(" ")
        targets[ref] = symbolic_target or ref
    for ref in _USUAL_BASES:
        if ref in targets:
            _refs, _namespace, short_name = targets[ref].split("/", 2)
            return short_name
    raise CannotTell("unknown-revision", "There is no main branch to compare with.", "Pass --base REV.")


def _prefer_branch(repository: Repository, name: str) -> str:
    """Return the full ref of the branch with this name, or the name itself if there is no such branch.

    Git prefers a tag to a branch of the same name, and whoever may push a tag could so choose the policy.
    """
    candidates = [f"refs/remotes/{name}", f"refs/heads/{name}"]
    existing = repository.lines("for-each-ref", "--format=%(refname)", *candidates)
    for ref in candidates:
        if ref in existing:
            return ref
    return name


def _names_a_parent(repository: Repository, commit: str) -> bool:
    """Return whether the stored commit has a parent, which a shallow clone hides from `git rev-list`."""
    headers, _, _message = repository.run("cat-file", "commit", commit).partition(b"\n\n")
    return b"\nparent " in headers
