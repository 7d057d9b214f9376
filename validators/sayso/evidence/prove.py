"""Whether a test guards a fix: it must fail without the fix, and pass with it."""

import os
import re
import shlex
from collections.abc import Sequence
from typing import NamedTuple

from sayso.base import run_command as running
from sayso.base.errors import CannotTell, UsageError
from sayso.base.paths import is_within
from sayso.evidence.ledger import observing
from sayso.git.command import git
from sayso.git.objects import SUBMODULE, Delta
from sayso.git.repository import Repository
from sayso.git.scratch.copy import Scratch, scratch
from sayso.git.snapshot import Snapshot

_SHOWN_LINES = 30
_NOT_THE_ASSERTION = re.compile(
    r"ImportError|ModuleNotFoundError|SyntaxError|IndentationError|errors? during collection|can't open file"
    r"|module '[\w.]+' has no attribute|no tests ran|file or directory not found"
    r"|Cannot find (?:module|package)|ERR_MODULE_NOT_FOUND|does not provide an export|error TS\d+|No tests found"
    r"|could not compile|error\[E\d+\]|\[(?:build|setup) failed\]|COMPILATION ERROR|Compilation failed"
    r"|cannot find symbol|undefined reference to|:\d+:\d+: (?:fatal )?error:"
    r"|Could not find|cannot open|No rule to make target|ENOENT.*package\.json"
)
_NO_RUNNER = re.compile(r"python[\d.]*(?:\.exe)?: No module named")


class Side(NamedTuple):
    exit_codes: list[int | None]  # None where the time ran out
    output: str  # the end of the first failure's, or else the last run's


class Proof(NamedTuple):
    proven: bool | None
    why: str
    doubt: str | None  # set when the failure does not look like the assertion
    base: str
    paths: list[str]
    without_fix: Side | None = None
    with_fix: Side | None = None
    record: str | None = None


class Trial(NamedTuple):
    command: Sequence[str]
    repeat: int = 1
    timeout: float = 600


def prove(repository: Repository, fix: Sequence[str], base: str, trial: Trial) -> Proof:
    commit, scope = repository.commit(base), [repository.path_of(path) for path in fix]
    with Snapshot(repository) as snapshot:
        changes = [delta for delta in snapshot.since(commit) if any(is_within(delta.new.path, path) for path in scope)]
    for path in scope:
        if not os.path.lexists(repository.top / path) and not any(is_within(delta.old.path, path) for delta in changes):
            raise UsageError("no-such-path", f"{path} exists neither now nor at {base}.", "Check the spelling.")
    proof = Proof(None, "", None, commit, [delta.new.path for delta in changes])
    if not changes:
        return proof._replace(
            why=f"Those paths are as they were at {base}. If the fix is committed, pass the commit before it as --base."
        )
    if any(SUBMODULE in (delta.old.mode, delta.new.mode) for delta in changes):
        return proof._replace(why="The fix is in a submodule. Run `sayso prove` in there.")
    try:
        before = _side(repository, trial, changes, commit)
        after = _side(repository, trial, changes, None)
    except CannotTell as error:
        return proof._replace(why=f"{error.message} {error.fix}")
    proven, why = _verdict(before, after)
    doubt = _doubt(repository, trial, changes, before[0]) if proven else None
    runs = {"without_fix": [run.exit_code for run in before], "with_fix": [run.exit_code for run in after]}
    details = {"base": commit, "paths": proof.paths, "doubtful": bool(doubt), "output": before[0].digest, **runs}
    made = observing.observe(repository, "proof", shlex.join(trial.command), proven, snapshot.tree, **details)
    return Proof(proven, why, doubt, commit, proof.paths, _shown(before), _shown(after), made.id)


def _side(repository: Repository, trial: Trial, changes: list[Delta], base: str | None) -> list[running.Run]:
    """Each side has a copy of its own, so that nothing built for one can serve the other."""
    with scratch(repository) as copy:
        if base:
            _take_back(copy, changes, base)
        for delta in changes:
            if (path := copy.top / delta.new.path).is_file() and not path.is_symlink() and copy.owns(delta.new.path):
                path.touch()  # newer than whatever was built from it
        folder = copy.top / repository.folder.relative_to(repository.top)
        command = [copy.moved(word) for word in trial.command]
        runs = [running.run(command, folder, copy.env, trial.timeout) for _ in range(trial.repeat)]
    for run in runs:
        if not run.started or (not base and not run.passed and _NO_RUNNER.search(run.tail)):
            raise CannotTell(
                "cannot-start", f"The command could not start: {run.tail.strip()[-200:]}", "Check that it is installed."
            )
    return [run._replace(tail=run.tail.replace(str(copy.top), str(repository.top))) for run in runs]


def _take_back(copy: Scratch, changes: list[Delta], base: str) -> None:
    for delta in changes:
        if delta.new.exists and copy.owns(delta.new.path):
            (copy.top / delta.new.path).unlink(missing_ok=True)
    if earlier := [delta.old.path for delta in changes if delta.old.exists]:
        named = os.fsencode("\0".join(earlier))
        git(copy.top, "restore", f"--source={base}", "--pathspec-from-file=-", "--pathspec-file-nul", stdin=named)


def _doubt(repository: Repository, trial: Trial, changes: list[Delta], failure: running.Run) -> str | None:
    added = {repository.top / delta.new.path for delta in changes if not delta.old.exists}
    if named := [word for word in trial.command if repository.folder / word.partition("::")[0] in added]:
        return f"But {named[0]} was taken back with the fix, so the test was only absent. Leave it out of --fix."
    sign = _NOT_THE_ASSERTION.search(failure.tail)
    return sign and f"But `{sign[0]}` looks like an import or build error, and not like the assertion."


def _verdict(before: list[running.Run], after: list[running.Run]) -> tuple[bool, str]:
    for runs, side in ((after, "with"), (before, "without")):
        if 0 < (passes := sum(run.passed for run in runs)) < len(runs):
            return False, f"The test is flaky: {side} the fix, {passes} of {len(runs)} runs passed."
    if not after[0].passed:
        return False, f"The test fails {'only with the fix' if before[0].passed else 'with the fix too'}."
    if before[0].passed:
        return False, "The test passes without the fix too, so it does not guard it."
    return (
        True,
        f"The test {'hangs' if before[0].exit_code is None else 'fails'} without the fix, and passes with it.",
    )


def _shown(runs: list[running.Run]) -> Side:
    telling = next((run for run in runs if not run.passed), runs[-1])
    return Side([run.exit_code for run in runs], "\n".join(telling.tail.strip().splitlines()[-_SHOWN_LINES:]))
