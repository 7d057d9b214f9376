"""Telling a reader where something that Sayso inferred was read."""

import re
from collections.abc import Iterable, Sequence

from sayso.base.paths import parent, relative
from sayso.documents.knowledge.grounds import Ground
from sayso.publish.site.markup import LinkWriter, aside, escaped

_LONGEST_QUOTATION = 240
_MOST_EXPLAINED = 8  # a longer list of documents goes without the place of each relation
_LINK = re.compile(r"\[(?P<label>[^\[\]]*)\]\([^()]*\)?")
_EMPHASIS_OR_CODE = re.compile(r"\*\*|`")


def place_of(ground: Ground, path: str) -> str:
    """Return the line or the setting of a ground, as the document at `path` names it."""
    if ground.line is None:
        return f"`{ground.text}` in {ground.file}"
    if ground.file == path:
        return f"line {ground.line} of the source"
    return f"line {ground.line} of {escaped(relative(ground.file, parent(path)))}"


def links_with_places(link: LinkWriter, path: str, others: Sequence[str], grounds: Iterable[Ground]) -> str:
    """Return a line for each related document: its link, and where the relation was read if it is inferred."""
    if len(others) > _MOST_EXPLAINED:
        return link.to_documents(others)
    places = {ground.other: place_of(ground, path) for ground in grounds if ground.kind != "maybe_changed_by"}
    lines = []
    for other in others:
        line = link.to_document(other)
        if other in places:
            line += " " + aside(f"(read on {places[other]})")
        lines.append(line)
    return "<br>".join(lines)


def quotation_of(ground: Ground) -> str:
    """Return the words of a ground as plain text, in quotation marks."""
    words = _EMPHASIS_OR_CODE.sub("", _LINK.sub(r"\g<label>", ground.text))
    if len(words) > _LONGEST_QUOTATION:
        words = f"{words[:_LONGEST_QUOTATION]}…"
    return f"“{escaped(words)}”"
