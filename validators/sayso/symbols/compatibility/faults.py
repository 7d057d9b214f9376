"""The words for what a change does to callers. A doubt is a fault that a parser can suspect, but not establish."""

from collections.abc import Mapping

VALUE_CHANGED = "its value changed"

_DOUBT_ENDING = " can tell whether that breaks callers"


def doubt(change: str, judge: str = "a type checker") -> str:
    """Return the fault for a change that may or may not be a break."""
    return f"{change}, and only {judge}{_DOUBT_ENDING}"


def is_doubt(fault: str) -> bool:
    return fault.endswith(_DOUBT_ENDING)


def kind_changed(old_kind: str, new_kind: str, nouns: Mapping[str, str] | None = None) -> str:
    """Return the fault for a change of kind. `nouns` has the language's own words for some kinds."""
    nouns = nouns or {}
    before = nouns.get(old_kind, old_kind)
    after = nouns.get(new_kind, new_kind)
    return f"it was {_with_article(before)} and is {_with_article(after)}"


def over_limit(limit: str) -> str:
    """Return the fault for a declaration that is too complex to compare."""
    return f"{limit}, so it may be broken"


def _with_article(noun: str) -> str:
    article = "an" if noun[0] in "aeiou" else "a"
    return f"{article} {noun}"
