"""The reasons for which a failure without the fix, and a pass with it, may still prove nothing."""

import re
from pathlib import PurePosixPath

from sayso.base.run_command import CommandResult
from sayso.evidence.prove import absent_names, failures, same_test
from sayso.evidence.prove.fix import Fix
from sayso.evidence.runners import read_test_run
from sayso.evidence.runners.go import unwrap_events

# SIGHUP, SIGINT, SIGKILL and SIGTERM come from outside. A shell reports them as 128 more.
_KILLED = {-1, -2, -9, -15, 129, 130, 137, 143}


def find_doubt(fix: Fix, failure: CommandResult, success: CommandResult) -> str | None:
    """Return why these runs may not show that the same test failed on its assertion and then passed."""
    if failure.exit_code is None:
        return (
            "But without the fix the time ran out, and no assertion failed. "
            "If the bug is a hang, give the test a time limit of its own."
        )
    if failure.exit_code in _KILLED:
        return "But without the fix the command was killed, and no assertion failed. Make the test assert the fault."

    output = unwrap_events(failure.text)
    before = read_test_run(output)
    after = read_test_run(success.text)
    # One test that failed on its assertion is enough, whatever became of the others.
    has_another_failure = bool(before and before.failed > 1 and failures.shows_assertion(output))
    absent_name = absent_names.find(fix, output)
    if absent_name and not has_another_failure:
        return (
            f"But the test only found `{absent_name}` absent, as an import or a call of anything new would. "
            "Test the behaviour through what was there before the fix."
        )
    load_error = failures.load_error(output, before)
    if load_error:
        return (
            f"But `{load_error}` looks like an import or build error, and not like the assertion. "
            "The test must also build and load without the fix."
        )
    if not after and not fix.tests.own_scripts:
        changed_file = _file_with_changed_assertion(fix, output)
        if changed_file:
            return f"But the assertion that failed is in {changed_file}, and the fix changes it. Keep the test apart."
    has_crashed = failures.shows_crash(output, failure.exit_code)
    return same_test.find_difference(fix, before, after, has_crashed=has_crashed)


def _file_with_changed_assertion(fix: Fix, output: str) -> str | None:
    """Return a file of the fix that turns out to be the test, as the program that `cargo run` starts can be."""
    for file_name, line_number in failures.FRAME.findall(output):
        for file in fix.files:
            if PurePosixPath(file.path).name != file_name:
                continue
            line = "".join(file.old_text.split("\n")[int(line_number) - 1 :][:1]).strip()
            if (
                re.match(r"assert|raise AssertionError|throw new AssertionError", line)
                and line.encode() not in file.now
            ):
                return file.path
    return None
