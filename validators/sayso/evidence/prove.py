"""Show whether a test guards a fix: it must fail without the fix, and pass with it."""

import os
import re
import shlex
from collections.abc import Sequence
from typing import NamedTuple

from sayso.base import run_command
from sayso.base.errors import CannotTell, UsageError
from sayso.base.paths import is_within
from sayso.base.run_command import CommandResult
from sayso.evidence.ledger.observing import record_observation
from sayso.git.command import git
from sayso.git.objects import SUBMODULE_MODE, FileChange
from sayso.git.repository import Repository
from sayso.git.scratch.copy import ScratchCopy, scratch_copy
from sayso.git.snapshot import Snapshot

_MAX_OUTPUT_LINES = 30
_MAX_ERROR_CHARACTERS = 200
_IMPORT_OR_BUILD_ERROR = re.compile(
    # Python
    r"ImportError|ModuleNotFoundError|SyntaxError|IndentationError|errors? during collection|can't open file"
    r"|module '[\w.]+' has no attribute|no tests ran|file or directory not found"
    # JavaScript and TypeScript
    r"|Cannot find (?:module|package)|ERR_MODULE_NOT_FOUND|does not provide an export|error TS\d+|No tests found"
    # Compilers
    r"|could not compile|error\[E\d+\]|\[(?:build|setup) failed\]|COMPILATION ERROR|Compilation failed"
    r"|cannot find symbol|undefined reference to|:\d+:\d+: (?:fatal )?error:"
    # Missing files
    r"|Could not find|cannot open|No rule to make target|ENOENT.*package\.json"
)
_MISSING_TEST_RUNNER = re.compile(r"python[\d.]*(?:\.exe)?: No module named")


class ProofSide(NamedTuple):
    """How the test's runs ended on one side: with the fix, or without it."""

    exit_codes: list[int | None]  # None where the time ran out
    output: str  # the end of the first failure's, or else the last run's


class Proof(NamedTuple):
    """Whether a test guards a fix. `proven` is None if Sayso cannot tell."""

    proven: bool | None
    why: str
    doubt: str | None  # set when the failure does not look like the assertion
    base: str
    paths: list[str]
    without_fix: ProofSide | None = None
    with_fix: ProofSide | None = None
    record: str | None = None


class ProofCommand(NamedTuple):
    """The test's command, and how to run it on each side."""

    command: Sequence[str]
    repeat: int = 1
    timeout: float = 600


def prove(repository: Repository, fix: Sequence[str], base: str, trial: ProofCommand) -> Proof:
    """Run a test with the paths in `fix` as they were at `base` and as they are now, and record the result."""
    commit = repository.commit(base)
    fix_paths = [repository.path_of(path) for path in fix]
    with Snapshot(repository) as snapshot:
        deltas = [delta for delta in snapshot.changes_since(commit) if _is_within_any(delta.new.path, fix_paths)]
    for path in fix_paths:
        existed = any(is_within(delta.old.path, path) for delta in deltas)
        if not existed and not os.path.lexists(repository.top / path):
            raise UsageError("no-such-path", f"{path} exists neither now nor at {base}.", "Check the spelling.")
    changed_paths = [delta.new.path for delta in deltas]

    def cannot_tell(why: str) -> Proof:
        return Proof(proven=None, why=why, doubt=None, base=commit, paths=changed_paths)

    if not deltas:
        return cannot_tell(
            f"Those paths are as they were at {base}. If the fix is committed, pass the commit before it as --base."
        )
    if any(SUBMODULE_MODE in (delta.old.mode, delta.new.mode) for delta in deltas):
        return cannot_tell("The fix is in a submodule. Run `sayso prove` in there.")
    try:
        without_fix = _run_side(repository, trial, deltas, revert_to=commit)
        with_fix = _run_side(repository, trial, deltas, revert_to=None)
    except CannotTell as error:
        return cannot_tell(f"{error.message} {error.fix}")

    proven, why = _judge(without_fix, with_fix)
    doubt = _doubt(repository, trial, deltas, without_fix[0]) if proven else None
    details = {
        "base": commit,
        "paths": changed_paths,
        "doubtful": bool(doubt),
        "output": without_fix[0].digest,
        "without_fix": [run.exit_code for run in without_fix],
        "with_fix": [run.exit_code for run in with_fix],
    }
    record = record_observation(repository, "proof", shlex.join(trial.command), proven, snapshot.tree, **details)
    return Proof(
        proven=proven,
        why=why,
        doubt=doubt,
        base=commit,
        paths=changed_paths,
        without_fix=_summarise(without_fix),
        with_fix=_summarise(with_fix),
        record=record.id,
    )


