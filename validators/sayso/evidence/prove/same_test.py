"""Check that the test which failed without the fix is one that ran, and passed, with it."""

import re
from pathlib import PurePosixPath

from sayso.base.wording import counted, name_a_few
from sayso.evidence.prove.fix import Fix
from sayso.evidence.runners import TestRun

_SKIPS_ITSELF = re.compile(r"\.Skip(?:f|Now)?\(|\bassum(?:e[A-Z]\w+|ingThat)\(|@(?:Disabled|Enabled)If")
# A test in Go or Java, up to the brace under its first line.
_TEST_FUNCTION = re.compile(
    r"^([ \t]*)(?:func (?=Test)|@Test\s[^(){};]{0,200}?void )(\w+)\(.*\{\n(?:\1[ \t].*\n|\n)*+\1\}", re.MULTILINE
)
_EXITS_WELL = re.compile(r"(?:\b(?:_?exit|Exit|quit|halt|SystemExit)\(0?\)|\braise SystemExit$|^ *exit 0$)", re.M)


def find_difference(fix: Fix, before: TestRun | None, after: TestRun | None, *, has_crashed: bool) -> str | None:
    """Return a doubt if the runs without the fix and with it may not have been of the same test."""
    if not after and before:
        return (
            "But with the fix the runner reported no result, so the tests may have ended early or not begun. "
            "If an option such as `mvn -q` silences it, leave that out."
        )
    if not after:
        return _early_exit(fix)
    if after.ran_no_test:
        return "But with the fix no test ran: there was none, or all were skipped."
    if after.failed:
        return "But with the fix the runner still reported a failure, which the command's exit code hides."
    if before and before.failed:
        return _other_tests(before, after) or _hidden_skip(fix, before, after)
    if not has_crashed:
        return "But without the fix no test failed: something else did, before the tests or after them."
    if after.skipped:
        return "But the run without the fix crashed in a test that may be skipped with it. Run that test alone."
    return None


def _other_tests(before: TestRun, after: TestRun) -> str | None:
    now_skipped = before.failed_names & after.skipped_names
    if now_skipped:
        return f"But with the fix {name_a_few(now_skipped)} is skipped, and does not pass."
    missing = before.failed_names - after.passed_names
    if before.failed_names and not missing:
        return None
    names_every_pass = len(after.passed_names) >= after.passed
    if missing and missing == before.failed_names and names_every_pass:
        return f"But {name_a_few(missing)}, which failed without the fix, is not among the tests that passed with it."
    if before.is_counted and not after.is_counted:
        return "But with the fix the runner named no test that passed, so the tests may have ended early."
    if not before.is_counted:
        return None
    if after.skipped > before.skipped:
        more = counted(after.skipped - before.skipped, "more test")
        return f"But the fix makes the runner skip {more}, or expect a failure."
    # More tests are no sign of anything, since many runners stop at the first failure.
    if after.total < before.total:
        return f"But the runner found {counted(before.total, 'test')} without the fix, and only {after.total} with it."
    return None


def _hidden_skip(fix: Fix, before: TestRun, after: TestRun) -> str | None:
    """Look at the test's source where the runner would have reported a skip as a pass."""
    if not after.hides_skips:
        return None
    for name in sorted(before.failed_names):
        function = re.match(r"\w*", name.rpartition(" > ")[2])
        if function and any(_can_skip(function[0], text) for text in fix.tests.texts_with(function[0])):
            return (
                f"But {name} may have skipped itself, and this runner would not say so. "
                "Use one that lists each test, such as `go test -v` or JUnit's console launcher."
            )
    return _early_exit(fix)


def _can_skip(function: str, source: str) -> bool:
    """Return whether a file has a skip anywhere but in the body of another test."""
    for test in _TEST_FUNCTION.finditer(source):
        if test[2] != function:
            source = source.replace(test[0], "")
    return bool(_SKIPS_ITSELF.search(source))


def _early_exit(fix: Fix) -> str | None:
    """Look for a new way out of the test's own process, where no runner confirms that the test came to its end."""
    for file in fix.files:
        exit_call = _EXITS_WELL.search(file.added_text)
        if exit_call and _is_loaded_by_test(fix, PurePosixPath(file.path)):
            return (
                f"But the fix adds `{exit_call[0].strip()}` to {file.path}, which may end the test before it asserts. "
                "Use a test runner, which reports each test."
            )
    return None


def _is_loaded_by_test(fix: Fix, file: PurePosixPath) -> bool:
    if file.suffix in (".go", ".java", ".rs"):
        return file.stem.lower() != "main"
    module = file.stem
    if module in ("__init__", "index"):
        module = file.parent.name
    loading = rf"(?:\b(?:import|from|require|source)\b|^\. ).{{0,200}}\b{re.escape(module)}\b"
    return bool(re.search(loading, fix.tests.script_text, re.MULTILINE))
