"""The signatures of Rust functions, and the type parameters of any item."""

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from sayso.symbols.languages.rust.items import Item, nodes_in
from sayso.symbols.model import Parameter, Symbol
from sayso.symbols.syntax import children, field, first_child, name_of, raw_text, symbol_at
from sayso.symbols.tokens import text, tokens

if TYPE_CHECKING:
    from tree_sitter import Node

FUNCTION_TRAITS = {"async", "const", "unsafe"}
_LIFETIME = re.compile(r"'\w+")
_REFERENCE_OR_LIFETIME = re.compile(r"&'?|'")
_MACRO_ATTRIBUTES = ("proc_macro", "proc_macro_attribute", "proc_macro_derive")


def function(item: Item) -> Symbol:
    node = item.node
    modifiers = first_child(node, "function_modifiers")
    symbol = symbol_at(
        node,
        "function",
        parameters=[str(_parameter(parameter)) for parameter in nodes_in(field(node, "parameters"))],
        type=text(field(node, "return_type")),
        traits=[*sorted(FUNCTION_TRAITS.intersection(tokens(modifiers))), *abi(modifiers), *_linkage(item)],
        generics=generics(node),
    )
    return _elide_lifetimes(symbol)


def abi(node: "Node | None") -> list[str]:
    """Return the `extern` among a node's children as a trait, unless it is Rust's own."""
    modifier = first_child(node, "extern_modifier")
    name = text(first_child(modifier)) or '"C"'
    if not modifier or name == '"Rust"':
        return []
    return [f"extern {name}"]


def _linkage(item: Item) -> Iterator[str]:
    """Yield the attributes that say how a function is reached."""
    exported_names = [attribute for _, attribute in item.find("export_name")]
    if item.has("no_mangle") and not exported_names:
        exported_names.append(f'export_name="{name_of(item.node)}"')
    yield from exported_names
    for argument in item.arguments_of("target_feature"):
        for feature in argument.partition("=")[2].strip('"').split(","):
            yield f"target_feature({feature.strip()})"
    for name in _MACRO_ATTRIBUTES:
        yield from (attribute for _, attribute in item.find(name))


def _parameter(node: "Node") -> Parameter:
    if node.type == "self_parameter":
        return Parameter(name="self", type=text(node).removeprefix("mut ").replace("self", "Self"))
    pattern = field(node, "pattern")
    has_name = pattern and pattern.type in ("identifier", "self")
    name = raw_text(pattern) if has_name else "_"
    return Parameter(name=name, type=text(field(node, "type") or node))


def _elide_lifetimes(symbol: Symbol) -> Symbol:
    """Return a function without the lifetimes that the compiler would supply by itself."""
    all_parameters = " ".join(symbol.parameters or ())
    lifetimes = [generic for generic in symbol.generics if _LIFETIME.fullmatch(generic)]
    for lifetime in lifetimes:
        mention = re.compile(rf"{lifetime}\b")
        other_generics = [generic for generic in symbol.generics if generic != lifetime]
        if len(mention.findall(all_parameters)) != 1 or mention.search(" ".join(other_generics)):
            continue
        if mention.search(symbol.type) and not _result_borrows_by_default(lifetime, all_parameters):
            continue
        symbol = symbol._replace(
            parameters=[_anonymise(mention, parameter) for parameter in symbol.parameters or ()],
            type=_anonymise(mention, symbol.type),
            generics=other_generics,
        )
    return symbol


def _result_borrows_by_default(lifetime: str, all_parameters: str) -> bool:
    """Tell whether the compiler gives a result this lifetime: it is the only one, or that of `self`."""
    is_the_only_one = len(_REFERENCE_OR_LIFETIME.findall(all_parameters)) == 1
    return is_the_only_one or all_parameters.startswith(f"self: &{lifetime} ")


def _anonymise(lifetime: re.Pattern[str], type_text: str) -> str:
    return lifetime.sub("'_", type_text).replace("&'_ ", "&")


def generics(node: "Node") -> list[str]:
    """Return the type parameters. A bound is the same in a `where` clause, and in any order."""
    type_parameters = nodes_in(field(node, "type_parameters"))
    defaults = {
        text(field(item, "name")): text(field(item, "default_type") or field(item, "value")) for item in type_parameters
    }
    bounds_by_name: dict[str, list[str]] = {}
    for item in type_parameters + children(first_child(node, "where_clause")):
        name = text(field(item, "name") or field(item, "left") or item)
        bounds = [text(bound) for bound in children(field(item, "bounds"))]
        bounds_by_name.setdefault(name, []).extend(bounds)
    return [
        str(Parameter(name=name, type=" + ".join(sorted(bounds)), default=defaults.get(name, "")))
        for name, bounds in bounds_by_name.items()
    ]
