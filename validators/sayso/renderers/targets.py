"""What the text of a link's target tells, whichever generator reads it."""

import re

_EXTERNAL = re.compile(r"[A-Za-z][A-Za-z0-9+.-]*:|//")


def is_external(target: str) -> bool:
    """Return whether a target starts with a scheme or a host."""
    return _EXTERNAL.match(target) is not None


def slug_skeleton(anchor: str) -> str:
    """Return the letters and digits of an anchor, which every style of slug keeps."""
    if anchor.isascii():
        return re.sub(r"[^a-z0-9]+", "", anchor.lower())
    return "".join(character for character in anchor.lower() if character.isalnum())
