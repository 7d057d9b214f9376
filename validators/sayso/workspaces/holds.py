"""Holds say who is using a workspace, for what, and until when. Git cannot, since agents often share one identity."""

import json
import time
from pathlib import Path
from typing import NamedTuple

from sayso.base import durations
from sayso.base.errors import SaysoError, UsageError
from sayso.base.files import write_atomically
from sayso.base.json_output import to_json
from sayso.base.stored import parse_stored
from sayso.git.repository import Repository
from sayso.workspaces import inventory

FORMAT = 1
LOCK = "holds"


class Hold(NamedTuple):
    """A named, expiring claim on a workspace, which keeps it from being removed."""

    branch: str | None
    worktree: str | None
    name: str
    purpose: str
    expires: str
    released_at: str | None = None  # the commit that the workspace was at

    @property
    def is_active(self) -> bool:
        """Whether it has neither been released nor expired."""
        return not self.released_at and self.expires > durations.timestamp()

    def covers(self, branches: set[str], worktrees: set[str]) -> bool:
        """Return whether it is on one of these branches or worktrees."""
        return self.branch in branches or self.worktree in worktrees


class HoldsReport(NamedTuple):
    """What `sayso hold` reports."""

    holds: list[Hold]


class HoldTarget(NamedTuple):
    """A workspace as a hold names it, with the commit that it is at."""

    branch: str | None
    worktree: str | None
    sha: str

    def is_held_by(self, hold: Hold) -> bool:
        if self.worktree and hold.worktree:
            return hold.worktree == self.worktree
        return hold.branch == self.branch


def find_target(repository: Repository, given: str | None = None) -> HoldTarget:
    """Return the workspace that a branch name or a path stands for; by default, the current one."""
    existing = inventory.take_inventory(repository)
    for branch in existing.branches:
        if branch.name == given:
            paths = [str(worktree.path) for worktree in existing.worktrees if worktree.branch == given]
            return HoldTarget(branch=given, worktree=paths[0] if paths else None, sha=branch.sha)
    folder = (repository.folder / given).resolve() if given else repository.top
    for worktree in existing.worktrees:
        if worktree.path.resolve() == folder:
            return HoldTarget(branch=worktree.branch, worktree=str(worktree.path), sha=worktree.sha)
    raise inventory.no_such_workspace(given)


def read(repository: Repository) -> list[Hold]:
    """Return all stored holds, including those that were released or have expired."""
    file = _file(repository)
    try:
        holds = parse_stored(file.read_bytes(), FORMAT, lambda stored: [Hold(**hold) for hold in stored["holds"]])
    except FileNotFoundError:
        return []
    except OSError:
        holds = None
    if holds is not None:
        return holds
    fix = "Upgrade Sayso; or delete it, and have everyone hold their workspace again."
    raise UsageError("bad-stored-file", f"{file} is damaged, or from a later release.", fix)


def place(repository: Repository, space: HoldTarget, name: str, purpose: str, span: float) -> Hold:
    """Hold a workspace for `span` seconds, or renew the hold of that name. A renewal never shortens a hold."""
    with repository.locked(LOCK):
        holds = read(repository)
        on_workspace = [hold for hold in holds if space.is_held_by(hold)]
        renewed = [hold for hold in on_workspace if hold.name == name]
        expires = durations.timestamp(time.time() + span)
        for hold in renewed:
            if hold.is_active:
                expires = max(expires, hold.expires)
        if renewed and not purpose:
            purpose = renewed[0].purpose
        new_hold = Hold(branch=space.branch, worktree=space.worktree, name=name, purpose=purpose, expires=expires)
        ended = [hold for hold in on_workspace if not hold.is_active]
        kept = [hold for hold in holds if hold not in renewed and hold not in ended]
        _write(repository, [*kept, new_hold])
    return new_hold


def release(repository: Repository, space: HoldTarget, name: str) -> Hold:
    """End the hold of that name, and note the commit at which the workspace was left."""
    with repository.locked(LOCK):
        holds = read(repository)
        unreleased = [hold for hold in holds if space.is_held_by(hold) and not hold.released_at]
        matching = [hold for hold in unreleased if hold.name == name]
        if len(matching) != 1:
            holders = ", ".join(hold.name for hold in unreleased)
            message = f"It is held by {holders}." if unreleased else "Nobody holds that workspace."
            raise SaysoError("not-held", message, "Pass --name with your hold's name. `sayso hold --list` shows all.")
        [own_hold] = matching
        released = own_hold._replace(released_at=space.sha)
        holds[holds.index(own_hold)] = released
        _write(repository, holds)
    return released


def _file(repository: Repository) -> Path:
    return repository.sayso_folder / "holds.json"


def _write(repository: Repository, holds: list[Hold]) -> None:
    stored = {"version": FORMAT, "holds": to_json(holds)}
    write_atomically(_file(repository), json.dumps(stored, indent=2).encode())
