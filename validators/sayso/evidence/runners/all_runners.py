"""The table of test runners, and reading a command's output with all of them."""

from sayso.evidence.runners import (
    cargo,
    go,
    gradle,
    jest,
    junit,
    mocha,
    nextest,
    node,
    pytest,
    surefire,
    unittest,
    vitest,
)
from sayso.evidence.runners.run import Runner, TestRun

_RUNNERS: tuple[Runner, ...] = (
    pytest,
    unittest,
    node,
    jest,
    vitest,
    mocha,
    go,
    cargo,
    nextest,
    surefire,
    gradle,
    junit,
)


def read_each_runner(output: str) -> list[TestRun]:
    """Return the tests of each runner that wrote a part of an output without colour codes."""
    output = output.replace("\r\n", "\n")
    readings = [runner.read(output) for runner in _RUNNERS]
    return [run for run in readings if run]


def read_test_run(output: str) -> TestRun | None:
    """Return the tests that an output without colour codes tells of, or None if no known runner wrote it.

    A command may start several runners, or one several times. Their tests are added up.
    """
    runs = read_each_runner(output)
    if not runs:
        return None
    return TestRun(
        passed=sum(run.passed for run in runs),
        failed=sum(run.failed for run in runs),
        skipped=sum(run.skipped for run in runs),
        is_counted=all(run.is_counted for run in runs),
        hides_skips=any(run.hides_skips for run in runs),
        passed_names=frozenset(name for run in runs for name in run.passed_names),
        failed_names=frozenset(name for run in runs for name in run.failed_names),
        skipped_names=frozenset(name for run in runs for name in run.skipped_names),
    )
