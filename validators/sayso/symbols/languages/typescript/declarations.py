"""The symbols that TypeScript statements declare."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from sayso.symbols.languages.typescript.classes import ClassReader
from sayso.symbols.languages.typescript.inference import cast_type, source_of
from sayso.symbols.languages.typescript.signatures import FUNCTION_NODES, LITERAL_NODES, SignatureReader
from sayso.symbols.languages.typescript.statements import (
    enum_variants,
    implements_overloads,
    is_ambient,
    unwrap,
)
from sayso.symbols.languages.typescript.syntax import is_tagged_internal, properties
from sayso.symbols.languages.typescript.traits import DECLARED_AS, INTERNAL, SAME_AS, SPREAD
from sayso.symbols.model import IMPLICIT, Symbol
from sayso.symbols.syntax import children, field, first_child, keywords, name_of, raw_text, symbol_at
from sayso.symbols.tokens import text

if TYPE_CHECKING:
    from tree_sitter import Node

_CLASS_EXPRESSION = "class"
_CLASS_NODES = ("class_declaration", "abstract_class_declaration", _CLASS_EXPRESSION)


class DeclarationReader:
    """Reads the declarations of one file."""

    def __init__(self, root: "Node") -> None:
        self._signatures = SignatureReader(root)
        self._classes = ClassReader(self._signatures)

    def declared_by(self, node: "Node") -> Iterator[Symbol]:
        """Yield the symbols that one statement declares."""
        is_exported = node.parent and node.parent.type == "export_statement"
        is_internal = is_tagged_internal(node.parent if node.parent and is_exported else node)
        for symbol in self._declared_by(node):
            yield symbol.with_traits(INTERNAL) if is_internal else symbol

    def _declared_by(self, node: "Node") -> Iterator[Symbol]:
        body = field(node, "body") or field(node, "value")
        if node.type in FUNCTION_NODES or node.type in _CLASS_NODES:
            if not implements_overloads(node):
                yield self.for_value(name_of(node), node)
        elif node.type in ("lexical_declaration", "variable_declaration"):
            is_constant = "const" in keywords(node)
            for variable in children(node):
                yield from self._variables(variable, is_constant=is_constant)
        elif node.type == "interface_declaration" or (body and body.type == "object_type"):
            yield self._interface(node, body)
        elif node.type == "type_alias_declaration":
            yield symbol_at(node, "type", value=self._signatures.text(body), generics=self._signatures.generics(node))
        elif node.type == "enum_declaration":
            yield symbol_at(node, "enum", members=list(enum_variants(body)))
        elif node.type in ("internal_module", "module"):
            yield self._namespace(node, body)
        elif node.type in ("ambient_declaration", "expression_statement"):
            for inner in children(node):
                if inner.type != _CLASS_EXPRESSION:
                    yield from self.declared_by(inner)

    def for_value(self, name: str, value: "Node") -> Symbol:
        """Return the symbol that a name is when it has this value."""
        value = unwrap(value)
        if value.type in FUNCTION_NODES:
            return self._signatures.function(name, value)
        if value.type in _CLASS_NODES:
            return self._classes.read_class(name, value)
        if value.type == "object":
            members = [self.for_value(key, inner) for key, inner in properties(value)]
            for spread in children(value, "spread_element")[:1]:
                members.append(symbol_at(spread, "constant", SPREAD, traits=[IMPLICIT]))
            return symbol_at(value, "constant", name, members=members)
        is_fixed_template = value.type == "template_string" and "${" not in raw_text(value)
        if value.type in LITERAL_NODES or is_fixed_template:
            return symbol_at(value, "constant", name, value=self._signatures.text(value))
        if source_of(value):
            return symbol_at(value, "constant", name, traits=[SAME_AS + source_of(value)])
        return symbol_at(value, "constant", name)

    def _variables(self, declarator: "Node", *, is_constant: bool) -> Iterator[Symbol]:
        pattern = field(declarator, "name")
        value = field(declarator, "value")
        if pattern and pattern.type != "identifier":
            owner = source_of(value) if value and not field(declarator, "type") else ""
            for item in children(pattern):
                key = raw_text(field(item, "key") or item)
                is_member = owner and pattern.type == "object_pattern" and key.isidentifier()
                traits = [f"{SAME_AS}{owner}.{key}"] if is_member else []
                yield symbol_at(declarator, "constant", raw_text(field(item, "value") or item), traits=traits)
            return
        if value:
            symbol = self.for_value(raw_text(pattern), value)
        else:
            symbol = symbol_at(declarator, "constant")
        declared = self._signatures.text(field(declarator, "type") or cast_type(value))
        if declared and (symbol.kind == "function" or not field(declarator, "type")):
            symbol = symbol.with_traits(DECLARED_AS + declared)
        if not symbol.type:
            symbol = symbol._replace(type=self._signatures.text(field(declarator, "type")))
        if not is_constant:
            symbol = symbol._replace(value="")
        yield symbol

    def _interface(self, node: "Node", body: "Node | None") -> Symbol:
        bases = [text(base) for base in children(first_child(node, "extends_type_clause"))]
        members = self._classes.members(body, in_interface=True)
        return symbol_at(node, "interface", members=members, bases=bases, generics=self._signatures.generics(node))

    def _namespace(self, node: "Node", body: "Node | None") -> Symbol:
        exports_everything = is_ambient(node)
        members: list[Symbol] = []
        for statement in children(body):
            exported = field(statement, "declaration")
            if exported:
                members += self.declared_by(exported)
            elif exports_everything:
                members += self.declared_by(statement)
        return symbol_at(node, "namespace", members=members)
