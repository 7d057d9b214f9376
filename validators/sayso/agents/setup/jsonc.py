"""Adding to JSON and taking out again, with comments and layout left as they are. Each is the other's exact inverse."""

import json
import re
from collections.abc import Sequence
from typing import Any, NamedTuple

from sayso.base.errors import ParseError

_COMMENT = r"//[^\r\n]*|/\*.*?\*/"
_SPACE_AND_COMMENTS = re.compile(rf"(?:\s+|{_COMMENT})*+", re.DOTALL)
_BLANK_REST_OF_LINE = re.compile(rf"(?:[ \t]+|{_COMMENT})*+(?=[\r\n])", re.DOTALL)
_LINE_END = re.compile(r"[ \t]*[\r\n]")
_INDENTED_STRING = re.compile(r'\n(?P<indent>[ \t]+)"')
_CLOSERS = {"{": "}", "[": "]"}
_read_scalar = json.JSONDecoder().raw_decode


class Node(NamedTuple):
    """A JSON value, and its offsets in the text."""

    value: Any
    key_start: int  # the same as `start` if it has no key
    start: int
    end: int
    children: "dict[str, Node] | list[Node] | None" = None
    comma: int | None = None  # the one after it

    @property
    def members(self) -> "list[Node]":
        """The values of an object, or the items of a list."""
        if isinstance(self.children, dict):
            return list(self.children.values())
        return self.children or []

    @property
    def end_with_comma(self) -> int:
        if self.comma is None:
            return self.end
        return self.comma + 1

    def at(self, keys: Sequence[str]) -> "Node | None":
        """Return the node that these keys lead to, or None."""
        node = self
        for key in keys:
            if not isinstance(node.children, dict) or key not in node.children:
                return None
            node = node.children[key]
        return node


def parse(text: str) -> Node:
    """Parse JSON that may have comments and trailing commas."""
    try:
        root = _read_value(text, _skip_blanks(text, 0))
        end = _skip_blanks(text, root.end)
        if end < len(text):
            raise json.JSONDecodeError("Extra data", text, end)
    except json.JSONDecodeError as error:
        raise ParseError(error.msg.lower(), error.lineno, "Repair it.") from error
    except RecursionError as error:
        raise ParseError("it is nested too deeply", 1, "Repair it.") from error
    return root


def inside(text: str, container: Node) -> str:
    """Return the text between the brackets of an object or a list."""
    return text[container.start + 1 : container.end - 1]


def replace_inside(text: str, container: Node, content: str) -> str:
    """Return the text with this content between the brackets of an object or a list."""
    return text[: container.start + 1] + content + text[container.end - 1 :]


def append(text: str, container: Node, key: str | None, value: Any) -> str:
    """Return the text with one more member in the container, laid out like the others. An item of a list has no key."""
    label = "" if key is None else f"{json.dumps(key)}: "
    if not container.members:
        outer_indent = _indent_at(text, container.start)
        member = _on_new_line(text, outer_indent + _indent_unit(text), label, value)
        comments = inside(text, container).rstrip()
        return replace_inside(text, container, comments + member + _newline(text) + outer_indent)

    last = container.members[-1]
    is_on_one_line = "\n" not in text[container.start : last.key_start]
    if is_on_one_line and last.comma is not None:
        end = last.end_with_comma
        return f"{text[:end]} {label}{json.dumps(value)},{text[end:]}"
    if is_on_one_line:
        return f"{text[: last.end]}, {label}{json.dumps(value)}{text[last.end :]}"

    member = _on_new_line(text, _indent_at(text, last.key_start), label, value)
    end = last.end_with_comma
    line_end = _skip(_BLANK_REST_OF_LINE, text, end)  # a comment stays with the member that it follows
    if last.comma is None:
        return text[:end] + "," + text[end:line_end] + member + text[line_end:]
    return text[:line_end] + member + "," + text[line_end:]


def remove(text: str, container: Node, node: Node) -> str:
    """Return the text without this member of the container."""
    position = container.members.index(node)
    previous = container.members[position - 1] if position else None
    end = node.end_with_comma
    gap = text[previous.end if previous else container.start : node.key_start]
    kept_gap = gap.rstrip(" \t").removesuffix("\n").removesuffix("\r")
    # The line end after a comment must stay, unless another follows.
    if _ends_in_line_comment(kept_gap) and not _LINE_END.match(text, end):
        kept_gap = gap
    start = node.key_start - len(gap) + len(kept_gap)
    if previous and previous.comma is not None and node.comma is None:
        return text[: previous.comma] + text[previous.comma + 1 : start] + text[end:]
    return text[:start] + text[end:]


def _ends_in_line_comment(gap: str) -> bool:
    comments = re.finditer(_COMMENT, gap, re.DOTALL)
    return any(comment[0].startswith("//") and comment.end() == len(gap) for comment in comments)


def _on_new_line(text: str, indent: str, label: str, value: Any) -> str:
    line_break = _newline(text) + indent
    rendered = json.dumps(value, indent=_indent_unit(text))
    return line_break + label + rendered.replace("\n", line_break)


def _newline(text: str) -> str:
    return "\r\n" if "\r\n" in text else "\n"


def _indent_unit(text: str) -> str:
    first = _INDENTED_STRING.search(text)
    if not first:
        return "  "
    return first["indent"]


def _indent_at(text: str, offset: int) -> str:
    line_start = text.rfind("\n", 0, offset) + 1
    line = text[line_start:offset]
    return line.removesuffix(line.lstrip())


def _skip(pattern: re.Pattern[str], text: str, offset: int) -> int:
    match = pattern.match(text, offset)
    if not match:
        return offset
    return match.end()


def _skip_blanks(text: str, offset: int) -> int:
    return _skip(_SPACE_AND_COMMENTS, text, offset)


def _read_value(text: str, start: int) -> Node:
    closer = _CLOSERS.get(text[start : start + 1])
    if not closer:
        value, end = _read_scalar(text, start)
        return Node(value=value, key_start=start, start=start, end=end)

    is_object = closer == "}"
    members: dict[str, Node] = {}
    offset = _skip_blanks(text, start + 1)
    while not text.startswith(closer, offset):
        key_start = offset
        if is_object:
            key, offset = _read_key(text, offset)
        else:
            key = str(len(members))
        member = _read_value(text, offset)._replace(key_start=key_start)
        offset = _skip_blanks(text, member.end)
        if text.startswith(",", offset):
            member = member._replace(comma=offset)
            offset = _skip_blanks(text, offset + 1)
        elif not text.startswith(closer, offset):
            raise json.JSONDecodeError(f"Expecting a comma or {closer}", text, offset)
        members.pop(key, None)  # of two members with one key, the last counts
        members[key] = member

    if is_object:
        fields = {key: member.value for key, member in members.items()}
        return Node(value=fields, key_start=start, start=start, end=offset + 1, children=members)
    items = list(members.values())
    return Node(value=[item.value for item in items], key_start=start, start=start, end=offset + 1, children=items)


def _read_key(text: str, start: int) -> tuple[str, int]:
    """Return the key at this offset, and the offset of its value."""
    key, offset = _read_scalar(text, start)
    if isinstance(key, str):
        offset = _skip_blanks(text, offset)
        if text.startswith(":", offset):
            return key, _skip_blanks(text, offset + 1)
    raise json.JSONDecodeError("Expecting a key and a colon", text, offset)
