"""The tags and comments in a stretch of raw HTML, with their byte offsets, which `html.parser` does not give."""

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

_COMMENT_OR_TAG = re.compile(
    rb"(?P<comment><!--.*?(?:-->|\Z)|<\?.*?(?:\?>|\Z))"
    rb"|<(?P<closing>/?)(?P<name>[A-Za-z][\w.:-]*+)"
    rb"""(?P<attributes>(?:[^'"<>]++|"[^"]*+"|'[^']*+'){0,200}+)>""",
    re.DOTALL,
)
_ATTRIBUTE = re.compile(
    rb"""(?P<name>[^\s"'=/>]++)"""
    rb"""(?:\s*+=\s*+(?:"(?P<double_quoted>[^"]*)"|'(?P<single_quoted>[^']*)'|(?P<bare>[^\s>]+)))?"""
)
_SRCSET_CANDIDATE = re.compile(rb"(?:^|,)\s*(?P<url>data:\S+|[^\s,]+)")
# What these elements hold is not markup.
_RAW_TEXT_ENDS = {name: re.compile(f"</{name}".encode(), re.IGNORECASE) for name in ("script", "style", "textarea")}


class Attribute(NamedTuple):
    """The value of an attribute as it is written, and where that is."""

    written: str
    offset: int

    @property
    def value(self) -> str:
        return _unescaped(self.written)


class Tag(NamedTuple):
    """An opening tag, a closing tag or a comment."""

    name: str  # "!" for a comment
    closing: bool
    attributes: dict[str, Attribute]
    start: int
    end: int


def tags(data: bytes, start: int, end: int) -> Iterator[Tag]:
    """Yield each tag and comment between two offsets."""
    position = start
    while match := _COMMENT_OR_TAG.search(data, position, end):
        position = match.end()
        if match["comment"]:
            yield Tag(name="!", closing=False, attributes={}, start=match.start(), end=position)
            continue
        name = match["name"].decode().lower()
        closing = bool(match["closing"])
        attributes = _attributes(data, *match.span("attributes")) if match["attributes"] else {}
        yield Tag(name, closing, attributes, match.start(), position)  # keywords would slow down every tag
        if name in _RAW_TEXT_ENDS and not closing:
            closing_tag = _RAW_TEXT_ENDS[name].search(data, position, end)
            position = closing_tag.start() if closing_tag else end


def addresses(tag: Tag) -> Iterator[tuple[Literal["href", "src"], Attribute]]:
    """Yield what the tag links to ("href") or loads ("src")."""
    for name, attribute in tag.attributes.items():
        if name == "href" or (name == "to" and tag.name == "link"):
            yield "href", attribute
        elif name in ("src", "poster") or (name == "data" and tag.name == "object"):
            yield "src", attribute
        elif name == "srcset":
            for candidate in _SRCSET_CANDIDATE.finditer(attribute.written.encode()):
                yield "src", Attribute(candidate["url"].decode(), attribute.offset + candidate.start("url"))


def text_of(markup: bytes) -> str:
    """Return the text that remains without tags and comments."""
    return _unescaped(_COMMENT_OR_TAG.sub(b"", markup).decode(errors="replace"))


def _attributes(data: bytes, start: int, end: int) -> dict[str, Attribute]:
    attributes = {}
    for match in _ATTRIBUTE.finditer(data, start, end):
        name = match["name"].decode(errors="replace").lower()
        group = match.lastgroup or "name"
        written = "" if group == "name" else match[group].decode(errors="replace")
        attributes[name] = Attribute(written, match.start(group))
    return attributes


def _unescaped(text: str) -> str:
    """Return the text without entities. Their table is slow to load, and few pages have any."""
    if "&" not in text:
        return text
    from html import unescape

    return unescape(text)
