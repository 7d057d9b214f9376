"""The words for what a change does to callers. A doubt is a fault that a parser can suspect, but not establish."""

VALUE_CHANGED = "its value changed"

_DOUBT_ENDING = " can tell whether that breaks callers"


def doubt(change: str, judge: str = "a type checker") -> str:
    """Return the fault for a change that may or may not be a break."""
    return f"{change}, and only {judge}{_DOUBT_ENDING}"


def is_doubt(fault: str) -> bool:
    return fault.endswith(_DOUBT_ENDING)


def kind_changed(old_kind: str, new_kind: str) -> str:
    return f"it was {_with_article(old_kind)} and is {_with_article(new_kind)}"


def _with_article(noun: str) -> str:
    article = "an" if noun[0] in "aeiou" else "a"
    return f"{article} {noun}"
