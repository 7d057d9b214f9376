"""Reading the JSON that Sayso has stored, which carries its format version."""

import json
from collections.abc import Callable
from typing import Any, TypeVar

Content = TypeVar("Content")


def parse_stored(text: str | bytes, version: int, build: Callable[[dict[str, Any]], Content]) -> Content | None:
    """Return what `build` makes of the other fields, or None if the text is damaged or has another version."""
    try:
        fields = json.loads(text)
        if fields.pop("version") != version:
            return None
        return build(fields)
    except (ValueError, KeyError, TypeError, AttributeError):
        return None
