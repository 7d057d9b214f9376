"""Rewriting what GitHub renders and Python-Markdown does not, into Markdown that means the same to both."""

import re
from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple

_NEEDS_REWRITING = re.compile(
    r"^[ \t>]*(?:"
    r"[-*+] |\d+[.)] "  # a list item
    r"|\[!\w+\]"  # a callout
    r"|\|"  # a table
    r"|<details"
    r"|(?:`{3,}|~{3,}) ?\w+[^\w\n]"  # a fence with more than a language
    r")",
    re.MULTILINE,
)
_LIST_ITEM = re.compile(r"(?P<indent> *)(?P<marker>[-*+]|\d{1,9}[.)]) {1,4}(?=\S)")
_NUMBER_AND_PARENTHESIS = re.compile(r" *\d+\)")
_HORIZONTAL_RULE = re.compile(r" *([-*_])(?: *\1){2,} *")
_FENCE = re.compile(r"[ \t]*(?:(?:[-*+]|\d+[.)]) +)?(?P<marks>`{3,}(?=[^`]*$)|~{3,})")
_FENCE_AND_OPTIONS = re.compile(r"^(?P<up_to_language>.*?(?:(?<!`)`{3,}+|(?<!~)~{3,}+) ?[\w#.+-]+)(?P<options>.*)")
_FENCE_UP_TO_EQUALS_SIGN = re.compile(r"(?:```|~~~)[^=\n]*+(=?)")
_KNOWN_OPTION = r" ++(?:title|linenums|hl_lines|exec|source|result)="
_KNOWN_FENCE_OPTIONS = re.compile(
    rf"""(?:{_KNOWN_OPTION}(["'])"""
    r"(?:.*\1"  # options that end with the quotation mark of the first
    rf"""|(?>.*?\1{_KNOWN_OPTION}(?!\1)(["'])).*\2))? *"""  # or with the other mark, which a later one uses
    r"| *\{ *[.#a-z].*"  # an attribute list
)
TABLE_RULE = re.compile(r"(?=.*\|)\|? *+:?-++:? *+(?:\| *+:?-++:? *+)*\|? *+")
_CALLOUT = re.compile(r"\[!(?P<kind>note|tip|important|warning|caution)\] *", re.IGNORECASE)
_QUOTED_CALLOUT = re.compile(rf"^(?P<quote> *> ?){_CALLOUT.pattern}$", re.IGNORECASE)
# The classes that Material and Zensical style. Any other theme shows a titled block.
_CALLOUT_CLASSES = {"note": "note", "tip": "tip", "important": "info", "warning": "warning", "caution": "danger"}

_MAX_QUOTE_DEPTH = 8
_TAB_WIDTH = 4  # the indentation that makes code, and by which Python-Markdown nests lists


class _Line(NamedTuple):
    text: str
    in_fence: bool  # true of a fence's closing line, and not of its opening one


def make_portable(text: str) -> str:
    """Return the text with callouts as styled blocks, and lists that nest by four spaces and follow a blank line."""
    if not _NEEDS_REWRITING.search(text):
        return text
    return "\n".join(_rewritten(text.split("\n"), quote_depth=0))


def without_fence_options(text: str) -> str:
    """Return the text for a site whose extensions would take ` ```py title="a" ` for no fence at all."""
    if not any(_FENCE_UP_TO_EQUALS_SIGN.findall(text)):
        return text
    lines = []
    for line, in_fence in _mark_fences(text.split("\n")):
        if not in_fence and _FENCE.match(line):
            line = _FENCE_AND_OPTIONS.sub(r"\g<up_to_language>", line)
        lines.append(line)
    return "\n".join(lines)


def _rewritten(lines: list[str], quote_depth: int) -> Iterator[str]:
    def is_quoted(line: _Line) -> bool:
        return not line.in_fence and line.text.startswith(">") and quote_depth < _MAX_QUOTE_DEPTH

    marked_lines = _with_portable_blocks(list(_mark_fences(lines)))
    for is_quote, run in groupby(marked_lines, is_quoted):
        if is_quote:
            content = [line.text.removeprefix(">").removeprefix(" ") for line in run]
            yield from _rewritten_quote(content, quote_depth)
        else:
            yield from _with_portable_lists(list(run))


def _rewritten_quote(content: list[str], quote_depth: int) -> Iterator[str]:
    callout = _CALLOUT.fullmatch(content[0])
    if not callout:
        for line in _rewritten(content, quote_depth + 1):
            yield f"> {line}" if line else ">"
        return

    title = callout["kind"].capitalize()
    body = _rewritten(content[1:], quote_depth + 1)
    would_end_the_block = any("</div" in line for line in content)  # even in code
    if quote_depth > 0 or would_end_the_block:
        for line in (f"**{title}**", "", *body):
            yield f"> {line}"
        return

    css_class = _CALLOUT_CLASSES[callout["kind"].lower()]
    yield from ("", f'<div class="admonition {css_class}" markdown>', f'<p class="admonition-title">{title}</p>', "")
    yield from body
    yield from ("", "</div>", "")


