"""Fences as the extension superfences finds them: at any depth, and before lists or admonitions are looked for."""

import re

# CommonMark takes a fence that is indented this far for text, unless a list item happens to hold it.
_DEEP_FENCE = re.compile(r"(?:    |\t)(?:```|~~~)")
_OPENING = re.compile(r"(?P<indent>[ \t>]*+)(?P<marks>`{3,}+(?!.*`)|~{3,}+)")


def nested_code_lines(text: str) -> set[int]:
    """Return the numbers of the lines between fences that are indented by four or more."""
    numbers: set[int] = set()
    if not _DEEP_FENCE.search(text):
        return numbers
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
            if "    " in indent:
                numbers.update(range(opening_number + 1, number))
            marks = ""
        elif line.strip(" >") and not line.startswith(indent):
            marks = ""  # the extension gives up on a fence whose code is indented less
    return numbers


def without_nested_code(text: str) -> str:
    """Return the text with only the indentation left of each of those lines."""
    numbers = nested_code_lines(text)
    if not numbers:
        return text
    lines = text.split("\n")
    for number in numbers:
        line = lines[number - 1]
        lines[number - 1] = line.removesuffix(line.lstrip(" \t>"))
    return "\n".join(lines)
