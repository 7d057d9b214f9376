"""Vitest."""

from sayso.evidence.runners.run import TestRun, counts_in, lines_like, names_like

_NAME = r"(\S+ > [^\n]+)"


def read(output: str) -> TestRun | None:
    summaries = lines_like(r" +Tests  (no tests|\d+ [a-z |\d]+\(\d+\))$", output)
    if not summaries and not lines_like(r"No test files found, exiting with code", output):
        return None
    counts = counts_in(summaries)
    return TestRun(
        passed=counts["passed"],
        failed=counts["failed"],
        skipped=counts["skipped"] + counts["todo"] + counts["expected"],
        passed_names=names_like(rf" ✓ {_NAME}", output),
        failed_names=names_like(rf" FAIL  {_NAME}", output),
        skipped_names=names_like(rf" ↓ {_NAME}", output),
    )
