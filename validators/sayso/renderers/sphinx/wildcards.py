"""Sphinx's wildcard patterns, in which `*` stays within a folder and `**` does not."""

import re

_WILDCARDS = {"**": ".*", "*": "[^/]*", "?": "[^/]"}
_MAX_WILDCARDS = 6  # each one multiplies the time that a failing match takes


def as_regex(*patterns: str) -> str:
    """Return a regular expression for what any of Sphinx's wildcard patterns matches."""
    translated = [
        re.sub(r"\*\*?|\[!?[\w-]+\]|.", _translate, pattern)
        for pattern in patterns
        if len(re.findall(r"\*\*?", pattern)) <= _MAX_WILDCARDS
    ]
    return "|".join(translated) or "(?!)"


def _translate(match: re.Match[str]) -> str:
    piece = match[0]
    if len(piece) <= len("**"):
        return _WILDCARDS.get(piece) or re.escape(piece)
    characters = piece.replace("[!", "[^/")
    try:
        return re.compile(characters).pattern
    except re.error:
        return re.escape(piece)
