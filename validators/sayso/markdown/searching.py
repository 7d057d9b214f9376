"""Asking whether a long text holds a rare mark."""


def holds(text: str, *marks: str) -> bool:
    """Return whether the text holds one of the marks, which all start with the same character.

    Finding one character is many times quicker than finding several, so this goes from one such character to the next.
    """
    first = marks[0][0]
    offset = text.find(first)
    while offset != -1:
        if text.startswith(marks, offset):
            return True
        offset = text.find(first, offset + 1)
    return False
