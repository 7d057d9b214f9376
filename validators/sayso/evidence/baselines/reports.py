"""Find and read the reports of a test suite, and give their tests names that stay the same from run to run."""

import os
import re
from collections.abc import Sequence
from glob import glob, has_magic
from pathlib import Path
from typing import NamedTuple
from xml.etree.ElementTree import Element

from sayso.base.errors import CannotTell
from sayso.evidence.baselines import junit
from sayso.evidence.baselines.excerpts import digest_of_bytes
from sayso.evidence.baselines.outcomes import Outcomes, Result
from sayso.evidence.baselines.probes import MASKED

RUN_THE_TESTS = "Run the tests so that they write it, or name their command with --tests."

_MEMORY_ADDRESS = re.compile(r"\b0x[0-9a-f]{10,12}\b|(?<=[\w;])@[0-9a-f]{6,8}\b")  # in a printed parameter
_TIME_SUFFIX = re.compile(r"-\d{14}\b")  # unittest-xml-reporting gives one to each suite and file


class Report(NamedTuple):
    """One file of JUnit XML."""

    path: str  # from the project's root
    digest: str
    written_at: float
    xml: Element


def report_files(root: Path, patterns: Sequence[str]) -> list[Path]:
    """Return the files that some paths or globs name, each once."""
    files = set()
    for pattern in patterns:
        files.add(root / pattern)  # a name may hold brackets
        files.update(root / path for path in glob(pattern, root_dir=root, recursive=True))
    return sorted(file for file in files if os.path.isfile(file))


def read_reports(root: Path, patterns: Sequence[str]) -> list[Report]:
    """Return the reports. Each pattern must name at least one."""
    for pattern in patterns:
        if not report_files(root, [pattern]):
            raise CannotTell("no-report", f"There is no test report {pattern}.", RUN_THE_TESTS)
    return [_read_report(root, file) for file in report_files(root, patterns)]


def outcomes_in(
    reports: list[Report], patterns: Sequence[str], roots: Sequence[Path], masks: Sequence[str]
) -> Outcomes:
    """Return the results in the reports. `roots` are the folders in which the tests may have run."""
    may_be_several = len(patterns) > 1 or any(has_magic(pattern) for pattern in patterns)
    outcomes: dict[str, list[Result]] = {}
    for report in reports:
        for test in junit.tests_in(report.xml):
            parts = list(test.place)
            if may_be_several:
                parts.insert(0, report.path)
            place = _TIME_SUFFIX.sub("", ", ".join(part for part in parts if part))
            result = Result(outcome=test.outcome, place=_steady(place, roots, masks))
            outcomes.setdefault(_steady(test.name, roots, masks), []).append(result)
    return {name: sorted(outcomes[name]) for name in sorted(outcomes)}


def _read_report(root: Path, file: Path) -> Report:
    path = file.relative_to(root).as_posix()
    try:
        content = file.read_bytes()
        written_at = file.stat().st_mtime
        xml = junit.parse(content)
    except (OSError, ValueError) as error:
        raise CannotTell("no-report", f"{path} is not JUnit XML: {error}.", RUN_THE_TESTS) from error
    return Report(path=path, digest=digest_of_bytes(content), written_at=written_at, xml=xml)


def _steady(text: str, roots: Sequence[Path], masks: Sequence[str]) -> str:
    """Return the text without what differs between two runs of the same tests."""
    for root in roots:
        text = text.replace(f"{root}{os.sep}", "").replace(str(root), ".")
    text = _MEMORY_ADDRESS.sub("<address>", text)
    for mask in masks:
        text = re.sub(mask, MASKED, text)
    return text
