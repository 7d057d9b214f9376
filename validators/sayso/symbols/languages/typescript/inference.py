"""The types that code states for a value without annotating it."""

import re
from typing import TYPE_CHECKING

from sayso.symbols.syntax import children, field, first_child, name_of, raw_text

if TYPE_CHECKING:
    from tree_sitter import Node

_DOTTED_NAME = re.compile(r"[\w$.]+")
_NAME_NODES = ("identifier", "shorthand_property_identifier", "member_expression")
_OWN_SCOPES = ("function", "method", "class")  # a `return` inside one of these is its own


def source_of(value: "Node") -> str:
    """Return `name` for a value that is another one, `name()` for what a call returns, and else nothing."""
    called = field(value, "function") if value.type == "call_expression" else None
    named = called or value
    if named.type not in _NAME_NODES or not _DOTTED_NAME.fullmatch(raw_text(named)):
        return ""
    return f"{raw_text(named)}()" if called else raw_text(named)


def cast_type(value: "Node | None") -> "Node | None":
    """Return the type in `value as Type`. `as const` has none."""
    if not value or value.type != "as_expression":
        return None
    _, *types = children(value)
    return types[0] if types else None


def returned_type(function: "Node") -> "Node | None":
    """Return the type of a function's only `return`, if that has a cast or names a variable with an annotation."""
    body = field(function, "body")
    if not body or body.type != "statement_block":
        return cast_type(body)
    *earlier, last = children(body) or [body]
    value = first_child(last) if last.type == "return_statement" else None
    if not value:
        return None
    stated = cast_type(value)
    for statement in earlier:
        for variable in children(statement, "variable_declarator"):
            if value.type == "identifier" and name_of(variable) == raw_text(value):
                stated = field(variable, "type") or cast_type(field(variable, "value"))
    return stated if stated and not _may_return(earlier) else None


def _may_return(statements: "list[Node]") -> bool:
    pending = list(statements)
    while pending:
        node = pending.pop()
        if node.type == "return_statement":
            return True
        if not any(scope in node.type for scope in _OWN_SCOPES):
            pending += node.named_children
    return False
