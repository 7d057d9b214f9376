"""Writing lists, quotes and footnotes in the one form that Python-Markdown nests as GitHub does."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from sayso.markdown.portable.blocks import Block
from sayso.markdown.portable.leaves import Leaves

_INDENT = "    "
# Python-Markdown joins two lists or two quotes that have nothing between them.
_SEPARATOR = "<!-- -->"
# The classes that Material and Zensical style. Any other theme shows a titled block.
_CALLOUT_CLASSES = {"Note": "note", "Tip": "tip", "Important": "info", "Warning": "warning", "Caution": "danger"}
# Even in code, such a tag may end the element that we put around it.
_END_OF_WRAPPER = re.compile(rb"</(?:div|li|ol)\b", re.IGNORECASE)


class Context(NamedTuple):
    """What is around a block."""

    quote_depth: int = 0  # in the source
    at_margin: bool = True  # its lines are written with nothing before them


class Containers:
    """Writes the blocks of one text, each as a list of lines."""

    def __init__(self, data: bytes, outermost: list[Block]) -> None:
        self._data = data
        self._leaves = Leaves(data, outermost)

    def lines(self, block: Block, context: Context) -> list[str]:
        match block.kind:
            case "List":
                return self._list(block, context)
            case "BlockQuote":
                return self._quote(block, context)
            case "FootnoteDefinition":
                content = self._sequence(block.children, context._replace(at_margin=False))
                return _hanging(f"[^{block.detail}]: ", content)
        return self._leaves.lines(block, context.quote_depth)

    def _sequence(self, blocks: Sequence[Block], context: Context) -> list[str]:
        lines: list[str] = []
        previous = None
        for block in blocks:
            if previous:
                lines += between(previous, block)
            lines += self.lines(block, context)
            previous = block
        return lines

    def _list(self, block: Block, context: Context) -> list[str]:
        if block.detail not in (None, 1) and self._can_be_wrapped(block, context):
            return self._list_with_start(block, context)
        is_compact = _is_compact(block)
        inside = context._replace(at_margin=False)
        lines: list[str] = []
        for position, item in enumerate(block.children):
            marker = "- " if block.detail is None else f"{block.detail + position}. "
            if is_compact:
                content = [line for child in item.children for line in self.lines(child, inside)]
            else:
                content = self._sequence(item.children, inside)
            if item.children and item.children[0].kind not in ("Text", "Paragraph"):
                content = [_SEPARATOR, "", *content]  # only text can stand beside the marker
            if lines and not is_compact:
                lines.append("")
            lines += _hanging(marker, content)
        return lines

    def _list_with_start(self, block: Block, context: Context) -> list[str]:
        """Return a list that does not start at 1 as HTML, since Python-Markdown drops the number."""
        attribute = ' markdown="block"' if context.at_margin else ""
        lines = [f'<ol start="{block.detail}"{attribute}>', ""]
        for item in block.children:
            content = self._sequence(item.children, context)
            if context.at_margin and any(child.kind == "List" for child in item.children):
                # Right inside an `li`, Python-Markdown gives the inner list's indented blocks to no item.
                content = ["<div markdown>", "", *content, "", "</div>"]
            lines += (f"<li{attribute}>", "", *content, "", "</li>", "")
        return [*lines, "</ol>"]

    def _quote(self, block: Block, context: Context) -> list[str]:
        inside = context._replace(quote_depth=context.quote_depth + 1)
        title = block.detail
        if title and context.at_margin and self._can_be_wrapped(block, context):
            opening = f'<div class="admonition {_CALLOUT_CLASSES[title]}" markdown>'
            content = self._sequence(block.children, inside)
            return [opening, f'<p class="admonition-title">{title}</p>', "", *content, "", "</div>"]
        content = self._sequence(block.children, inside._replace(at_margin=False))
        if title:
            content = [f"**{title}**", "", *content]
        return [f"> {line}" if line else ">" for line in content or [""]]

    def _can_be_wrapped(self, block: Block, context: Context) -> bool:
        return not context.at_margin or not _END_OF_WRAPPER.search(self._data, block.start, block.end)


def between(previous: Block, block: Block) -> list[str]:
    """Return the lines that keep two neighbours apart."""
    if previous.kind == block.kind and block.kind in ("List", "BlockQuote"):
        return ["", _SEPARATOR, ""]
    return [""]


def _is_compact(block: Block) -> bool:
    """Return whether a list can be written without a blank line: each item is text, and perhaps one such list."""
    for item in block.children:
        match item.children:
            case [] | [Block(kind="Text")]:
                continue
            case [Block(kind="Text"), Block(kind="List", detail=None | 1) as inner] if _is_compact(inner):
                continue
        return False
    return True


def _hanging(marker: str, lines: list[str]) -> list[str]:
    first, *others = lines or [_SEPARATOR]
    return [marker + first, *(_INDENT + line if line else "" for line in others)]
