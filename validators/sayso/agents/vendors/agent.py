"""The protocol of a coding agent: all that `install`, `doctor` and the hook need to know about one."""

import re
from abc import ABC, abstractmethod
from collections.abc import Collection, Mapping, Sequence
from pathlib import Path
from typing import Any, ClassVar, NamedTuple, Protocol

from sayso.agents.vendors.events import Answer, Event, Moment, Payload, Reply

AGENTS_MD = "AGENTS.md"
SHARED_SKILLS = ".agents/skills"

SERVER = {"command": "sayso", "args": ["mcp"]}
STDIO_SERVER = {"type": "stdio", **SERVER}

HOOK_COMMAND = "sayso hook"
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


class Concern(NamedTuple):
    """Something about one agent that `doctor` reports."""

    message: str
    fix: str
    is_problem: bool = True  # otherwise it is only a note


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
    """A coding agent. Its subclass says where it looks, and overrides whatever it does in its own way.

    All of that is from the vendors' documentation.
    """

    name: str
    title: str
    signs: tuple[str, ...]  # the paths in a project that show that it is used there

    skill_folders: tuple[str, ...]  # Sayso installs into the first
    overriding_skills: str | None = None  # a folder in the user's home whose skills hide the project's

    toml_server: Entry | None = None  # the MCP server's table, if the agent keeps it in TOML

    hooks_file: str
    other_hook_files: tuple[str, ...] = ()  # it runs the hooks in these too
    moments: ClassVar[Mapping[str, Moment]] = {}  # by the names of its events
    telltale_keys: ClassVar[Mapping[str, Moment]] = {}  # for payloads that do not name their event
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

    def is_hooked_by(self, files: ProjectFiles, path: str) -> bool:
        """Return whether this file makes the agent call the hook."""
        if "sayso" not in files.text(path):
            return False
        # A comment or a permission may name the command too.
        return calls_hook(str(setting(files, path, "hooks")))

    def hooks_turned_off(self, files: ProjectFiles) -> Concern | None:
        """Return a note if a setting of the agent's own turns its hooks off."""
        return None

    def doubled_hook(self, concern: Concern) -> Concern:
        """Return what `doctor` says in place of the usual concern when all the agent's hook files call the hook."""
        return concern

    # Answering

    def has_sent(self, payload: Payload) -> bool:
        """Return whether the payload is plainly this agent's, even though it came through another agent's hook."""
        return False

    @abstractmethod
    def answer(self, payload: Payload, event: Event, reply: Reply) -> Answer | None:
        """Return the reply in the agent's own form, or None to print nothing.

        No opinion is silence: `allow` would skip the agent's own question to the user.
        """


def calls_hook(text: str, *, verbatim: bool = False) -> bool:
    """Return whether this text from an agent's settings calls the hook.

    The program may have a suffix or a closing quote, as in `sayso.exe hook`, unless `verbatim` is set.
    """
    if verbatim:
        return HOOK_COMMAND in text
    return bool(re.search(r"sayso(?:(?!sayso)\S)* hook\b", text))


def hook_entry(path: str, event: str, hook: dict[str, Any]) -> Entry:
    """Return the entry that adds a hook to the list for an event."""
    return Entry(path=path, at=["hooks", event], value=hook, is_item=True)


def version_entry(path: str) -> Entry:
    """Return the entry that states the version of a hooks file."""
    return Entry(path=path, at=[VERSION_KEY], value=VERSION)


def setting(files: ProjectFiles, path: str, *keys: str) -> Any:
    """Return the value under these keys in a JSON file, or None."""
    return value_at(files.settings(path), keys)


def value_at(settings: Any, keys: Sequence[str]) -> Any:
    """Return the value that these keys lead to in nested tables, or None."""
    for key in keys:
        if not isinstance(settings, dict):
            return None
        settings = settings.get(key)
    return settings


def read_at_home(path: str) -> bytes:
    """Return the content of a file in the user's home, which is empty if it cannot be read."""
    try:
        return (Path.home() / path).read_bytes()
    except OSError:
        return b""
