"""Commands whose exit code, output and written files are behaviour. Each run has a fresh copy of the working tree."""

import os
import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from sayso import git
from sayso.base import run_command as running
from sayso.base.errors import CannotTell, UsageError
from sayso.base.globs import Globs
from sayso.evidence.baselines.changes import Change, Kind
from sayso.evidence.baselines.excerpts import cut, differences, digest
from sayso.git.repository import Repository
from sayso.git.scratch.copy import REBUILT, Scratch, scratch
from sayso.project.project import Project

Observation = dict[str, list[str]]  # lines, by `exit code`, `stdout`, `stderr` or `file PATH`


class Probe(NamedTuple):
    command: str
    is_listing: bool = False  # each line that it prints is a promise, and more may come

    @property
    def subject(self) -> str:
        return f"probe {self.command}"


class Conditions(NamedTuple):
    masks: Sequence[str] = ()
    writes: Sequence[str] = ()  # globs of files that count although git ignores them
    timeout: float = 600


def capture(project: Project, probe: Probe, conditions: Conditions) -> Observation:
    one, other = (observe(project, probe, conditions) for _ in range(2))
    for change in compare(probe._replace(is_listing=False), one, other):
        message = f"`{probe.command}` is unstable: {change.why} between two runs.\n- {change.before}\n+ {change.after}"
        raise UsageError(
            "unstable-probe", message, "Mask the part that varies with --mask REGEX, or fix the seed or clock."
        )
    return one


def committed(project: Project) -> Repository:
    """A scratch copy starts from a commit."""
    repository = Repository(project.root)
    if not git.git(project.root, "rev-parse", "--quiet", "--verify", "HEAD", ok=(0, 1)):
        raise CannotTell(
            "cannot-start", "Commands run in a copy of the repository, which has no commit yet.", "Commit."
        )
    return repository


def observe(project: Project, probe: Probe, conditions: Conditions) -> Observation:
    repository, output, errors = committed(project), bytearray(), bytearray()
    with scratch(repository) as copy:
        root, before = Path(copy.moved(str(project.root))), _stamps(copy)
        done = run(copy, probe.command, root, conditions.timeout, output.extend, errors.extend)
        contents = {"stdout": bytes(output), "stderr": bytes(errors)} | dict(_written(copy, before, root, conditions))
    masks = [(re.escape(str(place)), "<root>") for place in (root, project.root)]
    masks += ((mask, "<masked>") for mask in conditions.masks)
    lines = {name: _lines(content, masks, whole=probe.is_listing) for name, content in contents.items()}
    return {"exit code": [str(done.exit_code)]} | {name: found for name, found in lines.items() if found or " " in name}


def run(
    copy: Scratch, command: str, root: Path, timeout: float, output: running.Sink, errors: running.Sink
) -> running.Run:
    complaints = bytearray()
    env = copy.env | {"NO_COLOR": "1", "COLUMNS": "80"}
    done = running.run(copy.moved(command), root, env, timeout, output=output, errors=complaints.extend)
    errors(bytes(complaints))
    if done.exit_code is None:
        raise CannotTell("cannot-start", f"`{command}` did not end within {timeout:g} seconds.", "Raise --timeout.")
    if not done.started:
        cause = complaints.decode(errors="replace").strip().rpartition("\n")[2]
        raise CannotTell("cannot-start", f"`{command}` could not be run: {cause}.", "Check that it is installed.")
    return done


def compare(probe: Probe, old: Observation, new: Observation) -> Iterator[Change]:
    for part in dict.fromkeys([*old, *new]):
        before, after, subject = old.get(part), new.get(part), f"{probe.subject}: {part}"
        if probe.is_listing and part == "stdout":
            lines, now = dict.fromkeys(before or ()), dict.fromkeys(after or ())
            yield from (
                Change(Kind.BROKEN, f"line {line}", line, None, "it is no longer listed")
                for line in lines
                if line not in now
            )
            yield from (
                Change(Kind.ADDED, f"line {line}", None, line, "it is new") for line in now if line not in lines
            )
        elif before != after:
            yield Change(Kind.BROKEN, subject, *differences(before, after), f"its {part} differs")


def _lines(content: bytes, masks: list[tuple[str, str]], *, whole: bool) -> list[str]:
    if b"\0" in content:
        return [f"<binary, {digest(content)}>"]
    text = content.decode(errors="backslashreplace").replace("\r\n", "\n")
    for mask, stand_in in masks:
        text = re.sub(mask, stand_in, text, flags=re.MULTILINE)
    lines = text.removesuffix("\n").split("\n") if text else []
    return lines if whole else cut(lines + ["<no line end>"] * bool(text and not text.endswith("\n")))


def _stamps(copy: Scratch) -> dict[str, tuple[int, int]]:
    found = {}
    for folder, inner, names in os.walk(copy.top):
        inner[:] = (name for name in inner if name not in (".git", "node_modules", *REBUILT))
        for path in (Path(folder, name) for name in names):
            found[path.relative_to(copy.top).as_posix()] = (status := path.lstat()).st_mtime_ns, status.st_size
    return found


def _written(
    copy: Scratch, before: dict[str, tuple[int, int]], root: Path, conditions: Conditions
) -> Iterator[tuple[str, bytes]]:
    touched = sorted({path for path, _ in before.items() ^ _stamps(copy).items()})
    asked = os.fsencode("".join(f"{path}\0" for path in touched))
    env = {"GIT_LITERAL_PATHSPECS": "0"}  # which check-ignore refuses
    ignored = set(git.fields(git.git(copy.top, "check-ignore", "-z", "--stdin", stdin=asked, ok=(0, 1), env=env)))
    wanted = Globs(conditions.writes)
    for path in touched:
        file, name = copy.top / path, Path(os.path.relpath(copy.top / path, root)).as_posix()
        if path not in ignored or wanted.match(name):
            yield f"file {name}", file.read_bytes() if file.is_file() and not file.is_symlink() else b"<no file>\n"
