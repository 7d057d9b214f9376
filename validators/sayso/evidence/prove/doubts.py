"""The reasons for which a failure without the fix, and a pass with it, may still prove nothing."""

import re
from pathlib import PurePosixPath
from typing import NamedTuple

from sayso.base.run_command import CommandResult
from sayso.evidence.prove import absent_names, failing_code, failures, reflection, same_test
from sayso.evidence.prove.additions import Additions
from sayso.evidence.prove.fix import Fix
from sayso.evidence.prove.reports import failure_reports
from sayso.evidence.runners import read_test_run
from sayso.evidence.runners.go import unwrap_events

# SIGHUP, SIGINT, SIGKILL and SIGTERM come from outside. A shell reports them as 128 more.
_KILLED = {-1, -2, -9, -15, 129, 130, 137, 143}
_SAYS_SKIPPED = re.compile(r"^\W{0,9}skip(?:ped|ping)?\b(?![:=] ?0)", re.IGNORECASE | re.MULTILINE)
_ASSERTS = re.compile(r"assert|raise AssertionError|throw new AssertionError")


class Failure(NamedTuple):
    """What a runner said of one failure, and the reason for which it does not count, if there is one."""

    report: str
    doubt: str | None


def find_doubt(fix: Fix, failure: CommandResult, success: CommandResult) -> str | None:
    """Return why these runs may not show that the same test failed on its assertion and then passed."""
    interruption = find_interruption(failure)
    if interruption:
        return interruption

    output = unwrap_events(failure.text)
    before = read_test_run(output)
    after = read_test_run(success.text)
    # One test that failed on its assertion is enough, whatever became of the others.
    doubts = [each.doubt for each in judge_failures(fix, output)]
    if all(doubts):
        return doubts[0]
    load_error = failures.load_error(output, before)
    if load_error:
        return (
            f"But `{load_error}` looks like an import or build error, and not like the assertion. "
            "The test must also build and load without the fix."
        )
    if not after:
        changed_file = _file_with_the_assertion(fix, output)
        if changed_file:
            return f"But the assertion that failed is in {changed_file}, and the fix changes it. Keep the test apart."
        if _SAYS_SKIPPED.search(success.text) and not _SAYS_SKIPPED.search(output):
            return "But only with the fix does the script say that it skips. Make the test run whatever the code says."
    has_crashed = failures.shows_crash(output, failure.exit_code or 0)
    return same_test.find_difference(fix, before, after, has_crashed=has_crashed)


def find_interruption(failure: CommandResult) -> str | None:
    """Return a doubt if the run without the fix was ended from outside."""
    if failure.exit_code is None:
        return (
            "But without the fix the time ran out, and no assertion failed. "
            "If the bug is a hang, give the test a time limit of its own."
        )
    if failure.exit_code in _KILLED:
        return "But without the fix the command was killed, and no assertion failed. Make the test assert the fault."
    return None


def judge_failures(fix: Fix, output: str) -> list[Failure]:
    """Return each failure of the run without the fix."""
    additions = Additions(fix)
    return [Failure(report=report, doubt=_doubt_about(report, fix, additions)) for report in failure_reports(output)]


def _doubt_about(report: str, fix: Fix, additions: Additions) -> str | None:
    places = failing_code.places_in(report, fix.tests)
    steps = [place.step for place in places]
    if not places:
        steps = [fix.tests.script_text]  # a script can fail without saying where
    absent_name = absent_names.in_errors(additions, report) or reflection.name_asked_for(additions, steps, report)
    if absent_name:
        return (
            f"But the test only found `{absent_name}` absent, as an import or a call of anything new would. "
            "Test the behaviour through what was there before the fix."
        )
    if failing_code.is_in_set_up(report, places):
        return (
            "But without the fix the failure was in a fixture, a set-up or a tear-down, and not in the test. "
            "Call the faulty code in the test itself."
        )
    return None


def _file_with_the_assertion(fix: Fix, output: str) -> str | None:
    """Return a file of the fix that turns out to be the test, as the program that `cargo run` starts can be."""
    if failing_code.places_in(output, fix.tests):
        return None  # a test called the code, whose own assertion failed
    for file_name, line_number in failures.FRAME.findall(output):
        for file in fix.files:
            if PurePosixPath(file.path).name != file_name:
                continue
            line = _line_of(file.old_text, int(line_number))
            is_changed = line.strip().encode() not in file.now
            is_top_level = line == line.lstrip()
            if _ASSERTS.match(line.strip()) and (is_changed or is_top_level):
                return file.path
    return None


def _line_of(text: str, number: int) -> str:
    """Return a line of a text, or nothing if it is shorter: the frame may be of another file with the same name."""
    lines = text.split("\n")
    if number > len(lines):
        return ""
    return lines[number - 1]
