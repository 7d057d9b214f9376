"""Refuse a test report that shows a sign of being older than the code.

No sign proves the opposite. Only a run that Sayso made shows which code a report is of.
"""

from collections.abc import Sequence
from typing import NamedTuple

from sayso.base.errors import CannotTell
from sayso.evidence.baselines import junit
from sayso.evidence.baselines.code_state import Edit
from sayso.evidence.baselines.reports import RUN_THE_TESTS, Report


class Origin(NamedTuple):
    """The digests of the code and of the reports that a baseline's outcomes came from."""

    code: str = ""
    reports: Sequence[str] = ()


def require_written_after(reports: list[Report], edit: Edit) -> None:
    """Refuse a report whose file is older than an edit."""
    for report in reports:
        if report.written_at < edit.time:
            message = f"{report.path} is older than the code: {edit.path} has changed since."
            raise CannotTell("no-report", message, RUN_THE_TESTS)


def require_run_after(reports: list[Report], edit: Edit) -> None:
    """Refuse a report whose own date is before an edit. Copying or touching the file does not change that date."""
    for report in reports:
        ended_by = junit.ended_by(report.xml)
        if ended_by is not None and ended_by < edit.time:
            message = f"{report.path} is of a run that ended before {edit.path} changed."
            raise CannotTell("no-report", message, RUN_THE_TESTS)


def require_rewritten(reports: list[Report], origin: Origin) -> None:
    """Refuse a report that has the very bytes of the capture."""
    for report in reports:
        if report.digest in origin.reports:
            message = f"{report.path} is the very report of the capture, but the code has changed."
            raise CannotTell("no-report", message, RUN_THE_TESTS)


def require_no_replay(reports: list[Report], origin: Origin) -> None:
    """Refuse a report that a command has just written, if even its date is that of the capture."""
    for report in reports:
        if report.digest in origin.reports and junit.ended_by(report.xml) is not None:
            message = f"The code has changed, but the command wrote {report.path} as at the capture, with that date."
            raise CannotTell("no-report", message, "Turn off the runner's cache, so that the tests run.")
