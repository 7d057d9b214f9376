"""Keeping what a command prints, within bounds, and turning it into legible text."""

import re

_KEPT_BYTES = 8_000_000  # of the start, and as many of the end
# Links, window titles and character sets, which `click.unstyle` leaves in.
_OTHER_ESCAPES = re.compile(r"\x1b\][^\x07\x1b\n]*+(?:\x07|\x1b\\)|\x1b[ -/]*+[0-~]?")
_LINE_ENDS = re.compile(r"\r++\n?")


class KeptOutput:
    """The output of a command. Of a very long one, only the start and the end are kept."""

    def __init__(self) -> None:
        self._start = bytearray()
        self._end = bytearray()
        self._has_gap = False

    def add(self, chunk: bytes) -> None:
        if len(self._start) < _KEPT_BYTES:
            self._start += chunk
            return
        self._end += chunk
        if len(self._end) > _KEPT_BYTES:
            del self._end[:-_KEPT_BYTES]
            self._has_gap = True

    def text(self) -> str:
        gap = b"\n[...]\n" if self._has_gap else b""
        return legible((self._start + gap + self._end).decode(errors="replace"))


def legible(text: str) -> str:
    """Return the text without a terminal's escapes. Each state of a line that was redrawn becomes a line."""
    import click

    plain = _OTHER_ESCAPES.sub("", click.unstyle(text))
    return _LINE_ENDS.sub("\n", plain)
