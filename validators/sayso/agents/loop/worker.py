"""Whoever works on the task: one of the known agents, or any command."""

import json
import re
import shutil
import tempfile
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from sayso.agents.loop import prompts
from sayso.agents.loop.record import Run
from sayso.agents.loop.rounds import Round
from sayso.agents.sandbox.access import Access
from sayso.agents.sandbox.plan import Place
from sayso.agents.sandbox.scratch import furnish
from sayso.agents.setup.surroundings import read_settings
from sayso.agents.vendors.concerns import Surroundings
from sayso.agents.vendors.headless import Headless
from sayso.agents.vendors.table import AGENTS
from sayso.base.config import Config
from sayso.base.errors import UsageError
from sayso.base.run_command import CommandResult

_SESSION_ID = re.compile(r"\w[\w-]{0,99}", re.ASCII)  # the agent's output becomes an argument


class Worker:
    """Gives the worker of a run its turns."""

    def __init__(self, run: Run) -> None:
        """Raise `UsageError` if the worker cannot be run here."""
        self._run = run
        self.title = AGENTS[run.agent].title if run.agent else "the command"
        self.headless = _headless_agent(run) if run.agent else None

    def take_turn(self, this_round: Round, settings: Config, access: Access) -> CommandResult:
        """Let the worker work, in the conversation of the last round if there is one."""
        run = self._run
        self._prepare_home(access)
        is_resumed = bool(run.session)
        prompt = prompts.follow_up(run) if is_resumed else prompts.whole_task(run, settings, access.hosts)
        this_round.begin(f"{self.title} is working")
        this_round.note(f"-- The prompt\n{prompt}\n-- The output")
        run.failures = ""
        has_answered = False

        def note_session(line: str) -> None:
            nonlocal has_answered
            session = self._session_in(line)
            if session and not has_answered:
                has_answered = True
                run.session = session
                run.save()  # at once, since a kill may come before the turn's end

        variables = {"SAYSO_HOOKS": "off"}  # they would ask for `sayso verify`, which cannot record anything in there
        if self.headless:
            variables |= self.headless.variables
        variables |= access.variables
        with tempfile.TemporaryFile() as stdin:
            stdin.write(prompt.encode(errors="replace"))
            stdin.seek(0)
            result = this_round.confine(
                self._command(),
                access._replace(variables=variables),
                Place(top=run.worktree, root=run.root, folder=run.root, scratch=run.scratch, keeps_scratch=True),
                timeout=this_round.seconds_left,
                stdin=stdin,
                each_line=note_session,
            )
        if is_resumed and result.exit_code:
            run.session = ""  # it may have lost the conversation, so the next round tells it everything
        return result

    def _command(self) -> list[str]:
        run = self._run
        if not self.headless:
            return ["sh", "-c", run.command]
        command = list(self.headless.command)
        if run.model:
            command.append(f"--model={run.model}")
        if run.session:
            command += [self.headless.resume, run.session]
        return [*command, *self.headless.last_words]

    def _session_in(self, line: str) -> str:
        if not self.headless or self.headless.session_key not in line:
            return ""
        try:
            session = json.loads(line)[self.headless.session_key]
        except (ValueError, KeyError, TypeError, RecursionError):
            return ""
        return session if _SESSION_ID.fullmatch(str(session)) else ""

    def _prepare_home(self, access: Access) -> None:
        run = self._run
        if run.scratch.exists():
            return
        run.session = ""
        furnish(run.scratch, access)
        if self.headless:
            for path, settings in self.headless.files.items():
                _write_settings(run.scratch / "home" / path, settings)


def _headless_agent(run: Run) -> Headless:
    agent = AGENTS[run.agent]
    headless = agent.headless(Surroundings(root=run.root, top=run.worktree, main_top=run.worktree, read=read_settings))
    if not headless:
        fix = "Start it with --command, which gets the prompt on standard input."
        raise UsageError("usage", f"Sayso cannot run {agent.title} without a terminal.", fix)
    program = headless.command[0]
    if not shutil.which(program):
        raise UsageError("no-agent", f"`{program}` is not on the PATH.", f"Install {agent.title}.")
    return headless


def _write_settings(file: Path, settings: Mapping[str, Any]) -> None:
    import tomlkit

    file.parent.mkdir(parents=True, exist_ok=True)
    text = tomlkit.dumps(settings) if file.suffix == ".toml" else json.dumps(settings)
    file.write_text(text, encoding="utf-8")
