"""What a Rust module declares, uses and exports."""

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from sayso.symbols.languages.rust.conditions import all_of
from sayso.symbols.languages.rust.declarations import chosen_types, declared_by, implementation
from sayso.symbols.languages.rust.facts import PRIVATE, with_condition
from sayso.symbols.languages.rust.functions import abi, generics
from sayso.symbols.languages.rust.items import Item, has_pub, inner_attributes, items_in
from sayso.symbols.languages.rust.macros import invocation_in, macro_note, members_made_by, wrapped_bodies
from sayso.symbols.languages.rust.spelling import arguments, head, short_name
from sayso.symbols.model import Module, Symbol, parse_parameters
from sayso.symbols.syntax import children, field, keywords, name_of, symbol_at
from sayso.symbols.tokens import text

if TYPE_CHECKING:
    from tree_sitter import Node

# The kinds of note.
BINDING = "binding"  # a `mod`, a `pub use` or a glob: its value is the address, and its type the name there
OWN_ATTRIBUTES = "own attributes"
IMPLEMENTATION = "implementation"  # its name is the trait, and its bases are its associated types
DERIVE = "derive"

_PATH_ATTRIBUTE = re.compile(r'path="(?P<file>.+)"')


def read_module(body: "Node", source: bytes) -> Module:
    """Return the module that a file, or the body of a `mod` item, makes up."""
    module = Module()
    own = inner_attributes(body)
    if own.condition or own.is_hidden:
        module.notes.append(own.mark(Symbol(name="self", kind=OWN_ATTRIBUTES)))
    for item in items_in(body):
        _add_item(module, item, source)
    return module


def _add_item(module: Module, item: Item, source: bytes) -> None:
    match item.node.type:
        case "use_declaration":
            _add_use(module, item)
        case "extern_crate_declaration":
            _add_crate(module, item)
        case "mod_item":
            _add_submodule(module, item, source)
        case "impl_item":
            _add_implementation(module, item)
        case "foreign_mod_item":
            _add_foreign_items(module, item)
        case "macro_invocation" | "expression_statement":
            _add_invocation(module, item, source)
        case _:
            _add_declaration(module, item)


def _add_declaration(module: Module, item: Item) -> None:
    symbol = declared_by(item)
    if not symbol:
        return
    if not has_pub(item.node) and symbol.kind != "macro":
        symbol = symbol.with_traits(PRIVATE)
    module.declare(symbol, public=item.is_public and symbol.name != "_")
    module.notes += _derives(item, symbol)
    if item.node.type == "macro_definition":
        module.notes.append(macro_note(item.node))
    if symbol.name == "_":  # `const _: () = { impl ... };` keeps imports to itself, and its blocks count everywhere
        for inner in items_in(field(item.node, "value")):
            if inner.node.type == "impl_item":
                _add_implementation(module, inner.inside(item))


def _derives(item: Item, symbol: Symbol) -> Iterator[Symbol]:
    names = [
        parameter.name
        for parameter in parse_parameters(symbol.generics)
        if head(parameter.name) in (parameter.name, "")
    ]
    own_type = f"{symbol.name}<{', '.join(names)}>" if names else symbol.name
    for condition, attribute in item.find("derive"):
        for trait in arguments(attribute):
            bounded = [f"{name}: {trait}" if name.isidentifier() else name for name in names]
            derive = symbol_at(item.node, IMPLEMENTATION, short_name(trait), type=own_type, generics=bounded)
            yield with_condition(derive.with_traits(DERIVE), all_of([item.condition, condition]))


def _add_implementation(module: Module, item: Item) -> None:
    node = item.node
    attached = implementation(item)
    module.attached.append(attached)
    if attached.name.startswith(("crate.", "super.", "self.")):
        address, _, name = attached.name.replace(".", "::").rpartition("::")
        module.imported[attached.name] = (address, name)
    trait = text(field(node, "trait"))
    self_type = text(field(node, "type"))
    body = field(node, "body")
    if trait:
        sign = "!" if "!" in keywords(node) else ""
        note = symbol_at(
            node, IMPLEMENTATION, sign + trait, type=self_type, generics=generics(node), bases=chosen_types(body)
        )
        module.notes.append(item.mark(note))
        return
    invocations = filter(None, map(invocation_in, children(body)))
    module.notes += [macro_note(invocation, owner=short_name(self_type)) for invocation in invocations]


def _add_foreign_items(module: Module, block: Item) -> None:
    for item in items_in(field(block.node, "body")):
        symbol = declared_by(item.inside(block))
        if symbol:
            module.declare(symbol.with_traits("unsafe", *abi(block.node)), public=item.is_public)


def _add_invocation(module: Module, item: Item, source: bytes) -> None:
    invocation = invocation_in(item.node)
    if not invocation:
        return
    module.notes.append(macro_note(invocation))
    bodies = list(wrapped_bodies(invocation, source))
    for body in bodies:
        for inner in items_in(body.node):
            _add_item(module, inner.inside(body.inside(item)), source)
    if not bodies:
        for stand_in in members_made_by(item):
            module.declare(stand_in, public=True)


def _add_use(module: Module, item: Item) -> None:
    is_public = item.is_public
    for path, alias in _used_paths(field(item.node, "argument"), prefix=""):
        address, _, name = path.removesuffix("::self").rpartition("::")
        local_name = alias or name
        if local_name == "_":
            continue
        if is_public:
            module.notes.append(item.mark(symbol_at(item.node, BINDING, local_name, value=address, type=name)))
        if name == "*":
            module.wildcards[address] = is_public
            continue
        module.imported[local_name] = (address, name)
        if is_public:
            module.export(local_name)


def _used_paths(node: "Node | None", prefix: str) -> Iterator[tuple[str, str]]:
    """Yield each full path in the tree of a `use`, with its alias if it has one."""
    if node and node.type == "scoped_use_list":
        path = text(field(node, "path"))
        yield from _used_paths(field(node, "list"), f"{prefix}{path}::")
    elif node and node.type == "use_list":
        for inner in children(node):
            yield from _used_paths(inner, prefix)
    else:
        path, _, alias = text(node).partition(" as ")
        yield prefix + path, alias


def _add_crate(module: Module, item: Item) -> None:
    if not item.is_public:
        return
    name = name_of(item.node)
    local_name = text(field(item.node, "alias")) or name
    module.imported[local_name] = (name, "")
    module.export(local_name)


def _add_submodule(module: Module, item: Item, source: bytes) -> None:
    name = name_of(item.node)
    address = _explicit_file(item) or name
    module.imported[name] = (address, "")
    traits = [] if has_pub(item.node) else [PRIVATE]
    module.notes.append(item.mark(symbol_at(item.node, BINDING, name, value=address, traits=traits)))
    if item.is_public:
        module.export(name)
    body = field(item.node, "body")
    if body:
        module.nested[name] = read_module(body, source)


def _explicit_file(item: Item) -> str | None:
    for attribute in item.attributes:
        match = _PATH_ATTRIBUTE.fullmatch(attribute)
        if match:
            return match["file"]
    return None
