"""Writing the blocks that hold no others, without the marks and the indentation of the blocks around them."""

import re

from sayso.markdown import raw_html
from sayso.markdown.portable.blocks import Block
from sayso.markdown.portable.elements import Elements
from sayso.markdown.portable.fences import fenced
from sayso.markdown.portable.inline import Change, changed, inline_changes, start_of

# Python-Markdown takes these for the start of a block even in the middle of a paragraph. The mark comes last.
_FALSE_START = re.compile(r"[#>]|(?:[-*+]|\d+\.)(?= )|-(?=-*$)")
# `#12` is an issue and `#include` is code, while `#Title` and `##Part` are headings that were written for MkDocs.
_NO_HEADING = re.compile(r"#(?![#A-Z])")
_RULES_BY_ALIGNMENT = {"None": "---", "Left": ":--", "Center": ":-:", "Right": "--:"}


class Leaves:
    """Writes the leaves of one text, each as a list of lines."""

    def __init__(self, data: bytes, outermost: list[Block]) -> None:
        self._data = data
        self._elements = Elements(data)
        self._tags_holding_markdown = {tag.start for tag in self._elements.holding_markdown(outermost)}

    def lines(self, block: Block, quote_depth: int) -> list[str]:
        match block.kind:
            case "Heading":
                return [self._heading(block, quote_depth)]
            case "CodeBlock":
                return self._code(block)
            case "HtmlBlock":
                return self._html(block)
            case "Table":
                return self._table(block, quote_depth)
            case "Rule":
                return ["***"]
        return self._paragraph(block, quote_depth)

    def _paragraph(self, block: Block, quote_depth: int) -> list[str]:
        first, *others = self._source_lines(block, block.start, block.end, quote_depth)
        if _NO_HEADING.match(first):
            first = f"\\{first}"
        return [first, *map(_without_false_start, others)]

    def _heading(self, block: Block, quote_depth: int) -> str:
        marks = "#" * int(block.detail["level"].removeprefix("H"))
        if not block.spans:
            return marks
        text = " ".join(self._source_lines(block, block.spans[0].start, block.spans[-1].end, quote_depth))
        if text.endswith("#") and not text.endswith("\\#"):  # as in `C#`
            text = text.removesuffix("#") + "\\#"
        return f"{marks} {text}"

    def _code(self, block: Block) -> list[str]:
        code = "".join(span.value for span in block.spans)
        if block.detail == "Indented":
            return fenced(code)
        return fenced(code, block.detail["Fenced"])

    def _html(self, block: Block) -> list[str]:
        changes = []
        for tag in raw_html.tags(self._data, block.start, block.end):
            if self._elements.is_text(tag.start, tag.end):
                changes.append(Change(start=tag.start, end=tag.start + 1, new=b"&lt;"))
            elif tag.start in self._tags_holding_markdown:
                after_name = tag.start + len(f"<{tag.name}")
                changes.append(Change(start=after_name, end=after_name, new=b' markdown="block"'))
        # The spans are the lines. What lies between them belongs to the blocks around.
        position = block.start
        for span in block.spans:
            if span.start > position:
                changes.append(Change(start=position, end=span.start, new=b""))
            position = span.end
        return changed(self._data, block.start, position, changes).strip().split("\n")

    def _table(self, block: Block, quote_depth: int) -> list[str]:
        head, _, *rows = self._source_lines(block, block.start, block.end, quote_depth)
        rule = "|".join(_RULES_BY_ALIGNMENT[alignment] for alignment in block.detail)
        return [_between_bars(row) for row in (head, rule, *rows)]

    def _source_lines(self, block: Block, start: int, end: int, quote_depth: int) -> list[str]:
        changes = inline_changes(self._data, block, self._elements)
        source = changed(self._data, start_of(self._data, start), end, changes)
        first, *others = source.rstrip(" \t\n").split("\n")
        return [first.lstrip(" \t"), *(_without_quote_marks(line, quote_depth) for line in others)]


def _without_quote_marks(line: str, quote_depth: int) -> str:
    for _ in range(quote_depth):
        line = line.lstrip(" \t").removeprefix(">")
    return line.lstrip(" \t")


def _without_false_start(line: str) -> str:
    start = _FALSE_START.match(line)
    if not start:
        return line
    mark = start.end() - 1
    return f"{line[:mark]}\\{line[mark:]}"


def _between_bars(row: str) -> str:
    row = row.rstrip()
    if not row.startswith("|"):
        row = f"|{row}"
    if not row.endswith("|") or row.endswith("\\|"):
        row = f"{row} |"
    return row
