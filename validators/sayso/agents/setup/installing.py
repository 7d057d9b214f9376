"""`install` and `uninstall`. Each changes all of its files, or none."""

import os
import shutil
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from copy import deepcopy
from pathlib import Path
from typing import Any

from sayso.agents.setup import copies
from sayso.agents.setup.sharing import SharedFile
from sayso.agents.vendors import settings
from sayso.agents.vendors.claude import hider
from sayso.agents.vendors.table import AGENTS, HIDING
from sayso.base.errors import SaysoError, UsageError
from sayso.base.paths import parent, relative
from sayso.documents.editing.outcome import Note, Outcome, conclude
from sayso.documents.editing.transaction import Change
from sayso.documents.instructions import block
from sayso.documents.knowledge.base import Knowledge
from sayso.project import installed
from sayso.project.installed import Addition, Installed
from sayso.project.project import Project

_GEMINI = ".gemini/settings.json"
_CONTEXT = ["context", "fileName"]


def detected(project: Project) -> list[str]:
    """Those that have left a sign in the project, or else those on the PATH."""
    used = [name for name, agent in AGENTS.items() if any(os.path.lexists(project.root / sign) for sign in agent.signs)]
    return used or [name for name in AGENTS if shutil.which(name)]


def install(
    project: Project,
    agents: Sequence[str] = (),
    skills: Sequence[str] = (),
    *,
    hooks: bool = False,
    dry_run: bool = False,
) -> Outcome:
    """It adds to what is installed, and brings all of that up to date."""
    old = installed.read(project.tree) or Installed.nothing()
    if not (agents := agents or old.agents or detected(project)):
        raise UsageError(
            "usage", "No coding agent was detected here.", f"Pass --agent with one of: {', '.join(AGENTS)}."
        )
    chosen = {*old.skills, *skills} or block.SERVES
    hooked = {*old.hooks, *(agents if hooks else ())}
    return _Installer(project, old).reach(sorted({*old.agents, *agents}), sorted(hooked), sorted(chosen), dry_run)


def uninstall(project: Project, agents: Sequence[str] = (), *, dry_run: bool = False) -> Outcome:
    """From these agents, or else from all."""
    old = installed.read(project.tree) or Installed.nothing()
    staying = [name for name in old.agents if agents and name not in agents]
    return _Installer(project, old).reach(staying, [name for name in old.hooks if name in staying], old.skills, dry_run)


