"""The tags and comments in a stretch of raw HTML, with their byte offsets, which `html.parser` does not give."""

import re
from collections.abc import Iterator
from html import unescape
from typing import NamedTuple

_MARKUP = re.compile(
    rb"""(?P<comment><!--.*?(?:-->|\Z)|<\?.*?(?:\?>|\Z))
    | <(?P<closing>/?)(?P<name>[A-Za-z][\w.:-]*+)(?P<attributes>(?:[^'"<>]++|"[^"]*+"|'[^']*+'){0,200}+)>""",
    re.DOTALL | re.VERBOSE,
)
_ATTRIBUTE = re.compile(rb"""([^\s"'=/>]++)(?:\s*+=\s*+(?:"([^"]*)"|'([^']*)'|([^\s>]+)))?""")
_NOT_MARKUP_INSIDE = {name: re.compile(f"</{name}".encode(), re.I) for name in ("script", "style", "textarea")}


class Attribute(NamedTuple):
    written: str
    offset: int

    @property
    def value(self) -> str:
        return unescape(self.written)


class Tag(NamedTuple):
    name: str  # "!" for a comment
    closing: bool
    attributes: dict[str, Attribute]
    start: int
    end: int


def tags(data: bytes, start: int, end: int) -> Iterator[Tag]:
    while match := _MARKUP.search(data, start, end):
        start = match.end()
        if match["comment"]:
            yield Tag("!", False, {}, *match.span())
            continue
        name = match["name"].decode().lower()
        attributes = {}
        for found in _ATTRIBUTE.finditer(data, *match.span("attributes")):
            group = found.lastindex or 1
            written = found[group].decode(errors="replace") if group > 1 else ""
            attributes[found[1].decode(errors="replace").lower()] = Attribute(written, found.start(group))
        yield Tag(name, bool(match["closing"]), attributes, *match.span())
        if name in _NOT_MARKUP_INSIDE and not match["closing"]:
            closing = _NOT_MARKUP_INSIDE[name].search(data, start, end)
            start = closing.start() if closing else end


def addresses(tag: Tag) -> Iterator[tuple[str, Attribute]]:
    """What the tag links to ("href") or loads ("src")."""
    for name, attribute in tag.attributes.items():
        if name == "href" or (name == "to" and tag.name == "link"):
            yield "href", attribute
        elif name in ("src", "poster") or (name == "data" and tag.name == "object"):
            yield "src", attribute
        elif name == "srcset":
            for candidate in re.finditer(rb"(?:^|,)\s*(data:\S+|[^\s,]+)", attribute.written.encode()):
                yield "src", Attribute(candidate[1].decode(), attribute.offset + candidate.start(1))


def text_of(markup: bytes) -> str:
    return unescape(_MARKUP.sub(b"", markup).decode(errors="replace"))
