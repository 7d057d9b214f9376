"""Maven's Surefire and Failsafe. Under `mvn -q`, a run that passes prints nothing."""

import re

from sayso.evidence.runners.run import TestRun, lines_like

_LEVEL = r"(?:\[(?:INFO|WARNING|WARN|ERROR)\] )?"
# The line of a single class goes on with the time that it took, and the total of a module does not.
_TOTAL = re.compile(
    rf"^{_LEVEL}Tests run: (\d{{1,12}}), Failures: (\d{{1,12}}), Errors: (\d{{1,12}}), Skipped: (\d{{1,12}})"
    r"(?:, Flakes: \d+)?$",
    re.MULTILINE,
)


def read(output: str) -> TestRun | None:
    totals = _TOTAL.findall(output)
    if not totals and not lines_like(r"\[INFO\] (?:No tests to run|Tests are skipped)\.$", output):
        return None
    total = failed = skipped = 0
    for tests, failures, errors, skips in totals:
        total += int(tests)
        failed += int(failures) + int(errors)
        skipped += int(skips)
    return TestRun(passed=max(total - failed - skipped, 0), failed=failed, skipped=skipped)
