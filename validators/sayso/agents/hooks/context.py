"""What one call of the hook works with: the agent, its event, the project's settings, and warnings for the user."""

from pathlib import Path
from typing import TYPE_CHECKING

from sayso import git
from sayso.agents.vendors.agent import Agent
from sayso.agents.vendors.events import Event
from sayso.base import config
from sayso.base.errors import SaysoError

if TYPE_CHECKING:
    from sayso.agents.hooks.session import Session


class HookContext:
    """One event, and the project in which it happened. Faults are added to `warnings`."""

    def __init__(self, agent: Agent, event: Event, folder: Path, warnings: list[str]) -> None:
        self.agent = agent
        self.event = event
        self.warnings = warnings
        self.folder = folder.resolve()
        self.top = git.find_top(self.folder)
        self.root = config.find_root(self.folder, self.top)
        try:
            self.config = config.load(self.root)
        except SaysoError as error:
            self.config = config.Config()  # the guard goes on, with its own table
            warnings.append(explain(error))

    @property
    def hooks_are_on(self) -> bool:
        return self.config.hooks_are_on

    def session(self) -> "Session":
        """Return what the hook remembers of the session that the event belongs to."""
        from sayso.agents.hooks.session import Session

        return Session(self.root, f"{self.agent.name} {self.event.session}")


def explain(error: Exception) -> str:
    """Return an error as a warning for the user."""
    if isinstance(error, SaysoError):
        return f"{error.message} {error.fix}"
    if isinstance(error, RecursionError):
        return "The event, or a file that it names, is nested too deeply to be judged."
    return f"{type(error).__name__}: {error}."
