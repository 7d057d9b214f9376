"""What Sayso keeps of a run, so that it can be resumed: a folder in the user's state folder."""

import json
import os
import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from sayso.agents.sandbox.tidying import remove_folder
from sayso.base.errors import SaysoError, UsageError
from sayso.base.files import write_atomically
from sayso.base.state import private_folder
from sayso.base.stored import parse_stored
from sayso.base.wording import name_a_few

FORMAT = 1
BRANCH_PREFIX = "sayso/"

_FILE = "run.json"
_WORDS_IN_NAME = 4
_LONGEST_WORDS = 32


@dataclass
class Grants:
    """The options that widen a run's sandbox, as the user gave them. A key is only named."""

    hosts: list[str] = field(default_factory=list)
    keys: list[str] = field(default_factory=list)
    variables: list[str] = field(default_factory=list)
    readable: list[str] = field(default_factory=list)

    def add(self, more: "Grants") -> None:
        self.hosts += more.hosts
        self.keys += more.keys
        self.variables += more.variables
        self.readable += more.readable


@dataclass
class Run:
    """One task, who works on it, and how far they are."""

    name: str
    task: str
    agent: str  # a name in the table of agents, or "" with a `command`
    command: str
    model: str
    grants: Grants
    base: str  # the commit that it started from
    prefix: str  # of the project's folder in the worktree
    old_errors: list[str] | None = None  # those that `sayso check` finds in the base
    rounds: int = 0  # that have begun
    session: str = ""  # the agent's id for its conversation
    failures: str = ""  # of the last round that was judged, as the agent is told them
    is_ready: bool = False

    @property
    def branch(self) -> str:
        return BRANCH_PREFIX + self.name

    @property
    def worker(self) -> str:
        """The name of the agent in the evidence."""
        return self.agent or os.environ.get("SAYSO_AGENT") or "command"

    @property
    def folder(self) -> Path:
        return private_folder("runs") / self.name

    @property
    def worktree(self) -> Path:
        return private_folder("worktrees") / self.name

    @property
    def root(self) -> Path:
        return self.worktree / self.prefix

    @property
    def scratch(self) -> Path:
        """The agent's home and temporary files. Its conversation is in there."""
        return self.folder / "scratch"

    @property
    def repositories_folder(self) -> Path:
        """Where the git repositories are kept that commands have made."""
        return self.folder / "repositories"

    def save(self) -> None:
        self.folder.mkdir(exist_ok=True)
        write_atomically(self.folder / _FILE, json.dumps({"version": FORMAT, **asdict(self)}, indent=2).encode())

    @contextmanager
    def claimed(self) -> Iterator[None]:
        """Keep every other Sayso from driving this run."""
        from filelock import FileLock, Timeout

        try:
            lock = FileLock(self.folder / "run.lock").acquire(blocking=False)
        except Timeout as error:
            raise SaysoError("busy", f"The run {self.name} is still going.", "Wait for it, or stop it.") from error
        with lock:
            yield


def new_name(task: str) -> str:
    """Return a name for a run, which its branch and its folders bear."""
    words = re.findall(r"[a-z0-9]+", task.lower())[:_WORDS_IN_NAME]
    opening = "-".join(words)[:_LONGEST_WORDS].strip("-") or "task"
    return f"{opening}-{os.urandom(4).hex()}"


def load(given: str) -> Run:
    """Return the run with this name or branch."""
    name = given.strip().removeprefix(BRANCH_PREFIX)
    if name not in _names():
        known = name_a_few([name for name in _names() if _has_worktree(name)], most=10) or "none"
        raise UsageError("no-such-run", f"There is no run `{given}`.", f"The runs with a worktree are: {known}.")
    file = private_folder("runs") / name / _FILE
    with suppress(OSError):
        run = parse_stored(file.read_bytes(), FORMAT, _run_from)
        if run:
            return run
    fix = f"Upgrade Sayso. Or start a new run from its work, with `--base {BRANCH_PREFIX}{name}`."
    raise UsageError("bad-stored-file", f"{file} is damaged, or from a later release.", fix)


def remove_unused_scratch() -> None:
    """Delete the agent's home of each run whose worktree has been cleared up. Its logs stay."""
    for name in _names():
        if not _has_worktree(name):
            remove_folder(private_folder("runs") / name / "scratch")


def _run_from(fields: dict[str, Any]) -> Run:
    grants = Grants(**fields.pop("grants"))
    return Run(grants=grants, **fields)


def _names() -> list[str]:
    return [file.parent.name for file in private_folder("runs").glob(f"*/{_FILE}")]


def _has_worktree(name: str) -> bool:
    return (private_folder("worktrees") / name).exists()
