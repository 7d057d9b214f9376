"""Get the outcomes of a test suite, from a run of its command or from the reports that are there."""

import os
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from sayso.base.errors import CannotTell, UsageError
from sayso.base.wording import name_a_few
from sayso.evidence.baselines import freshness, junit, outcomes
from sayso.evidence.baselines.changes import BaselineChange, ChangeKind, unknown_change
from sayso.evidence.baselines.code_state import CodeState
from sayso.evidence.baselines.freshness import Origin
from sayso.evidence.baselines.outcomes import Outcomes
from sayso.evidence.baselines.probes import ProbeConditions, last_line, repository_with_commit, run_in_copy
from sayso.evidence.baselines.reports import Report, outcomes_in, read_reports, report_files
from sayso.git.scratch.copy import ScratchCopy, scratch_copy
from sayso.project.project import Project

SUBJECT = "tests"  # of a change that concerns the whole suite


class Suite(NamedTuple):
    """Where the reports of a test suite are, and the command that writes them."""

    reports: Sequence[str] = ()  # paths or shell globs, from the root
    command: str = ""


class SuiteRun(NamedTuple):
    """What one run of a suite left."""

    reports: list[Report]
    outcomes: Outcomes
    exit_code: int = 0


def capture(project: Project, suite: Suite, conditions: ProbeConditions) -> tuple[Outcomes, Origin]:
    """Return the outcomes to store, and where they came from. A command is run twice, to see that names are steady."""
    if not suite.reports:
        return {}, Origin()
    code = code_state(project, suite)
    run = observe(project, suite, conditions)
    if not run.outcomes:
        message = f"There is no test in {name_a_few(suite.reports)}."
        raise CannotTell("no-report", message, "Check that the runner finds the tests, and writes JUnit XML.")
    _require_explained_exit(suite, run)
    if suite.command:
        _require_steady_names(run.outcomes, observe(project, suite, conditions).outcomes)
    else:
        freshness.require_written_after(run.reports, code.last_edit())
    return run.outcomes, Origin(code=code.digest(), reports=sorted({report.digest for report in run.reports}))


def compare(
    project: Project, suite: Suite, conditions: ProbeConditions, old: Outcomes, origin: Origin
) -> Iterator[BaselineChange]:
    """Yield the changes in the tests. Raises `CannotTell` where the reports cannot show that there are no more."""
    run = observe(project, suite, conditions)
    _require_fresh(run.reports, suite, code_state(project, suite), origin)
    changes = list(outcomes.compare(old, run.outcomes))
    yield from changes
    _require_explained_exit(suite, run)
    is_broken = any(change.kind is ChangeKind.BROKEN for change in changes)
    if not is_broken and not outcomes.has_any(run.outcomes, junit.PASSED):
        yield unknown_change(SUBJECT, "No test passes, so none could show a break.")


def observe(project: Project, suite: Suite, conditions: ProbeConditions) -> SuiteRun:
    """Read the reports. If the suite has a command, that must first write them anew in a scratch copy."""
    if not suite.command:
        reports = read_reports(project.root, suite.reports)
        return SuiteRun(reports=reports, outcomes=outcomes_in(reports, suite.reports, [project.root], conditions.masks))
    with scratch_copy(repository_with_commit(project)) as copy:
        root = Path(copy.redirect_paths(str(project.root)))
        times_of_kept = _remove_old_reports(copy, root, suite.reports)
        exit_code, stderr = run_in_copy(copy, suite.command, root, conditions.timeout)
        try:
            reports = read_reports(root, suite.reports)
        except CannotTell as error:
            message = f"{error.message} `{suite.command}` exited with {exit_code}. {last_line(stderr)}".strip()
            raise CannotTell("no-report", message, "Run the command, and see what it writes.") from error
    for report in reports:
        if times_of_kept.get(root / report.path) == report.written_at:
            raise CannotTell("no-report", f"`{suite.command}` did not write {report.path}.", "Delete that old report.")
    found = outcomes_in(reports, suite.reports, [root, project.root], conditions.masks)
    return SuiteRun(reports=reports, outcomes=found, exit_code=exit_code)


def code_state(project: Project, suite: Suite) -> CodeState:
    """Return the state of all files but the suite's reports."""
    return CodeState(project, report_files(project.root, suite.reports))


def _remove_old_reports(copy: ScratchCopy, root: Path, patterns: Sequence[str]) -> dict[Path, float]:
    """Remove the copy's reports. Return the time of each that must stay, since the working tree shares its folder."""
    times_of_kept = {}
    for file in report_files(root, patterns):
        if copy.owns(os.path.relpath(file, copy.top)):
            file.unlink()
        else:
            times_of_kept[file] = file.stat().st_mtime
    return times_of_kept


def _require_fresh(reports: list[Report], suite: Suite, code: CodeState, origin: Origin) -> None:
    if code.digest() == origin.code:
        # The reports of the capture still stand. Any other may be of an edit that was taken back.
        new_reports = [report for report in reports if report.digest not in origin.reports]
        if new_reports and not suite.command:
            freshness.require_written_after(new_reports, code.last_edit())
    elif suite.command:
        freshness.require_no_replay(reports, origin)
    else:
        last_edit = code.last_edit()
        freshness.require_written_after(reports, last_edit)
        freshness.require_rewritten(reports, origin)
        freshness.require_run_after(reports, last_edit)


def _require_explained_exit(suite: Suite, run: SuiteRun) -> None:
    if run.exit_code and not outcomes.has_any(run.outcomes, junit.FAILED):
        message = f"`{suite.command}` exited with {run.exit_code}, but its report shows no test that fails."
        raise CannotTell("no-report", message, "Run it, and repair what fails: a file of tests may not load.")


def _require_steady_names(first: Outcomes, second: Outcomes) -> None:
    only_first = sorted(first.keys() - second.keys())
    only_second = sorted(second.keys() - first.keys())
    if only_first and only_second:
        message = f"The names of the tests differ between two runs.\n- {only_first[0]}\n+ {only_second[0]}"
        raise UsageError("unstable-tests", message, "Mask the part that varies with --mask REGEX.")
