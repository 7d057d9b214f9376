"""Whether the work is done, by the base's settings and by nothing that the agent says."""

from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from sayso.agents.loop.record import Run
from sayso.agents.loop.rounds import Round
from sayso.agents.loop.worktree import Worktree
from sayso.agents.sandbox.access import Access
from sayso.agents.sandbox.plan import Place
from sayso.agents.sandbox.protected import PROTECTED_NAMES
from sayso.agents.sandbox.scratch import temporary_scratch
from sayso.base import cache, config, run_command
from sayso.base.errors import CannotTell
from sayso.base.findings import Finding, Severity
from sayso.base.paths import basename
from sayso.base.run_command import CommandResult, OutputSink
from sayso.base.wording import counted, fence_for
from sayso.documents.checking.run import check
from sayso.evidence.verify import Checks, CheckState
from sayso.evidence.verify.running import Runner
from sayso.git.repository import Repository
from sayso.project.project import Project

NO_CHECKS = "The base declares no `[checks]` in sayso.toml, so nothing shows that the work is right."

_MOST_ERRORS = 30
_OUTPUT_CHARACTERS = 6000  # of the end of a failed check's output


class Failure(NamedTuple):
    """One reason why the work is not done."""

    summary: str
    output: str = ""

    def for_the_agent(self) -> str:
        if not self.output:
            return self.summary
        fence = fence_for(self.output)
        return f"{self.summary}\n{fence}\n{self.output}\n{fence}"


class Judgement(NamedTuple):
    """What stands against the work of one round."""

    failures: Sequence[Failure] = ()
    doubts: Sequence[str] = ()  # what could not be checked
    old_errors: int = 0  # those of `sayso check` that the base has too
    is_final: bool = False  # another round would not help


def errors_of_base(run: Run, settings: config.Config) -> list[str]:
    """Return what identifies each error of `sayso check`, in a worktree that nobody has worked in yet."""
    errors, _doubts = _document_errors(run.root, settings)
    return [_identity(error) for error in errors]


def judge(this_round: Round, worktree: Worktree, settings: config.Config, access: Access) -> Judgement:
    """Check the committed work. The checks get the hosts and the variables that were granted, and no key."""
    run = this_round.run
    failures = list(_faults_of_change(worktree.changed_paths()))

    this_round.begin("`sayso check` is running")
    errors, doubts = _document_errors(run.root, settings)
    new_errors = _beyond(errors, run.old_errors or [])
    if new_errors:
        lines = [f"{error.path}:{error.line}: {error.message} {error.fix}" for error in new_errors[:_MOST_ERRORS]]
        failures.append(Failure(f"`sayso check` has {counted(len(new_errors), 'new error')}.", "\n".join(lines)))

    if settings.checks:
        # A file that git ignores must not be what makes them pass.
        with worktree.clean_copy() as copy:
            failures += _failed_checks(this_round, copy, settings, access._replace(keys=()))
    else:
        doubts.append(NO_CHECKS)
    return Judgement(failures=failures, doubts=doubts, old_errors=len(errors) - len(new_errors))


def _faults_of_change(changed_paths: list[str]) -> Iterator[Failure]:
    if not changed_paths:
        yield Failure("No file has been changed.")
    for path in changed_paths:
        if basename(path) == config.FILE_NAME:
            yield Failure(f"{path} changes what is checked, which only a person may do.")


def _document_errors(root: Path, settings: config.Config) -> tuple[list[Finding], list[str]]:
    """Return the errors of `sayso check`, and what it cannot tell. It runs no code, so it needs no sandbox."""
    try:
        report = check(Project.rooted_at(root, settings=settings))
    except CannotTell as error:
        if error.code == "nothing-to-check":
            return [], []
        raise
    return [finding for finding in report.findings if finding.severity is Severity.ERROR], list(report.cannot_tell)


def _identity(error: Finding) -> str:
    return f"{error.path} {error.rule} {error.subject or error.message}"


def _beyond(errors: list[Finding], old_errors: list[str]) -> list[Finding]:
    """Return the errors that the base does not have, or has less often."""
    unmatched = Counter(old_errors)
    new_errors = []
    for error in errors:
        unmatched[_identity(error)] -= 1
        if unmatched[_identity(error)] < 0:
            new_errors.append(error)
    return new_errors


def _failed_checks(this_round: Round, copy: Repository, settings: config.Config, access: Access) -> list[Failure]:
    """Run each declared check in a sandbox of its own, and record its result."""
    run = this_round.run
    root = copy.top / run.prefix
    current_check = ""
    outputs: dict[str, str] = {}

    def announce(name: str, _check: config.CheckSettings) -> None:
        nonlocal current_check
        current_check = name
        this_round.begin(f"the check `{name}` is running")

    def run_confined(command: str | Sequence[str], folder: Path, timeout: float, output: OutputSink) -> CommandResult:
        # The home is new, since the agent could have rigged its own.
        with temporary_scratch(access) as scratch:
            place = Place(top=copy.top, root=root, folder=folder, scratch=scratch)

            def run_plainly(script: str | Sequence[str]) -> CommandResult:
                words = ["sh", "-c", script] if isinstance(script, str) else script
                return this_round.confine(words, access, place, timeout=timeout)

            result = run_command.strictly(run_plainly, command, scratch / "notes", output)
        outputs[current_check] = result.tail[-_OUTPUT_CHARACTERS:].strip()
        return result

    runner = Runner(run_confined, passing_files=PROTECTED_NAMES)
    checks = Checks(copy, root, settings.checks, runner=runner, by=f"agent:{run.worker}")
    with cache.switched_off():  # as in `sayso verify`, since the gate trusts these records
        verification = checks.run(announce, lambda message: this_round.note(message.decode()))
    return [
        Failure(f"The check `{status.name}` did not pass: {status.why}.", outputs[status.name])
        for status in verification.checks
        if status.status is not CheckState.PASSED
    ]
