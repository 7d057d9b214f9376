"""Choose the lines of a run's output that show why it failed."""

import re

from sayso.evidence.runners.go import unwrap_events

_MAX_LINES = 30
_MAX_LINE_CHARACTERS = 500
_LINES_BEFORE_FAILURE = 5
_OF_NO_INTEREST = re.compile(
    r"\s*(?:PASSED |=== (?:RUN|PAUSE|CONT|NAME) |--- PASS: |[✓✔] |.* \.\.\. ok$"
    r"|at (?:java\.base/|org\.junit\.|/rustc/|.*\bnode:)|\d+: (?:__rustc|core|std|<fn))"
)
_FAILURE = re.compile(
    r"E  |\s*(?:not ok |--- FAIL: |● |panic: |thread .* panicked |(?:=> )?[\w.]*(?:Error|Exception)\b)"
)


def excerpt(output: str) -> str:
    """Return the end of the output, or the lines around the first failure if the end shows none."""
    lines = unwrap_events(output).strip().splitlines()
    lines = [line[:_MAX_LINE_CHARACTERS] for line in lines]
    if len(lines) > _MAX_LINES:
        lines = [line for line in lines if not _OF_NO_INTEREST.match(line)]
    start = max(len(lines) - _MAX_LINES, 0)
    failures = [number for number, line in enumerate(lines) if _FAILURE.match(line)]
    if failures and failures[-1] < start:
        start = max(failures[0] - _LINES_BEFORE_FAILURE, 0)
    return "\n".join(lines[start : start + _MAX_LINES])
