"""Cut a run's output into the reports of its single failures, so that each can be judged by itself."""

import re

from sayso.evidence.prove.failures import FRAME, shows_assertion

_HEADINGS = (
    r"_+ (?!_ ).{1,600} _+$",  # pytest
    r"(?:FAIL|ERROR): \w+ \(",  # unittest
    r" *not ok \d+ ",  # TAP
    r" *✖ ",  # node's spec reporter
    r"  ● (?!Console$)",  # Jest
    r" FAIL  ",  # Vitest
    r" {0,2}\d+\) ",  # Mocha and JUnitCore
    r"  JUnit (?:Jupiter|Vintage):",
    r".{1,600} <<< (?:FAILURE|ERROR)!$",  # Surefire
    r"\S.{0,300}? > .{1,300} FAILED$",  # Gradle
)
_HEADING = re.compile(f"^(?={'|'.join(_HEADINGS)})", re.MULTILINE)
# What follows these is about other tests, or is what the test printed.
_END = re.compile(r"^(?:=+ \w|-+ Captured | *\.\.\.$| *[✔▶ℹ] |(?:PASS|FAIL) \S|\[INFO\] |  ● Console$)", re.MULTILINE)
# node also reports the suite and the file around a test that failed.
_NOT_OF_A_TEST = re.compile(r"failureType: '(?:subtestsFailed|cancelledByParent)'|^ +exitCode: \d", re.MULTILINE)


def failure_reports(output: str) -> list[str]:
    """Return what the output says of each failure. Without several to tell apart, that is the whole output."""
    _preamble, *sections = _HEADING.split(output)
    reports = [_END.split(section, maxsplit=1)[0] for section in sections]
    reports = [report for report in reports if _tells_of_a_failure(report)]
    if len(reports) < 2:
        return [output]
    return reports


def is_about(report: str, test_name: str) -> bool:
    """Return whether a report's heading names a test. Mocha's goes on over several lines, up to a colon."""
    heading = re.match(r"  \d+\) [^:]*:|.*", report)
    own_name = re.split("::| > ", test_name)[-1]
    return bool(heading and re.search(rf"(?<!\w){re.escape(own_name)}(?!\w)", heading[0]))


def _tells_of_a_failure(report: str) -> bool:
    """Tell a report from a bare heading, as in a list of the tests."""
    _heading, _, body = report.partition("\n")
    if _NOT_OF_A_TEST.search(body):
        return False
    return bool(FRAME.search(body)) or shows_assertion(body)
