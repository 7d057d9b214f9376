"""Faults that a parser can suspect, but not establish."""

_ENDING = " can tell whether that breaks callers"


def doubt(change: str, judge: str = "a type checker") -> str:
    """Return the fault for a change that may or may not be a break."""
    return f"{change}, and only {judge}{_ENDING}"


def is_doubt(fault: str) -> bool:
    return fault.endswith(_ENDING)
