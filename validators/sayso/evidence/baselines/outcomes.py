"""Read the outcome of each test from JUnit XML, and compare the outcomes of two runs."""

import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from glob import glob
from pathlib import Path
from typing import NamedTuple
from xml.etree import ElementTree

from sayso.base.errors import CannotTell
from sayso.evidence.baselines.changes import BaselineChange, ChangeKind
from sayso.evidence.baselines.probes import repository_with_commit, run_in_copy
from sayso.git.scratch.copy import ScratchCopy, scratch_copy
from sayso.project.project import Project

Outcomes = Mapping[str, str]  # `passed`, `failed` or `skipped`, by the test's name

_WORST_FIRST = ("failed", "skipped", "passed")
_WHY_BY_NEW_OUTCOME = {
    None: "it has vanished",
    "failed": "it now fails",
    "skipped": "it is now skipped",
    "passed": "it now passes",
}


class Suite(NamedTuple):
    """Where the reports of a test suite are, and the command that writes them."""

    reports: Sequence[str] = ()  # paths or shell globs, from the root
    command: str = ""


def observe(project: Project, suite: Suite, code_paths: Iterable[str], timeout: float) -> Outcomes:
    """Run the suite and return its outcomes. If it has no command, its reports must be newer than the code."""
    if not suite.command:
        last_edit = max((os.path.getmtime(project.tree.location(path)) for path in code_paths), default=0)
        return _read_outcomes(project.root, suite.reports, not_before=last_edit)
    with scratch_copy(repository_with_commit(project)) as copy:
        root = Path(copy.redirect_paths(str(project.root)))
        _remove_old_reports(copy, root, suite.reports)
        run_in_copy(copy, suite.command, root, timeout)
        return _read_outcomes(root, suite.reports, not_before=0)


def compare(old: Outcomes, new: Outcomes) -> Iterator[BaselineChange]:
    """Yield a change for each test whose outcome differs. A new test, or one that now passes, is an addition."""
    for name in {**old, **new}:
        before = old.get(name)
        after = new.get(name)
        if before == after:
            continue
        if before is None:
            kind = ChangeKind.ADDED
            why = "it is new"
        else:
            kind = ChangeKind.ADDED if after == "passed" else ChangeKind.BROKEN
            why = _WHY_BY_NEW_OUTCOME[after]
        yield BaselineChange(kind=kind, subject=f"test {name}", before=before, after=after, why=why)


def _report_files(root: Path, report: str) -> list[Path]:
    matches = [root / path for path in sorted(glob(report, root_dir=root, recursive=True))]
    return [match for match in matches if match.is_file()]


def _remove_old_reports(copy: ScratchCopy, root: Path, reports: Sequence[str]) -> None:
    for report in reports:
        for file in _report_files(root, report):
            if copy.owns(os.path.relpath(file, copy.top)):
                file.unlink()


def _read_outcomes(root: Path, reports: Sequence[str], not_before: float) -> Outcomes:
    """Return the outcome of each test in the reports. Of several with one name, the worst counts."""
    outcomes: dict[str, str] = {}
    for report in reports:
        for case in _read_cases(root, report, not_before):
            name = _case_name(case)
            outcome = _case_outcome(case)
            outcomes[name] = min(outcome, outcomes.get(name, outcome), key=_WORST_FIRST.index)
    return dict(sorted(outcomes.items()))


def _read_cases(root: Path, report: str, not_before: float) -> list[ElementTree.Element]:
    fix = "Run the tests so that they write it, or name their command with --tests."
    files = _report_files(root, report)
    if not files:
        raise CannotTell("no-report", f"There is no test report {report}.", fix)
    if any(file.stat().st_mtime < not_before for file in files):
        raise CannotTell("no-report", f"{report} is older than the code.", fix)
    cases: list[ElementTree.Element] = []
    try:
        for file in files:
            cases += ElementTree.parse(file).iter("testcase")
    except (ElementTree.ParseError, OSError, ValueError) as error:
        raise CannotTell("no-report", f"{report} is not JUnit XML: {error}.", fix) from error
    return cases


def _case_name(case: ElementTree.Element) -> str:
    parts = (case.get("classname"), case.get("name"))
    return "::".join(part for part in parts if part)


def _case_outcome(case: ElementTree.Element) -> str:
    tags = {child.tag for child in case}
    if "failure" in tags or "error" in tags:
        return "failed"
    if "skipped" in tags:
        return "skipped"
    return "passed"
