"""Read the file in which an agent says how sure it is of each changed file."""

import json
from pathlib import Path

from sayso.base.errors import UsageError
from sayso.base.files import Unreadable, read_text

_FIX = 'Write JSON such as {"src/a.py": 0.4}, with one number from 0 to 1 for each path.'


def read_confidence(file: Path) -> dict[str, float]:
    """Return the agent's confidence by path."""
    try:
        # An object is read as a tuple of pairs, since a dict would hide a path that is given twice.
        pairs = json.loads(read_text(file).text, object_pairs_hook=tuple)
    except (Unreadable, ValueError, RecursionError) as error:
        raise UsageError("usage", f"{file} cannot be read as JSON.", _FIX) from error
    if not isinstance(pairs, tuple):
        raise UsageError("usage", f"{file} does not give each path a confidence.", _FIX)
    confidence: dict[str, float] = {}
    for written, value in pairs:
        path = written.replace("\\", "/").removeprefix("./")
        if not _is_confidence(value):
            raise UsageError("usage", f"In {file}, the confidence for {path} is no number from 0 to 1.", _FIX)
        if confidence.setdefault(path, value) != value:
            raise UsageError("usage", f"{file} gives {path} two confidences.", _FIX)
    return confidence


def _is_confidence(value: object) -> bool:
    return isinstance(value, int | float) and not isinstance(value, bool) and 0 <= value <= 1