class _Installer:
    def __init__(self, project: Project, old: Installed) -> None:
        self._project, self._old, self._change = project, old, Change(project)
        self._files: dict[str, SharedFile] = {}
        self._notes: list[Note] = []
        if unknown := {*old.agents, *old.hooks, *old.skills} - {*AGENTS, *block.SERVES}:
            raise UsageError(
                "bad-stored-file",
                f"{installed.FILE} names `{min(unknown)}`, which this release does not know.",
                "Upgrade Sayso.",
            )

    def reach(self, agents: list[str], hooked: list[str], skills: list[str], dry_run: bool) -> Outcome:
        wanted = {
            self._real(f"{AGENTS[agent].skills[0]}/{name}"): copies.skill(name) for agent in agents for name in skills
        }
        wanted |= (
            {self._real(AGENTS["opencode"].hooks): {"": settings.opencode_plugin()}} if "opencode" in hooked else {}
        )
        kept = dict(self._copy(wanted))
        held = {*self._hold_entries(agents, hooked), *(self._hold_blocks(agents, skills) if agents else ())}
        for path in self._old.shared.keys() - held:
            for addition in self._file(path).release():
                self._notes.append(Note(path, f"`{'.'.join(addition.at)}` has been edited, so it stays."))
        for path in held | self._old.shared.keys():
            self._file(path).save()
        shared = {path: self._file(path).record for path in held}
        folders = sorted({*self._old.folders, *self._new_folders()})
        new = Installed(agents, hooked, skills, dict(sorted(kept.items())), shared, folders)
        if new != self._old or not agents:
            self._change.write(installed.FILE, new.render() if agents else None)
        outcome = conclude(self._change, self._notes, dry_run=dry_run)
        for folder in reversed(folders) if outcome.removed and not dry_run else ():
            with suppress(OSError, SaysoError):  # it holds something else
                (self._project.root / self._real(folder)).rmdir()
        return outcome

    def _copy(self, wanted: dict[str, copies.Files]) -> Iterator[tuple[str, copies.Digests]]:
        for place in sorted({*wanted, *self._old.copies}):
            known, files = self._old.copies.get(place, {}), wanted.get(place, {})
            if copies.is_edited(self._change, place, known, files):
                self._notes.append(Note(place, "It is not as Sayso wrote it, so it is left alone."))
                yield from [(place, known)] * bool(known and files)
            else:
                copies.replace(self._change, place, known, files)
                yield from [(place, copies.digests(files))] * bool(files)

    def _hold_entries(self, agents: list[str], hooked: list[str]) -> Iterator[str]:
        wanted = defaultdict(list)
        for agent in agents:
            placed = (*settings.server(agent, self._settings), *(settings.hooks(agent) if agent in hooked else ()))
            for path, addition in (*placed, *(self._gemini_context() if agent == "gemini" else ())):
                wanted[self._real(path)].append(addition)
        for path, additions in wanted.items():
            self._file(path).hold(additions)
            yield path

    def _gemini_context(self) -> settings.Placed:
        """Naming any file there takes the place of the default, so that one is named too."""
        names, ours = settings.gemini_context(self._settings), self._file(self._real(_GEMINI)).record
        if names is None or "/".join(_CONTEXT) in ours.containers:
            yield _GEMINI, Addition(_CONTEXT, "GEMINI.md", is_item=True)
        if names is None or isinstance(names, list):
            yield _GEMINI, Addition(_CONTEXT, block.FILE, is_item=True)
        elif names != block.FILE:
            self._notes.append(Note(_GEMINI, "Make `context.fileName` a list, with AGENTS.md in it."))

    def _hold_blocks(self, agents: list[str], skills: list[str]) -> Iterator[str]:
        file, topics = self._file(self._real(block.FILE)), Knowledge(self._project).sources
        wanted, found = block.render(skills, topics), block.find(file.text)
        file.hold_block(found[0].replace("\r\n", "\n") if found and block.says_the_same(found[0], wanted) else wanted)
        yield file.path
        if "claude" in agents and (path := self._importer(file.path)):
            line = f"@{relative(block.FILE, parent(path))}"
            (file := self._file(self._real(path))).hold_block(f"{block.BEGIN}\n\n{line}\n\n{block.END}")
            yield file.path
        if "codex" in agents:
            file = self._file(self._real(settings.CODEX_FILE))
            if settings.codex_server(file.toml()) is None or block.find(file.text):
                if not block.find(file.text):
                    file.hold_block(settings.CODEX_SERVER)
                file.toml()
                yield file.path

    def _importer(self, instructions: str) -> str | None:
        """Where Claude Code gets its import. A personal file, or one above the project, is not ours to edit."""
        if path := hider(self._project.root):
            return path if path in HIDING and path != "CLAUDE.local.md" else "CLAUDE.md"
        earlier = (path for path in self._old.shared if path in HIDING and path != instructions)
        return next((path for path in earlier if block.find(self._file(path).text)), None)

    def _new_folders(self) -> Iterator[str]:
        for path in (*self._change.paths, installed.FILE):
            while (path := parent(path)) and not (self._project.root / path).exists():
                yield path

    def _settings(self, path: str) -> dict[str, Any] | None:
        return self._file(self._real(path)).settings()

    def _file(self, path: str) -> SharedFile:
        if path not in self._files:
            self._files[path] = SharedFile(self._change, path, deepcopy(self._old.shared.get(path)))
        return self._files[path]

    def _real(self, path: str) -> str:
        """Teams link one agent's files to another's."""
        return Path(os.path.relpath(self._project.tree.writable(path), self._project.root)).as_posix()
