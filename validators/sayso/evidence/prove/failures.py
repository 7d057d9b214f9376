"""Tell from a run's output how it failed: on an assertion, in a crash, or before any test began."""

import re

from sayso.evidence.runners import TestRun

# What runners put before an error on its line. An assertion that quotes an error has more before it.
ERROR_PREFIX = (
    r"[ \t]*(?:E +|# |→ |=> |error: ['\"]?|Caused by: |Uncaught |Exception in thread \S+ |\[ERROR\] +"
    r"|\S{1,300}:\d+: |(?:FAILED|ERROR) \S{1,300} - )?"
)
# A file's name and a line number, as a stack trace has them.
FRAME = re.compile(r"(?<![\w$.-])([\w$.-]{1,200}\.\w{1,9})(?:\", line |:)(\d{1,9})")
_ASSERTION = re.compile(
    rf"^(?:E +assert |{ERROR_PREFIX}(?:[\w.]{{0,60}}(?:Assertion(?:Failed)?Error|ComparisonFailure)\b"
    r"|(?:Error: )?expect\(|name: 'AssertionError'|assertion .{0,40}failed))",
    re.MULTILINE,
)
_CRASH = re.compile(
    r"^(?:panic: |fatal error: |Fatal Python error: |fatal runtime error: |FATAL ERROR: )|\(signal: \d+, SIG[SABIF]"
    r"|● +process\.exit called with",
    re.MULTILINE,
)
# A runner says in these words that a test did not get as far as running.
_NOT_LOADED = re.compile(
    r"^(?:!+ Interrupted: \d+ |_+ (?=ERROR collecting)|ERROR: \S+ \(unittest\.loader\.|FAIL\t\S+ | *● |⎯+ |error: )?"
    r"(errors? during collection|ERROR collecting|_FailedTest|\[(?:build|setup) failed\]|Test suite failed to run"
    r"|Failed Suites|could not compile|Couldn't compile the test)",
    re.MULTILINE,
)
# A test's own output may also have these.
_BUILD_ERROR = re.compile(
    r"^(?:error\[E\d+\]|\[ERROR\] COMPILATION ERROR|> Compilation failed|make.{0,9}: \*\*\* No rule to make target"
    r"|\S{1,300}(?::\d+:(?:\d+:)? (?:fatal )?error:|(?: -|:) error TS\d+|\.go:\d+:\d+: ).{0,80}"
    r"|.{0,300}: undefined reference to|Error: Could not find or load main class)",
    re.MULTILINE,
)
# Unlike a parser that a test calls, an interpreter points at the place in the source.
_SYNTAX_ERROR = re.compile(
    r"^(?:E|#)? *\^+\n(?:#? *\n)?(?:E|#)? *(SyntaxError|IndentationError|TabError)(?!.*JSON)", re.MULTILINE
)


def shows_assertion(output: str) -> bool:
    """Return whether an assertion failed."""
    return bool(_ASSERTION.search(output))


def shows_crash(output: str, exit_code: int) -> bool:
    """Return whether the process died of a fault of its own, which leaves its runner no time for a summary."""
    return exit_code < 0 or bool(_CRASH.search(output))


def load_error(output: str, tests: TestRun | None) -> str | None:
    """Return the words which show that the test was not built or not loaded, if there are any."""
    not_loaded = _NOT_LOADED.search(output)
    if not_loaded:
        return not_loaded[1]
    if shows_assertion(output):
        return None
    syntax_error = _SYNTAX_ERROR.search(output)
    if syntax_error:
        return syntax_error[1]
    build_error = _BUILD_ERROR.search(output)
    if build_error and not (tests and tests.failed):
        return build_error[0].strip()
    return None
