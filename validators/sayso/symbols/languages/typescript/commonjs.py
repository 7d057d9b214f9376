"""Recognising `require` and `module.exports` in a syntax tree."""

from typing import TYPE_CHECKING

from sayso.symbols.languages.typescript.syntax import unquoted
from sayso.symbols.syntax import field, first_child, raw_text
from sayso.symbols.tokens import text

if TYPE_CHECKING:
    from tree_sitter import Node


def assignment_chain(node: "Node | None") -> "tuple[list[str], Node | None]":
    """Return the targets of `a = b = value`, and that value. `module.exports` is given as `exports`."""
    targets = []
    while node and node.type == "assignment_expression":
        target = text(field(node, "left")).replace("module.exports", "exports")
        targets.append(target)
        node = field(node, "right")
    return list(dict.fromkeys(targets)), node


def is_exports(value: "Node | None") -> bool:
    if not value or value.type not in ("identifier", "member_expression"):
        return False
    return text(value) in ("exports", "module.exports")


def required_address(value: "Node | None") -> str:
    """Return the address in `require("address")`, and nothing for any other value."""
    if raw_text(field(value, "function")) != "require":
        return ""
    return unquoted(first_child(field(value, "arguments"), "string"))
