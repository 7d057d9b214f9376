"""Rust: what a chain of `pub` leads to from the root of a crate."""

import posixpath
import re
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

from sayso.base.errors import ParseError
from sayso.base.paths import basename, child, is_within, parent, stem
from sayso.symbols.model import REQUIRED, Module, Parameter, Symbol
from sayso.symbols.syntax import Parsed, children, field, first, raw, symbol, text, tokens

if TYPE_CHECKING:
    from tree_sitter import Node

_ROOTS = ("lib.rs", "main.rs")
_FOLDER_FILES = ("mod.rs", *_ROOTS)


class Rust(Parsed):
    name = grammar = "rust"
    stubs = ("pub fn @;",)
    gaps = (rb"~",)  # which only a macro's own syntax has
    own_type = "Self"

    def root(self, source: bytes, path: str) -> "Node":
        """Crates wrap plain items in macros such as `cfg_io! { ... }`, which only put a condition on them."""
        root, bare = super().root(source, path), bytearray(source)
        for macro in _conditions(root):
            opened, closed = macro.children[-1].start_byte + 1, macro.end_byte - 1
            bare[macro.start_byte : opened] = re.sub(rb"[^\n]", b" ", source[macro.start_byte : opened])
            bare[closed] = ord(" ")
        try:
            return root if bare == source else self.root(bytes(bare), path)
        except ParseError:
            return root

    def read(self, source: bytes, path: str) -> Module:
        return _module(self.root(source, path))

    def title(self, key: str, module: Module) -> str:
        if basename(key) not in _ROOTS:
            return _place(key).replace("/", ".")
        return basename(parent(key).removesuffix("src").rstrip("/")) or "crate"

    def entry(self, path: str) -> str:
        """A program has no callers outside, so there each module stands for itself."""
        return root if basename(root := self.unit(path)) == "lib.rs" else path

    def locate(self, address: str, key: str) -> str | None:
        if address.endswith(".rs"):
            return self.first_file([posixpath.normpath(child(parent(key), address))])
        for segment in filter(None, address.split("::")):
            if segment == "crate":
                key = self.unit(key)
            elif segment == "super":
                key = key.rpartition("#")[0] or self._file_of(parent(_place(key))) or f"{key}#super"
            elif segment != "self":
                key = self._file_of(child(_place(key), segment)) or f"{key}#{segment}"
        return key

    def unit(self, key: str) -> str:
        folder = key = key.partition("#")[0]
        while folder:
            folder = parent(folder)
            if root := self.first_file(child(folder, name) for name in _ROOTS):
                return root
        return key

    def modules_of(self, unit: str) -> Iterable[str]:
        nearby = (path for path in self.files if path.endswith(".rs") and is_within(path, parent(unit)))
        return sorted(path for path in nearby if self.unit(path) == unit)

    def hoisted(self, key: str) -> str | None:
        return "macro" if basename(key) == "lib.rs" else None

    def plain(self, written: str) -> str:
        written = re.sub(r"\b(?:crate|super|self)::(?:[a-z_]\w*::)*|<'_>|'_(?:, | |\b)", "", written)
        return "" if written == "()" else written

    def is_inherited(self, member: Symbol) -> bool:
        return False

    def _file_of(self, place: str) -> str | None:
        return self.first_file([f"{place}.rs", *(child(place, name) for name in _FOLDER_FILES)])


def _place(key: str) -> str:
    """The folder in which a module's own modules are."""
    path, *inner = key.split("#")
    folder = parent(path) if basename(path) in _FOLDER_FILES else child(parent(path), stem(path))
    return "/".join(filter(None, [folder, *inner]))


def _items(body: "Node | None") -> Iterator[tuple["Node", list[str]]]:
    """Each with the words of its attributes. What exists only for tests is left out."""
    attributes: list[str] = []
    for node in children(body):
        if node.type == "attribute_item":
            attributes.append(text(first(node)))
        else:
            if "cfg(test)" not in attributes:
                yield node, attributes
            attributes = []


