"""Read today's reports as version 1 of a baseline read them, so that only the tests' own changes show.

That version named a test by its class and name alone, kept the worst outcome of namesakes, and stored no digests.
"""

import os
from collections.abc import Iterable, Iterator
from xml.etree.ElementTree import Element

from sayso.evidence.baselines import freshness, outcomes, suites
from sayso.evidence.baselines.changes import BaselineChange
from sayso.evidence.baselines.code_state import Edit
from sayso.evidence.baselines.junit import FAILED, PASSED, SKIPPED
from sayso.evidence.baselines.model import Baseline
from sayso.evidence.baselines.outcomes import Outcomes, Result
from sayso.evidence.baselines.reports import Report
from sayso.project.project import Project

_WORST_FIRST = (FAILED, SKIPPED, PASSED)


def compare(project: Project, baseline: Baseline, file: str, code_paths: Iterable[str]) -> Iterator[BaselineChange]:
    """Yield the changes in the tests of the baseline that is stored in `file`."""
    suite = baseline.recipe.suite
    reports = suites.observe(project, suite, baseline.recipe.conditions).reports
    if not suite.command:
        edits = [Edit(time=os.path.getmtime(project.tree.location(path)), path=path) for path in code_paths]
        last_edit = suites.code_state(project, suite).last_edit()
        if last_edit.time > os.path.getmtime(project.tree.location(file)):  # an earlier one was part of the capture
            edits.append(last_edit)
        if edits:
            freshness.require_written_after(reports, max(edits))
    yield from outcomes.compare(baseline.outcomes, _outcomes_in(reports), new_may_fail=True)


def _outcomes_in(reports: list[Report]) -> Outcomes:
    found: dict[str, list[str]] = {}
    for report in reports:
        for case in report.xml.iter("testcase"):
            parts = (case.get("classname"), case.get("name"))
            name = "::".join(part for part in parts if part)
            found.setdefault(name, []).append(_outcome(case))
    return {name: [Result(min(namesakes, key=_WORST_FIRST.index))] for name, namesakes in found.items()}


def _outcome(case: Element) -> str:
    tags = {child.tag for child in case}
    if "failure" in tags or "error" in tags:
        return FAILED
    if "skipped" in tags:
        return SKIPPED
    return PASSED
