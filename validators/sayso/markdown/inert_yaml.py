"""YAML as plain data with line numbers. No tag constructs anything, and `no` and dates stay text."""

import re
from collections.abc import Iterator
from typing import Any, NamedTuple

import yaml

from sayso.base.errors import ParseError

MAX_NODES = 10_000
TAG = "!tag"

_MAX_DEPTH = 64
_PARSER = getattr(yaml, "CSafeLoader", yaml.SafeLoader)
_WORDS = {
    **dict.fromkeys(("", "~", "null", "Null", "NULL")),
    **dict.fromkeys(("true", "True", "TRUE"), True),
    **dict.fromkeys(("false", "False", "FALSE"), False),
}
_NUMBER = re.compile(r"-?(?:0|[1-9][0-9]{0,17})(\.[0-9]{1,17})?")
_FIXES = {
    "mapping values are not allowed": "Put a value that contains `: ` in quotes.",
    "cannot start any token": "Indent with spaces, not tabs. Quote a value that starts with `@`, `%` or a backtick.",
    "alphabetic or numeric": "Put a value that starts with `*` or `&` in quotes.",
    "escape character": "Use single quotes around a value that contains `\\`.",
}


class Yaml(NamedTuple):
    value: Any
    lines: dict[str, int]  # of each key and item, by path: "nav/0/Home"


def load(text: str, *, first_line: int = 1, configuration: bool = False) -> Yaml:
    """Parse one document.

    In a tool's `configuration` a later key replaces an earlier one, there is room for a long navigation,
    and a tagged value becomes `{TAG: tag, "value": value}`. Elsewhere tags are dropped.
    """
    try:
        events = yaml.parse(text, _PARSER)
        reader = _Reader(events, first_line, configuration)
        first = next((event for event in events if isinstance(event, yaml.NodeEvent)), None)
        value = reader.node(first, "", 0) if first else None
        for _ in events:  # a fault may follow the last node
            pass
    except yaml.MarkedYAMLError as error:
        # For something left open, the place where it opened says more than the end of the text.
        left_open = error.context_mark and re.search("flow|quoted|simple key", error.context or "")
        mark = error.context_mark if left_open else error.problem_mark
        problem = " ".join(filter(None, (error.problem, error.context)))
        fix = next((fix for sign, fix in _FIXES.items() if sign in problem), "Correct the YAML, or quote the value.")
        raise ParseError(problem, first_line + (mark.line if mark else 0), fix) from error
    except yaml.reader.ReaderError as error:
        line = first_line + text.encode()[: error.position].count(b"\n")
        raise ParseError(error.reason, line, "Remove the control character.") from error
    return Yaml(value, reader.lines)


class _Reader:
    def __init__(self, events: Iterator[Any], first_line: int, configuration: bool) -> None:
        self.events, self.first_line, self.configuration = events, first_line, configuration
        self.lines: dict[str, int] = {}
        self.anchors: dict[str, tuple[Any, int]] = {}  # the value, and how many nodes it expands to
        self.nodes = 0
        self.limit = MAX_NODES * 100 if configuration else MAX_NODES

    def line(self, event: Any) -> int:
        return int(self.first_line + event.start_mark.line)

    def node(self, event: Any, path: str, depth: int) -> Any:
        if depth > _MAX_DEPTH:
            raise ParseError(f"nested over {_MAX_DEPTH} deep", self.line(event), "Flatten it.")
        if isinstance(event, yaml.AliasEvent):
            if event.anchor not in self.anchors:
                fix = "Put a value that starts with `*` in quotes."
                raise ParseError(f"`*{event.anchor}` is an alias of nothing", self.line(event), fix)
            value, size = self.anchors[event.anchor]
            self.count(size, event)
            return value
        before = self.nodes
        self.count(1, event)
        if isinstance(event, yaml.ScalarEvent):
            value = event.value if event.style or event.tag else _plain(event.value)
        elif isinstance(event, yaml.SequenceStartEvent):
            value = self.sequence(path, depth)
        else:
            value = self.mapping(path, depth)
        if event.tag and self.configuration:
            value = {TAG: event.tag, "value": value}
        if event.anchor:
            self.anchors[event.anchor] = value, self.nodes - before
        return value

    def count(self, nodes: int, event: Any) -> None:
        self.nodes += nodes
        if self.nodes > self.limit:
            message = f"over the limit of {self.limit:,} nodes once its aliases are expanded"
            raise ParseError(message, self.line(event), "Move the data to a file of its own.")

    def sequence(self, path: str, depth: int) -> list[Any]:
        items: list[Any] = []
        while not isinstance(event := next(self.events), yaml.SequenceEndEvent):
            self.lines[f"{path}{len(items)}"] = self.line(event)
            items.append(self.node(event, f"{path}{len(items)}/", depth + 1))
        return items

    def mapping(self, path: str, depth: int) -> dict[str, Any]:
        own: dict[str, Any] = {}
        merged: dict[str, Any] = {}
        while not isinstance(event := next(self.events), yaml.MappingEndEvent):
            parsed = self.node(event, f"{path}?/", depth + 1)
            key = event.value if isinstance(event, yaml.ScalarEvent) else str(parsed)
            if key in own and not self.configuration:
                message = f"the key `{key}` is already set on line {self.lines[path + key]}"
                raise ParseError(message, self.line(event), "Keep one of the two.")
            self.lines[path + key] = self.line(event)
            value = self.node(next(self.events), f"{path}{key}/", depth + 1)
            if key != "<<":
                own[key] = value
                continue
            for base in value if isinstance(value, list) else [value]:
                merged = base | merged if isinstance(base, dict) else merged
        return merged | own


def _plain(text: str) -> Any:
    if text in _WORDS:
        return _WORDS[text]
    if number := _NUMBER.fullmatch(text):
        return float(text) if number[1] else int(text)
    return text
