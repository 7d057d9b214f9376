"""Enough of reStructuredText to find its labels, titles and references."""

import re
from collections.abc import Sequence

from sayso.base import cache
from sayso.markdown.page import Heading, Page
from sayso.renderers.sphinx import extensions
from sayso.renderers.sphinx.markup import Directive, Markup, Piece, indentation, pieces

_DIRECTIVE = re.compile(r"\s*+(?:[-*] ++)*+\.\. ++(?:\|[^|]++\| ++)?(?P<name>[\w.+-]++(?::[\w.+-]++)*+) ?::(?!\S)")
_OPTION = re.compile(r"\s++:(?P<name>[\w-]++):(?!\S)")
_LABEL = re.compile(r"\s*+(?:[-*] ++)*+\.\. ++_(?P<name>.+):\s*+")
_COMMENT = re.compile(r"\s*+\.\.(?!\S)(?! \[)")
_UNDERLINE = re.compile(r"""([=\-~^"'`#*+.:_])\1++\s*+""")
_ROLE = re.compile(r"``.{1,1000}?``|(?<![\w:]):(?P<role>[\w:+-]{1,60}):`(?P<content>[^`]++)`", re.DOTALL)
_INLINE_MARKUP = re.compile(r":[\w:+-]{1,60}:(?=`)|[`*]")
TITLE_LEVEL = 99  # below any depth down to which MyST makes slugs


def parse(text: str) -> Page:
    """Return the page of a document."""
    markup = Markup()
    lines = [Piece(text=line, line=number, column=1) for number, line in enumerate(text.split("\n"), 1)]
    headings = read_lines(lines, markup)
    return markup.added_to(Page(outline=cache.pack(headings).decode()))


def read_lines(lines: Sequence[Piece], markup: Markup) -> list[Heading]:
    """Add what the lines hold to `markup`, and return their titles."""
    headings = []
    prose: dict[int, str] = {}  # by line
    index = 0
    while index < len(lines):
        line = lines[index]
        index += 1
        opening = _DIRECTIVE.match(line.text)
        label = _LABEL.fullmatch(line.text)
        if opening:
            directive = Directive(name=opening["name"].lower(), argument=line.cut(opening.end()))
            index = _read_directive(directive, lines, index, margin=line.text.index(".."))
            markup.add_directive(directive, in_rst=True)
        elif label:
            markup.add_label(label["name"].strip("`").replace("\\", ""))
        elif _COMMENT.match(line.text):
            if line.text.strip() != ".." or (index < len(lines) and lines[index].text.strip()):
                index = _end_of_block(lines, index, indentation(line.text))
        elif _UNDERLINE.fullmatch(line.text.lstrip()) and line.text.strip() != "::":
            title = prose.get(line.line - 1, "").strip()
            if title:
                headings.append(Heading(level=TITLE_LEVEL, line=line.line - 1, text=_INLINE_MARKUP.sub("", title)))
        else:
            prose[line.line] = " " * (line.column - 1) + line.text
            if line.text.rstrip().endswith("::"):
                index = _end_of_block(lines, index, len(line.text) - len(line.text.lstrip(" -*#.0123456789")))

    first_line = min(prose, default=1)
    text = "\n".join(prose.get(number, "") for number in range(first_line, max(prose, default=0) + 1))
    for match, content in pieces(_ROLE, text, groups=("content",)):
        markup.add_role(match["role"], content._replace(line=content.line + first_line - 1))
    return headings


def _read_directive(directive: Directive, lines: Sequence[Piece], index: int, *, margin: int) -> int:
    """Fill in a directive whose options start at `index`, and return the index of the next line of markup."""
    while index < len(lines):
        option = _OPTION.match(lines[index].text)
        if not option:
            break
        directive.options[option["name"]] = lines[index].cut(option.end())
        index += 1
    is_literal = extensions.is_literal(directive.name)
    if is_literal or directive.name == "glossary":
        directive.body = list(lines[index : _end_of_block(lines, index, margin)])
    if is_literal:
        return index + len(directive.body)
    return index


def _end_of_block(lines: Sequence[Piece], index: int, margin: int) -> int:
    """Return the index of the next line that is not indented beyond the margin."""
    while index < len(lines) and (not lines[index].text.strip() or indentation(lines[index].text) > margin):
        index += 1
    return index
