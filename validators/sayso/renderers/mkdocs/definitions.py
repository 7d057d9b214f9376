"""A label that is defined twice: Python-Markdown takes the last definition, and CommonMark the first."""

import re

from sayso.renderers.mkdocs import fences

_DEFINITION = re.compile(r"^ {0,3}\[(?P<label>[^\[\]^\n][^\[\]\n]*+)\]: *+\S", re.MULTILINE)


def without_replaced(text: str) -> str:
    """Return the text with an empty line in place of each definition that a later one replaces."""
    labels = _DEFINITION.findall(text.lower())
    if len(set(labels)) == len(labels):
        return text
    code_lines = fences.code_lines(text)
    lines = text.split("\n")
    numbers_by_label: dict[str, int] = {}
    for number, line in enumerate(lines, 1):
        definition = _DEFINITION.match(line)
        if not definition or number in code_lines:
            continue
        label = definition["label"].lower()
        if label in numbers_by_label:
            lines[numbers_by_label[label] - 1] = ""
        numbers_by_label[label] = number
    return "\n".join(lines)
