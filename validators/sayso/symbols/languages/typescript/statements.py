"""What single statements and members of a TypeScript file say, whatever else the file holds."""

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from sayso.symbols.languages.typescript.syntax import unquoted
from sayso.symbols.model import REQUIRED, Symbol
from sayso.symbols.syntax import children, field, first_child, name_of, raw_text, symbol_at
from sayso.symbols.tokens import text

if TYPE_CHECKING:
    from tree_sitter import Node

_WHOLE_NUMBER = re.compile(r"-?\d{1,400}")  # no longer one is finite in JavaScript
_WRAPPER_NODES = ("as_expression", "satisfies_expression", "parenthesized_expression")


def is_ambient(node: "Node | None") -> bool:
    while node and node.type != "ambient_declaration":
        node = node.parent
    return node is not None


def names_in_export_clauses(root: "Node") -> set[str]:
    names: set[str] = set()
    for statement in children(root):
        names.update(name_of(specifier) for specifier in children(first_child(statement, "export_clause")))
    return names


def unwrap(value: "Node") -> "Node":
    """Return the value inside any casts, parentheses and `Object.freeze`."""
    while value.type in _WRAPPER_NODES:
        value = value.named_children[0]
    if raw_text(field(value, "function")) == "Object.freeze":
        frozen = first_child(field(value, "arguments"))
        if frozen:
            return unwrap(frozen)
    return value


def member_traits(words: set[str], *, in_interface: bool) -> list[str]:
    traits = sorted(words & {"static", "protected", "readonly"})
    if "get" in words:
        traits.append("readonly")
    if "?" in words:
        traits.append("optional")
    elif in_interface or "abstract" in words:
        traits.append(REQUIRED)
    return traits


def index_key_of(signature: "Node") -> str:
    mapping = first_child(signature, "mapped_type_clause")
    if mapping:
        return f"[{text(mapping)}]"
    return f"[key: {text(field(signature, 'index_type'))}]"


def implements_overloads(node: "Node") -> bool:
    """Tell whether a function follows signatures of its own name. Callers see only those."""
    if not field(node, "body"):
        return False
    statement = node
    if node.parent and node.parent.type == "export_statement":
        statement = node.parent
    previous = statement.prev_named_sibling
    while previous and previous.type == "comment":
        previous = previous.prev_named_sibling
    previous = field(previous, "declaration") or previous
    if not previous or previous.type not in ("function_signature", "method_signature"):
        return False
    return name_of(previous) == name_of(node)


def enum_variants(body: "Node | None") -> Iterator[Symbol]:
    """Yield the variants of an enum. One without a value counts on from the one before, if that is a number."""
    value = "-1"
    for item in children(body):
        value = text(field(item, "value")) or _next_number(value)
        yield symbol_at(item, "variant", unquoted(field(item, "name") or item), value=value)


def _next_number(value: str) -> str:
    if not _WHOLE_NUMBER.fullmatch(value):
        return ""
    return str(int(value) + 1)
