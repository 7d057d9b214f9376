"""The symbols that Rust items declare."""

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from sayso.symbols.languages.rust.items import Item, has_pub, items_in, nodes_in
from sayso.symbols.model import REQUIRED, Parameter, Symbol, parse_parameters
from sayso.symbols.syntax import children, field, first_child, name_of, raw_text, symbol_at
from sayso.symbols.tokens import text, tokens

if TYPE_CHECKING:
    from tree_sitter import Node

_FUNCTION_TRAITS = {"async", "const", "unsafe"}
_LIFETIME = re.compile(r"'\w+")
_REFERENCE_OR_LIFETIME = re.compile(r"&'?|'")
_DERIVE = re.compile(r"\bderive\(([^()]+)\)")


def declared_by(item: Item) -> Symbol | None:
    """Return the symbol that an item declares, if it declares one."""
    node = item.node
    match node.type:
        case "function_item" | "function_signature_item":
            return _function(node)
        case "const_item" | "static_item":
            return _constant(node)
        case "type_item" | "associated_type":
            return symbol_at(node, "type", value=text(field(node, "type")), generics=_generics(node))
        case "macro_definition":
            return _macro(item)
        case "trait_item":
            return _trait(node)
        case "struct_item" | "union_item" | "enum_item":
            return _data_type(item)
    return None


def implementation(node: "Node") -> Symbol:
    """Return what an `impl` block attaches to its type: a trait as a base, or else its public members."""
    owner = text(field(node, "type")).partition("<")[0].replace("::", ".")
    trait = field(node, "trait")
    body = field(node, "body")
    if trait:
        return Symbol(name=owner, kind="class", bases=_implemented_bases(trait, body))
    conditions = list(_conditions(node))
    members = []
    for item in items_in(body):
        if not item.is_public:
            continue
        member = declared_by(item)
        if member:
            members.append(member.with_traits(*conditions))
    return Symbol(name=owner, kind="class", members=members)


def _implemented_bases(trait: "Node", body: "Node | None") -> list[str]:
    """Return the trait, and `Trait<Name=Type>` for each associated type that the block chooses."""
    base = _without_path(text(trait))
    trait_name = base.partition("<")[0]
    chosen = [f"{trait_name}<{name_of(item)}={text(field(item, 'type'))}>" for item in children(body, "type_item")]
    return [base, *chosen]


def _conditions(impl_block: "Node") -> Iterator[str]:
    """Yield the bounds of an `impl` block, as traits of its members."""
    for parameter in parse_parameters(_generics(impl_block)):
        for bound in parameter.type.split(" + "):
            if bound:
                yield f"needs {parameter.name}: {_without_path(bound)}"


def _without_path(trait: str) -> str:
    name, bracket, arguments = trait.strip().partition("<")
    return name.rpartition("::")[2] + bracket + arguments


def _function(node: "Node") -> Symbol:
    modifiers = tokens(first_child(node, "function_modifiers"))
    function = symbol_at(
        node,
        "function",
        parameters=[str(_parameter(parameter)) for parameter in nodes_in(field(node, "parameters"))],
        type=text(field(node, "return_type")),
        traits=sorted(_FUNCTION_TRAITS.intersection(modifiers)),
        generics=_generics(node),
    )
    return _elide_lifetimes(function)


def _parameter(node: "Node") -> Parameter:
    if node.type == "self_parameter":
        return Parameter(name="self", type=text(node).removeprefix("mut ").replace("self", "Self"))
    pattern = field(node, "pattern")
    has_name = pattern and pattern.type in ("identifier", "self")
    name = raw_text(pattern) if has_name else "_"
    return Parameter(name=name, type=text(field(node, "type") or node))


def _elide_lifetimes(function: Symbol) -> Symbol:
    """Return a function without the lifetimes that the compiler would supply by itself."""
    all_parameters = " ".join(function.parameters or ())
    lifetimes = [generic for generic in function.generics if _LIFETIME.fullmatch(generic)]
    for lifetime in lifetimes:
        mention = re.compile(rf"{lifetime}\b")
        other_generics = [generic for generic in function.generics if generic != lifetime]
        if len(mention.findall(all_parameters)) != 1 or mention.search(" ".join(other_generics)):
            continue
        if mention.search(function.type) and not _result_borrows_by_default(lifetime, all_parameters):
            continue
        function = function._replace(
            parameters=[_anonymise(mention, parameter) for parameter in function.parameters or ()],
            type=_anonymise(mention, function.type),
            generics=other_generics,
        )
    return function


