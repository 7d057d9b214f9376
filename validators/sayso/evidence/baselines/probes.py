"""Run probes and compare what they did: their exit code, their output and the files that they wrote.

Each run has a fresh scratch copy of the working tree.
"""

import os
import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from sayso import git
from sayso.base import run_command
from sayso.base.errors import CannotTell, UsageError
from sayso.base.globs import Globs
from sayso.evidence.baselines.changes import BaselineChange, ChangeKind
from sayso.evidence.baselines.excerpts import binary_excerpt, differing_lines, excerpt
from sayso.git.repository import Repository
from sayso.git.scratch.copy import REBUILT_FOLDERS, ScratchCopy, scratch_copy
from sayso.project.project import Project

Observation = dict[str, list[str]]  # lines, by `exit code`, `stdout`, `stderr` or `file PATH`

_FileStamps = dict[str, tuple[int, int]]  # the time of the last change and the size, by path
_Mask = tuple[str, str]  # a regular expression, and what stands in for its matches

_PLAIN_TERMINAL = {"NO_COLOR": "1", "COLUMNS": "80"}
_UNWATCHED_FOLDERS = (".git", "node_modules", *REBUILT_FOLDERS)


class Probe(NamedTuple):
    """A command whose behaviour a baseline holds."""

    command: str
    is_listing: bool = False  # each line that it prints is a promise, and more may come

    @property
    def subject(self) -> str:
        return f"probe {self.command}"


class ProbeConditions(NamedTuple):
    """How the probes of a baseline are run and read."""

    masks: Sequence[str] = ()  # regular expressions for the parts of the output that vary
    writes: Sequence[str] = ()  # globs of files that count although git ignores them
    timeout: float = 600


def capture(project: Project, probe: Probe, conditions: ProbeConditions) -> Observation:
    """Return what a probe does. It is run twice, and must do the same both times."""
    first = observe(project, probe, conditions)
    second = observe(project, probe, conditions)
    change = next(compare(probe._replace(is_listing=False), first, second), None)
    if change:
        message = f"`{probe.command}` is unstable: {change.why} between two runs.\n- {change.before}\n+ {change.after}"
        fix = "Mask the part that varies with --mask REGEX, or fix the seed or clock."
        raise UsageError("unstable-probe", message, fix)
    return first


def observe(project: Project, probe: Probe, conditions: ProbeConditions) -> Observation:
    """Run a probe once, and return what it did."""
    stdout = bytearray()
    with scratch_copy(repository_with_commit(project)) as copy:
        root = Path(copy.redirect_paths(str(project.root)))
        stamps_before = _file_stamps(copy)
        exit_code, stderr = run_in_copy(copy, probe.command, root, conditions.timeout, output=stdout.extend)
        written_files = dict(_written_files(copy, stamps_before, root, conditions))

    masks = [(re.escape(str(folder)), "<root>") for folder in (root, project.root)]
    masks += [(mask, "<masked>") for mask in conditions.masks]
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
            yield from _compare_listing(old_lines or [], new_lines or [])
        elif old_lines != new_lines:
            before, after = differing_lines(old_lines, new_lines)
            subject = f"{probe.subject}: {part}"
            yield BaselineChange(
                kind=ChangeKind.BROKEN, subject=subject, before=before, after=after, why=f"its {part} differs"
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
        last_line = stderr.decode(errors="replace").strip().split("\n")[-1]
        raise CannotTell("cannot-start", f"`{command}` could not be run: {last_line}.", "Check that it is installed.")
    return run.exit_code, bytes(stderr)


def _compare_listing(old_lines: list[str], new_lines: list[str]) -> Iterator[BaselineChange]:
    old = dict.fromkeys(old_lines)  # a set that keeps its order
    new = dict.fromkeys(new_lines)
    for line in old:
        if line not in new:
            yield BaselineChange(
                kind=ChangeKind.BROKEN, subject=f"line {line}", before=line, after=None, why="it is no longer listed"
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
        lines.append("<no line end>")
    return excerpt(lines)


def _file_stamps(copy: ScratchCopy) -> _FileStamps:
    stamps = {}
    for folder, subfolders, names in os.walk(copy.top):
        subfolders[:] = [name for name in subfolders if name not in _UNWATCHED_FOLDERS]
        for name in names:
            file = Path(folder, name)
            status = file.lstat()
            stamps[file.relative_to(copy.top).as_posix()] = (status.st_mtime_ns, status.st_size)
    return stamps


def _written_files(
    copy: ScratchCopy, stamps_before: _FileStamps, root: Path, conditions: ProbeConditions
) -> Iterator[tuple[str, bytes]]:
    """Yield the path from `root` and the content of each file that was written or removed, and that counts."""
    differing_stamps = stamps_before.items() ^ _file_stamps(copy).items()
    touched_paths = sorted({path for path, _ in differing_stamps})
    ignored_paths = _ignored_by_git(copy, touched_paths)
    wanted = Globs(conditions.writes)
    for path in touched_paths:
        file = copy.top / path
        path_from_root = Path(os.path.relpath(file, root)).as_posix()
        if path in ignored_paths and not wanted.match(path_from_root):
            continue
        if file.is_file() and not file.is_symlink():
            yield path_from_root, file.read_bytes()
        else:
            yield path_from_root, b"<no file>\n"


def _ignored_by_git(copy: ScratchCopy, paths: list[str]) -> set[str]:
    listing = os.fsencode("".join(f"{path}\0" for path in paths))
    env = {"GIT_LITERAL_PATHSPECS": "0"}  # check-ignore refuses literal pathspecs
    output = git.git(copy.top, "check-ignore", "-z", "--stdin", stdin=listing, ok=(0, 1), env=env)
    return set(git.split_nul(output))
