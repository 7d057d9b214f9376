"""What the languages that tree-sitter parses have in common."""

import re
from collections.abc import Iterable, Iterator, Mapping
from functools import cache
from importlib import import_module
from typing import TYPE_CHECKING, Any

from sayso.errors import ParseError
from sayso.symbols.languages import MissingParser
from sayso.symbols.model import Language, Symbol

if TYPE_CHECKING:
    from tree_sitter import Node, Parser

_CLOSERS = (")", "]", "}", ">")
_SPACED = ("|", "=>", "->", "+", "extends")
_LISTS = ("object_type", "interface_body")  # their items may be parted by commas, semicolons or line ends
_WORDY = re.compile(r"[\w\"'$@]")


class Parsed(Language):
    grammar: str

    def root(self, source: bytes, path: str) -> "Node":
        return parse(self.grammar, source)

    def tokens(self, source: bytes, symbol: Symbol) -> Iterable[str]:
        return tokens(self.root(source, symbol.path).descendant_for_byte_range(*symbol.span))


@cache
def parser(grammar: str) -> "Parser":
    """`grammar` is a language, or `language.variant`."""
    name, _, variant = grammar.partition(".")
    try:
        import tree_sitter

        compiled = getattr(import_module(f"tree_sitter_{name}"), f"language_{variant}" if variant else "language")()
    except ImportError as error:
        raise MissingParser from error
    return tree_sitter.Parser(tree_sitter.Language(compiled))


def parse(grammar: str, source: bytes) -> "Node":
    node = root = parser(grammar).parse(source + b"\n").root_node
    if not root.has_error:
        return root
    while inner := next((child for child in node.children if child.has_error), None):
        node = inner
    raise ParseError("invalid syntax", line_of(node), "Repair it.")


def line_of(node: "Node") -> int:
    return node.start_point[0] + 1


def field(node: "Node | None", name: str) -> "Node | None":
    return node.child_by_field_name(name) if node else None


def children(node: "Node | None", *types: str) -> "list[Node]":
    """The named children of these types; without types, all but comments."""
    named = node.named_children if node else []
    return [child for child in named if (child.type in types if types else not child.type.endswith("comment"))]


def first(node: "Node | None", *types: str) -> "Node | None":
    return next(iter(children(node, *types)), None)


def keywords(node: "Node | None") -> set[str]:
    return {child.type for child in node.children if not child.is_named} if node else set()


def raw(node: "Node | None") -> str:
    return node.text.decode(errors="replace") if node and node.text else ""


def symbol(node: "Node", kind: str, name: str = "", **facts: Any) -> Symbol:
    span = node.start_byte, node.end_byte
    return Symbol(name or raw(field(node, "name")), kind, line=line_of(node), span=span, **facts)


def tokens(node: "Node | None") -> list[str]:
    """Without comments, semicolons, trailing commas and the choice of quotes."""
    found: list[str] = []
    for token in _leaves(node):
        if token in _CLOSERS and found[-1:] == [","]:
            found.pop()
        if token != ";" and not (token == "|" and (not found or found[-1] in (":", "=", "<", "("))):
            found.append(token)
    return found


def _leaves(node: "Node | None") -> Iterator[str]:
    pending: list[Node | str] = [node] if node else []
    while pending:
        if isinstance(item := pending.pop(), str):
            yield item
        elif item.type == "string" and item.is_named:
            yield '"' + re.sub(r"\\(['\"])", r"\1", raw(item)[1:-1]) + '"'
        elif item.type in _LISTS:
            pending += reversed(["{", *(part for child in children(item) for part in (child, ",")), "}"])
        elif item.child_count and not item.type.endswith(("string_literal", "template_string", "lifetime")):
            pending += reversed(item.children)
        elif not item.type.endswith("comment") and (written := raw(item).strip()):
            yield written


def text(node: "Node | None", replaced: Mapping[str, str] | None = None) -> str:
    """On one line, the same however it was formatted."""
    written, before = "", ""
    for token in tokens(node):
        token = replaced.get(token, token) if replaced and before != "." else token
        is_apart = before in (",", ":", *_SPACED) or token in _SPACED
        written += " " * bool(written and (is_apart or (_WORDY.match(before[-1]) and _WORDY.match(token)))) + token
        before = token
    return written.removeprefix(": ")
