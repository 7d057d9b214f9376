"""Taking apart the text of Rust types and attributes."""

import re

PATH = re.compile(r"(?<![\w'])(?:\w+::)*[A-Za-z_]\w*")

_MARK = re.compile(r'"[^"]*"|->|[(\[{<>}\]),+]')
_OPENING = ("(", "[", "{", "<")
_CLOSING = (")", "]", "}", ">")


def split(text: str, separator: str = ",") -> list[str]:
    """Return the parts of a text between the commas or the plus signs that stand in no brackets."""
    parts = []
    depth = 0
    start = 0
    for mark in _MARK.finditer(text):
        if mark[0] in _OPENING:
            depth += 1
        elif mark[0] in _CLOSING:
            depth -= 1
        elif mark[0] == separator and depth == 0:
            parts.append(text[start : mark.start()])
            start = mark.end()
    parts.append(text[start:])
    return [part.strip() for part in parts if part.strip()]


def arguments(text: str) -> list[str]:
    """Return what stands between the commas in the first pair of brackets."""
    depth = 0
    start = 0
    for mark in _MARK.finditer(text):
        if mark[0] in _OPENING:
            start = start or mark.end()
            depth += 1
        elif mark[0] in _CLOSING:
            depth -= 1
            if depth == 0:
                return split(text[start : mark.start()])
    return []


def head(text: str) -> str:
    """Return the path with which a type, a bound or an attribute starts: `io::Result` for `io::Result<u8>`."""
    path = PATH.match(text.removeprefix("::"))
    return path[0] if path else ""


def short_name(text: str) -> str:
    """Return the last name of `head(text)`."""
    return head(text).rpartition("::")[2]


def integer(text: str) -> int | None:
    """Return the number that an integer literal stands for, or None for any other text."""
    digits = re.sub(r"[iu](?:8|16|32|64|128|size)$", "", text).replace("_", "")
    try:
        return int(digits, 0)
    except ValueError:
        return None
