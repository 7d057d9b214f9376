"""`doctor`: whether the machine, the project and each agent are ready for Sayso. No agent is started."""

import re
from collections.abc import Iterator
from functools import cache
from pathlib import Path

from sayso import git
from sayso.agents.sandbox.errors import NoSandbox
from sayso.agents.sandbox.trial import try_sandbox
from sayso.agents.setup import ignored_files
from sayso.agents.setup.diagnoses import Checkup, Observation, note, ok, problem, warning
from sayso.agents.setup.examination import AgentExamination
from sayso.agents.setup.extras import EXTRAS, Extra
from sayso.agents.setup.installing import detect_agents
from sayso.agents.setup.probe import hook_failure
from sayso.agents.vendors.table import AGENTS
from sayso.base.config import find_root
from sayso.base.errors import MissingExtra, SaysoError
from sayso.base.wording import counted
from sayso.git.command import OLDEST_VERSION
from sayso.project import installed
from sayso.project.installed import Installation
from sayso.project.project import Project
from sayso.project.writing.unfinished import HOW_TO_RECOVER, unfinished_changes


def examine(folder: Path, agents: list[str]) -> Checkup:
    """Examine the machine, the project and these agents. By default, those are the installed or detected ones."""
    diagnoses = [_git(folder).about("git")]
    for name, extra in EXTRAS.items():
        diagnoses.append(_extra(name, extra).about(f"extra {name}"))
    diagnoses.append(_sandbox().about("sandbox"))
    root = find_root(folder.resolve(), git.find_top(folder.resolve()))
    for change in unfinished_changes(root):
        diagnoses.append(problem(change, HOW_TO_RECOVER).about("files"))
    try:
        project = Project(folder)
        record = installed.read(project.tree) or Installation.empty()
    except SaysoError as error:
        diagnoses.append(problem(error.message, error.fix).about("configuration"))
        return Checkup(diagnoses)
    summary = f"{counted(len(project.documents), 'document')}, {counted(len(project.config.checks), 'check')}"
    diagnoses.append(ok(summary).about("configuration"))
    diagnoses += [observation.about("files") for observation in _ignored(project.root, record)]

    installed_agents = sorted(AGENTS.keys() & record.agents)
    agents = agents or installed_agents or detect_agents(project)
    if not agents:
        diagnoses.append(note("None was detected.", "Run `sayso install --agent NAME`.").about("agents"))
    probe = cache(hook_failure)
    for name in agents:
        diagnoses += AgentExamination(project, record, AGENTS[name], folder=folder.resolve(), probe=probe).diagnoses()
    return Checkup(diagnoses)


def _ignored(root: Path, record: Installation) -> Iterator[Observation]:
    for path in ignored_files.ignored_files(root, record):
        yield warning(f"Git ignores {path}, {ignored_files.CONSEQUENCE}.", ignored_files.FIX)


def _git(folder: Path) -> Observation:
    try:
        version = git.git(Path.cwd(), "version").decode().strip()
    except SaysoError as error:
        return problem(error.message, error.fix)
    numbers = tuple(int(number) for number in re.findall(r"\d+", version))
    if numbers < OLDEST_VERSION:
        major, minor = OLDEST_VERSION
        return problem(f"{version} is too old.", f"Install git {major}.{minor} or later.")
    if not git.find_top(folder.resolve()):
        return note("This is no repository, so evidence and the gate will not work.", "Run `git init`.")
    return ok(version)


def _extra(name: str, extra: Extra) -> Observation:
    if extra.is_installed:
        return ok("installed")
    return note(f"It is needed for {extra.purpose}.", MissingExtra(name).fix)


def _sandbox() -> Observation:
    try:
        try_sandbox()
    except NoSandbox as error:
        return note(f"{error.message.rstrip('.')}. Only `sandbox` and `run` need it.", error.fix)
    return ok("it starts")
