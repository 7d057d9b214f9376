"""What became of each test, from JUnit XML."""

import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from glob import glob
from pathlib import Path
from typing import NamedTuple
from xml.etree import ElementTree

from sayso.base.errors import CannotTell
from sayso.evidence.baselines import probes
from sayso.evidence.baselines.changes import Change, Kind
from sayso.git.scratch.copy import scratch
from sayso.project.project import Project

Outcomes = Mapping[str, str]

_BECAME = {None: "it has vanished", "failed": "it now fails", "skipped": "it is now skipped", "passed": "it now passes"}
_WORST_FIRST = ("failed", "skipped", "passed")


class Suite(NamedTuple):
    reports: Sequence[str] = ()  # paths or shell globs, from the root
    command: str = ""  # what writes them


def observe(project: Project, suite: Suite, code: Iterable[str], timeout: float) -> Outcomes:
    """Without a command, a report must be newer than the `code` that it speaks of."""
    if not suite.command:
        latest = max((os.path.getmtime(project.tree.location(path)) for path in code), default=0)
        return _read(project.root, suite.reports, latest)
    with scratch(probes.committed(project)) as copy:
        root = Path(copy.moved(str(project.root)))
        for old in (file for report in suite.reports for file in _files(root, report)):
            if copy.owns(os.path.relpath(old, copy.top)):
                old.unlink()
        probes.run(copy, suite.command, root, timeout, len, len)
        return _read(root, suite.reports, 0)


def compare(old: Outcomes, new: Outcomes) -> Iterator[Change]:
    for name in dict.fromkeys([*old, *new]):
        before, after = old.get(name), new.get(name)
        if before != after:
            is_worse = before is not None and after != "passed"
            why = "it is new" if before is None else _BECAME[after]
            yield Change(Kind.BROKEN if is_worse else Kind.ADDED, f"test {name}", before, after, why)


def _files(root: Path, report: str) -> list[Path]:
    return [root / path for path in sorted(glob(report, root_dir=root, recursive=True)) if (root / path).is_file()]


def _read(root: Path, reports: Sequence[str], not_before: float) -> Outcomes:
    outcomes: dict[str, str] = {}
    fix = "Run the tests so that they write it, or name their command with --tests."
    for report in reports:
        if not (files := _files(root, report)):
            raise CannotTell("no-report", f"There is no test report {report}.", fix)
        if min(file.stat().st_mtime for file in files) < not_before:
            raise CannotTell("no-report", f"{report} is older than the code.", fix)
        try:
            cases = [case for file in files for case in ElementTree.parse(file).iter("testcase")]
        except (ElementTree.ParseError, OSError, ValueError) as error:
            raise CannotTell("no-report", f"{report} is not JUnit XML: {error}.", fix) from error
        for case in cases:
            name, tags = "::".join(filter(None, (case.get("classname"), case.get("name")))), {part.tag for part in case}
            outcome = "failed" if tags & {"failure", "error"} else "skipped" if "skipped" in tags else "passed"
            outcomes[name] = min(outcome, outcomes.get(name, outcome), key=_WORST_FIRST.index)
    return dict(sorted(outcomes.items()))
