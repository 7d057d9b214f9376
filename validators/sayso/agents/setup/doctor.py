"""What each agent will load, judged from its files. No agent is started."""

import os
import re
import shutil
from collections.abc import Iterator
from enum import StrEnum
from importlib.util import find_spec
from pathlib import Path
from typing import Any, NamedTuple

from sayso import git
from sayso.agents.setup import copies, installing
from sayso.agents.setup.sharing import SharedFile
from sayso.agents.vendors import settings
from sayso.agents.vendors.claude import hider
from sayso.agents.vendors.table import AGENTS, Agent
from sayso.base.errors import MissingExtra, SaysoError
from sayso.base.wording import counted, some
from sayso.documents.editing.transaction import Change
from sayso.documents.instructions import block
from sayso.documents.knowledge.base import Knowledge
from sayso.project import installed
from sayso.project.installed import Installed
from sayso.project.project import Project

_GIT = (2, 36)
_CODEX_BYTES = 32 * 1024
_CLAUDE_LINES = 200
_EXTRAS = {
    "code": ("tree_sitter_bash", "the guard, and surfaces other than Python's"),
    "mcp": ("mcp", "the MCP server"),
    "site": ("material", "the site"),
}
_UNSEEN = {
    "codex": "It skips the server and new hooks until you trust the project, and the hooks in /hooks.",
    "gemini": "It loads skills and hooks only in a trusted folder.",
    "copilot": "Its CLI skips the server in a folder that you have not trusted.",
    "opencode": "The hook is a V1 plugin, which V2 does not run.",
}


class State(StrEnum):
    OK = "ok"
    NOTE = "note"
    PROBLEM = "problem"


class Diagnosis(NamedTuple):
    agent: str | None
    subject: str
    state: State
    message: str
    fix: str = ""


class Checkup(NamedTuple):
    diagnoses: list[Diagnosis]


Said = Iterator[tuple[str, State, str, str]]


def doctor(folder: Path, agents: list[str]) -> Checkup:
    found = [Diagnosis(None, *said) for said in _machine(folder)]
    try:
        project = Project(folder)
        record = installed.read(project.tree) or Installed.nothing()
    except SaysoError as error:
        return Checkup([*found, Diagnosis(None, "configuration", State.PROBLEM, error.message, error.fix)])
    summary = f"{counted(len(project.documents), 'document')}, {counted(len(project.config.checks), 'check')}"
    found.append(Diagnosis(None, "configuration", State.OK, summary))
    if not (agents := agents or sorted({*record.agents} & AGENTS.keys()) or installing.detected(project)):
        found.append(Diagnosis(None, "agents", State.NOTE, "None was detected.", "Run `sayso install --agent NAME`."))
    for name in agents:
        found += (Diagnosis(name, *said) for said in _Examination(project, record, AGENTS[name]).all())
    return Checkup(found)


def _machine(folder: Path) -> Said:
    try:
        version = git.git(Path.cwd(), "version").decode().strip()
    except SaysoError as error:
        yield "git", State.PROBLEM, error.message, error.fix
    else:
        if tuple(map(int, re.findall(r"\d+", version)[:2])) < _GIT:
            yield (
                "git",
                State.PROBLEM,
                f"{version} is too old for consolidate.",
                "Install git {}.{} or later.".format(*_GIT),
            )
        elif not git.find_top(folder.resolve()):
            yield "git", State.NOTE, "This is no repository, so evidence and the gate will not work.", "Run `git init`."
        else:
            yield "git", State.OK, version, ""
    for extra, (module, serves) in _EXTRAS.items():
        if find_spec(module):
            yield f"extra {extra}", State.OK, "installed", ""
        else:
            yield f"extra {extra}", State.NOTE, f"It is needed for {serves}.", MissingExtra(extra).fix


