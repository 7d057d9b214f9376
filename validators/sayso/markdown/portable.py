"""Rewriting what GitHub renders and Python-Markdown does not, into Markdown that means the same to both."""

import re
from collections.abc import Iterator
from itertools import groupby

_NEEDS_WORK = re.compile(r"^[ \t>]*(?:[-*+] |\d+[.)] |\[!\w+\]|\||<details|(?:`{3,}|~{3,}) ?\w+[^\w\n])", re.MULTILINE)
_ITEM = re.compile(r"( *)([-*+]|\d{1,9}[.)])( {1,4})(?=\S)")
_RULE = re.compile(r" *([-*_])(?: *\1){2,} *")
_FENCE = re.compile(r"[ \t]*(?:(?:[-*+]|\d+[.)]) +)?(`{3,}(?=[^`]*$)|~{3,})")
_INFO = re.compile(r"(.*?(?:`{3,}|~{3,}) ?[\w#.+-]+)(.*)")
_KNOWN_OPTIONS = re.compile(r"""(?: +(?:title|linenums|hl_lines|exec|source|result)=(["']).*?\1)* *| *\{ *[.#a-z].*""")
_TABLE_RULE = re.compile(r"(?=.*\|)\|? *:?-+:? *(?:\| *:?-+:? *)*\|? *")
_CALLOUT = re.compile(r"\[!(note|tip|important|warning|caution)\] *", re.IGNORECASE)
# The classes that Material and Zensical style. Any other theme shows a titled block.
_CLASSES = {"note": "note", "tip": "tip", "important": "info", "warning": "warning", "caution": "danger"}

Line = tuple[str, bool]  # and whether it is inside a fence, the closing line included


def portable(text: str) -> str:
    """Callouts become styled blocks, and lists nest by four spaces and follow a blank line."""
    return "\n".join(_rewritten(text.split("\n"), depth=0)) if _NEEDS_WORK.search(text) else text


def without_fence_options(text: str) -> str:
    """For a site whose extensions would take ` ```py title="a" ` for no fence at all."""
    if not re.search(r"(?:```|~~~).*=", text):
        return text
    lines = _fenced(text.split("\n"))
    return "\n".join(line if inside or not _FENCE.match(line) else _INFO.sub(r"\1", line) for line, inside in lines)


def _rewritten(lines: list[str], depth: int) -> Iterator[str]:
    marked = list(_with_blocks(list(_fenced(lines))))
    for is_quote, run in groupby(marked, lambda line: not line[1] and line[0].startswith(">") and depth < 8):
        if not is_quote:
            yield from _with_lists(list(run))
            continue
        inner = [re.sub(r"^> ?", "", line) for line, _ in run]
        if not (callout := _CALLOUT.fullmatch(inner[0])):
            yield from (f"> {line}".rstrip(" ") if not line else f"> {line}" for line in _rewritten(inner, depth + 1))
        elif depth or any("</div" in line for line in inner):  # that would end the block, even in code
            yield from (
                f"> {line}" for line in (f"**{callout[1].capitalize()}**", "", *_rewritten(inner[1:], depth + 1))
            )
        else:
            yield from ("", f'<div class="admonition {_CLASSES[callout[1].lower()]}" markdown>')
            yield from (f'<p class="admonition-title">{callout[1].capitalize()}</p>', "")
            yield from (*_rewritten(inner[1:], depth + 1), "", "</div>", "")


def _fenced(lines: list[str]) -> Iterator[Line]:
    fence = ""
    for line in lines:
        yield line, bool(fence)
        if fence:
            fence = "" if line.strip().startswith(fence) and not line.strip(f" \t{fence[0]}") else fence
        elif found := _FENCE.match(line):
            fence = found[1]


def _with_blocks(lines: list[Line]) -> Iterator[Line]:
    """A fence names only its language, a table follows a blank line, and `<details>` holds Markdown."""
    for (before, _), (line, in_fence), (after, _) in zip(
        [("", False), *lines], lines, [*lines[1:], ("", False)], strict=False
    ):
        if not in_fence:
            if _FENCE.match(line) and (info := _INFO.fullmatch(line)) and not _KNOWN_OPTIONS.fullmatch(info[2]):
                line = info[1]
            elif before.strip() and line.startswith("|") and _TABLE_RULE.fullmatch(after):
                yield "", False
            line = re.sub(r"^<details( open)?>", r"<details\1 markdown>", line)
        yield line, in_fence


def _with_lists(lines: list[Line]) -> Iterator[str]:
    position = 0
    while position < len(lines):
        line, in_fence = lines[position]
        before = lines[position - 1][0] if position else ""
        item = None if in_fence else _item(line)
        # As on GitHub, only a bullet or a `1.` interrupts a paragraph.
        if not item or len(item[1]) > 3 or (before.strip() and item[2][:-1] not in ("", "1")):
            yield line
            position += 1
            continue
        end = position + 1
        while end < len(lines) and _continues(lines, end):
            end += 1
        yield from [""] * bool(before.strip())
        yield from _nested_by_four(lines[position:end])
        position = end


def _item(line: str) -> re.Match[str] | None:
    return None if _RULE.fullmatch(line) else _ITEM.match(line)


def _continues(lines: list[Line], position: int) -> bool:
    line, in_fence = lines[position]
    is_lazy = lines[position - 1][0].strip() and line[:1].isalnum()
    return bool(in_fence or not line.strip() or line[0] in " \t" or _item(line) or is_lazy)


def _nested_by_four(lines: list[Line]) -> Iterator[str]:
    """A list that is already written for Python-Markdown stays as it is, with whatever extensions it holds."""
    openers = (
        line
        for (before, _), (line, in_fence) in zip([("", False), *lines], lines, strict=False)
        if line.strip()
        and not in_fence
        and (not before.strip() or _item(line) or _FENCE.match(line) or line.lstrip()[0] == ">")
    )
    if not any(_indent(line) % 4 or re.match(r" *\d+\)", line) for line in openers):
        yield from (line for line, _ in lines)
        return
    contents: list[int] = []  # the column at which each open item's content starts
    shift, in_block, before = 0, False, ""
    for line, in_fence in lines:
        item, indent = None if in_fence else _item(line), _indent(line)
        if (
            line.strip()
            and not in_fence
            and (item or not before.strip() or _FENCE.match(line) or line.lstrip()[0] == ">")
        ):
            while contents and indent < contents[-1]:
                contents.pop()
            extra = indent - (contents[-1] if contents else 0)
            item = item if extra < 4 else None
            shift = 4 * len(contents) + (extra if extra >= 4 else 0) - indent
            # Python-Markdown needs a blank line around an item's further blocks.
            yield from [""] * bool(before.strip() and (in_block or not item))
            in_block = not item
            if item:
                contents.append(item.end())
                line = f"{item[1]}{item[2].replace(')', '.')}{line[item.end(2) :]}"
        before = line
        line = (
            re.sub(
                rf"^( *> ?){_CALLOUT.pattern}$",
                lambda found: f"{found[1]}**{found[2].capitalize()}**",
                line,
                flags=re.I,
            )
            if not in_fence
            else line
        )
        yield " " * max(indent + shift, 0) + line[indent:] if line.strip() else line


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip(" "))
