"""Java: what is public or protected, under the name of its package."""

import re
from collections.abc import Iterator
from functools import cached_property
from typing import TYPE_CHECKING

from sayso.base.paths import basename, child, parent
from sayso.symbols.model import REQUIRED, Module, Parameter, Symbol
from sayso.symbols.syntax import Parsed, children, field, first, keywords, raw, symbol, text, with_values

if TYPE_CHECKING:
    from tree_sitter import Node

_FIELDS = ("field_declaration", "constant_declaration")
_TYPES = {
    "class_declaration": "class",
    "record_declaration": "class",
    "interface_declaration": "interface",
    "annotation_type_declaration": "interface",
    "enum_declaration": "enum",
}
_CONSTRUCTOR = "constructor"
# No caller has to catch these, so naming them is only documentation.
_UNCHECKED = re.compile(
    r"(?:Runtime|IllegalArgument|IllegalState|NullPointer|UnsupportedOperation|\w*IndexOutOfBounds|ClassCast"
    r"|NumberFormat|Arithmetic|NoSuchElement|Security|UncheckedIO)Exception"
)


class Java(Parsed):
    name = grammar = "java"
    typed, returning, rest = "{type} {name}", "{type} {call}", "{type}... {name}"
    stubs = ("public interface I { @; }", "public class I { public @ {} }")

    def read(self, source: bytes, path: str) -> Module:
        module = Module()
        for node in children(self.root(source, path)):
            if node.type == "package_declaration":
                module.package = text(first(node, "scoped_identifier", "identifier"))
            elif node.type == "import_declaration":
                name = (address := text(first(node))).rpartition(".")[2]
                module.imported[name] = (address, name)
            elif node.type in _TYPES:
                module.declare(_type(node), public="public" in _modifiers(node))
        for base in (base.partition("<")[0] for found in module.declared for base in found.bases):
            module.imported.setdefault(base, (base, base))  # its own package needs no import
        return module

    def title(self, key: str, module: Module) -> str:
        return module.package

    def locate(self, address: str, key: str) -> str | None:
        path = f"{address.replace('.', '/')}.java"
        elsewhere = (file for file in self._by_name.get(basename(path), ()) if f"/{file}".endswith(f"/{path}"))
        return self.first_file([child(parent(key), path), *elsewhere])

    def is_inherited(self, member: Symbol) -> bool:
        return member.name != _CONSTRUCTOR

    @cached_property
    def _by_name(self) -> dict[str, list[str]]:
        found: dict[str, list[str]] = {}
        for path in sorted(self.files):
            found.setdefault(basename(path), []).append(path)
        return found


def _modifiers(node: "Node") -> set[str]:
    return keywords(first(node, "modifiers"))


def _type(node: "Node") -> Symbol:
    kind, body = _TYPES[node.type], field(node, "body")
    items = [*children(body), *children(first(body, "enum_body_declarations"))]
    fields = [found for item in items for found in _fields(item, kind == "interface")]
    members = with_values([member for item in items for member in _members(item, kind == "interface")], fields)
    if "final" in _modifiers(node) or node.type == "record_declaration":  # nothing can override its methods anyway
        members = [
            found._replace(traits=[trait for trait in found.traits if trait != "final"])
            if found.kind == "function"
            else found
            for found in members
        ]
    components = _parameters(node)
    for name, held, _ in map(Parameter.parse, components):
        if not any(member.name == name and not member.parameters for member in members):
            members.append(symbol(node, "function", name, parameters=[], type=held))
    written = [_parameters(item) for item in children(body, "constructor_declaration")]
    if kind == "class" and (components not in written if components else not written):
        members.append(symbol(node, "function", _CONSTRUCTOR, parameters=components))
    clauses = children(node, "superclass", "super_interfaces", "extends_interfaces")
    bases = [_type_text(base) for clause in clauses for base in children(first(clause, "type_list") or clause)]
    traits = sorted(_modifiers(node) & {"abstract", "final", "sealed", "protected"})
    return symbol(node, kind, members=members, bases=bases, traits=traits, generics=_generics(node))


def _members(node: "Node", in_interface: bool) -> Iterator[Symbol]:
    modifiers = _modifiers(node)
    if node.type == "enum_constant":
        yield symbol(node, "variant")
    if not (modifiers & {"public", "protected"} or (in_interface and "private" not in modifiers)):
        return
    traits = sorted(modifiers & {"static", "final", "protected"})
    if node.type in _TYPES:
        found, is_static = _type(node), "static" in modifiers or in_interface or node.type != "class_declaration"
        yield found._replace(traits=[*found.traits, *["static"] * is_static])
    elif node.type in _FIELDS:
        yield from _fields(node, in_interface)
    elif node.type in ("method_declaration", "constructor_declaration", "annotation_type_element_declaration"):
        traits += [REQUIRED] * (not field(node, "body") and not field(node, "value") and "native" not in modifiers)
        errors = map(_type_text, children(first(node, "throws")))
        traits += sorted(f"throws {error}" for error in errors if not _UNCHECKED.fullmatch(error))
        name = _CONSTRUCTOR if node.type == "constructor_declaration" else ""
        result, parameters = _type_text(field(node, "type")), _parameters(node)
        found = symbol(node, "function", name, parameters=parameters, type=result, traits=traits)
        yield found._replace(value=text(field(node, "value")), generics=_generics(node))


def _fields(node: "Node", in_interface: bool) -> Iterator[Symbol]:
    modifiers = _modifiers(node) | ({"static", "final"} if in_interface else set())
    for variable in node.children_by_field_name("declarator") if node.type in _FIELDS else ():
        value = text(field(variable, "value")) if {"static", "final"} <= modifiers else ""
        yield symbol(
            variable,
            "field",
            type=_type_text(field(node, "type")) + text(field(variable, "dimensions")),
            value="" if "(" in value else value,
            traits=sorted(modifiers & {"static", "final", "protected"}),
        )


def _parameters(node: "Node") -> list[str]:
    found = []
    for item in children(field(node, "parameters"), "formal_parameter", "spread_parameter"):
        if variable := first(item, "variable_declarator"):
            kind = next(part for part in children(item) if part.type != "modifiers")
            found.append(Parameter(f"*{raw(variable)}", _type_text(kind)))
        else:
            kind_text = _type_text(field(item, "type")) + text(field(item, "dimensions"))
            found.append(Parameter(raw(field(item, "name")), kind_text))
    return [*map(str, found)]


def _type_text(node: "Node | None") -> str:
    """Whether a type is imported or written with its package is no part of it."""
    return re.sub(r"@ ?[\w.]+(?:\([^()]*\))? ?|\b(?:[a-z]\w*\.)+(?=[A-Z])", "", text(node))


def _generics(node: "Node") -> list[str]:
    return [_type_text(item).replace(" extends ", ": ", 1) for item in children(field(node, "type_parameters"))]


LANGUAGE = Java
