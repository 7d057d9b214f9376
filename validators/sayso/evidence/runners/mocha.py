"""Mocha, with the reporters that end in its usual summary: spec, dot, list, min and progress."""

from sayso.evidence.runners.run import TestRun, counts_in, lines_like, names_like


def read(output: str) -> TestRun | None:
    passing = lines_like(r" +(\d+ passing) \(\d+(?:ms|s|m|h)\)$", output)
    if not passing:
        return None
    counts = counts_in(passing + lines_like(r" +(\d+ (?:pending|failing))$", output))
    # After the summary, the failures are numbered again, under the names of their suites.
    listing = output[: output.rindex(passing[-1])]
    return TestRun(
        passed=counts["passing"],
        failed=counts["failing"],
        skipped=counts["pending"],
        passed_names=names_like(r" +[✔✓√] (.+)", listing),
        failed_names=names_like(r' +\d+\) (?!"(?:before|after) )(.+)', listing),
        skipped_names=names_like(r" +- (.+)", listing),
    )