def _mark_fences(lines: list[str]) -> Iterator[_Line]:
    open_marks = ""
    for line in lines:
        yield _Line(line, in_fence=bool(open_marks))
        if not open_marks:
            fence = _FENCE.match(line)
            if fence:
                open_marks = fence["marks"]
        elif line.strip().startswith(open_marks) and not line.strip(f" \t{open_marks}"):
            open_marks = ""


def _with_portable_blocks(lines: list[_Line]) -> Iterator[_Line]:
    """Make a fence name only its language, a table follow a blank line, and `<details>` hold Markdown."""
    for index, line in enumerate(lines):
        if line.in_fence:
            yield line
            continue
        if _is_table_right_under_text(lines, index):
            yield _Line("", in_fence=False)
        text = _without_unknown_options(line.text)
        if text.startswith("<details"):
            text = re.sub(r"^<details( open)?>", r"<details\1 markdown>", text)
        yield _Line(text, in_fence=False)


def _is_table_right_under_text(lines: list[_Line], index: int) -> bool:
    if not lines[index].text.startswith("|") or index + 1 == len(lines):
        return False
    return _follows_text(lines, index) and bool(TABLE_RULE.fullmatch(lines[index + 1].text))


def _without_unknown_options(line: str) -> str:
    fence = _FENCE_AND_OPTIONS.fullmatch(line) if _FENCE.match(line) else None
    if fence and not _KNOWN_FENCE_OPTIONS.fullmatch(fence["options"]):
        return fence["up_to_language"]
    return line


def _with_portable_lists(lines: list[_Line]) -> Iterator[str]:
    index = 0
    while index < len(lines):
        if not _starts_list(lines, index):
            yield lines[index].text
            index += 1
            continue
        end = index + 1
        while end < len(lines) and _continues_list(lines, end):
            end += 1
        if _follows_text(lines, index):
            yield ""
        list_lines = lines[index:end]
        if _is_nested_by_four(list_lines):  # it stays as it is, with whatever extensions it holds
            yield from (line.text for line in list_lines)
        else:
            yield from _nested_by_four(list_lines)
        index = end


def _starts_list(lines: list[_Line], index: int) -> bool:
    item = _list_item(lines[index])
    if not item or len(item["indent"]) >= _TAB_WIDTH:
        return False
    # As on GitHub, only a bullet or a `1.` interrupts a paragraph.
    return item["marker"] in ("-", "*", "+", "1.", "1)") or not _follows_text(lines, index)


def _continues_list(lines: list[_Line], index: int) -> bool:
    line = lines[index]
    if line.in_fence or not line.text.strip() or line.text.startswith((" ", "\t")) or _list_item(line):
        return True
    # A paragraph in an item may go on without indentation.
    return line.text[0].isalnum() and _follows_text(lines, index)


def _is_nested_by_four(lines: list[_Line]) -> bool:
    """Return whether a list is already written for Python-Markdown."""
    for index, line in enumerate(lines):
        if not _starts_block(lines, index):
            continue
        if _indent(line.text) % _TAB_WIDTH != 0 or _NUMBER_AND_PARENTHESIS.match(line.text):
            return False
    return True


def _nested_by_four(lines: list[_Line]) -> Iterator[str]:
    content_columns: list[int] = []  # where the content of each open item starts
    shift = 0  # by how much the lines of the current block move
    in_further_block = False  # of an item, after its first paragraph
    for index, line in enumerate(lines):
        text = line.text
        indent = _indent(text)
        if _starts_block(lines, index):
            while content_columns and indent < content_columns[-1]:
                content_columns.pop()
            own_indent = indent - content_columns[-1] if content_columns else indent
            is_code = own_indent >= _TAB_WIDTH
            shift = _TAB_WIDTH * len(content_columns) - indent
            if is_code:
                shift += own_indent

            item = None if is_code else _list_item(line)
            # Python-Markdown needs a blank line around an item's further blocks.
            if _follows_text(lines, index) and (in_further_block or not item):
                yield ""
            in_further_block = not item
            if item:
                content_columns.append(item.end())
                text = item["indent"] + item["marker"].replace(")", ".") + text[item.end("marker") :]
        if not line.in_fence:
            text = _QUOTED_CALLOUT.sub(_as_bold_title, text)
        if text.strip():
            text = " " * max(indent + shift, 0) + text[indent:]
        yield text


def _as_bold_title(callout: re.Match[str]) -> str:
    return f"{callout['quote']}**{callout['kind'].capitalize()}**"


def _starts_block(lines: list[_Line], index: int) -> bool:
    """Return whether a line of a list starts an item, a paragraph, a fence or a line of a quote."""
    line = lines[index]
    if line.in_fence or not line.text.strip():
        return False
    if not _follows_text(lines, index) or line.text.lstrip().startswith(">"):
        return True
    return bool(_list_item(line) or _FENCE.match(line.text))


def _list_item(line: _Line) -> re.Match[str] | None:
    if line.in_fence or _HORIZONTAL_RULE.fullmatch(line.text):
        return None
    return _LIST_ITEM.match(line.text)


def _follows_text(lines: list[_Line], index: int) -> bool:
    return index > 0 and bool(lines[index - 1].text.strip())


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip(" "))
