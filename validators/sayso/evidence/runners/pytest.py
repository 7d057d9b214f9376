"""pytest, from `-qq` to `-v`."""

from collections import Counter

from sayso.evidence.runners.run import TestRun, counts_in, lines_like, names_like

_COUNTS = r"\d+ (?:subtests )?[a-z]+(?:, \d+ (?:subtests )?[a-z]+)*"
_NOTHING_RAN = r"no tests ran|(?:no|[\d/]+) tests? collected[^\n]{0,40}?"
_SUMMARY = rf"(?:=+ )?({_COUNTS}|{_NOTHING_RAN}) in [\d.]+(?:s| seconds)(?: \([\d:]+\))?(?: =+)?$"
_SUMMARY_WORDS = {"passed", "failed", "error", "errors", "skipped", "xfailed", "xpassed", "deselected"}
_PROGRESS = r"(?:\S+\.py )?([.FEsxX]+) +\[ *\d+%\]$"
_FAILED_SUBTEST = r"SUBFAILED[(\[][^\n]{0,200}?"
_NODE_ID = r"[^\s:]+::[^\s\[]+(?:\[[^\]\n]*\])?"


def read(output: str) -> TestRun | None:
    summaries = [summary for summary in lines_like(_SUMMARY, output) if _is_of_pytest(summary)]
    counts = counts_in(summaries)
    if not summaries:
        counts = _count_progress(output)
        if not counts.total():
            return None
    failures = counts["failed"] + counts["error"] + counts["errors"]
    # A test whose subtests failed is also counted, and named, as passed.
    with_failed_subtests = _names(_FAILED_SUBTEST, output)
    failed_subtests = len(lines_like(f"{_FAILED_SUBTEST} ", output))
    return TestRun(
        passed=max(counts["passed"] + counts["xpassed"] - len(with_failed_subtests), 0),
        failed=max(failures - failed_subtests, 0) + len(with_failed_subtests),
        skipped=counts["skipped"] + counts["xfailed"],
        passed_names=_names("PASSED|XPASS", output) - with_failed_subtests,
        failed_names=_names("FAILED|ERROR", output) | with_failed_subtests,
        skipped_names=_names("SKIPPED|XFAIL", output),
    )


def _is_of_pytest(summary: str) -> bool:
    """Tell a summary from another tool's line of the same shape, such as `3 files in 0.2s`."""
    if summary == "no tests ran" or "collected" in summary:
        return True
    return not _SUMMARY_WORDS.isdisjoint(counts_in([summary]))


def _count_progress(output: str) -> Counter[str]:
    """Count the marks of progress, which are all that `-qq` prints."""
    marks = Counter("".join(lines_like(_PROGRESS, output)))
    return Counter(passed=marks["."] + marks["X"], failed=marks["F"] + marks["E"], skipped=marks["s"] + marks["x"])


def _names(outcomes: str, output: str) -> frozenset[str]:
    in_summary = names_like(rf"(?:\[gw\d+\] \[ *\d+%\] )?(?:{outcomes}) ({_NODE_ID})", output)
    in_progress = names_like(rf"({_NODE_ID}) (?:{outcomes})\b", output)
    return in_summary | in_progress
