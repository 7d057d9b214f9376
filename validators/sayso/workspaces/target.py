"""Finding what work is judged against: the main branch, as the remote reports it now."""

from collections import defaultdict
from typing import NamedTuple

from sayso.base.errors import CannotTell, UsageError
from sayso.git import remote
from sayso.git.command import GitError
from sayso.git.repository import Repository
from sayso.workspaces.inventory import HEADS, Branch

_USUAL_MAIN_NAMES = ("main", "master", "trunk")
_NO_REMOTE = ("", ".")  # a branch has no upstream, or a local one


class Target(NamedTuple):
    """The branch that work is to be integrated into. The rest of this package calls it main."""

    name: str | None  # that of the remote; None when the local branch is taken at its word
    branch: str | None
    sha: str | None


class Remotes(NamedTuple):
    """The remotes that matter for every branch."""

    main: str  # the one that has main
    fork: str | None  # `origin`, if main follows another: branches are pushed there, whether or not they track it


class RemoteState(NamedTuple):
    """Where main is, and what the remotes hold of the local branches."""

    target: Target
    pushed: dict[str, list[str]]  # by local branch, the commits that its namesakes and its upstream are at
    unreachable: dict[str, str]  # by local branch, why its upstream could not be read
    published: list[str]  # the tips of the remote's branches that are here too

    @classmethod
    def unknown(cls, remote_name: str | None, into: str) -> "RemoteState":
        """Return the state for when main could not be found."""
        target = Target(name=remote_name, branch=into or None, sha=None)
        return cls(target=target, pushed={}, unreachable={}, published=[])


def read_local_state(repository: Repository, branches: list[Branch], into: str) -> RemoteState:
    """Take a local branch for main, in a repository that has no remote."""
    if repository.lines("remote"):
        raise UsageError("usage", "--local is for a repository that has no remote.", "Leave it out.")
    tips = {branch.name: branch.sha for branch in branches}
    candidates = (into,) if into else _USUAL_MAIN_NAMES
    for name in candidates:
        if name in tips:
            target = Target(name=None, branch=name, sha=tips[name])
            return RemoteState(target=target, pushed={}, unreachable={}, published=[])
    raise UsageError("usage", f"There is no branch `{candidates[0]}`.", "Name the branch with --into.")


def choose_remotes(repository: Repository, branches: list[Branch], wanted: str, into: str) -> Remotes:
    """Return the remote that was asked for, else the one that the local main follows, else the usual one."""
    if wanted:
        return Remotes(main=remote.choose(repository, wanted), fork=None)
    names = repository.lines("remote")
    if len(names) == 1:
        return Remotes(main=names[0], fork=None)
    followed = {branch.name: branch.remote for branch in branches if branch.remote in names}
    candidates = [into] if into else [*_recorded_default_branches(repository, names), *_USUAL_MAIN_NAMES]
    for candidate in candidates:
        if candidate in followed:
            is_fork = followed[candidate] != "origin" and "origin" in names
            return Remotes(main=followed[candidate], fork="origin" if is_fork else None)
    return Remotes(main=remote.choose(repository), fork=None)


def _recorded_default_branches(repository: Repository, remote_names: list[str]) -> list[str]:
    """Return the default branch of each remote for which git has noted one, with that of `origin` first."""
    defaults = []
    for name in sorted(remote_names, key=lambda name: name != "origin"):
        prefix = f"refs/remotes/{name}/"
        target = repository.text("symbolic-ref", "--quiet", f"{prefix}HEAD", ok=(0, 1))
        if target:
            defaults.append(target.removeprefix(prefix))
    return defaults


def read_remote_state(
    repository: Repository, branches: list[Branch], remotes: Remotes, into: str, timeout: float
) -> RemoteState:
    """Ask the remotes where main and these branches are, and fetch the commits that are not here yet."""
    remote_name = remotes.main
    refs, default_branch = remote.list_refs(repository, remote_name, "HEAD", f"{HEADS}*", timeout=timeout)
    main_name = into or default_branch or ""
    main_ref = HEADS + main_name
    if main_ref not in refs:
        problem = f"has no branch `{into}`" if into else "names no default branch"
        raise CannotTell("no-main", f"The remote {remote_name} {problem}.", "Name its branch with --into.")

    pushed = {}
    needed_refs = {main_ref}
    for branch in branches:
        counterparts = _counterparts(branch, remote_name, refs, main_ref)
        pushed[branch.name] = [refs[ref] for ref in counterparts]
        needed_refs.update(counterparts)
    present = repository.existing_objects(refs.values())
    missing_refs = {ref for ref in needed_refs if refs[ref] not in present}
    if repository.is_shallow:
        remote.fetch(repository, remote_name, missing_refs | {main_ref}, "--unshallow")
    elif missing_refs:
        remote.fetch(repository, remote_name, missing_refs)

    target = Target(name=remote_name, branch=main_name, sha=refs[main_ref])
    state = RemoteState(target=target, pushed=pushed, unreachable={}, published=sorted(present))
    for other_remote, tracking in _branches_by_other_remote(branches, remotes).items():
        try:
            _add_other_remote(repository, state, other_remote, tracking, timeout)
        except GitError as error:
            for branch in tracking:
                state.unreachable[branch.name] = error.message
    return state


def _branches_by_other_remote(branches: list[Branch], remotes: Remotes) -> dict[str, list[Branch]]:
    """Return, for each remote but that of main, the branches that may have work there."""
    by_remote = defaultdict(list)
    for branch in branches:
        if branch.remote not in (remotes.main, *_NO_REMOTE):
            by_remote[branch.remote].append(branch)
    if remotes.fork:
        by_remote[remotes.fork] = branches
    return by_remote


def _add_other_remote(
    repository: Repository, state: RemoteState, remote_name: str, branches: list[Branch], timeout: float
) -> None:
    """Add to `state.pushed` where these branches are on another remote, such as a fork."""
    main_ref = f"{HEADS}{state.target.branch}"
    refs = remote.list_refs(repository, remote_name, f"{HEADS}*", timeout=timeout).refs
    counterparts = {branch.name: _counterparts(branch, remote_name, refs, main_ref) for branch in branches}
    present = repository.existing_objects(refs.values())
    missing_refs = {ref for its_refs in counterparts.values() for ref in its_refs if refs[ref] not in present}
    if missing_refs:
        remote.fetch(repository, remote_name, missing_refs)
    for name, its_refs in counterparts.items():
        state.pushed[name] += [refs[ref] for ref in its_refs]


def _counterparts(branch: Branch, remote_name: str, refs: dict[str, str], main_ref: str) -> list[str]:
    """Return those of a remote's refs that are the branch's namesake or its upstream. Main is never one of them."""
    candidates = {HEADS + branch.name}
    if branch.remote == remote_name:
        candidates.add(branch.upstream)
    return sorted(ref for ref in candidates if ref in refs and ref != main_ref)
