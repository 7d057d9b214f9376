"""Spans and points of time, as people type and read them."""

import re
import time

HOUR, DAY = 3600, 86_400
HINT = "Give seconds, or a number with a unit: 90m, 8h, 2d, 1w."

_UNITS = {"week": 7 * DAY, "day": DAY, "hour": HOUR, "minute": 60, "second": 1}


def seconds(written: str) -> float:
    if found := re.fullmatch(r"(\d{1,9}(?:\.\d+)?)\s*([a-z]*)", written.strip().lower()):
        for unit, length in _UNITS.items():
            if f"{unit}s".startswith(found[2] or "s") and (span := float(found[1]) * length) < 36_500 * DAY:
                return span
    raise ValueError(written)


def spoken(span: float) -> str:
    unit = next((unit for unit, length in _UNITS.items() if span >= 2 * length), "second")
    return f"{max(span, 0) // _UNITS[unit]:.0f} {unit}s"


def timestamp(at: float | None = None) -> str:
    """In UTC, so that texts sort as times do."""
    return time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime(at))
