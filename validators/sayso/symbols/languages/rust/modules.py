"""What a Rust module declares, uses and exports."""

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from sayso.symbols.languages.rust.declarations import declared_by, implementation
from sayso.symbols.languages.rust.items import Item, items_in
from sayso.symbols.model import Module
from sayso.symbols.syntax import children, field, name_of
from sayso.symbols.tokens import text

if TYPE_CHECKING:
    from tree_sitter import Node

_PATH_ATTRIBUTE = re.compile(r'path="(?P<file>.+)"')


def read_module(body: "Node | None") -> Module:
    """Return the module that a file, or the body of a `mod` item, makes up."""
    module = Module()
    for item in items_in(body):
        if item.node.type == "use_declaration":
            _add_use(module, item)
        elif item.node.type == "mod_item":
            _add_submodule(module, item)
        elif item.node.type == "impl_item":
            module.attached.append(implementation(item.node))
        else:
            symbol = declared_by(item)
            if symbol:
                module.declare(symbol, public=item.is_public)
    return module


def _add_use(module: Module, item: Item) -> None:
    is_public = item.is_public
    for path, alias in _used_paths(field(item.node, "argument"), prefix=""):
        address, _, name = path.removesuffix("::self").rpartition("::")
        if name == "*":
            module.wildcards[address] = is_public
        elif alias != "_":
            local_name = alias or name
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


def _add_submodule(module: Module, item: Item) -> None:
    name = name_of(item.node)
    address = _explicit_file(item) or name
    module.imported[name] = (address, "")
    if item.is_public:
        module.export(name)
    body = field(item.node, "body")
    if body:
        module.nested[name] = read_module(body)


def _explicit_file(item: Item) -> str | None:
    for attribute in item.attributes:
        match = _PATH_ATTRIBUTE.fullmatch(attribute)
        if match:
            return match["file"]
    return None
