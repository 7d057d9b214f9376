"""Reading the names and the object literals of a TypeScript syntax tree."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from sayso.symbols.syntax import children, field, raw_text

if TYPE_CHECKING:
    from tree_sitter import Node


def unquoted(node: "Node | None") -> str:
    """Return a name, which may be written as a string."""
    return raw_text(node).strip("'\"")


def properties(object_literal: "Node") -> Iterator[tuple[str, "Node"]]:
    """Yield the name and the value of each property. A method or a shorthand is its own value."""
    for item in children(object_literal, "pair", "method_definition", "shorthand_property_identifier"):
        key = field(item, "key") or field(item, "name") or item
        yield unquoted(key), field(item, "value") or item
