"""`cargo nextest run`."""

from sayso.evidence.runners.run import TestRun, counts_in, lines_like, names_like

_TIME_AND_NAME = r"\[ *[\d.]*s?\] (?:\([^)\n]*\) )?(.+)"


def read(output: str) -> TestRun | None:
    summaries = lines_like(r" +Summary \[ *[\d.]+s\] [\d/]+ tests? run: (.*)", output)
    if not summaries:
        return None
    counts = counts_in(summaries)
    return TestRun(
        passed=counts["passed"],
        failed=counts["failed"] + counts["timed"] + counts["exec"],
        skipped=counts["skipped"],
        passed_names=names_like(rf" +(?:PASS|LEAK) {_TIME_AND_NAME}", output),
        failed_names=names_like(rf" +(?:FAIL|TIMEOUT|SIG[A-Z]+) {_TIME_AND_NAME}", output),
        skipped_names=names_like(rf" +SKIP {_TIME_AND_NAME}", output),
    )
