"""Faults that a parser can suspect, but not establish."""

_ENDING = ", and only a type checker can tell whether that breaks callers"


def doubt(change: str) -> str:
    """Return the fault for a change that may or may not be a break."""
    return change + _ENDING


def is_doubt(fault: str) -> bool:
    return fault.endswith(_ENDING)
