"""Fences as the extension superfences finds them: at any depth, and before lists or admonitions are looked for."""

import re

# CommonMark takes a fence that is indented this far for text, unless a list item happens to hold it.
_DEEP_FENCE = re.compile(r"(?:    |\t)(?:```|~~~)")
_OPENING = re.compile(r"(?P<indent>[ \t>]*+)(?P<marks>`{3,}+(?!.*`)|~{3,}+)")


def code_lines(text: str, *, least_indent: str = "") -> set[int]:
    """Return the numbers of the lines between fences that are indented at least so far."""
    numbers: set[int] = set()
    indent = ""
    marks = ""
    opening_number = 0
    for number, line in enumerate(text.expandtabs(4).split("\n"), 1):
        if not marks:
            opening = _OPENING.match(line)
            if opening:
                indent, marks = opening.groups()
                opening_number = number
        elif line.rstrip() == indent + marks:
            if least_indent in indent:
                numbers.update(range(opening_number + 1, number))
            marks = ""
        elif line.strip(" >") and not line.startswith(indent):
            marks = ""  # the extension gives up on a fence whose code is indented less
    return numbers


def without_nested_code(text: str) -> str:
    """Return the text with only the indentation left of the code between fences that are indented by four or more."""
    if not _DEEP_FENCE.search(text):
        return text
    lines = text.split("\n")
    for number in code_lines(text, least_indent="    "):
        line = lines[number - 1]
        lines[number - 1] = line.removesuffix(line.lstrip(" \t>"))
    return "\n".join(lines)
