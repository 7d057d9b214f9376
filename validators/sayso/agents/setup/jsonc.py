"""Adding to JSON and taking out again, with comments and layout left as they are. Each is the other's exact inverse."""

import json
import re
from collections.abc import Sequence
from typing import Any, NamedTuple

from sayso.base.errors import ParseError

_BLANK = re.compile(r"(?:\s+|//[^\r\n]*|/\*.*?\*/)*", re.DOTALL)
_REST_OF_LINE = re.compile(r"(?:[ \t]+|//[^\r\n]*|/\*.*?\*/)*(?=[\r\n])", re.DOTALL)
_SCALAR = json.JSONDecoder().raw_decode


class Node(NamedTuple):
    value: Any
    lead: int  # where its key starts, if it has one
    start: int
    end: int
    children: "dict[str, Node] | list[Node] | None" = None
    comma: int | None = None  # the one after it

    @property
    def items(self) -> "list[Node]":
        return list(self.children.values() if isinstance(self.children, dict) else self.children or ())

    def at(self, keys: Sequence[str]) -> "Node | None":
        node: Node | None = self
        for key in keys:
            node = node.children.get(key) if node and isinstance(node.children, dict) else None
        return node


def parse(text: str) -> Node:
    try:
        root = _value(text, _skip(text, 0))
        if (end := _skip(text, root.end)) < len(text):
            raise json.JSONDecodeError("Extra data", text, end)
    except json.JSONDecodeError as error:
        raise ParseError(error.msg.lower(), error.lineno, "Repair it.") from error
    except RecursionError as error:
        raise ParseError("it is nested too deeply", 1, "Repair it.") from error
    return root


def inside(text: str, container: Node) -> str:
    return text[container.start + 1 : container.end - 1]


def append(text: str, container: Node, key: str | None, value: Any) -> str:
    newline = "\r\n" if "\r\n" in text else "\n"
    unit = found[1] if (found := re.search(r'\n([ \t]+)"', text)) else "  "
    outer, last = _indent_at(text, container.start), next(reversed(container.items), None)
    label = f"{json.dumps(key)}: " if key is not None else ""
    if last and "\n" not in text[container.start : last.lead]:
        return f"{text[: last.end]}, {label}{json.dumps(value)}{text[last.end :]}"
    indent = _indent_at(text, last.lead) if last else outer + unit
    member = newline + indent + label + json.dumps(value, indent=unit).replace("\n", newline + indent)
    if not last:
        comments = inside(text, container).rstrip()
        return text[: container.start + 1] + comments + member + newline + outer + text[container.end - 1 :]
    end = last.end if last.comma is None else last.comma + 1
    line_end = rest.end() if (rest := _REST_OF_LINE.match(text, end)) else end
    before, after = (",", "") if last.comma is None else ("", ",")
    return text[:end] + before + text[end:line_end] + member + after + text[line_end:]


def remove(text: str, container: Node, node: Node) -> str:
    start, position = len(text[: node.lead].rstrip()), container.items.index(node)
    previous = container.items[position - 1] if position else None
    end = node.end if node.comma is None else node.comma + 1
    # The line end after a comment must stay, unless another follows.
    is_after_comment = "//" in text[previous.end if previous else container.start : start]
    start = node.lead if is_after_comment and not _REST_OF_LINE.match(text, end) else start
    if previous and previous.comma is not None and node.comma is None:
        return text[: previous.comma] + text[previous.comma + 1 : start] + text[end:]
    return text[:start] + text[end:]


def _indent_at(text: str, place: int) -> str:
    line = text[text.rfind("\n", 0, place) + 1 : place]
    return line[: len(line) - len(line.lstrip())]


def _skip(text: str, at: int) -> int:
    return found.end() if (found := _BLANK.match(text, at)) else at


def _value(text: str, start: int) -> Node:
    closer = {"{": "}", "[": "]"}.get(text[start : start + 1])
    if not closer:
        value, end = _SCALAR(text, start)
        return Node(value, start, start, end)
    members: dict[str, Node] = {}
    at = _skip(text, start + 1)
    while not text.startswith(closer, at):
        lead, key = at, str(len(members))
        if closer == "}":
            key, at = _SCALAR(text, at)
            if not isinstance(key, str) or not text.startswith(":", at := _skip(text, at)):
                raise json.JSONDecodeError("Expecting a key and a colon", text, at)
            at = _skip(text, at + 1)
        node = _value(text, at)
        has_comma = text.startswith(",", at := _skip(text, node.end))
        members.pop(key, None)  # the last of two counts
        members[key] = node._replace(lead=lead, comma=at if has_comma else None)
        if has_comma:
            at = _skip(text, at + 1)
        elif not text.startswith(closer, at):
            raise json.JSONDecodeError(f"Expecting a comma or {closer}", text, at)
    if closer == "]":
        return Node([node.value for node in members.values()], start, start, at + 1, list(members.values()))
    return Node({key: node.value for key, node in members.items()}, start, start, at + 1, members)
