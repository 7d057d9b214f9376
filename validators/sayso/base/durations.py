"""Spans and points of time, as people type and read them."""

import re
import time

HOUR = 3600
DAY = 24 * HOUR
HINT = "Give seconds, or a number with a unit: 90m, 8h, 2d, 1w."

_UNIT_SECONDS = {"weeks": 7 * DAY, "days": DAY, "hours": HOUR, "minutes": 60, "seconds": 1}
_CENTURY = 36_500 * DAY
_NUMBER_AND_UNIT = r"(?P<number>\d{1,9}(?:\.\d+)?)\s*(?P<unit>[a-z]*)"


def parse_seconds(written: str) -> float:
    """Return the seconds in a text such as `90m` or `2 days`. Raise `ValueError` if it is no duration."""
    match = re.fullmatch(_NUMBER_AND_UNIT, written.strip().lower())
    if not match:
        raise ValueError(written)
    abbreviation = match["unit"] or "seconds"
    for unit, unit_seconds in _UNIT_SECONDS.items():
        span = float(match["number"]) * unit_seconds
        if unit.startswith(abbreviation) and span < _CENTURY:
            return span
    raise ValueError(written)


def in_words(span: float) -> str:
    """Return a number of seconds in the largest unit that fits into it twice, such as `3 days`."""
    for unit, unit_seconds in _UNIT_SECONDS.items():
        if span >= 2 * unit_seconds:
            return f"{span // unit_seconds:.0f} {unit}"
    return "1 second" if span >= 1 else "0 seconds"


def timestamp(at: float | None = None) -> str:
    """Return a time, by default the present, as text. It is in UTC, so that the texts sort as the times do."""
    return time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime(at))
