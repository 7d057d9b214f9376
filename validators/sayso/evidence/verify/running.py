"""Running a command under observation: how it ends, whether a test ran, and which files it touched."""

import shlex
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from sayso import git
from sayso.base import run_command
from sayso.base.config import CheckSettings
from sayso.base.globs import Globs
from sayso.base.run_command import CommandResult, OutputSink
from sayso.base.wording import name_a_few
from sayso.evidence.ledger import observing
from sayso.evidence.ledger.record import Record
from sayso.evidence.runners import read_each_runner
from sayso.evidence.verify.content import CheckContent
from sayso.evidence.verify.watching import Watch
from sayso.git.objects import SUBMODULE_MODE
from sayso.git.repository import Repository
from sayso.git.snapshot import Snapshot

# Package managers write these again although nothing has changed.
_LOCK_FILES = ("package-lock.json", "npm-shrinkwrap.json", "yarn.lock", "pnpm-lock.yaml", "bun.lock")


class Runner(NamedTuple):
    """A way to run a check's command strictly."""

    run: Callable[[str | Sequence[str], Path, float, OutputSink], CommandResult]  # the float is a time limit
    passing_files: Sequence[str] = ()  # globs of what it puts into the worktree for the time of the command


class Observation(NamedTuple):
    """What Sayso saw of one run."""

    passed: bool
    details: dict[str, Any]  # for its record
    touched_paths: set[str]  # the check's files that changed meanwhile, for good or for a moment
    new_paths: set[str]  # those of them that the run left behind
    identity: dict[str, str]  # of the content afterwards, if no file was touched


def _run_unconfined(command: str | Sequence[str], folder: Path, timeout: float, output: OutputSink) -> CommandResult:
    """Run a command as the user would, with their variables."""
    return run_command.run_strictly(command, folder, git.environment_without_repository(), timeout, output=output)


UNCONFINED = Runner(_run_unconfined)


def observe(
    command: str | Sequence[str],
    folder: Path,
    before: CheckContent,
    output: OutputSink,
    runner: Runner = UNCONFINED,
) -> Observation:
    """Run a check's command, and watch its files meanwhile."""
    repository = before.snapshot.repository
    check = before.check
    files_before = {file for file in before.files if file.path not in before.reach.ignored_paths}
    watch = Watch(repository, [file.path for file in files_before if file.mode != SUBMODULE_MODE], before.covers)
    try:
        run = runner.run(command, folder, check.timeout, output)
    finally:
        watch.stop()

    may_write = Globs([*_LOCK_FILES, *check.writes, *runner.passing_files])
    touched_paths = {path for path in watch.written_paths() if not may_write.match(path.removeprefix(before.prefix))}
    with Snapshot(repository) as snapshot:
        after = CheckContent(snapshot, before.prefix, before.name, check)
        files_after = {file for file in after.files if file.path not in after.reach.ignored_paths}
        touched_paths.update(file.path for file in files_before ^ files_after)
        identity = {} if touched_paths else after.identity()

    details = observing.run_details(run) | _details_of_tests(run, check) | {"strict": True}
    return Observation(
        passed=run.passed and "fault" not in details,
        details=details,
        touched_paths=touched_paths,
        new_paths={file.path for file in files_after} - {file.path for file in files_before},
        identity=identity,
    )


def observe_run(repository: Repository, command: Sequence[str], settings: CheckSettings, output: OutputSink) -> Record:
    """Run any one command in the caller's folder, and record how it ended. Unlike a check, it may add files."""
    with Snapshot(repository) as snapshot:
        prefix = repository.prefix_of(repository.folder)
        observation = observe(command, repository.folder, CheckContent(snapshot, prefix, "", settings), output)
    command_line = shlex.join(command)
    details = {
        "command": command_line,
        "cwd": repository.folder.relative_to(repository.top).as_posix(),
        "steady": not observation.touched_paths,
        **observation.details,
    }
    edited_paths = observation.touched_paths - observation.new_paths
    if edited_paths:
        details["edited"] = name_a_few(edited_paths)
    return observing.record_observation(repository, "run", command_line, observation.passed, snapshot.tree, **details)


def _details_of_tests(run: CommandResult, check: CheckSettings) -> dict[str, Any]:
    """Return what the output says against a run that exited 0. One runner's tests do not make up for another's."""
    if not run.passed:
        return {}
    test_runs = read_each_runner(run.text)
    empty_runs = [test_run for test_run in test_runs if test_run.ran_no_test]
    if empty_runs and not check.allow_no_tests:
        if len(empty_runs) < len(test_runs):
            return {"fault": "one of its test runners ran no test"}
        if any(test_run.skipped for test_run in empty_runs):
            return {"fault": "no test ran: all were skipped"}
        return {"fault": "no test ran"}
    failed = sum(test_run.failed for test_run in test_runs)
    if failed:
        return {"failed_tests": failed}
    return {}
