"""Parsing a site's settings, with each fault as an error about the file."""

import re
from typing import Any

from sayso.base import toml_depth
from sayso.base.files import Unreadable


def parse_toml(text: str) -> dict[str, Any]:
    """Return the table that a text holds. Raises `Unreadable`."""
    import tomllib

    deep_line = toml_depth.line_of_deep_key(text)
    if deep_line:
        raise Unreadable(f"has a key nested over {toml_depth.MAX_LEVELS} deep", "Flatten it.", deep_line)
    try:
        return tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        raise invalid("TOML", error) from error


def invalid(syntax: str, error: Exception) -> Unreadable:
    """Return a parser's error as one about the file, at the line that its message names."""
    place = re.search(r"line (\d+)", str(error))
    line = int(place[1]) if place else 1
    return Unreadable(f"is not valid {syntax}: {error}", f"Correct the {syntax}.", line)