def _result_borrows_by_default(lifetime: str, all_parameters: str) -> bool:
    """Tell whether the compiler gives a result this lifetime: it is the only one, or that of `self`."""
    is_the_only_one = len(_REFERENCE_OR_LIFETIME.findall(all_parameters)) == 1
    return is_the_only_one or all_parameters.startswith(f"self: &{lifetime} ")


def _anonymise(lifetime: re.Pattern[str], type_text: str) -> str:
    return lifetime.sub("'_", type_text).replace("&'_ ", "&")


def _generics(node: "Node") -> list[str]:
    """Return the type parameters. A bound is the same in a `where` clause, and in any order."""
    type_parameters = nodes_in(field(node, "type_parameters"))
    defaults = {text(field(item, "name")): text(field(item, "default_type")) for item in type_parameters}
    bounds_by_name: dict[str, list[str]] = {}
    for item in type_parameters + children(first_child(node, "where_clause")):
        name = text(field(item, "name") or field(item, "left") or item)
        bounds = [text(bound) for bound in children(field(item, "bounds"))]
        bounds_by_name.setdefault(name, []).extend(bounds)
    return [
        str(Parameter(name=name, type=" + ".join(sorted(bounds)), default=defaults.get(name, "")))
        for name, bounds in bounds_by_name.items()
    ]


def _constant(node: "Node") -> Symbol:
    type_text = text(field(node, "type")).replace("&'static ", "&")
    value = text(field(node, "value"))
    if "(" in value:  # a call may compute it
        value = ""
    return symbol_at(node, "constant", type=type_text, value=value)


def _macro(item: Item) -> Symbol:
    is_exported = any(attribute.startswith("macro_export") for attribute in item.attributes)
    kind = "macro" if is_exported and not item.is_hidden else "private macro"
    return symbol_at(item.node, kind)


def _trait(node: "Node") -> Symbol:
    members = []
    for item in items_in(field(node, "body")):
        member = declared_by(item)
        if not member:
            continue
        has_default = field(item.node, "body") or field(item.node, "value")
        if not has_default:
            member = member.with_traits(REQUIRED)
        members.append(member)
    bases = [_without_path(text(bound)) for bound in children(field(node, "bounds"))]
    traits = [f"needs {base}" for base in bases]
    return symbol_at(node, "interface", members=members, bases=bases, traits=traits, generics=_generics(node))


def _data_type(item: Item) -> Symbol:
    """Return a struct, a union or an enum."""
    node = item.node
    parts = [part for part in nodes_in(field(node, "body")) if part.type != "visibility_modifier"]
    members = list(_public_parts(parts))
    # Callers may build or match it part by part, unless a part is hidden or more are announced.
    if "non_exhaustive" in item.attributes or len(members) < len(parts):
        traits = ["non-exhaustive"]
    else:
        traits = []
        members = [member.with_traits(REQUIRED) for member in members]
    kind = "enum" if node.type == "enum_item" else "class"
    return symbol_at(node, kind, members=members, bases=_derived(item), traits=traits, generics=_generics(node))


def _public_parts(parts: "list[Node]") -> Iterator[Symbol]:
    for index, part in enumerate(parts):
        if part.type == "enum_variant":
            yield symbol_at(part, "variant", type=_variant_fields(part), value=text(field(part, "value")))
        elif has_pub(part):
            yield symbol_at(part, "field", type=text(field(part, "type")))
        elif part.type != "field_declaration" and text(part.prev_named_sibling) == "pub":
            # The field of a tuple struct is a bare type, which follows its `pub`.
            yield symbol_at(part, "field", str(index), type=text(part))


def _variant_fields(variant: "Node") -> str:
    """Return the fields of a variant. Attributes are no part of them, nor is the order of named ones."""
    body = field(variant, "body")
    if not body:
        return ""
    fields = [text(node) for node in nodes_in(body)]
    if body.type == "field_declaration_list":
        return "{" + ", ".join(sorted(fields)) + "}"
    return "(" + ", ".join(fields) + ")"


def _derived(item: Item) -> list[str]:
    """Return the traits that a type derives."""
    derived = []
    for names in _DERIVE.findall(" ".join(item.attributes)):
        derived += [_without_path(name) for name in names.split(",") if name]
    return derived
