"""The symbols that declarations declare as they are written, for specs, pins and baselines of version 1."""

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from sayso.symbols.exact.inlining import inline_constants
from sayso.symbols.model import REQUIRED, Parameter, Symbol, parse_parameters
from sayso.symbols.syntax import children, field, first_child, keywords, name_of, raw_text, symbol_at
from sayso.symbols.tokens import text

if TYPE_CHECKING:
    from tree_sitter import Node

CONSTRUCTOR = "constructor"
TYPE_KINDS = {
    "class_declaration": "class",
    "record_declaration": "class",
    "interface_declaration": "interface",
    "annotation_type_declaration": "interface",
    "enum_declaration": "enum",
}

_FIELD_NODES = ("field_declaration", "constant_declaration")
_METHOD_NODES = ("method_declaration", "constructor_declaration", "annotation_type_element_declaration")
_TYPE_TRAITS = {"abstract", "final", "sealed", "protected"}
_MEMBER_TRAITS = {"static", "final", "protected"}
_CONSTANT_MODIFIERS = {"static", "final"}

# No caller has to catch these, so naming them is only documentation.
_UNCHECKED_EXCEPTION = re.compile(
    r"(?:Runtime|IllegalArgument|IllegalState|NullPointer|UnsupportedOperation|\w*IndexOutOfBounds|ClassCast"
    r"|NumberFormat|Arithmetic|NoSuchElement|Security|UncheckedIO)Exception"
)
_ANNOTATION_OR_PACKAGE = re.compile(
    r"""
      @[ ]? [\w.]+ (?:\([^()]*\))? [ ]?     # @Size(max = 3)
    | \b (?:[a-z]\w*\.)+ (?=[A-Z])          # java.util.
    | (?P<kept> \b (?:[a-z]\w*\.)+ )        # any other dotted name, so that it is not searched again from each dot
    """,
    re.VERBOSE,
)


def modifiers_of(node: "Node") -> set[str]:
    return keywords(first_child(node, "modifiers"))


def declared_type(node: "Node") -> Symbol:
    """Return a class, a record, an interface or an enum, with the members that callers can see."""
    kind = TYPE_KINDS[node.type]
    modifiers = modifiers_of(node)
    members = _written_members(field(node, "body"), in_interface=kind == "interface")
    if "final" in modifiers or node.type == "record_declaration":
        members = [_without_final_on_method(member) for member in members]

    record_components = _parameters(node)
    for component in parse_parameters(record_components):
        has_accessor = any(member.name == component.name and not member.parameters for member in members)
        if not has_accessor:
            members.append(symbol_at(node, "function", component.name, parameters=[], type=component.type))
    if kind == "class" and _has_generated_constructor(node, record_components):
        members.append(symbol_at(node, "function", CONSTRUCTOR, parameters=record_components))

    traits = sorted(modifiers & _TYPE_TRAITS)
    return symbol_at(node, kind, members=members, bases=_bases(node), traits=traits, generics=_generics(node))


def _without_final_on_method(member: Symbol) -> Symbol:
    """Drop a trait that says nothing in a final class, whose methods nothing can override anyway."""
    if member.kind != "function":
        return member
    return member.without_trait("final")


def _has_generated_constructor(node: "Node", record_components: list[str]) -> bool:
    constructors = children(field(node, "body"), "constructor_declaration")
    if not record_components:
        return not constructors
    return all(_parameters(constructor) != record_components for constructor in constructors)


def _bases(node: "Node") -> list[str]:
    bases = []
    for clause in children(node, "superclass", "super_interfaces", "extends_interfaces"):
        bases += [_type_text(base) for base in children(first_child(clause, "type_list") or clause)]
    return bases


def _written_members(body: "Node | None", *, in_interface: bool) -> list[Symbol]:
    members: list[Symbol] = []
    all_fields: list[Symbol] = []  # a private constant may give a public one its value
    for item in children(body) + children(first_child(body, "enum_body_declarations")):
        if item.type in _FIELD_NODES:
            all_fields += _fields(item, in_interface=in_interface)
        members += _visible_members(item, in_interface=in_interface)
    return inline_constants(members, all_fields)


def _visible_members(node: "Node", *, in_interface: bool) -> Iterator[Symbol]:
    if node.type == "enum_constant":
        yield symbol_at(node, "variant")
        return
    modifiers = modifiers_of(node)
    is_visible = "public" in modifiers or "protected" in modifiers or (in_interface and "private" not in modifiers)
    if not is_visible:
        return
    if node.type in TYPE_KINDS:
        nested = declared_type(node)
        is_static = "static" in modifiers or in_interface or node.type != "class_declaration"
        yield nested.with_traits("static") if is_static else nested
    elif node.type in _FIELD_NODES:
        yield from _fields(node, in_interface=in_interface)
    elif node.type in _METHOD_NODES:
        yield _method(node, modifiers)


def _method(node: "Node", modifiers: set[str]) -> Symbol:
    default = field(node, "value")  # an element of an annotation may have one
    traits = sorted(modifiers & _MEMBER_TRAITS)
    if not field(node, "body") and not default and "native" not in modifiers:
        traits.append(REQUIRED)
    exceptions = [_type_text(exception) for exception in children(first_child(node, "throws"))]
    traits += sorted(f"throws {name}" for name in exceptions if not _UNCHECKED_EXCEPTION.fullmatch(name))
    return symbol_at(
        node,
        "function",
        name=CONSTRUCTOR if node.type == "constructor_declaration" else name_of(node),
        parameters=_parameters(node),
        type=_type_text(field(node, "type")),
        value=text(default),
        traits=traits,
        generics=_generics(node),
    )


def _fields(node: "Node", *, in_interface: bool) -> Iterator[Symbol]:
    modifiers = modifiers_of(node)
    if in_interface:
        modifiers |= _CONSTANT_MODIFIERS
    is_constant = modifiers >= _CONSTANT_MODIFIERS
    for variable in node.children_by_field_name("declarator"):
        yield symbol_at(
            variable,
            "field",
            type=_type_text(field(node, "type")) + text(field(variable, "dimensions")),
            value=_constant_value(variable) if is_constant else "",
            traits=sorted(modifiers & _MEMBER_TRAITS),
        )


def _constant_value(variable: "Node") -> str:
    """Return the value of a constant, unless a call may compute it."""
    value = text(field(variable, "value"))
    return "" if "(" in value else value


def _parameters(node: "Node") -> list[str]:
    items = children(field(node, "parameters"), "formal_parameter", "spread_parameter")
    return [str(_parameter(item)) for item in items]


def _parameter(node: "Node") -> Parameter:
    rest_variable = first_child(node, "variable_declarator")
    if rest_variable:
        type_node = next(part for part in children(node) if part.type != "modifiers")
        return Parameter(name=f"*{raw_text(rest_variable)}", type=_type_text(type_node))
    type_text = _type_text(field(node, "type")) + text(field(node, "dimensions"))
    return Parameter(name=name_of(node), type=type_text)


def _type_text(node: "Node | None") -> str:
    """Return a type without its annotations. Whether it is imported or written with its package is no part of it."""
    return _ANNOTATION_OR_PACKAGE.sub(r"\g<kept>", text(node))


def _generics(node: "Node") -> list[str]:
    return [_type_text(item).replace(" extends ", ": ", 1) for item in children(field(node, "type_parameters"))]
