"""Run probes and compare what they did: their exit code, their output and the files that they wrote.

Each run has a fresh scratch copy of the working tree.
"""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from sayso import git
from sayso.base import run_command
from sayso.base.errors import CannotTell
from sayso.evidence.baselines.changes import BaselineChange, ChangeKind
from sayso.evidence.baselines.excerpts import binary_excerpt, differing_lines, digest_of, excerpt
from sayso.evidence.baselines.probe_files import file_stamps, remove_code, written_since
from sayso.git.repository import Repository
from sayso.git.scratch.copy import ScratchCopy, scratch_copy
from sayso.project.project import Project

Observation = dict[str, list[str]]  # lines, by `exit code`, `stdout`, `stderr` or `file PATH`

MASKED = "<masked>"
NO_LINE_END = "<no line end>"

_Mask = tuple[str, str]  # a regular expression, and what stands in for its matches

_PLAIN_TERMINAL = {"NO_COLOR": "1", "COLUMNS": "80"}


class Probe(NamedTuple):
    """A command whose behaviour a baseline holds."""

    command: str
    is_listing: bool = False  # each line that it prints is a promise, and more may come
    is_idle: bool = False  # at the capture, it did the same without the project's files

    @property
    def subject(self) -> str:
        return f"probe {self.command}"


class ProbeConditions(NamedTuple):
    """How the probes of a baseline are run and read."""

    masks: Sequence[str] = ()  # regular expressions for the parts of the output that vary
    writes: Sequence[str] = ()  # globs of files that count although git ignores them
    timeout: float = 600


def observe(project: Project, probe: Probe, conditions: ProbeConditions, *, without_code: bool = False) -> Observation:
    """Run a probe once, and return what it did. `without_code` leaves it only the files that git ignores."""
    stdout = bytearray()
    with scratch_copy(repository_with_commit(project)) as copy:
        root = Path(copy.redirect_paths(str(project.root)))
        if without_code:
            remove_code(copy)
        stamps_before = file_stamps(copy)
        exit_code, stderr = run_in_copy(copy, probe.command, root, conditions.timeout, output=stdout.extend)
        written_files = dict(written_since(copy, stamps_before, root, conditions.writes))

    masks = [(re.escape(str(folder)), "<root>") for folder in (root, project.root)]
    masks += [(mask, MASKED) for mask in conditions.masks]
    observation = {"exit code": [str(exit_code)]}
    for stream, content in (("stdout", bytes(stdout)), ("stderr", stderr)):
        lines = _masked_lines(content, masks, whole=probe.is_listing)
        if lines:
            observation[stream] = lines
    for path, content in written_files.items():
        observation[f"file {path}"] = _masked_lines(content, masks, whole=probe.is_listing)
    return observation


def compare(probe: Probe, old: Observation, new: Observation) -> Iterator[BaselineChange]:
    """Yield a change for each part of a probe's behaviour that differs."""
    for part in old | new:
        old_lines = old.get(part)
        new_lines = new.get(part)
        if probe.is_listing and part == "stdout":
            yield from _compare_listing(probe, old_lines or [], new_lines or [])
        elif old_lines != new_lines:
            before, after = differing_lines(old_lines, new_lines)
            subject = f"{probe.subject}: {part}"
            yield BaselineChange(
                kind=ChangeKind.BROKEN,
                subject=subject,
                before=before,
                after=after,
                why=f"its {part} differs",
                digest=digest_of(new_lines or ()),
            )


def repository_with_commit(project: Project) -> Repository:
    """Return the project's repository. It must have a commit, since a scratch copy starts from one."""
    repository = Repository(project.root)
    if not git.git(project.root, "rev-parse", "--quiet", "--verify", "HEAD", ok=(0, 1)):
        message = "Commands run in a copy of the repository, which has no commit yet."
        raise CannotTell("cannot-start", message, "Commit.")
    return repository


def run_in_copy(
    copy: ScratchCopy, command: str, root: Path, timeout: float, output: run_command.OutputSink | None = None
) -> tuple[int, bytes]:
    """Run a command in a scratch copy, and return its exit code and its stderr. It must start, and end in time."""
    stderr = bytearray()
    env = copy.env | _PLAIN_TERMINAL
    run = run_command.run(copy.redirect_paths(command), root, env, timeout, output=output, errors=stderr.extend)
    if run.exit_code is None:
        raise CannotTell("cannot-start", f"`{command}` did not end within {timeout:g} seconds.", "Raise --timeout.")
    if not run.started:
        raise CannotTell(
            "cannot-start", f"`{command}` could not be run: {last_line(bytes(stderr))}.", "Check that it is installed."
        )
    return run.exit_code, bytes(stderr)


def last_line(output: bytes) -> str:
    """Return the last line of some output, which most often says why a command failed."""
    return output.decode(errors="replace").strip().split("\n")[-1]


def _compare_listing(probe: Probe, old_lines: list[str], new_lines: list[str]) -> Iterator[BaselineChange]:
    old = dict.fromkeys(old_lines)  # a set that keeps its order
    new = dict.fromkeys(new_lines)
    for line in old:
        if line not in new:
            yield BaselineChange(
                kind=ChangeKind.BROKEN,
                subject=f"line {line}",
                before=line,
                after=None,
                why="it is no longer listed",
                digest=digest_of([probe.command]),
            )
    for line in new:
        if line not in old:
            yield BaselineChange(
                kind=ChangeKind.ADDED, subject=f"line {line}", before=None, after=line, why="it is new"
            )


def _masked_lines(content: bytes, masks: list[_Mask], *, whole: bool) -> list[str]:
    """Return the lines to store of some output. Unless they are wanted `whole`, long output is cut."""
    if b"\0" in content:
        return binary_excerpt(content)
    text = content.decode(errors="backslashreplace").replace("\r\n", "\n")
    for pattern, stand_in in masks:
        text = re.sub(pattern, stand_in, text, flags=re.MULTILINE)
    if not text:
        return []
    lines = text.removesuffix("\n").split("\n")
    if whole:
        return lines
    if not text.endswith("\n"):
        lines.append(NO_LINE_END)
    return excerpt(lines)
