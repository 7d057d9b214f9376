"""Holds: who is using a workspace, for what, and until when. Agents often share one git identity."""

import json
import time
from pathlib import Path
from typing import NamedTuple

from sayso.base import durations
from sayso.base import json_output as records
from sayso.base.errors import SaysoError, UsageError
from sayso.base.files import write_atomically
from sayso.git.repository import Repository
from sayso.workspaces import inventory

FORMAT = 1
LOCK = "holds"


class Hold(NamedTuple):
    branch: str | None
    worktree: str | None
    name: str
    purpose: str
    expires: str
    released_at: str | None = None  # the commit that the workspace was at

    @property
    def stands(self) -> bool:
        return not self.released_at and self.expires > durations.timestamp()

    def covers(self, branches: set[str], worktrees: set[str]) -> bool:
        return self.branch in branches or self.worktree in worktrees


class Holds(NamedTuple):
    holds: list[Hold]


class Workspace(NamedTuple):
    branch: str | None
    worktree: str | None
    sha: str

    def is_held_by(self, hold: Hold) -> bool:
        return hold.worktree == self.worktree if self.worktree and hold.worktree else hold.branch == self.branch


def workspace(repository: Repository, given: str | None = None) -> Workspace:
    """The one that a branch or a path names; by default, the current one."""
    found = inventory.take(repository)
    for branch in found.branches:
        if branch.name == given:
            places = (str(worktree.path) for worktree in found.worktrees if worktree.branch == given)
            return Workspace(given, next(places, None), branch.sha)
    place = (repository.folder / given).resolve() if given else repository.top
    for worktree in found.worktrees:
        if worktree.path.resolve() == place:
            return Workspace(worktree.branch, str(worktree.path), worktree.sha)
    raise UsageError("usage", f"`{given}` is no branch and no worktree.", "`sayso consolidate` lists them.")


def read(repository: Repository) -> list[Hold]:
    file = _file(repository)
    try:
        stored = json.loads(file.read_bytes())
        if stored["version"] == FORMAT:
            return [Hold(**hold) for hold in stored["holds"]]
    except FileNotFoundError:
        return []
    except (OSError, ValueError, KeyError, TypeError):
        pass
    fix = "Upgrade Sayso; or delete it, and have everyone hold their workspace again."
    raise UsageError("bad-stored-file", f"{file} is damaged, or from a later release.", fix)


def place(repository: Repository, space: Workspace, name: str, purpose: str, span: float) -> Hold:
    """Hold it, or renew the hold of that name. A renewal never shortens a hold."""
    with repository.locked(LOCK):
        holds = read(repository)
        mine = [hold for hold in holds if hold.name == name and space.is_held_by(hold)]
        expires = max([durations.timestamp(time.time() + span), *(hold.expires for hold in mine if hold.stands)])
        new = Hold(space.branch, space.worktree, name, purpose or next((hold.purpose for hold in mine), ""), expires)
        ended = [hold for hold in holds if space.is_held_by(hold) and not hold.stands]
        _write(repository, [*(hold for hold in holds if hold not in (*mine, *ended)), new])
    return new


def release(repository: Repository, space: Workspace, name: str) -> Hold:
    with repository.locked(LOCK):
        holds = read(repository)
        there = [hold for hold in holds if space.is_held_by(hold) and not hold.released_at]
        mine = [hold for hold in there if hold.name == name]
        if len(mine) != 1:
            holders = ", ".join(hold.name for hold in there)
            message = f"It is held by {holders}." if there else "Nobody holds that workspace."
            raise SaysoError("not-held", message, "Pass --name with your hold's name. `sayso hold --list` shows all.")
        released = mine[0]._replace(released_at=space.sha)
        _write(repository, [released if hold in mine else hold for hold in holds])
    return released


def _file(repository: Repository) -> Path:
    return repository.own / "holds.json"


def _write(repository: Repository, holds: list[Hold]) -> None:
    write_atomically(
        _file(repository), json.dumps({"version": FORMAT, "holds": records.to_json(holds)}, indent=2).encode()
    )
