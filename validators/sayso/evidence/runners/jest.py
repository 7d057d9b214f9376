"""Jest."""

from sayso.evidence.runners.run import TestRun, counts_in, lines_like, names_like


def read(output: str) -> TestRun | None:
    summaries = lines_like(r"Tests: +((?:\d+ [a-z]+, )*\d+ total)$", output)
    if not summaries and not lines_like(r"No tests found(?:, exiting with code| related to files changed)", output):
        return None
    counts = counts_in(summaries)
    return TestRun(
        passed=counts["passed"],
        failed=counts["failed"],
        skipped=counts["skipped"] + counts["todo"],
        passed_names=names_like(r" +[✓√] (.+)", output),
        failed_names=names_like(r" +[✕×] (.+)", output),
        skipped_names=names_like(r" +(?:○ skipped|✎ todo) (.+)", output),
    )