def _conditions(body: "Node | None") -> Iterator["Node"]:
    for node in children(body):
        if node.type in ("mod_item", "impl_item"):
            yield from _conditions(field(node, "body"))
        elif node.type == "macro_invocation" and re.match(r"cfg_(?!if\b)\w+!\s*\{", raw(node)):
            yield node


def _is_public(node: "Node") -> bool:
    return text(first(node, "visibility_modifier")) == "pub"


def _module(body: "Node | None") -> Module:
    module = Module()
    for node, attributes in _items(body):
        public = _is_public(node) and "doc(hidden)" not in attributes
        if node.type == "use_declaration":
            for path, name in _uses(field(node, "argument"), ""):
                address, _, original = path.removesuffix("::self").rpartition("::")
                if original == "*":
                    module.wildcards[address] = public
                elif name != "_":
                    module.imported[name or original] = (address, original)
                    module.exported |= {name or original: name or original} if public else {}
        elif node.type == "mod_item":
            name = raw(field(node, "name"))
            files = (given[1] for words in attributes if (given := re.fullmatch(r'path="(.+)"', words)))
            module.imported[name] = (next(files, name), "")
            module.exported |= {name: name} if public else {}
            module.nested |= {name: _module(inner)} if (inner := field(node, "body")) else {}
        elif node.type == "impl_item":
            module.attached.append(_implementation(node))
        elif found := _declared(node, attributes):
            module.declare(found, public=public)
    return module


def _uses(node: "Node | None", prefix: str) -> Iterator[tuple[str, str]]:
    if node and node.type == "scoped_use_list":
        yield from _uses(field(node, "list"), f"{prefix}{text(field(node, 'path'))}::")
    elif node and node.type == "use_list":
        yield from (use for item in children(node) for use in _uses(item, prefix))
    else:
        path, _, alias = text(node).partition(" as ")
        yield prefix + path, alias


def _implementation(node: "Node") -> Symbol:
    name, trait = text(field(node, "type")).partition("<")[0].replace("::", "."), field(node, "trait")
    if trait:
        base, types = _trait_name(text(trait)), children(field(node, "body"), "type_item")
        chosen = (f"{base.partition('<')[0]}<{raw(field(item, 'name'))}={text(field(item, 'type'))}>" for item in types)
        return Symbol(name, "class", bases=[base, *chosen])
    bounds = map(Parameter.parse, _generics(node))
    needs = [f"needs {of}: {_trait_name(one)}" for of, bound, _ in bounds for one in bound.split(" + ") if one]
    shown = ((item, words) for item, words in _items(field(node, "body")) if "doc(hidden)" not in words)
    items = filter(None, (_declared(item, words) for item, words in shown if _is_public(item)))
    return Symbol(name, "class", members=[item._replace(traits=[*item.traits, *needs]) for item in items])


def _trait_name(written: str) -> str:
    name, bracket, arguments = written.strip().partition("<")
    return name.rpartition("::")[2] + bracket + arguments


def _declared(node: "Node", attributes: list[str]) -> Symbol | None:
    kind, generics = text(field(node, "type")), _generics(node)
    match node.type:
        case "function_item" | "function_signature_item":
            traits = sorted({"async", "const", "unsafe"} & {*tokens(first(node, "function_modifiers"))})
            result, parameters = text(field(node, "return_type")), [*map(_parameter, _listed(node, "parameters"))]
            found = symbol(node, "function", parameters=parameters, type=result, traits=traits, generics=generics)
            return _elided(found)
        case "const_item" | "static_item":
            value = text(field(node, "value"))
            return symbol(node, "constant", type=kind.replace("&'static ", "&"), value="" if "(" in value else value)
        case "type_item" | "associated_type":
            return symbol(node, "type", value=kind, generics=generics)
        case "macro_definition":
            is_exported = any(words.startswith("macro_export") for words in attributes)
            return symbol(node, "macro" if is_exported and "doc(hidden)" not in attributes else "private macro")
        case "trait_item":
            members = [*filter(None, (_trait_member(*item) for item in _items(field(node, "body"))))]
            bases = [_trait_name(text(bound)) for bound in children(field(node, "bounds"))]
            traits = [f"needs {base}" for base in bases]
            return symbol(node, "interface", members=members, bases=bases, traits=traits, generics=generics)
        case "struct_item" | "union_item" | "enum_item":
            return _data(node, attributes)._replace(generics=generics)
    return None