def _is_within_any(path: str, places: list[str]) -> bool:
    return any(is_within(path, place) for place in places)


def _run_side(
    repository: Repository, trial: ProofCommand, deltas: list[FileChange], revert_to: str | None
) -> list[CommandResult]:
    """Run the test in a scratch copy of its own, so that nothing built for one side can serve the other."""
    with scratch_copy(repository) as copy:
        if revert_to:
            _revert(copy, deltas, revert_to)
        _touch(copy, deltas)
        folder = copy.top / repository.folder.relative_to(repository.top)
        command = [copy.redirect_paths(word) for word in trial.command]
        runs = [run_command.run(command, folder, copy.env, trial.timeout) for _ in range(trial.repeat)]
    for run in runs:
        # Without the fix, the module that is missing may be the fix itself.
        lacks_runner = not revert_to and not run.passed and _MISSING_TEST_RUNNER.search(run.tail)
        if not run.started or lacks_runner:
            message = f"The command could not start: {run.tail.strip()[-_MAX_ERROR_CHARACTERS:]}"
            raise CannotTell("cannot-start", message, "Check that it is installed.")
    return [run._replace(tail=run.tail.replace(str(copy.top), str(repository.top))) for run in runs]


def _revert(copy: ScratchCopy, deltas: list[FileChange], commit: str) -> None:
    for delta in deltas:
        if delta.new.exists and copy.owns(delta.new.path):
            (copy.top / delta.new.path).unlink(missing_ok=True)
    old_paths = [delta.old.path for delta in deltas if delta.old.exists]
    if old_paths:
        pathspec = os.fsencode("\0".join(old_paths))
        git(copy.top, "restore", f"--source={commit}", "--pathspec-from-file=-", "--pathspec-file-nul", stdin=pathspec)


def _touch(copy: ScratchCopy, deltas: list[FileChange]) -> None:
    """Make the files of the fix newer than whatever was built from them."""
    for delta in deltas:
        file = copy.top / delta.new.path
        if file.is_file() and not file.is_symlink() and copy.owns(delta.new.path):
            file.touch()


def _judge(without_fix: list[CommandResult], with_fix: list[CommandResult]) -> tuple[bool, str]:
    """Return whether the runs prove that the test guards the fix, and why."""
    for side, runs in (("with", with_fix), ("without", without_fix)):
        passes = sum(1 for run in runs if run.passed)
        if 0 < passes < len(runs):
            return False, f"The test is flaky: {side} the fix, {passes} of {len(runs)} runs passed."

    # The runs of each side agree, so the first stands for all.
    before = without_fix[0]
    after = with_fix[0]
    if before.passed and after.passed:
        return False, "The test passes without the fix too, so it does not guard it."
    if before.passed:
        return False, "The test fails only with the fix."
    if not after.passed:
        return False, "The test fails with the fix too."
    if before.exit_code is None:
        return True, "The test hangs without the fix, and passes with it."
    return True, "The test fails without the fix, and passes with it."


def _doubt(repository: Repository, trial: ProofCommand, deltas: list[FileChange], failure: CommandResult) -> str | None:
    """Return a warning if the test seems to have failed for another reason than its assertion."""
    added_files = {repository.top / delta.new.path for delta in deltas if not delta.old.exists}
    for word in trial.command:
        path, _, _test_name = word.partition("::")
        if repository.folder / path in added_files:
            return f"But {word} was taken back with the fix, so the test was only absent. Leave it out of --fix."
    error = _IMPORT_OR_BUILD_ERROR.search(failure.tail)
    if error:
        return f"But `{error[0]}` looks like an import or build error, and not like the assertion."
    return None


def _summarise(runs: list[CommandResult]) -> ProofSide:
    shown_run = next((run for run in runs if not run.passed), runs[-1])
    last_lines = shown_run.tail.strip().splitlines()[-_MAX_OUTPUT_LINES:]
    return ProofSide(exit_codes=[run.exit_code for run in runs], output="\n".join(last_lines))