class _Examination:
    def __init__(self, project: Project, record: Installed, agent: Agent) -> None:
        self._project, self._record, self._agent, self._change = project, record, agent, Change(project)
        self._install = f"Run `sayso install --agent {agent.name}`."

    def all(self) -> Said:
        for subject, examine in (
            ("instructions", self._instructions),
            ("skills", self._skills),
            ("server", self._server),
            ("hooks", self._hooks),
        ):
            try:
                yield from ((subject, *said) for said in examine())
            except SaysoError as error:
                yield subject, State.PROBLEM, error.message.removesuffix(" Nothing was changed."), error.fix
        if self._agent.name in _UNSEEN:
            yield "unseen", State.NOTE, _UNSEEN[self._agent.name], ""

    def _instructions(self) -> Iterator[tuple[State, str, str]]:
        name, text = self._agent.name, self._file(block.FILE).text
        if not (found := block.find(text)):
            yield State.PROBLEM, "AGENTS.md has no block of Sayso's.", self._install
        elif name == "claude" and (path := hider(self._project.root)):
            yield State.PROBLEM, f"{path} hides AGENTS.md.", "Add the line `@AGENTS.md` to CLAUDE.md."
        elif name == "gemini" and block.FILE not in str(settings.gemini_context(self._settings)):
            fix = f"List it there, in {self._agent.hooks}."
            yield State.PROBLEM, "It reads AGENTS.md only if `context.fileName` lists it.", fix
        elif name == "codex" and self._file("AGENTS.override.md").text.strip():
            yield State.PROBLEM, "AGENTS.override.md hides AGENTS.md.", "Merge it into AGENTS.md, or remove it."
        elif name == "codex" and (size := len(text.encode()) + len(_at_home(".codex/AGENTS.md"))) > (
            limit := self._codex_limit()
        ):
            fix = "Shorten them, or raise `project_doc_max_bytes`."
            yield State.PROBLEM, f"The instructions have {size:,} bytes, and it stops reading at {limit:,}.", fix
        elif not block.is_current(found[0], Knowledge(self._project).sources):
            yield State.PROBLEM, "The block in AGENTS.md is out of date.", self._install
        else:
            yield State.OK, "AGENTS.md loads, with Sayso's block", ""
        if name == "claude" and (lines := text.count("\n")) > _CLAUDE_LINES:
            yield (
                State.NOTE,
                f"AGENTS.md has {lines:,} lines, and {_CLAUDE_LINES} are advised.",
                "Move detail into routed documents.",
            )

    def _skills(self) -> Iterator[tuple[State, str, str]]:
        states: dict[str, list[str]] = {}
        for name in self._record.skills or block.SERVES:
            for state in self._skill(name):
                states.setdefault(state, []).append(name)
        advice = {
            "missing": (State.PROBLEM, self._install),
            "outdated": (State.PROBLEM, self._install),
            "unreadable": (State.PROBLEM, "Save it as UTF-8 without a mark, with a name and a description."),
            "edited": (State.NOTE, "To get Sayso's again, delete the folder and run `sayso install`."),
            "in two folders, and may be listed twice": (State.NOTE, ""),
            "hidden by one in ~/.claude/skills": (State.PROBLEM, "Rename or remove that one."),
        }
        if current := states.pop("current", None):
            yield State.OK, f"{counted(len(current), 'skill')} current", ""
        for state, names in states.items():
            yield advice[state][0], f"{some(names)}: {state}.", advice[state][1]

    def _skill(self, name: str) -> Iterator[str]:
        folders = (self._project.root / folder / name for folder in self._agent.skills)
        if not (found := list({folder.resolve(): None for folder in folders if (folder / "SKILL.md").is_file()})):
            yield "missing"
            return
        place, wanted = Path(os.path.relpath(found[0], self._project.root)).as_posix(), copies.skill(name)
        if not re.match(
            rb"(?s)---\r?\n(?=.*name:)(?=.*description:)", self._change.content(f"{place}/SKILL.md") or b""
        ):
            yield "unreadable"
        elif copies.present(self._change, place, wanted) == copies.digests(wanted):
            yield "current"
        else:
            yield (
                "edited"
                if copies.is_edited(self._change, place, self._record.copies.get(place, {}), wanted)
                else "outdated"
            )
        yield from ["in two folders, and may be listed twice"] * (len(found) > 1)
        own = Path.home() / ".claude/skills" / name
        if self._agent.name == "claude" and (own / "SKILL.md").is_file() and own.resolve() != found[0]:
            yield "hidden by one in ~/.claude/skills"

    def _server(self) -> Iterator[tuple[State, str, str]]:
        entries = {
            path: self._file(path).json().at(wanted.at)
            for path, wanted in settings.server(self._agent.name, self._settings)
        }
        servers = {path: node and node.value for path, node in entries.items()}
        if self._agent.name == "codex":
            servers[settings.CODEX_FILE] = settings.codex_server(self._file(settings.CODEX_FILE).toml())
        for path, server in servers.items():
            command = server.get("command") if isinstance(server, dict) else None
            if not command:
                yield State.PROBLEM, f"{path} does not register it.", self._install
            elif not shutil.which(program := str(command[0] if isinstance(command, list) else command)):
                yield _not_on_path(program)
            elif program == "sayso" and not find_spec("mcp"):
                yield State.PROBLEM, "It cannot start without the extra `mcp`.", MissingExtra("mcp").fix
            else:
                yield State.OK, f"{path} registers it", ""

    def _hooks(self) -> Iterator[tuple[State, str, str]]:
        name, own = self._agent.name, self._agent.hooks
        places = [
            own,
            *[AGENTS["claude"].hooks] * (name in ("cursor", "copilot")),
            *[".claude/settings.local.json"] * (name == "claude"),
        ]
        calling = [path for path in places if self._calls_hook(path)]
        calling += [f"~/{own}"] * (b"sayso hook" in _at_home(own) and Path.home() != self._project.root)
        if not calling:
            state = State.PROBLEM if name in self._record.hooks else State.NOTE
            yield state, "None is installed.", f"Run `sayso install --agent {name} --hooks`."
        elif not shutil.which("sayso"):
            yield _not_on_path("sayso")
        elif not self._project.config.hooks or os.environ.get("SAYSO_HOOKS") == "off":
            yield State.NOTE, "They are turned off.", "See `hooks` in sayso.toml, and SAYSO_HOOKS."
        elif name == "claude" and (off := [path for path in places if self._setting(path, "disableAllHooks")]):
            yield State.NOTE, "They are turned off.", f"See `disableAllHooks` in {off[0]}."
        elif not find_spec(_EXTRAS["code"][0]):
            yield State.PROBLEM, "No command is guarded without the extra `code`.", MissingExtra("code").fix
        elif len(calling) > 1:
            is_muted = name == "cursor" and calling == places
            fix = "Sayso answers only the first." if is_muted else "Remove one of them."
            if name == "copilot" and calling == places:  # the next install would put a removed one back
                fix = "Run `sayso uninstall --agent copilot`, then install it without --hooks."
            yield State.NOTE if is_muted else State.PROBLEM, f"The hook fires twice: from {' and '.join(calling)}.", fix
        else:
            yield State.OK, f"{calling[0]} calls Sayso", ""

    def _calls_hook(self, path: str) -> bool:
        """A comment or a permission may name it too."""
        if not path.endswith(".json"):
            return '["hook"' in self._file(path).text
        return "sayso" in self._file(path).text and bool(re.search(r"sayso\S* hook", str(self._setting(path, "hooks"))))

    def _setting(self, path: str, key: str) -> Any:
        return (self._settings(path) or {}).get(key)

    def _codex_limit(self) -> int:
        limit = self._file(settings.CODEX_FILE).toml().get("project_doc_max_bytes")
        return limit if isinstance(limit, int) else _CODEX_BYTES

    def _file(self, path: str) -> SharedFile:
        return SharedFile(self._change, path, None)

    def _settings(self, path: str) -> dict[str, Any] | None:
        return self._file(path).settings()


def _not_on_path(program: str) -> tuple[State, str, str]:
    return (
        State.PROBLEM,
        f"`{program}` is not on the PATH.",
        "Install it with pipx or `uv tool`, or start the agent from its environment.",
    )


def _at_home(path: str) -> bytes:
    try:
        return (Path.home() / path).read_bytes()
    except OSError:
        return b""
