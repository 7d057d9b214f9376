"""Long text, made short. A digest stands for what is cut, so that two excerpts are equal only if their texts are."""

import hashlib
from collections.abc import Sequence
from difflib import SequenceMatcher

_MOST_STORED = 2000
_MOST_SHOWN = 12


def digest(content: bytes) -> str:
    return f"sha256 {hashlib.sha256(content).hexdigest()[:32]}"


def cut(lines: list[str], most: int = _MOST_STORED) -> list[str]:
    rest = "\n".join(lines[most:]).encode(errors="backslashreplace")
    return lines if len(lines) <= most else [*lines[:most], f"<{len(lines) - most:,} more lines, {digest(rest)}>"]


def differences(old: Sequence[str] | None, new: Sequence[str] | None) -> tuple[str | None, str | None]:
    """The lines that only the old text has, and those that only the new one has."""
    steps = [step for step in SequenceMatcher(None, old or (), new or ()).get_opcodes() if step[0] != "equal"]
    return _shown(old, [step[1:3] for step in steps]), _shown(new, [step[3:5] for step in steps])


def _shown(lines: Sequence[str] | None, spans: list[tuple[int, int]]) -> str | None:
    if lines is None:
        return None
    return "\n".join(cut([line for start, end in spans for line in lines[start:end]], _MOST_SHOWN))
