"""The protocol of a coding agent: all that `install`, `doctor` and the hook need to know about one."""

import os
from abc import ABC, abstractmethod
from collections.abc import Collection, Iterable, Mapping
from pathlib import Path
from typing import Any, ClassVar, NamedTuple, Protocol

from sayso.agents.vendors.concerns import Concern, Surroundings
from sayso.agents.vendors.events import Answer, Event, Moment, Payload, Reply
from sayso.agents.vendors.headless import Headless
from sayso.agents.vendors.hook_calls import HOOK_COMMAND, never_failing
from sayso.base.files import TextFile
from sayso.base.values import value_at

AGENTS_MD = "AGENTS.md"
SHARED_SKILLS = ".agents/skills"

SERVER = {"command": "sayso", "args": ["mcp"]}
STDIO_SERVER = {"type": "stdio", **SERVER}

HOOK_SECONDS = 30
# Some agents load no hook from a file that does not state the version of its format.
VERSION_KEY = "version"
VERSION = 1


class Entry(NamedTuple):
    """A value that Sayso wants in one of an agent's settings files."""

    path: str
    at: list[str]  # the keys that lead to the value; for an item, to its list
    value: Any
    is_item: bool = False


class ImportLine(NamedTuple):
    """A line that makes an agent read AGENTS.md, and the Markdown file that it belongs in."""

    path: str
    text: str


class ProjectFiles(Protocol):
    """The files of a project, as an agent's module reads them."""

    root: Path

    def text(self, path: str) -> str:
        """Return the text of a file, which is empty if there is no such file."""

    def settings(self, path: str) -> dict[str, Any] | None:
        """Return what a JSON file holds, or None if there is no such file."""

    def toml(self, path: str) -> dict[str, Any]:
        """Return what a TOML file holds."""


class Installation(ProjectFiles, Protocol):
    """A run of `install`, as an agent's module sees it."""

    def has_made(self, path: str, at: list[str]) -> bool:
        """Return whether an earlier install made or first filled the list or object under these keys."""

    def earlier_block(self, paths: Collection[str]) -> str | None:
        """Return the first of these files that still has a block from an earlier install, other than AGENTS.md."""

    def note(self, path: str, message: str) -> None:
        """Tell the user of something that is left to them."""


class Agent(ABC):
    """A coding agent. Its subclass says where it looks, and overrides whatever it does in its own way."""

    name: str
    title: str
    signs: tuple[str, ...]  # the paths in a project that show that it is used there
    settings: tuple[str, ...]  # the paths in a project that can make it run something
    needed_files: tuple[str, ...] = ()  # it does not start if one of these is a folder, or cannot be made

    skill_folders: tuple[str, ...]  # Sayso installs into the first

    toml_server: Entry | None = None  # the MCP server's table, if the agent keeps it in TOML

    hooks_file: str
    other_hook_files: tuple[str, ...] = ()  # it runs the hooks in these too
    answers_once: bool = False  # Sayso itself sees to that, however many of these files call it
    looks_upwards: bool = True  # it finds the project's hooks when it is started in a subfolder
    blocked_by_failure: tuple[str, ...] = ()  # the events at which a hook that fails stops someone's work
    moments: ClassVar[Mapping[str, Moment]] = {}  # by the names of its events
    telltale_keys: ClassVar[Mapping[str, Moment]] = {}  # for payloads that do not name their event
    shell_tool: str = "Bash"  # the name that a hook's matcher must match
    shell_events: tuple[str, ...] = ()  # events that are about a command and no tool, and can always ask
    can_ask: bool = False  # where `ask` is not understood, the tool simply runs

    caveat: str | None = None  # what `doctor` cannot see in the files

    @property
    def hook_command(self) -> str:
        return f"{HOOK_COMMAND} {self.name}"

    # Installing

    def server_entries(self, files: ProjectFiles) -> list[Entry]:
        """Return the JSON entries that make the agent start the MCP server."""
        return []

    def hook_entries(self) -> list[Entry]:
        """Return the JSON entries that make the agent call the hook."""
        return []

    def user_hooks_file(self) -> Path | None:
        """Return the file for the user's own hooks, if those hold where the project's do not."""
        return None

    def user_hook_entries(self) -> list[Entry]:
        """Return the entries for that file. Most agents run a command only once if two files have it."""
        return self.hook_entries()

    def hook_line(self, event: str) -> str:
        """Return the command line for an event. It must not stop a teammate who has not installed Sayso."""
        if event in self.blocked_by_failure:
            return never_failing(self.hook_command)
        return self.hook_command

    def hook_plugin(self) -> bytes | None:
        """Return the whole content of the hooks file, if the agent takes a plugin and no entries."""
        return None

    def instruction_entries(self, installation: Installation) -> list[Entry]:
        """Return the JSON entries that make the agent read AGENTS.md."""
        return []

    def import_line(self, installation: Installation) -> ImportLine | None:
        """Return the line of Markdown that makes the agent read AGENTS.md, if it needs one."""
        return None

    # Examining

    def instructions_obstacle(self, files: ProjectFiles, text: str) -> Concern | None:
        """Return what keeps the agent from reading all of AGENTS.md, which has this text."""
        return None

    def instructions_advice(self, text: str) -> Concern | None:
        """Return the vendor's advice that AGENTS.md does not follow."""
        return None

    def cut_instructions(self, surroundings: Surroundings, paths: Iterable[str]) -> Concern | None:
        """Return where the agent stops reading nested instructions. `paths` are all files of the project."""
        return None

    def overriding_skills(self) -> Path | None:
        """Return the user's own folder of skills, if they hide the project's."""
        return None

    def rejected_syntax(self, file: TextFile) -> str | None:
        """Return what keeps the agent from loading a file of hooks that Sayso can read."""
        return None

    def distrust(self, surroundings: Surroundings, *, has_user_hooks: bool) -> Concern | None:
        """Return what the agent skips because the user has not trusted the folder."""
        return None

    def hook_obstacles(self, surroundings: Surroundings) -> Iterable[Concern]:
        """Return what else makes the agent skip hooks that are installed."""
        return ()

    # Running

    def headless(self, surroundings: Surroundings) -> Headless | None:
        """Return how to run the agent in a project with the user's choice of model, if Sayso can."""
        return None

    # Answering

    def has_sent(self, payload: Payload) -> bool:
        """Return whether the payload is plainly this agent's, even though it came through another agent's hook."""
        return False

    def earlier_hook_files(self, root: Path, top: Path, *, is_borrowed: bool) -> list[Path]:
        """Return the files whose hooks answer in place of one in the project, which may be another agent's."""
        return [root / self.hooks_file] if is_borrowed else []

    @abstractmethod
    def answer(self, payload: Payload, event: Event, reply: Reply) -> Answer | None:
        """Return the reply in the agent's own form, or None to print nothing.

        No opinion is silence: `allow` would skip the agent's own question to the user.
        """


def hook_entry(path: str, event: str, hook: dict[str, Any]) -> Entry:
    """Return the entry that adds a hook to the list for an event."""
    return Entry(path=path, at=["hooks", event], value=hook, is_item=True)


def version_entry(path: str) -> Entry:
    """Return the entry that states the version of a hooks file."""
    return Entry(path=path, at=[VERSION_KEY], value=VERSION)


def setting(files: ProjectFiles, path: str, *keys: str) -> Any:
    """Return the value under these keys in a JSON file, or None."""
    return value_at(files.settings(path), keys)


def home_folder(variable: str, default: str) -> Path:
    """Return the folder of an agent's own settings, which a variable may move out of the user's home."""
    return Path(os.environ.get(variable) or Path.home() / default).absolute()