def _elided(function: Symbol) -> Symbol:
    """Without a lifetime that the compiler would supply by itself."""
    taken = " ".join(function.parameters or ())
    for name in (one for one in function.generics if re.fullmatch(r"'\w+", one)):
        used, others = re.compile(rf"{name}\b"), [one for one in function.generics if one != name]
        is_lender = len(re.findall(r"&'?|'", taken)) == 1 or taken.startswith(f"self: &{name} ")
        is_implied = is_lender or not used.search(function.type)
        if is_implied and len(used.findall(taken)) == 1 and not used.search(" ".join(others)):
            *parameters, result = (
                used.sub("'_", one).replace("&'_ ", "&") for one in (*(function.parameters or ()), function.type)
            )
            function = function._replace(parameters=parameters, type=result, generics=others)
    return function


def _variant(node: "Node") -> Symbol:
    """Attributes are no part of its fields, nor is the order of named ones."""
    body = field(node, "body")
    fields = [text(item) for item, _ in _items(body)]
    is_named = body and body.type == "field_declaration_list"
    kind = f"{{{', '.join(sorted(fields))}}}" if is_named else f"({', '.join(fields)})" * bool(body)
    return symbol(node, "variant", type=kind, value=text(field(node, "value")))


def _trait_member(node: "Node", attributes: list[str]) -> Symbol | None:
    found = _declared(node, attributes)
    has_default = field(node, "body") or field(node, "value")
    return found._replace(traits=[*found.traits, REQUIRED]) if found and not has_default else found


def _data(node: "Node", attributes: list[str]) -> Symbol:
    body, members = field(node, "body"), list[Symbol]()
    items = [item for item, _ in _items(body) if item.type != "visibility_modifier"]
    for number, item in enumerate(items):
        if item.type == "enum_variant":
            members.append(_variant(item))
        elif _is_public(item):
            members.append(symbol(item, "field", type=text(field(item, "type"))))
        elif item.type != "field_declaration" and text(item.prev_named_sibling) == "pub":
            members.append(symbol(item, "field", str(number), type=text(item)))
    # Callers may build or match it part by part, unless a part is hidden or more are announced.
    is_open = "non_exhaustive" in attributes or len(members) < len(items)
    derived = ",".join(re.findall(r"\bderive\(([^()]+)\)", " ".join(attributes)))
    return symbol(
        node,
        "enum" if node.type == "enum_item" else "class",
        members=[member._replace(traits=[REQUIRED] * (not is_open)) for member in members],
        bases=[*map(_trait_name, filter(None, derived.split(",")))],
        traits=["non-exhaustive"] * is_open,
    )


def _listed(node: "Node", name: str) -> "list[Node]":
    return [item for item, _ in _items(field(node, name))]


def _parameter(node: "Node") -> str:
    if node.type == "self_parameter":
        return str(Parameter("self", text(node).removeprefix("mut ").replace("self", "Self")))
    pattern = field(node, "pattern")
    name = raw(pattern) if pattern and pattern.type in ("identifier", "self") else "_"
    return str(Parameter(name, text(field(node, "type") or node)))


def _generics(node: "Node") -> list[str]:
    """A bound is the same in a `where` clause, and in any order."""
    bounds: dict[str, list[str]] = {}
    for item in (*_listed(node, "type_parameters"), *children(first(node, "where_clause"))):
        name = text(field(item, "name") or field(item, "left") or item)
        bounds.setdefault(name, []).extend(map(text, children(field(item, "bounds"))))
    defaults = {
        text(field(item, "name")): text(field(item, "default_type")) for item in _listed(node, "type_parameters")
    }
    return [str(Parameter(name, " + ".join(sorted(found)), defaults.get(name, ""))) for name, found in bounds.items()]


LANGUAGE = Rust
