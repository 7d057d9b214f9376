"""`go test`, plain, with `-v` or with `-json`, and gotestsum."""

import json

from sayso.evidence.runners.run import TestRun, counts_in, lines_like

_PACKAGE = r"(?:ok  |FAIL|\?   )\t\S+[\t ](?:[\d.]+s|\(cached\)|\[no test files\]|\[\w+ failed\]).*"
_WITHOUT_TESTS = ("[no test files]", "[no tests to run]")


def read(output: str) -> TestRun | None:
    output = unwrap_events(output)
    packages = lines_like(_PACKAGE, output)
    if not packages:
        return _read_gotestsum(output)
    failed = _innermost("FAIL", output)
    if not lines_like("=== RUN ", output):
        return _read_packages(packages, failed)
    passed = _innermost("PASS", output) + lines_like(r"(Benchmark\S*) *\t *\d+\t", output)
    skipped = _innermost("SKIP", output)
    return TestRun(
        passed=len(passed),
        failed=len(failed),
        skipped=len(skipped),
        passed_names=frozenset(lines_like(r" *--- PASS: (\S+) \(", output)),
        failed_names=frozenset(failed),
        skipped_names=frozenset(skipped),
    )


def _read_packages(packages: list[str], failed_tests: list[str]) -> TestRun:
    """Count packages, for want of `-v`. One whose tests were all skipped reads like one whose tests passed."""
    tested = [line for line in packages if not line.endswith(_WITHOUT_TESTS)]
    passed = sum(line.startswith("ok") for line in tested)
    return TestRun(
        passed=passed,
        failed=len(tested) - passed,
        is_counted=False,
        hides_skips=True,
        failed_names=frozenset(failed_tests),
    )


def _innermost(outcome: str, output: str) -> list[str]:
    """Return the tests with an outcome, but for those that only repeat what became of their subtests."""
    names = lines_like(rf" *--- {outcome}: (\S+) \(", output)
    subtests = lines_like(r" *--- (?:PASS|FAIL|SKIP): (\S+) \(", output)
    parents = {name.rpartition("/")[0] for name in subtests}
    if outcome == "FAIL":  # a test can fail by itself, after its subtests passed
        parents = {name.rpartition("/")[0] for name in names}
    return [name for name in names if name not in parents]


def unwrap_events(output: str) -> str:
    """Return the output with each event of `-json` replaced by the text that it carries."""
    if '"Action":' not in output:
        return output
    return "".join(_text_of(line) for line in output.splitlines(keepends=True))


def _text_of(line: str) -> str:
    if not line.startswith(('{"Time":', '{"Action":', '{"ImportPath":')):
        return line
    try:
        return str(json.loads(line).get("Output", ""))
    except (ValueError, RecursionError):
        return line


def _read_gotestsum(output: str) -> TestRun | None:
    summaries = lines_like(r"DONE (?:\d+ runs, )?(\d+ tests?(?:, \d+ [a-z]+)*) in [\d.]+s$", output)
    if not summaries:
        return None
    counts = counts_in(summaries)
    failed = counts["failure"] + counts["failures"]
    return TestRun(
        passed=max(counts["test"] + counts["tests"] - failed - counts["skipped"], 0),
        failed=failed,
        skipped=counts["skipped"],
        failed_names=frozenset(lines_like(r"=== FAIL: \S+ (\S+) \(", output)),
        skipped_names=frozenset(lines_like(r"=== SKIP: \S+ (\S+) \(", output)),
    )
