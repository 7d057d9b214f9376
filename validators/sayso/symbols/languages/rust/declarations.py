"""The symbols that Rust items declare."""

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from sayso.symbols.languages.rust import facts
from sayso.symbols.languages.rust.data_types import data_type
from sayso.symbols.languages.rust.functions import function, generics
from sayso.symbols.languages.rust.items import Item, items_in
from sayso.symbols.languages.rust.macros import invocation_in, members_made_by
from sayso.symbols.model import REQUIRED, Symbol, parse_parameters
from sayso.symbols.syntax import children, field, first_child, keywords, name_of, symbol_at
from sayso.symbols.tokens import text

if TYPE_CHECKING:
    from tree_sitter import Node

_SELF_BY_ITSELF = re.compile(r"(?<!<)\bSelf\b(?!::)|<Self[,>]")


def declared_by(item: Item) -> Symbol | None:
    """Return the symbol that an item declares, if it declares one."""
    symbol = _unmarked(item)
    return item.mark(symbol) if symbol else None


def _unmarked(item: Item) -> Symbol | None:
    node = item.node
    match node.type:
        case "function_item" | "function_signature_item":
            return function(item)
        case "const_item" | "static_item":
            return _constant(node)
        case "type_item" | "associated_type":
            bounds = [f"needs {text(bound)}" for bound in children(field(node, "bounds"))]
            return symbol_at(node, "type", value=text(field(node, "type")), generics=generics(node), traits=bounds)
        case "macro_definition":
            return _macro(item)
        case "trait_item":
            return _trait(node)
        case "struct_item" | "union_item" | "enum_item":
            return data_type(item)
    return None


def implementation(block: Item) -> Symbol:
    """Return what an `impl` block attaches to its type: a trait as a base, or else its public members."""
    node = block.node
    self_type = text(field(node, "type"))
    owner = self_type.partition("<")[0].replace("::", ".")
    trait = field(node, "trait")
    body = field(node, "body")
    if trait:
        return Symbol(name=owner, kind="class", bases=_implemented_bases(trait, body))
    bounds = list(_bounds(node))
    parameters = [text(field(parameter, "name")) for parameter in children(field(node, "type_parameters"))]
    members = []
    for item in items_in(body):
        members += members_made_by(item.inside(block))
        member = declared_by(item.inside(block))
        if not member or not item.is_public:
            continue
        if "<" in self_type:
            member = facts.with_fact(member, facts.SELF, [self_type])
            member = facts.with_fact(member, facts.IMPL_PARAMETERS, parameters)
        members.append(member.with_traits(*bounds))
    return Symbol(name=owner, kind="class", members=members)


def _implemented_bases(trait: "Node", body: "Node | None") -> list[str]:
    """Return the trait, and `Trait<Name=Type>` for each associated type that the block chooses."""
    base = _without_path(text(trait))
    trait_name = base.partition("<")[0]
    return [base, *(f"{trait_name}<{chosen}>" for chosen in chosen_types(body))]


def chosen_types(body: "Node | None") -> list[str]:
    """Return `Name=Type` for each associated type of an `impl` block."""
    return [f"{name_of(item)}={text(field(item, 'type'))}" for item in children(body, "type_item")]


def _bounds(impl_block: "Node") -> Iterator[str]:
    """Yield the bounds of an `impl` block, as traits of its members."""
    for parameter in parse_parameters(generics(impl_block)):
        for bound in parameter.type.split(" + "):
            if bound:
                yield f"needs {parameter.name}: {_without_path(bound)}"


def _without_path(trait: str) -> str:
    name, bracket, arguments = trait.strip().partition("<")
    return name.rpartition("::")[2] + bracket + arguments


def _constant(node: "Node") -> Symbol:
    type_text = text(field(node, "type")).replace("&'static ", "&")
    value = text(field(node, "value"))
    if "(" in value:  # a call may compute it
        value = ""
    traits = []
    if node.type == "static_item":
        traits.append("static")
    if first_child(node, "mutable_specifier"):
        traits.append("mut")
    return symbol_at(node, "constant", type=type_text, value=value, traits=traits)


def _macro(item: Item) -> Symbol:
    is_left_out = "doc(hidden)" in item.attributes and item.is_hidden
    kind = "macro" if item.has("macro_export") and not is_left_out else "private macro"
    return symbol_at(item.node, kind)


def _trait(node: "Node") -> Symbol:
    items = list(items_in(field(node, "body")))
    members = []
    for item in items:
        member = declared_by(item)
        if not member:
            continue
        has_default = field(item.node, "body") or field(item.node, "value") or item.node.type == "type_item"
        if not has_default:
            member = member.with_traits(REQUIRED)
        members.append(member)
    bases = [_without_path(text(bound)) for bound in children(field(node, "bounds"))]
    traits = [f"needs {base}" for base in bases]
    if "unsafe" in keywords(node):
        traits.append("unsafe")
    if any(_rules_out_dyn(member) for member in members):
        traits.append(facts.NOT_DYN)
    trait = symbol_at(node, "interface", members=members, bases=bases, traits=traits, generics=generics(node))
    trait = facts.with_fact(trait, facts.FIELDS, [text(bound) for bound in children(field(node, "bounds"))])
    trait = facts.with_fact(trait, facts.PARTS, sorted({part.name for part in members if REQUIRED in part.traits}))
    if any(invocation_in(item.node) for item in items):
        return facts.with_fact(trait, facts.HAS_MACROS, [facts.ANYTHING])
    return trait


def _rules_out_dyn(member: Symbol) -> bool:
    parameters = parse_parameters(member.generics)
    if any(parameter.name == "Self" and "Sized" in parameter.type for parameter in parameters):
        return False
    own_names = [parameter.name for parameter in parameters if parameter.name != "Self"]
    if member.kind != "function":
        return member.kind == "constant" or bool(own_names)
    receiver, *others = member.parameters or [""]
    if receiver == "self: Self":
        return False
    if not receiver.startswith("self:") or "async" in member.traits:
        return True
    types = " ".join([*others, member.type])
    is_generic = "impl " in types or any(name.isidentifier() for name in own_names)
    return is_generic or bool(_SELF_BY_ITSELF.search(types))
