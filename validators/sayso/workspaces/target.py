"""What work is judged against: a branch as the remote reports it now."""

from typing import NamedTuple

from sayso.base.errors import CannotTell, UsageError
from sayso.git import remote
from sayso.git.command import GitError
from sayso.git.repository import Repository
from sayso.workspaces.inventory import HEADS, Branch

_USUAL_NAMES = ("main", "master", "trunk")


class Target(NamedTuple):
    name: str | None  # of the remote. None when the local branch is taken at its word
    branch: str | None
    sha: str | None


class Observation(NamedTuple):
    target: Target
    pushed: dict[str, list[str]]  # by local branch, where its namesakes and its upstream are
    unreachable: dict[str, str]  # by local branch, why its upstream could not be read
    published: list[str]  # the tips of the remote's branches that are here too


def locally(repository: Repository, branches: list[Branch], into: str) -> Observation:
    if repository.lines("remote"):
        raise UsageError("usage", "--local is for a repository that has no remote.", "Leave it out.")
    tips = {branch.name: branch.sha for branch in branches}
    name = into or next((name for name in _USUAL_NAMES if name in tips), "")
    if name not in tips:
        raise UsageError("usage", f"There is no branch `{name or 'main'}`.", "Name the branch with --into.")
    return Observation(Target(None, name, tips[name]), {}, {}, [])


def remotely(repository: Repository, branches: list[Branch], name: str, into: str, timeout: float) -> Observation:
    refs, default = remote.ask(repository, name, "HEAD", f"{HEADS}*", timeout=timeout)
    if (main := HEADS + (into or default or "")) not in refs:
        lacks = f"has no branch `{into}`" if into else "names no default branch"
        raise CannotTell("no-main", f"The remote {name} {lacks}.", "Name its branch with --into.")
    pushed = {branch.name: _counterparts(branch, name, refs, main) for branch in branches}
    present = repository.present(refs.values())
    wanted = {ref for found in pushed.values() for ref in found} | {main}
    missing = {ref for ref in wanted if refs[ref] not in present}
    if repository.is_shallow:
        remote.fetch(repository, name, missing | {main}, "--unshallow")
    elif missing:
        remote.fetch(repository, name, missing)
    tips = {branch: [refs[ref] for ref in found] for branch, found in pushed.items()}

    unreachable: dict[str, str] = {}
    for other in {branch.remote for branch in branches} - {name, ".", ""}:
        forked = [branch for branch in branches if branch.remote == other]
        try:
            theirs = remote.ask(repository, other, f"{HEADS}*", timeout=timeout).refs
            for branch in forked:
                for ref in _counterparts(branch, other, theirs, main):
                    tips[branch.name].append(theirs[ref])
                    if not repository.present([theirs[ref]]):
                        remote.fetch(repository, other, [ref])
        except GitError as error:
            unreachable |= {branch.name: error.message for branch in forked}
    return Observation(Target(name, main.removeprefix(HEADS), refs[main]), tips, unreachable, sorted(present))


def _counterparts(branch: Branch, name: str, refs: dict[str, str], main: str) -> list[str]:
    candidates = {HEADS + branch.name, branch.upstream if branch.remote == name else ""} - {main}
    return sorted(candidates & refs.keys())
