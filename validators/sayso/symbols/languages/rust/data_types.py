"""The symbols of Rust's structs, unions and enums."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from sayso.symbols.languages.rust import facts
from sayso.symbols.languages.rust.functions import generics
from sayso.symbols.languages.rust.items import Item, has_pub, items_in, nodes_in
from sayso.symbols.languages.rust.spelling import arguments, head, integer, short_name
from sayso.symbols.model import REQUIRED, Symbol
from sayso.symbols.syntax import field, name_of, symbol_at
from sayso.symbols.tokens import text

if TYPE_CHECKING:
    from tree_sitter import Node


def data_type(item: Item) -> Symbol:
    """Return a struct, a union or an enum."""
    node = item.node
    parts = list(items_in(field(node, "body")))
    members = list(_public_parts(parts))
    traits = _representation(item, members)
    # Callers may build or match it part by part, unless a part is private or hidden, or more are announced.
    if "non_exhaustive" in item.attributes or len(members) < len(parts):
        traits.append(facts.NON_EXHAUSTIVE)
    elif item.has("non_exhaustive") or any(part.is_hidden for part in parts):
        traits.append(facts.MARKED_NON_EXHAUSTIVE)
    else:
        members = [member.with_traits(REQUIRED) for member in members]

    bases = [short_name(name) for name in _derived_anywhere(item)]
    symbol = symbol_at(node, "class", members=members, bases=bases, traits=traits, generics=generics(node))
    symbol = facts.with_fact(symbol, facts.FIELDS, _field_types(parts))
    if node.type == "enum_item":
        return facts.with_fact(symbol._replace(kind="enum"), facts.DISCRIMINANTS, _discriminants(item, parts))
    if "repr(C)" in traits and node.type == "struct_item":
        symbol = facts.with_fact(symbol, facts.PARTS, _public_positions(parts))
    return symbol.with_traits(_shape(node))


def _derived_anywhere(item: Item) -> Iterator[str]:
    """Yield what a type derives under any condition."""
    pending = list(item.attributes)
    while pending:
        attribute = pending.pop()
        if head(attribute) == "derive":
            yield from arguments(attribute)
        elif head(attribute) == "cfg_attr":
            pending += arguments(attribute)


def _representation(item: Item, members: list[Symbol]) -> list[str]:
    hints = {hint.replace("packed(1)", "packed") for hint in item.arguments_of("repr")} - {"Rust"}
    if all(facts.HIDDEN in member.traits for member in members):
        hints.discard("transparent")  # callers cannot see what it is the same as
    return [f"repr({hint})" for hint in sorted(hints)]


def _shape(node: "Node") -> str:
    body = field(node, "body")
    if node.type == "union_item":
        return "union"
    if not body:
        return "unit"
    return "braced" if body.type == "field_declaration_list" else "tuple"


def _public_parts(parts: list[Item]) -> Iterator[Symbol]:
    for index, part in enumerate(parts):
        node = part.node
        if node.type == "enum_variant":
            yield part.mark(_variant(part))
        elif has_pub(node):
            yield part.mark(symbol_at(node, "field", type=text(field(node, "type"))))
        elif node.type != "field_declaration" and text(node.prev_named_sibling) == "pub":
            # The field of a tuple struct is a bare type, which follows its `pub`.
            yield part.mark(symbol_at(node, "field", str(index), type=text(node)))


def _public_positions(parts: list[Item]) -> list[str]:
    return [f"{name_of(part.node)}={index}" for index, part in enumerate(parts) if part.is_public]


def _variant(item: Item) -> Symbol:
    node = item.node
    traits = []
    if item.has("non_exhaustive"):
        traits.append(facts.MARKED_NON_EXHAUSTIVE)
    names = []
    for index, part in enumerate(items_in(field(node, "body"))):
        names.append(name_of(part.node) or str(index))
        if part.is_hidden:
            traits.append(f"hides {names[-1]}")
    variant = symbol_at(node, "variant", type=_variant_fields(node), value=text(field(node, "value")), traits=traits)
    if _shape(node) == "braced":
        return facts.with_fact(variant, facts.PARTS, names)
    return variant


def _variant_fields(variant: "Node") -> str:
    """Return the fields of a variant. Attributes are no part of them, nor is the order of named ones."""
    body = field(variant, "body")
    if not body:
        return ""
    fields = [text(node) for node in nodes_in(body)]
    if body.type == "field_declaration_list":
        return "{" + ", ".join(sorted(fields)) + "}"
    return "(" + ", ".join(fields) + ")"


def _field_types(parts: list[Item]) -> Iterator[str]:
    for part in parts:
        if part.node.type == "enum_variant":
            yield from _field_types(list(items_in(field(part.node, "body"))))
        elif part.node.type == "field_declaration":
            yield text(field(part.node, "type"))
        else:
            yield text(part.node)


def _discriminants(enum: Item, variants: list[Item]) -> Iterator[str]:
    """Yield `Name=number` for each variant, if callers can get at the numbers."""
    has_layout = any(hint[0] in "iu" for hint in enum.arguments_of("repr"))
    can_be_cast = not any(nodes_in(field(item.node, "body")) or item.has("non_exhaustive") for item in variants)
    if not (has_layout or can_be_cast):
        return
    start = "0"
    offset = 0
    for variant in variants:
        value = text(field(variant.node, "value"))
        if value:
            start = value
            offset = 0
        number = integer(start)
        if not variant.is_hidden:
            if number is None:
                yield f"{name_of(variant.node)}={start}+{offset}"
            else:
                yield f"{name_of(variant.node)}={number + offset}"
        offset += 1
