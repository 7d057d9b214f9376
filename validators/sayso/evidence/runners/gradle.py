"""Gradle. It counts tests only when one fails, and names those that pass only if `testLogging` asks for it."""

import re

from sayso.evidence.runners.run import TestRun, counts_in, lines_like, names_like

# `test`, `integrationTest` and `testDebugUnitTest` run tests. `compileTestJava` and `testClasses` do not.
_TEST_TASK = re.compile(
    r"^> Task ((?::[\w.-]+)*:(?!compile|process|generate|ksp|kapt)(?:test|\w+Test))(?: ([A-Z-]+))?$", re.MULTILINE
)
_NAME = r"(\S[^\n]{0,300}? > [^\n]{1,300})"


def read(output: str) -> TestRun | None:
    # A task that prints something is named before that, and again with its outcome.
    task_outcomes = list(dict(_TEST_TASK.findall(output)).values())
    counts = counts_in(lines_like(r"\d+ tests? completed, \d+ failed.*", output))
    if not task_outcomes and not counts:
        return None
    passed = names_like(rf"{_NAME} PASSED$", output)
    failed = names_like(rf"{_NAME} FAILED$", output)
    skipped = names_like(rf"{_NAME} SKIPPED$", output)
    passed_tasks = sum(outcome in ("", "UP-TO-DATE", "FROM-CACHE") for outcome in task_outcomes)
    return TestRun(
        passed=len(passed) or passed_tasks,
        failed=counts["failed"] or task_outcomes.count("FAILED"),
        skipped=len(skipped),
        is_counted=False,
        hides_skips=not passed,
        passed_names=passed,
        failed_names=failed,
        skipped_names=skipped,
    )
