"""The symbols of TypeScript classes, and of the members of classes and interfaces."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from sayso.symbols.languages.typescript.signatures import FUNCTION_NODES, SignatureReader
from sayso.symbols.languages.typescript.statements import (
    implements_overloads,
    index_key_of,
    member_traits,
)
from sayso.symbols.languages.typescript.syntax import is_tagged_internal, unquoted
from sayso.symbols.languages.typescript.traits import INTERNAL
from sayso.symbols.model import IMPLICIT, Symbol
from sayso.symbols.syntax import children, field, first_child, keywords, name_of, raw_text, span_of, symbol_at
from sayso.symbols.tokens import text

if TYPE_CHECKING:
    from tree_sitter import Node

_NAMES_OF_NAMELESS_MEMBERS = {"call_signature": "()", "construct_signature": "new", "index_signature": "[]"}


class ClassReader:
    """Reads the classes of one file."""

    def __init__(self, signatures: SignatureReader) -> None:
        self._signatures = signatures

    def read_class(self, name: str, node: "Node") -> Symbol:
        body = field(node, "body")
        members = self.members(body, in_interface=False)
        setters = {name_of(item) for item in children(body) if "set" in keywords(item)}
        for index, member in enumerate(members):
            if member.name in setters:
                members[index] = member.without_trait("readonly")

        heritage = first_child(node, "class_heritage")
        extended = [text(field(clause, "value")) for clause in children(heritage, "extends_clause")]
        implemented = [text(interface) for interface in children(first_child(heritage, "implements_clause"))]
        has_constructor = any(name_of(item) == "constructor" for item in children(body))
        if not extended and not has_constructor:
            members.append(symbol_at(node, "function", "constructor", parameters=[], traits=[IMPLICIT]))
        return symbol_at(
            node,
            "class",
            name,
            members=members,
            bases=extended + implemented,
            traits=["abstract"] if "abstract" in keywords(node) else [],
            generics=self._signatures.generics(node),
        )

    def members(self, body: "Node | None", *, in_interface: bool) -> list[Symbol]:
        members: list[Symbol] = []
        for item in children(body):
            members += self._members_from(item, in_interface=in_interface)
        return members

    def _members_from(self, node: "Node", *, in_interface: bool) -> Iterator[Symbol]:
        """Yield the public member that a node declares, after any fields that it declares as a constructor."""
        name = _NAMES_OF_NAMELESS_MEMBERS.get(node.type) or unquoted(field(node, "name") or field(node, "pattern"))
        words = keywords(node) | {raw_text(first_child(node, "accessibility_modifier"))}
        if name == "constructor":
            yield from self._fields_of_constructor(node)
            if "private" in words:
                yield symbol_at(node, "function", name, traits=[IMPLICIT, "private"])
        is_private = name.startswith(("#", "_")) or "private" in words
        if not name or is_private or "set" in words or implements_overloads(node):
            return

        traits = member_traits(words, in_interface=in_interface)
        if is_tagged_internal(node) and name != "constructor":
            traits.append(INTERNAL)
        if node.type == "index_signature":
            traits.append(index_key_of(node))
        value = first_child(field(node, "type"), "function_type") or field(node, "value")
        holds_function = value and (value.type in FUNCTION_NODES or value.type == "function_type")
        if "get" not in words and (field(node, "parameters") or holds_function):
            method = self._signatures.function(name, value or node)
            yield method._replace(span=span_of(node), traits=[*traits, *method.traits])
        else:
            type_text = self._signatures.text(field(node, "type") or field(node, "return_type"))
            yield symbol_at(node, "field", name, type=type_text, traits=traits)

    def _fields_of_constructor(self, constructor: "Node") -> Iterator[Symbol]:
        """Yield the fields that a constructor declares in its parameters, or sets on `this`."""
        for parameter in children(field(constructor, "parameters")):
            if first_child(parameter, "accessibility_modifier") or "readonly" in keywords(parameter):
                yield from self._members_from(parameter, in_interface=False)
        declared = {name_of(member) for member in children(constructor.parent)}
        for statement in children(field(constructor, "body"), "expression_statement"):
            target = field(first_child(statement, "assignment_expression"), "left")
            owner, _, name = raw_text(target).partition(".")
            if owner == "this" and name.isidentifier() and not name.startswith("_") and name not in declared:
                declared.add(name)
                yield symbol_at(statement, "field", name)
