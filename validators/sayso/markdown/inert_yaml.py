"""YAML as plain data with line numbers. No tag constructs anything, and `no` and dates stay text."""

import re
from collections.abc import Iterator
from typing import Any, NamedTuple

import yaml

from sayso.base.errors import ParseError
from sayso.markdown import flat_yaml
from sayso.markdown.flat_yaml import Yaml

TAG = "!tag"

_MAX_NODES = 10_000
_MAX_NODES_IN_CONFIGURATION = 1_000_000
_MAX_CHARACTERS = 10_000_000
_MAX_CHARACTERS_IN_CONFIGURATION = 100_000_000
_MAX_DEPTH = 64
_PARSER = getattr(yaml, "CSafeLoader", yaml.SafeLoader)
# By a phrase in PyYAML's message, what to do about it.
_FIXES = {
    "mapping values are not allowed": "Put a value that contains `: ` in quotes.",
    "cannot start any token": "Indent with spaces, not tabs. Quote a value that starts with `@`, `%` or a backtick.",
    "alphabetic or numeric": "Put a value that starts with `*` or `&` in quotes.",
    "escape character": "Use single quotes around a value that contains `\\`.",
}


def load(text: str, *, first_line: int = 1, configuration: bool = False) -> Yaml:
    """Parse one document. Raises `ParseError`.

    In a tool's `configuration` a later key replaces an earlier one, there is room for a long navigation,
    and a tagged value becomes `{TAG: tag, "value": value}`. Elsewhere tags are dropped.
    """
    flat = flat_yaml.load(text, first_line)
    if flat:
        return flat
    try:
        reader = _Reader(yaml.parse(text, _PARSER), first_line=first_line, is_configuration=configuration)
        value = reader.read_document()
    except yaml.MarkedYAMLError as error:
        raise _explained(error, first_line) from error
    except yaml.reader.ReaderError as error:
        line = first_line + text.encode()[: error.position].count(b"\n")
        raise ParseError(error.reason, line, "Remove the control character.") from error
    return Yaml(value, reader.lines)


def _explained(error: yaml.MarkedYAMLError, first_line: int) -> ParseError:
    # For something left open, the place where it opened says more than the end of the text.
    is_left_open = error.context_mark and re.search("flow|quoted|simple key", error.context or "")
    mark = error.context_mark if is_left_open else error.problem_mark
    line = first_line + mark.line if mark else first_line
    problem = " ".join(part for part in (error.problem, error.context) if part)
    for phrase, fix in _FIXES.items():
        if phrase in problem:
            return ParseError(problem, line, fix)
    return ParseError(problem, line, "Correct the YAML, or quote the value.")


class _Anchored(NamedTuple):
    """A value that has an anchor, and what it expands to."""

    value: Any
    nodes: int
    characters: int


class _Reader:
    """Builds plain values from the parser's events. A `prefix` is the path of a node, with a closing slash."""

    def __init__(self, events: Iterator[Any], *, first_line: int, is_configuration: bool) -> None:
        self.lines: dict[str, int] = {}
        self._events = events
        self._first_line = first_line
        self._is_configuration = is_configuration
        self._anchors: dict[str, _Anchored] = {}
        self._node_count = 0
        self._node_limit = _MAX_NODES_IN_CONFIGURATION if is_configuration else _MAX_NODES
        self._character_count = 0  # of the values, and of the path of each
        self._character_limit = _MAX_CHARACTERS_IN_CONFIGURATION if is_configuration else _MAX_CHARACTERS

    def read_document(self) -> Any:
        value = None
        for event in self._events:
            if isinstance(event, yaml.NodeEvent):
                value = self._read_node(event, "", 0)
                break
        for _ in self._events:  # a fault may follow the last node
            pass
        return value

    def _read_node(self, event: Any, prefix: str, depth: int) -> Any:
        if depth > _MAX_DEPTH:
            raise ParseError(f"nested over {_MAX_DEPTH} deep", self._line_of(event), "Flatten it.")
        self._character_count += len(prefix)
        if isinstance(event, yaml.AliasEvent):
            return self._read_alias(event)
        nodes_before = self._node_count
        characters_before = self._character_count
        self._count_nodes(1, event)
        if isinstance(event, yaml.ScalarEvent):
            self._character_count += len(event.value)
            value = event.value if event.style or event.tag else flat_yaml.unquoted_value(event.value)
        elif isinstance(event, yaml.SequenceStartEvent):
            value = self._read_sequence(prefix, depth)
        else:
            value = self._read_mapping(prefix, depth)
        if event.tag and self._is_configuration:
            value = {TAG: event.tag, "value": value}
        if event.anchor:
            self._anchors[event.anchor] = _Anchored(
                value=value, nodes=self._node_count - nodes_before, characters=self._character_count - characters_before
            )
        return value

    def _read_alias(self, event: Any) -> Any:
        if event.anchor not in self._anchors:
            fix = "Put a value that starts with `*` in quotes."
            raise ParseError(f"`*{event.anchor}` is an alias of nothing", self._line_of(event), fix)
        anchored = self._anchors[event.anchor]
        self._character_count += anchored.characters
        self._count_nodes(anchored.nodes, event)
        return anchored.value

    def _read_sequence(self, prefix: str, depth: int) -> list[Any]:
        items: list[Any] = []
        for event in self._events:
            if isinstance(event, yaml.SequenceEndEvent):
                break
            path = f"{prefix}{len(items)}"
            self.lines[path] = self._line_of(event)
            items.append(self._read_node(event, f"{path}/", depth + 1))
        return items

    def _read_mapping(self, prefix: str, depth: int) -> dict[str, Any]:
        own: dict[str, Any] = {}
        inherited: dict[str, Any] = {}
        for event in self._events:
            if isinstance(event, yaml.MappingEndEvent):
                break
            parsed_key = self._read_node(event, f"{prefix}?/", depth + 1)
            key = event.value if isinstance(event, yaml.ScalarEvent) else str(parsed_key)
            path = prefix + key
            if key in own and not self._is_configuration:
                message = f"the key `{key}` is already set on line {self.lines[path]}"
                raise ParseError(message, self._line_of(event), "Keep one of the two.")
            self.lines[path] = self._line_of(event)
            value = self._read_node(next(self._events), f"{path}/", depth + 1)
            if key == "<<":
                inherited = _with_merged(inherited, value)
            else:
                own[key] = value
        return inherited | own

    def _count_nodes(self, count: int, event: Any) -> None:
        self._node_count += count
        if self._node_count > self._node_limit:
            message = f"over the limit of {self._node_limit:,} nodes once its aliases are expanded"
        elif self._character_count > self._character_limit:
            message = f"over the limit of {self._character_limit:,} characters once its aliases and keys are expanded"
        else:
            return
        raise ParseError(message, self._line_of(event), "Move the data to a file of its own.")

    def _line_of(self, event: Any) -> int:
        return int(self._first_line + event.start_mark.line)


def _with_merged(inherited: dict[str, Any], value: Any) -> dict[str, Any]:
    """Add the mapping, or the list of mappings, under a `<<` key. What was merged earlier wins."""
    bases = value if isinstance(value, list) else [value]
    for base in bases:
        if isinstance(base, dict):
            inherited = base | inherited
    return inherited
