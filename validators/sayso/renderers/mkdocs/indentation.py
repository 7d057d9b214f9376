"""Indented code as Python-Markdown finds it: each list item, admonition or tab holds exactly four spaces of a line."""

import re
from collections.abc import Set

_STEP = 4
_ITEM = re.compile(r"(?:[-*+]|\d++\.) ")
# These open a body even in the middle of a paragraph.
_OPENER = re.compile(r"!!!|\?\?\?|===[+!]* |: |\[\^[^\]]*+\]:")
# After one of these lines, a new block starts without a blank line.
_ENDS_ITS_BLOCK = re.compile(r"#|!!!|\?\?\?|===|```|~~~|///|---|\*\*\*|___")


def indented_code_lines(text: str, fenced: Set[int]) -> set[int]:
    """Return the numbers of the lines that are indented further than the blocks around them allow.

    CommonMark measures from the text of an item, and lets a list interrupt a paragraph, so it takes some for prose.
    """
    numbers: set[int] = set()
    depth = 0  # how many bodies are open
    starts_block = True
    is_in_list = False
    for number, line in enumerate(text.expandtabs(_STEP).split("\n"), 1):
        content = line.lstrip(" ")
        if not content or number in fenced:
            starts_block = True
            continue
        if content.startswith(("<", "--8<--", "{")):
            return numbers  # HTML and included text may open bodies that are not seen here
        level = (len(line) - len(content)) // _STEP
        if starts_block and level > depth:
            numbers.add(number)
            continue
        item = _ITEM.match(content)
        if starts_block:
            is_in_list = bool(item) or level > 0
            depth = level
        if item and is_in_list:
            level += 1
            depth = level
            content = content[item.end() :].lstrip()
        if _OPENER.match(content) or (item and is_in_list and _ITEM.match(content)):
            depth = level + 1
        starts_block = bool(_ENDS_ITS_BLOCK.match(content))
    return numbers
