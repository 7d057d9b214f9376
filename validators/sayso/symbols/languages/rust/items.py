"""Rust items together with their attributes, which the syntax tree has as their siblings."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple

from sayso.symbols.languages.rust.conditions import all_of, is_only_for_development
from sayso.symbols.languages.rust.facts import HIDDEN, with_condition
from sayso.symbols.languages.rust.spelling import arguments, head
from sayso.symbols.model import Symbol
from sayso.symbols.syntax import children, first_child
from sayso.symbols.tokens import text

if TYPE_CHECKING:
    from tree_sitter import Node


class Item(NamedTuple):
    """A node, and the attributes before it."""

    node: "Node"
    attributes: list[str]  # each without its `#[` and `]`

    def find(self, name: str) -> list[tuple[str, str]]:
        """Return each attribute of that name, after the condition that a `cfg_attr` puts on it."""
        unfolded = (pair for attribute in self.attributes for pair in _unfold(attribute, condition=""))
        return [(condition, attribute) for condition, attribute in unfolded if head(attribute) == name]

    def has(self, name: str) -> bool:
        return bool(self.find(name))

    def arguments_of(self, name: str) -> list[str]:
        return [argument for _, attribute in self.find(name) for argument in arguments(attribute)]

    @property
    def condition(self) -> str:
        """Return the `cfg` under which it exists."""
        return all_of(self.arguments_of("cfg"))

    @property
    def is_hidden(self) -> bool:
        """Tell whether it is no part of the API. What is deprecated as well still is, for those who use it already."""
        is_marked = any(not condition and "hidden" in arguments(doc) for condition, doc in self.find("doc"))
        return is_marked and not self.has("deprecated")

    @property
    def is_public(self) -> bool:
        return has_pub(self.node) and not ("doc(hidden)" in self.attributes and self.is_hidden)

    def mark(self, symbol: Symbol) -> Symbol:
        """Return the item's symbol with its condition, and with whether it is hidden."""
        if self.is_hidden:
            symbol = symbol.with_traits(HIDDEN)
        return with_condition(symbol, self.condition)

    def inside(self, outer: "Item") -> "Item":
        """Return the item with those attributes of the block around it that reach the block's content."""
        inherited = [attribute for attribute in outer.attributes if head(attribute) == "cfg"]
        if outer.is_hidden:
            inherited.append("doc(hidden, inherited)")
        return self._replace(attributes=self.attributes + inherited)


def _unfold(attribute: str, condition: str) -> Iterator[tuple[str, str]]:
    if attribute.startswith("unsafe("):
        yield condition, "".join(arguments(attribute))
    elif attribute.startswith("cfg_attr(") and arguments(attribute):
        own_condition, *inner_attributes = arguments(attribute)
        if not is_only_for_development(own_condition):
            for inner in inner_attributes:
                yield from _unfold(inner, all_of([condition, own_condition]))
    else:
        yield condition, attribute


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
        if node.type == "visibility_modifier":  # of a tuple's field, whose attributes stand before it
            continue
        if "cfg(test)" not in attributes:
            yield Item(node, attributes)
        attributes = []


def nodes_in(body: "Node | None") -> "list[Node]":
    """Return the nodes of `items_in(body)`."""
    return [item.node for item in items_in(body)]


def inner_attributes(body: "Node") -> Item:
    """Return a body with the attributes that it gives itself, as in `#![cfg(unix)]`."""
    return Item(body, [text(first_child(node)) for node in children(body, "inner_attribute_item")])
