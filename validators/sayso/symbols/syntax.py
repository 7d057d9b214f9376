"""What the languages that tree-sitter parses have in common."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Any

from sayso.base.errors import ParseError
from sayso.base.treesitter import parser
from sayso.symbols.model import Language, Symbol

if TYPE_CHECKING:
    from tree_sitter import Node

_CLOSERS = (")", "]", "}", ">")
_SPACED = ("|", "=>", "->", "+", "extends")
_LISTS = ("object_type", "interface_body")  # their items may be parted by commas, semicolons or line ends
# Brackets directly inside these change nothing.
_ENCLOSING = (
    *("return_statement", "throw_statement", "variable_declarator", "arrow_function"),
    *("tuple_type", "type_arguments", "type_annotation", "type_alias_declaration"),
)
_WORDY = re.compile(r"[\w\"'$@]")


class Parsed(Language):
    grammar: str
    gaps: Sequence[bytes] = ()  # patterns of valid code that the grammar lacks and can do without

    def root(self, source: bytes, path: str) -> "Node":
        return parse(self.grammar, source, self.gaps)

    def tokens(self, source: bytes, symbol: Symbol) -> Iterable[str]:
        return tokens(self.root(source, symbol.path).descendant_for_byte_range(*symbol.span))


def parse(grammar: str, source: bytes, gaps: Sequence[bytes] = ()) -> "Node":
    """If need be, `gaps` are blanked, or where they have a group named `end`, closed with a semicolon."""
    node = root = parser(grammar).parse(source + b"\n").root_node
    if root.has_error and gaps:
        filled = re.sub(b"|".join(gaps), lambda gap: b";" if gap.lastgroup == "end" else b" " * len(gap[0]), source)
        root = parser(grammar).parse(filled + b"\n").root_node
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


def with_values(symbols: Sequence[Symbol], known: Sequence[Symbol]) -> list[Symbol]:
    """A value that names a `known` constant stands for that constant's value."""
    values = {found.name: found.value for found in known if found.kind in ("constant", "field") and found.value}

    def value(written: str, trail: frozenset[str]) -> str:
        return value(values[written], trail | {written}) if written in values and written not in trail else written

    return [
        found._replace(value=value(found.value, frozenset())) if found.kind != "type" else found for found in symbols
    ]


def tokens(node: "Node | None") -> list[str]:
    """Without comments, semicolons, trailing commas and the choice of quotes."""
    found: list[str] = []
    for token in _leaves(node):
        if token in _CLOSERS and found[-1:] == [","]:
            found.pop()
        if token != ";" and not (
            token == "|" and (not found or found[-1] in (":", "=", "<", "(", "[", ",", "=>", "?", "extends"))
        ):
            found.append(token)
    return found


def _leaves(node: "Node | None") -> Iterator[str]:
    pending: list[Node | str] = [node] if node else []
    while pending:
        if isinstance(item := pending.pop(), str):
            yield item
        elif (parts := _as_prettier_has_it(item)) is not None:
            pending += reversed(parts)
        elif item.type in _LISTS:
            pending += reversed(["{", *(part for child in children(item) for part in (child, ",")), "}"])
        elif item.child_count and not item.type.endswith(("string_literal", "template_string", "lifetime")):
            pending += reversed(item.children)
        elif not item.type.endswith("comment") and (written := raw(item).strip()):
            yield written


def _as_prettier_has_it(node: "Node") -> "Sequence[Node | str] | None":
    """One spelling for what formatters of TypeScript respell."""
    match node.type:
        case "string" | "template_string" if node.is_named and not first(node, "template_substitution"):
            content = re.sub(r"\\(['\"])", r"\1", raw(node)[1:-1])
            is_key = node.parent and node in (field(node.parent, "key"), field(node.parent, "name"))
            return [content if is_key and content.isidentifier() else f'"{content}"']
        case "number":
            number = re.sub(r"(\.\d*?)0+(?=e|$)", r"\1", raw(node).lower().replace("_", "").replace("e+", "e"))
            return [re.sub(r"\.(?=e|$)", "", "0" * number.startswith(".") + number)]
        case "arrow_function" if only := field(node, "parameter"):
            return [part for child in node.children for part in (("(", child, ")") if child == only else (child,))]
        case "parenthesized_expression" if node.parent and node.parent.type in _ENCLOSING:
            return children(node)
        case "parenthesized_expression" if first(node, "jsx_element", "jsx_self_closing_element"):
            return children(node)
        case "parenthesized_type" if node.parent and node.parent.type in _ENCLOSING:
            return children(node)
        case "jsx_text":
            return raw(node).split()
    return None


def text(node: "Node | None", replaced: Mapping[str, str] | None = None) -> str:
    """On one line, the same however it was formatted."""
    written, before = "", ""
    for token in tokens(node):
        token = replaced.get(token, token) if replaced and before != "." else token
        is_apart = before in (",", ":", *_SPACED) or token in _SPACED
        written += " " * bool(written and (is_apart or (_WORDY.match(before[-1]) and _WORDY.match(token)))) + token
        before = token
    return written.removeprefix(": ")
