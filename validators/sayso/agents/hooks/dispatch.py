"""Hooks: what Sayso says on a prompt, before a tool, and when an agent stops. A fault of ours never blocks."""

import json
import os
import time
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any

from sayso import git
from sayso.agents.hooks.session import Session
from sayso.agents.vendors import protocols
from sayso.agents.vendors.protocols import Event, Moment, Reply
from sayso.agents.vendors.table import AGENTS
from sayso.base import config, durations
from sayso.base.errors import SaysoError, UsageError

if TYPE_CHECKING:
    from sayso.project.project import Project

_POINTERS = 3
_HOLD = 4 * durations.HOUR
_RENEW_AFTER = 600  # seconds; renewing costs more than all else


def answer(agent: str, message: bytes, folder: Path) -> tuple[dict[str, Any] | None, str]:
    """What to print, and a complaint for the log."""
    payload, event, warnings = dict[str, Any](), Event(None), list[str]()
    text = ""
    try:
        if agent not in AGENTS:
            raise UsageError("usage", f"There is no agent `{agent}`.", f"Name one of: {', '.join(AGENTS)}.")
        payload = dict(json.loads(message))
        caller = "cursor" if "cursor_version" in payload else agent  # Cursor runs Claude Code's hooks too
        event = protocols.read(caller, payload)
        agent, is_borrowed = caller, caller != agent
        hook = _Hook(agent, event, folder / event.folder, warnings)
        text = hook.reply() if hook.is_on and not (is_borrowed and hook.has_its_own) else ""
    except Exception as error:
        warnings.append(_explained(error))
    warning = " ".join(f"Sayso's hook: {warning}" for warning in warnings)
    return protocols.write(agent, payload, event, Reply(text, warning)), warning


def _explained(error: Exception) -> str:
    return f"{error.message} {error.fix}" if isinstance(error, SaysoError) else f"{type(error).__name__}: {error}."


class _Hook:
    def __init__(self, agent: str, event: Event, folder: Path, warnings: list[str]) -> None:
        self._agent, self._event, self._folder, self._warnings = agent, event, folder.resolve(), warnings
        self._top = git.find_top(self._folder)
        self._root = config.find_root(self._folder, self._top)
        self._config = config.Config()
        try:
            self._config = config.load(self._root)
        except SaysoError as error:  # the guard goes on, with its own table
            warnings.append(_explained(error))

    @property
    def is_on(self) -> bool:
        return self._config.hooks and os.environ.get("SAYSO_HOOKS") != "off"

    @property
    def has_its_own(self) -> bool:
        file = self._root / AGENTS[self._agent].hooks
        return file.is_file() and b"sayso hook" in file.read_bytes()

    def reply(self) -> str:
        event = self._event
        if event.moment is Moment.TOOL and event.command:
            return self._guard()
        if self._warnings or (not self._top and self._root in (Path.home(), self._root.parent)):
            return ""  # the home folder is no project to index
        if event.moment is Moment.PROMPT:
            self._begin()
            self._hold()
            return self._pointers()
        if event.moment is Moment.STOP and not event.is_repeat:
            from sayso.agents.hooks import stopping

            return stopping.objections(_project(self._folder), self._session())
        return " ".join(self._history()) if event.moment is Moment.TOOL else ""

    def _guard(self) -> str:
        from sayso.agents.guard.classify import Tier, guard

        step = guard(self._event.command, self._config.guard).decisive
        if step.tier.rank < (Tier.UNKNOWN if self._config.guard.unknown == "ask" else Tier.PRODUCTIVE).rank:
            return ""
        what = "of this very action" * (step.tier is Tier.DESTRUCTIVE)
        how = "" if self._event.can_ask else " Ask the user to run it, and do not look for another way."
        return (
            f"`{step.command[:200]}` is {step.tier}: it {step.why}. That needs a person's authorisation {what}".strip()
            + f".{how}"
        )

    def _pointers(self) -> str:
        from sayso.documents.routing import router as routing

        project = _project(self._folder)
        if not self._event.prompt.strip() or not project.documents:
            return ""
        task = self._event.prompt[: routing.LONGEST_TASK]
        words = (word.strip("`'\"@,.:;()") for word in task.split())
        named = [path for path in words if "." in path and ".." not in path and project.tree.is_file(path)]
        route = routing.route(
            project, task, paths=[project.root / path for path in named[:5]], budget=0, limit=_POINTERS
        )
        lines = [
            f"- {found.path} ({found.role}, owner {found.owner or 'none'}): {found.title[:80]}; {found.why}"
            for found in route.documents
        ]
        lines += (f"- {' and '.join(paths)} conflict on `{topic}`." for topic, paths in route.conflicts)
        opening = "These documents of the repository bear on this task. `sayso route` gives their relevant sections."
        return (
            "\n".join([opening, *(" ".join(line.split())[:300] for line in lines)]) if lines and not route.weak else ""
        )

    def _begin(self) -> None:
        """What changed before this prompt is not the agent's doing, unless its last turn was cut short."""
        session = self._session()
        if session.facts.get("is_working"):
            return
        from sayso.git.repository import Repository

        began = time.time()
        with suppress(SaysoError):  # the hold will name the fault
            session.note(is_working=True, began=began, start=self._top and Repository(self._folder).resolve("HEAD"))

    def _hold(self) -> None:
        session = self._session()
        if not self._top or 0 <= time.time() - session.facts.get("held", 0) < _RENEW_AFTER:
            return
        from sayso.git.repository import Repository
        from sayso.workspaces import holds

        try:
            repository = Repository(self._folder)
            space = holds.workspace(repository)
            holds.place(repository, space, self._agent, f"a session of {AGENTS[self._agent].title}", _HOLD)
            session.note(held=time.time())
        except SaysoError as error:
            self._warnings.append(_explained(error))

    def _history(self) -> Iterator[str]:
        for given in self._event.edited:
            file = self._folder / given.replace("\\", os.sep)
            if (
                file.suffix.lower().startswith((".md", ".markdown"))
                and file.is_file()
                and (git.find_top(file.resolve()) or file.resolve().is_relative_to(self._root))
            ):
                yield from self._where_instead(file)

    def _where_instead(self, file: Path) -> Iterator[str]:
        from sayso.documents.routing.index import consult

        project = _project(file.parent if git.find_top(file.resolve()) else self._folder)
        if (path := project.path_of(file.resolve())) not in project.documents:
            return
        standing = consult(project, lambda index: index.standing(path))
        if standing.role == "historical":
            instead = " or ".join(standing.latest) or "a new document, which `sayso new` starts"
            text = f"{path} is historical, and history is not rewritten. A change to the decision belongs in {instead}."
            if self._event.can_ask:
                yield text
            else:
                yield from self._session().untold({path: f"{text} To repair only a slip, make the edit again."})

    def _session(self) -> Session:
        return Session(self._root, f"{self._agent} {self._event.session}")


def _project(folder: Path) -> "Project":
    from sayso.project.project import Project

    return Project(folder)
