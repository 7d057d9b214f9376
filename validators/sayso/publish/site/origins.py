"""Telling a reader where something that Sayso inferred was read."""

import re

from sayso.base.paths import parent, relative
from sayso.documents.knowledge.grounds import Ground
from sayso.publish.site.markup import escaped

_LONGEST_QUOTATION = 240
_LINK = re.compile(r"\[(?P<label>[^\[\]]*)\]\([^()]*\)?")
_EMPHASIS_OR_CODE = re.compile(r"\*\*|`")


def place_of(ground: Ground, path: str) -> str:
    """Return the line or the setting of a ground, as the document at `path` names it."""
    if ground.line is None:
        return f"`{ground.text}` in {ground.file}"
    if ground.file == path:
        return f"line {ground.line} of its source"
    return f"line {ground.line} of {escaped(relative(ground.file, parent(path)))}"


def quotation_of(ground: Ground) -> str:
    """Return the words of a ground as plain text, in quotation marks."""
    words = _EMPHASIS_OR_CODE.sub("", _LINK.sub(r"\g<label>", ground.text))
    if len(words) > _LONGEST_QUOTATION:
        words = f"{words[:_LONGEST_QUOTATION]}…"
    return f"“{escaped(words)}”"
