"""Look at someone else's branch as the remote has it now, and leave the user's own files alone."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from sayso.base.errors import UsageError
from sayso.gate.base import find_base
from sayso.gate.proposal import Proposal, open_proposal
from sayso.git import remote
from sayso.git.command import LONG_TIMEOUT, NO_HOOKS
from sayso.git.repository import Repository


@contextmanager
def visit_branch(repository: Repository, name: str, base_name: str | None, remote_name: str) -> Iterator[Proposal]:
    """Fetch a branch or a numbered pull request and its base, and yield its change from a temporary worktree."""
    commit = _fetch_branch(repository, name, remote_name)
    base_name = _fetch_base(repository, base_name, remote_name)
    with TemporaryDirectory() as temporary:
        top = Path(temporary, "sayso-visit")
        env = remote.online_environment() | {"GIT_LFS_SKIP_SMUDGE": "1"}
        repository.run(*NO_HOOKS, "worktree", "add", "--detach", str(top), commit, env=env, timeout=LONG_TIMEOUT)
        try:
            folder = top / repository.prefix_of(repository.folder)
            with open_proposal(Repository(folder if folder.is_dir() else top), base_name) as proposal:
                yield proposal
        finally:
            repository.run("worktree", "remove", "--force", str(top), timeout=LONG_TIMEOUT)


def _fetch_branch(repository: Repository, name: str, remote_name: str) -> str:
    """Fetch the branch, or else the pull request with this number, and return its last commit."""
    name = name.removeprefix(f"{remote_name}/")
    branch = f"refs/heads/{name}"
    pull_request = f"refs/pull/{name.removeprefix('#')}/head"
    commits = remote.list_refs(repository, remote_name, branch, pull_request).refs
    if branch in commits:
        tracking = f"refs/remotes/{remote_name}/{name}"
        remote.fetch(repository, remote_name, [f"+{branch}:{tracking}"])
        return repository.commit(tracking)
    if pull_request in commits:
        remote.fetch(repository, remote_name, [commits[pull_request]])
        return commits[pull_request]
    fix = "Check the name. For work that is only here, switch to it and name no branch."
    raise UsageError("usage", f"{remote_name} has no branch or pull request `{name}`.", fix)


def _fetch_base(repository: Repository, base_name: str | None, remote_name: str) -> str:
    """Bring the base up to date, and return its name. An old one would make others' work a part of the change."""
    name = (base_name or find_base(repository, None).name).removeprefix(f"{remote_name}/")
    branch = f"refs/heads/{name}"
    if branch not in remote.list_refs(repository, remote_name, branch).refs:
        return find_base(repository, base_name).commit
    remote.fetch(repository, remote_name, [f"+{branch}:refs/remotes/{remote_name}/{name}"])
    return f"{remote_name}/{name}"
