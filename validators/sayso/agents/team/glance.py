"""The line for a prompt, within a time limit. As a program, this fetches the team for the next prompt."""

import sys
import time
from contextlib import suppress
from pathlib import Path

from sayso.agents.team import line, pointer, work
from sayso.agents.team.desk import Desk
from sayso.agents.team.reading import read_roster
from sayso.agents.team.talking import refresh
from sayso.base import processes
from sayso.base.errors import CannotTell, SaysoError
from sayso.git.command import GitTimeoutError
from sayso.git.repository import Repository


def line_within(folder: Path, seconds: float) -> str:
    """Return the line. If the remote does not answer in time, it tells what was last known, and how old that is."""
    try:
        return _line(Repository(folder), seconds)
    except SaysoError as error:
        return pointer.nothing_known(error)


def _line(repository: Repository, seconds: float) -> str:
    own_paths = processes.in_background(lambda: set(work.changed_paths(repository).paths))
    try:
        roster = refresh(repository, seconds)
        age = None
    except CannotTell as error:
        if isinstance(error, GitTimeoutError):
            # Or a remote that is always a little too slow would never be heard.
            processes.start_detached(__name__, repository.top)
        desk = Desk(repository)
        me = desk.required_membership()
        memory = desk.memory()
        roster = read_roster(desk.transport(me), me, memory)
        age = time.time() - memory.fetched_at
    return line.describe(roster, own_paths(), age=age)


def _fetch_patiently(top: Path) -> None:
    with suppress(SaysoError):
        refresh(Repository(top))


if __name__ == "__main__":
    _fetch_patiently(Path(sys.argv[1]))
