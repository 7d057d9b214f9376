"""One round of a run: its log, and running something in its sandbox."""

import subprocess
import time
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import IO

from sayso.agents.keys.key import Key
from sayso.agents.keys.redaction import redacted
from sayso.agents.loop import repositories
from sayso.agents.loop.record import Run
from sayso.agents.sandbox.access import Access
from sayso.agents.sandbox.confinement import confined
from sayso.agents.sandbox.launching import Streams
from sayso.agents.sandbox.plan import Place
from sayso.base import durations, run_command
from sayso.base.run_command import CommandResult
from sayso.base.wording import name_a_few

Progress = Callable[[str], None]  # is told of each step as it begins

_LOG_HEADING = "Log of `sayso run`, format 1"


class Round(ExitStack):
    """One turn of the worker and the checks after it. Its log has all output, with each key's name for its value."""

    def __init__(self, run: Run, keys: Sequence[Key], *, deadline: float, progress: Progress) -> None:
        super().__init__()
        self.run = run
        self.keys = keys
        self.refused: list[str] = []
        self.cautions: list[str] = []
        self._deadline = deadline
        self._progress = progress
        log_file = run.folder / f"round-{run.rounds}.log"
        self._log = self.enter_context(log_file.open("w", encoding="utf-8", errors="replace", buffering=1))
        self.note(_LOG_HEADING)

    @property
    def seconds_left(self) -> float:
        return max(self._deadline - time.monotonic(), 0)

    def begin(self, step: str) -> None:
        self.note(f"\n== {durations.timestamp()} {step}")
        self._progress(f"Round {self.run.rounds}: {step}")

    def note(self, text: str) -> None:
        self._log.write(f"{redacted(text, self.keys)}\n")

    def confine(
        self,
        command: Sequence[str],
        access: Access,
        place: Place,
        *,
        timeout: float,
        stdin: IO[bytes] | int = subprocess.DEVNULL,
        each_line: Callable[[str], object] | None = None,
    ) -> CommandResult:
        """Run a command in the sandbox until it ends, or its time or that of the run is up."""
        unfinished = bytearray()

        def take(chunk: bytes) -> None:
            # Only a whole line can be redacted.
            unfinished.extend(chunk)
            if b"\n" in chunk:
                *lines, rest = unfinished.split(b"\n")
                unfinished[:] = rest
                for line in lines:
                    text = line.decode(errors="replace")
                    self.note(text)
                    if each_line:
                        each_line(text)

        with confined(command, place, access, Streams(stdin=stdin, capture=True)) as running:
            result = run_command.follow(running.launcher, min(timeout, self.seconds_left), output=take)
        if unfinished:
            take(b"\n")
        self.refused += running.refused
        self.cautions += [f"The protected link {link} was replaced, and is back." for link in running.restored_links]
        self._take_repositories_out(place.top, place.root)
        for host in running.refused:
            self.note(f"sayso: the sandbox refused {host}")
        return result._replace(tail=redacted(result.tail, self.keys))

    def _take_repositories_out(self, top: Path, root: Path) -> None:
        keep_in = self.run.repositories_folder
        folders = repositories.take_out(top, root, keep_in)
        if folders and top == self.run.worktree:
            self.cautions.append(f"The `.git` of {name_a_few(folders)} was moved to {keep_in}.")
