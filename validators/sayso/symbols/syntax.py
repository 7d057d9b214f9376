"""Reading the nodes of a tree-sitter syntax tree.

Most of these functions take `None` for a node that is not there, so that calls can be nested.
"""

from typing import TYPE_CHECKING, Any

from sayso.symbols.model import Symbol

if TYPE_CHECKING:
    from tree_sitter import Node


def line_of(node: "Node") -> int:
    """Return the line on which a node starts, counted from 1."""
    row, _ = node.start_point
    return row + 1


def span_of(node: "Node") -> tuple[int, int]:
    return node.start_byte, node.end_byte


def field(node: "Node | None", name: str) -> "Node | None":
    """Return the child that the grammar calls `name`."""
    if node is None:
        return None
    return node.child_by_field_name(name)


def children(node: "Node | None", *types: str) -> "list[Node]":
    """Return the named children of these types, or without types, all but the comments."""
    if node is None:
        return []
    if types:
        return [child for child in node.named_children if child.type in types]
    return [child for child in node.named_children if not child.type.endswith("comment")]


def first_child(node: "Node | None", *types: str) -> "Node | None":
    """Return the first of `children(node, *types)`."""
    matching = children(node, *types)
    return matching[0] if matching else None


def keywords(node: "Node | None") -> set[str]:
    """Return the keywords and the punctuation that stand directly in a node."""
    if node is None:
        return set()
    return {child.type for child in node.children if not child.is_named}


def raw_text(node: "Node | None") -> str:
    """Return the text of a node exactly as the file has it."""
    if node is None or not node.text:
        return ""
    return node.text.decode(errors="replace")


def name_of(node: "Node | None") -> str:
    """Return the text of a node's field `name`."""
    return raw_text(field(node, "name"))


def symbol_at(node: "Node", kind: str, name: str = "", **facts: Any) -> Symbol:
    """Return a symbol that is defined at a node. Unless it is given a name, it has the node's."""
    return Symbol(name=name or name_of(node), kind=kind, line=line_of(node), span=span_of(node), **facts)
