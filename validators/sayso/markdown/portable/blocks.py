"""The blocks of a text as GitHub sees them, each with its place in the source."""

from dataclasses import dataclass, field
from typing import Any, NamedTuple

import pyromark
from pyromark import Options

from sayso.markdown.events import Events

# A task's box stays text, and a formula is a span of its own, so that both are written back as they are.
_OPTIONS = Options.ENABLE_TABLES | Options.ENABLE_FOOTNOTES | Options.ENABLE_GFM | Options.ENABLE_MATH
_CONTAINERS = frozenset(("BlockQuote", "List", "Item", "FootnoteDefinition"))
_LEAVES = frozenset(("Paragraph", "Heading", "CodeBlock", "HtmlBlock", "Table"))
_MAX_DEPTH = 48


class TooDeep(Exception):
    """The blocks are nested further than anything that people write."""


class Span(NamedTuple):
    """One of the parser's events within a leaf, between two byte offsets."""

    kind: str  # such as "Text", or "Link" for the start of one and "/Link" for its end
    value: Any
    start: int
    end: int


@dataclass(kw_only=True, slots=True)
class Block:
    """A block between two byte offsets. A container has `children`, and a leaf has `spans`."""

    kind: str  # pyromark's name for it, or "Text" for the bare text of an item in a tight list
    start: int
    end: int
    detail: Any = None  # such as a list's first number, or a callout's kind
    children: list["Block"] = field(default_factory=list)
    spans: list[Span] = field(default_factory=list)


def parse_blocks(text: str) -> list[Block]:
    """Return the outermost blocks of a text. Raises `TooDeep`."""
    document = Block(kind="Document", start=0, end=0)
    open_blocks = [document]
    events: Events = pyromark.events_with_range(text, options=_OPTIONS, merge_text=True)
    for event, place in events:
        kind, value = _kind_and_value(event)
        current = open_blocks[-1]
        if kind in _CONTAINERS or kind in _LEAVES:
            block = Block(kind=kind, start=place["start"], end=place["end"], detail=value)
            current.children.append(block)
            open_blocks.append(block)
            if len(open_blocks) > _MAX_DEPTH:
                raise TooDeep
        elif kind == f"/{current.kind}":
            open_blocks.pop()
        elif kind == "Rule":
            current.children.append(Block(kind=kind, start=place["start"], end=place["end"]))
        else:
            _add_span(current, Span(kind, value, place["start"], place["end"]))  # keywords would slow down every span
    return document.children


def _kind_and_value(event: Any) -> tuple[str, Any]:
    if isinstance(event, str):
        return event, None
    [(kind, value)] = event.items()
    if kind == "Start":
        return _kind_and_value(value)
    if kind == "End":
        ended, _ = _kind_and_value(value)
        return f"/{ended}", None
    return kind, value


def _add_span(block: Block, span: Span) -> None:
    if block.kind == "Item":
        if not block.children or block.children[-1].kind != "Text":
            block.children.append(Block(kind="Text", start=span.start, end=span.end))
        block = block.children[-1]
        block.end = span.end
    block.spans.append(span)
