"""`cargo test`, which prints a result for each test binary and one for the doc-tests."""

import re

from sayso.evidence.runners.run import TestRun, counts_in, lines_like

_LINE_OF_DOC_TEST = re.compile(r" \(line \d+\)")


def read(output: str) -> TestRun | None:
    summaries = lines_like(r"test result: (?:ok|FAILED)\. (\d+ passed; .*)", output)
    if not summaries:
        return None
    counts = counts_in(summaries)
    return TestRun(
        passed=counts["passed"] + counts["measured"],
        failed=counts["failed"],
        skipped=counts["ignored"],
        passed_names=_names("ok", output),
        failed_names=_names("FAILED", output),
        skipped_names=_names("ignored", output),
    )


def _names(outcome: str, output: str) -> frozenset[str]:
    """Return the tests with an outcome. A doc-test loses its line number, which any edit above it changes."""
    names = lines_like(rf"test (.+) \.\.\. {outcome}\b", output)
    return frozenset(_LINE_OF_DOC_TEST.sub("", name) for name in names)
