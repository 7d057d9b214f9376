"""JUnit's own launchers: the console launcher of JUnit 5, and `JUnitCore` of JUnit 4."""

import re

from sayso.evidence.runners.run import TestRun, counts_in, lines_like, names_like

_BRANCH = r"[│| ]*(?:[├└]─|[+']--) "
_FAILED_CORE_RUN = re.compile(r"^Tests run: (\d{1,12}),  Failures: (\d{1,12})$", re.MULTILINE)


def read(output: str) -> TestRun | None:
    return _read_console_launcher(output) or _read_core(output)


def _read_console_launcher(output: str) -> TestRun | None:
    rows = lines_like(r"\[ +(\d+ tests [a-z]+) +\]$", output)
    if not rows:
        return None
    counts = counts_in(row.replace(" tests ", " ") for row in rows)
    return TestRun(
        passed=counts["successful"],
        failed=counts["failed"],
        skipped=counts["skipped"] + counts["aborted"],
        passed_names=names_like(rf"{_BRANCH}(.+?) (?:✔|\[OK\])", output),
        failed_names=names_like(rf"{_BRANCH}(.+?) (?:✘|\[X\])", output),
        skipped_names=names_like(rf"{_BRANCH}(.+?) (?:↷|■|\[S\]|\[A\])", output),
    )


def _read_core(output: str) -> TestRun | None:
    """Read `JUnitCore`, which counts a test whose assumption does not hold as passed."""
    passed_runs = lines_like(r"OK \((\d{1,12}) tests?\)$", output)
    failed_runs = _FAILED_CORE_RUN.findall(output)
    if not passed_runs and not failed_runs:
        return None
    failed = sum(int(failures) for _, failures in failed_runs)
    total = sum(map(int, passed_runs)) + sum(int(tests) for tests, _ in failed_runs)
    progress = "".join(lines_like(r"JUnit version .*\n([.EI]+)$", output))
    return TestRun(
        passed=max(total - failed, 0),
        failed=failed,
        skipped=progress.count("I"),
        hides_skips=True,
        failed_names=names_like(r"\d+\) (\S+\([\w.$]+\))$", output),
    )
