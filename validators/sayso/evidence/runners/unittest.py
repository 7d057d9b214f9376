"""Python's unittest, and the runners built on it, such as Django's."""

import re
from collections import Counter

from sayso.evidence.runners.run import TestRun, names_like

_SUMMARY = re.compile(r"^Ran (\d{1,12}) tests? in [\d.]+s\n+(?:OK|FAILED|NO TESTS RAN)(.*)", re.MULTILINE)
_COUNT = re.compile(r"[(,] ?([a-z ]+)=(\d{1,12})")
_NAME = r"\w+ \([\w.]+\)"
# The first line of a test's docstring comes between its name and its outcome.
_VERBOSE = rf"({_NAME})(?:\n(?!{_NAME}).*)? \.\.\. "


def read(output: str) -> TestRun | None:
    summaries = _SUMMARY.findall(output)
    if not summaries:
        return None
    counts: Counter[str] = Counter()
    for total, details in summaries:
        counts["total"] += int(total)
        for word, number in _COUNT.findall(details):
            counts[word] += int(number)
    failed = counts["failures"] + counts["errors"] + counts["unexpected successes"]
    failed_names = names_like(rf"(?:FAIL|ERROR): ({_NAME})", output)
    if failed and failed_names:  # each subtest that fails is counted, though it is no test of its own
        failed = min(failed, len(failed_names) + counts["unexpected successes"])
    skipped = counts["skipped"] + counts["expected failures"]
    passed = max(counts["total"] - failed - skipped, 0)
    if not passed and skipped:
        passed = _count_passes_shown(output)
    return TestRun(
        passed=passed,
        failed=failed,
        skipped=skipped,
        passed_names=names_like(_VERBOSE + "ok$", output),
        failed_names=failed_names,
        skipped_names=names_like(_VERBOSE + "(?:skipped|expected failure)", output),
    )


def _count_passes_shown(output: str) -> int:
    """Count passes by their marks. A skipped class or subtest is among the skips, but not in the total."""
    progress = re.findall(r"^([.sxuEF]+)\n-{70}$", output, re.MULTILINE)
    return "".join(progress).count(".") + output.count(" ... ok\n")
