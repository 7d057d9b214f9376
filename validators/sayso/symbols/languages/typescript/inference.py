"""The types that code states for a value without annotating it."""

import re
from typing import TYPE_CHECKING

from sayso.symbols.languages.typescript.syntax import properties
from sayso.symbols.syntax import children, field, first_child, keywords, name_of, raw_text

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


def returned_properties(function: "Node") -> "dict[str, Node]":
    """Return the values of the object literal in a function's only `return`, if all its keys are written out."""
    value = _only_result(function)
    if not value or value.type != "object":
        return {}
    keys = [key for key, _ in properties(value)]
    if len(keys) < len(children(value)) or not all(key.isidentifier() for key in keys):
        return {}
    local_values = _local_values(function)
    return {key: local_values.get(raw_text(inner), inner) for key, inner in properties(value)}


def _local_values(function: "Node") -> "dict[str, Node]":
    """Return the constants and the functions of a body, unless a type or overloads are declared for them."""
    statements = children(field(function, "body"))
    overloaded = {name_of(statement) for statement in statements if statement.type == "function_signature"}
    values = {}
    for statement in statements:
        if statement.type == "function_declaration" and name_of(statement) not in overloaded:
            values[name_of(statement)] = statement
        elif "const" in keywords(statement):
            for variable in children(statement, "variable_declarator"):
                value = field(variable, "value")
                if value and not field(variable, "type"):
                    values[name_of(variable)] = value
    return values


def returned_type(function: "Node") -> "Node | None":
    """Return the type of a function's only `return`, if that has a cast or gives something with an annotation."""
    value = _only_result(function)
    if not value:
        return None
    stated = cast_type(value) or _type_of_own_field(function, value)
    for statement in children(field(function, "body"))[:-1]:
        for variable in children(statement, "variable_declarator"):
            if value.type == "identifier" and name_of(variable) == raw_text(value):
                stated = field(variable, "type") or cast_type(field(variable, "value"))
    return stated


def _only_result(function: "Node") -> "Node | None":
    body = field(function, "body")
    if body and body.type == "parenthesized_expression":
        return first_child(body)
    if not body or body.type != "statement_block":
        return body
    *earlier, last = children(body) or [body]
    if last.type != "return_statement" or _may_return(earlier):
        return None
    return first_child(last)


def _type_of_own_field(method: "Node", value: "Node") -> "Node | None":
    """Return the annotation of the field that a method gives as `this.name`, or copies as `{...this.name}`."""
    # An earlier statement may narrow the type.
    if method.type != "method_definition" or len(children(field(method, "body"))) > 1:
        return None
    if value.type == "object" and [item.type for item in children(value)] == ["spread_element"]:
        source = raw_text(first_child(first_child(value)))
    else:
        source = raw_text(value)
    if not source.startswith("this."):
        return None
    for member in children(method.parent, "public_field_definition"):
        if name_of(member) == source.removeprefix("this.") and "?" not in keywords(member):
            return field(member, "type")
    return None


def _may_return(statements: "list[Node]") -> bool:
    pending = list(statements)
    while pending:
        node = pending.pop()
        if node.type == "return_statement":
            return True
        if not any(scope in node.type for scope in _OWN_SCOPES):
            pending += node.named_children
    return False
