"""One round of a run: its log, and running something in its sandbox."""

import subprocess
import time
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import IO

from sayso.agents.keys.key import Key
from sayso.agents.keys.redaction import redacted
from sayso.agents.loop.record import Run
from sayso.agents.sandbox.access import Access
from sayso.agents.sandbox.confinement import confined
from sayso.agents.sandbox.launching import Streams
from sayso.agents.sandbox.plan import Place
from sayso.base import durations, run_command
from sayso.base.run_command import CommandResult

Progress = Callable[[str], None]  # is told of each step as it begins

_LOG_HEADING = "Log of `sayso run`, format 1"


class Round(ExitStack):
    """Its log has each prompt and all output, with the name of a key in place of its value."""

    def __init__(self, run: Run, keys: Sequence[Key], *, deadline: float, progress: Progress) -> None:
        super().__init__()
        self.run = run
        self.keys = keys
        self.log_file = run.folder / f"round-{run.rounds}.log"
        self.refused: list[str] = []
        self.restored_links: list[str] = []
        self._deadline = deadline
        self._progress = progress
        self._log = self.enter_context(self.log_file.open("w", encoding="utf-8", errors="replace", buffering=1))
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
        *,
        folder: Path,
        scratch: Path,
        timeout: float,
        stdin: IO[bytes] | int = subprocess.DEVNULL,
        each_line: Callable[[str], object] | None = None,
    ) -> CommandResult:
        """Run a command in the sandbox until it ends, or its time or that of the run is up."""
        run = self.run
        place = Place(
            top=run.worktree, root=run.root, folder=folder, scratch=scratch, keeps_scratch=scratch == run.scratch
        )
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
        self.restored_links += running.restored_links
        for host in running.refused:
            self.note(f"sayso: the sandbox refused {host}")
        return result._replace(tail=redacted(result.tail, self.keys))
