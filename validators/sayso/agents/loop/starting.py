"""Starting a run. Whatever can be known to be wrong is refused before a branch is made."""

from typing import NamedTuple

from sayso.agents.loop import record
from sayso.agents.loop.record import Grants, Run
from sayso.base.errors import UsageError
from sayso.base.state import state_folder
from sayso.gate.policy import Policy
from sayso.git.repository import Repository


class Request(NamedTuple):
    """What the user asks of a new run."""

    task: str
    agent: str
    command: str
    model: str
    base: str
    grants: Grants


def plan(repository: Repository, request: Request) -> Run:
    """Return a run that has neither a branch nor a folder yet."""
    if state_folder().resolve().is_relative_to(repository.top):
        message = f"The worktree and the logs of a run go to {state_folder()}, which is in this checkout."
        raise UsageError("bad-environment", message, "Set SAYSO_STATE_DIR to a folder outside it.")
    if not repository.email:
        fix = "Set `user.name` and `user.email` with `git config`."
        raise UsageError("no-identity", "Git does not know who you are, so the work could not be committed.", fix)
    if request.base == "HEAD" and not repository.resolve("HEAD"):
        raise UsageError("no-commit", "A run starts from a commit, and there is none yet.", "Make a first commit.")
    base = repository.commit(request.base)
    return Run(
        name=record.new_name(request.task),
        task=request.task,
        agent=request.agent,
        command=request.command,
        model=request.model,
        grants=request.grants,
        base=base,
        prefix=Policy(repository, base, request.base).prefix,
    )


def has_uncommitted_work(repository: Repository) -> bool:
    return bool(repository.run("status", "--porcelain", "--ignore-submodules"))
