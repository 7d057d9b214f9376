"""Rust items together with their attributes, which the syntax tree has as their siblings."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple

from sayso.symbols.syntax import children, first_child
from sayso.symbols.tokens import text

if TYPE_CHECKING:
    from tree_sitter import Node


class Item(NamedTuple):
    """A node, and the attributes before it."""

    node: "Node"
    attributes: list[str]  # each without its `#[` and `]`

    @property
    def is_hidden(self) -> bool:
        return "doc(hidden)" in self.attributes

    @property
    def is_public(self) -> bool:
        return has_pub(self.node) and not self.is_hidden


def has_pub(node: "Node") -> bool:
    """Tell whether a node is marked `pub`, without a restriction such as `pub(crate)`."""
    return text(first_child(node, "visibility_modifier")) == "pub"


def items_in(body: "Node | None") -> Iterator[Item]:
    """Yield the items of a body or a list. What exists only for tests is left out."""
    attributes: list[str] = []
    for node in children(body):
        if node.type == "attribute_item":
            attributes.append(text(first_child(node)))
            continue
        if "cfg(test)" not in attributes:
            yield Item(node, attributes)
        attributes = []


def nodes_in(body: "Node | None") -> "list[Node]":
    """Return the nodes of `items_in(body)`."""
    return [item.node for item in items_in(body)]
