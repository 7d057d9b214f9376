"""The symbols that TypeScript statements declare."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from sayso.symbols.languages.typescript.inference import cast_type, returned_type, source_of
from sayso.symbols.languages.typescript.statements import (
    enum_variants,
    implements_overloads,
    index_key_of,
    is_ambient,
    member_traits,
    names_in_export_clauses,
    unwrap,
)
from sayso.symbols.languages.typescript.syntax import is_tagged_internal, properties, unquoted
from sayso.symbols.languages.typescript.traits import DECLARED_AS, INTERNAL, RETURNS, SAME_AS, SPREAD
from sayso.symbols.model import CAPITALISED_NAME, IMPLICIT, UNDEFINED, Parameter, Symbol
from sayso.symbols.syntax import children, field, first_child, keywords, name_of, raw_text, span_of, symbol_at
from sayso.symbols.tokens import text

if TYPE_CHECKING:
    from tree_sitter import Node

_FUNCTION_NODES = (
    *("function_declaration", "generator_function_declaration", "function_signature", "method_definition"),
    *("function_expression", "generator_function", "arrow_function"),
)
_CLASS_EXPRESSION = "class"
_CLASS_NODES = ("class_declaration", "abstract_class_declaration", _CLASS_EXPRESSION)
_LITERAL_NODES = (
    *("number", "string", "true", "false", "null"),
    *("unary_expression", "binary_expression", "array", "regex"),
)
_NAMES_OF_NAMELESS_MEMBERS = {"call_signature": "()", "construct_signature": "new", "index_signature": "[]"}


class DeclarationReader:
    """Reads the declarations of one file, whose constants and private types they may use."""

    def __init__(self, root: "Node") -> None:
        # Callers see a private type's shape and a constant's value, never their names.
        self._inlined: dict[str, str] = {}
        exported = names_in_export_clauses(root)
        for statement in children(root):
            if statement.type not in ("type_alias_declaration", "interface_declaration"):
                self._inline_constants(field(statement, "declaration") or statement)
            elif name_of(statement) not in exported:
                self._inline_type(statement)

    def declared_by(self, node: "Node") -> Iterator[Symbol]:
        """Yield the symbols that one statement declares."""
        is_exported = node.parent and node.parent.type == "export_statement"
        is_internal = is_tagged_internal(node.parent if node.parent and is_exported else node)
        for symbol in self._declared_by(node):
            yield symbol.with_traits(INTERNAL) if is_internal else symbol

    def _declared_by(self, node: "Node") -> Iterator[Symbol]:
        body = field(node, "body") or field(node, "value")
        if node.type in _FUNCTION_NODES or node.type in _CLASS_NODES:
            if not implements_overloads(node):
                yield self.for_value(name_of(node), node)
        elif node.type in ("lexical_declaration", "variable_declaration"):
            is_constant = "const" in keywords(node)
            for variable in children(node):
                yield from self._variables(variable, is_constant=is_constant)
        elif node.type == "interface_declaration" or (body and body.type == "object_type"):
            yield self._interface(node, body)
        elif node.type == "type_alias_declaration":
            yield symbol_at(node, "type", value=self._text(body), generics=self._generics(node))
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
        if value.type in _FUNCTION_NODES:
            return self._function(name, value)
        if value.type in _CLASS_NODES:
            return self._class(name, value)
        if value.type == "object":
            members = [self.for_value(key, inner) for key, inner in properties(value)]
            for spread in children(value, "spread_element")[:1]:
                members.append(symbol_at(spread, "constant", SPREAD, traits=[IMPLICIT]))
            return symbol_at(value, "constant", name, members=members)
        is_fixed_template = value.type == "template_string" and "${" not in raw_text(value)
        if value.type in _LITERAL_NODES or is_fixed_template:
            return symbol_at(value, "constant", name, value=self._text(value))
        if source_of(value):
            return symbol_at(value, "constant", name, traits=[SAME_AS + source_of(value)])
        return symbol_at(value, "constant", name)

    def _inline_type(self, declaration: "Node") -> None:
        name = name_of(declaration)
        # A capitalised type is left to the linker, which finds it in other files too.
        if not CAPITALISED_NAME.match(name):
            self._inlined[name] = self._text(field(declaration, "value") or field(declaration, "body"))

    def _inline_constants(self, declaration: "Node") -> None:
        if "const" not in keywords(declaration):
            return
        for variable in children(declaration, "variable_declarator"):
            value = field(variable, "value")
            if value and value.type in _LITERAL_NODES:
                self._inlined[name_of(variable)] = self._text(value)

    def _text(self, node: "Node | None") -> str:
        return text(node, self._inlined)

    def _variables(self, declarator: "Node", *, is_constant: bool) -> Iterator[Symbol]:
        pattern = field(declarator, "name")
        if pattern and pattern.type != "identifier":
            for item in children(pattern):
                yield symbol_at(declarator, "constant", raw_text(field(item, "value") or item))
            return
        value = field(declarator, "value")
        symbol = self.for_value(raw_text(pattern), value) if value else symbol_at(declarator, "constant")
        declared = self._text(field(declarator, "type") or cast_type(value))
        if declared and (symbol.kind == "function" or not field(declarator, "type")):
            symbol = symbol.with_traits(DECLARED_AS + declared)
        if not symbol.type:
            symbol = symbol._replace(type=self._text(field(declarator, "type")))
        if not is_constant:
            symbol = symbol._replace(value="")
        yield symbol

    def _interface(self, node: "Node", body: "Node | None") -> Symbol:
        bases = [text(base) for base in children(first_child(node, "extends_type_clause"))]
        members = self._members(body, in_interface=True)
        return symbol_at(node, "interface", members=members, bases=bases, generics=self._generics(node))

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

    def _function(self, name: str, node: "Node") -> Symbol:
        result = self._text(field(node, "return_type") or field(node, "type"))
        words = keywords(node)
        traits = []
        # A declared promise is the same to callers with or without the keyword.
        if result.startswith("Promise<") or ("async" in words and not result):
            traits.append("async")
        if "*" in words:
            traits.append("generator")
        returned = "" if result or traits else self._text(returned_type(node))
        if returned:
            traits.append(RETURNS + returned)
        parameters = self._parameters(node)
        generics = self._generics(node)
        return symbol_at(node, "function", name, parameters=parameters, type=result, traits=traits, generics=generics)

    def _parameters(self, function: "Node") -> list[str]:
        without_parentheses = field(function, "parameter")
        if without_parentheses:
            return [raw_text(without_parentheses)]
        items = children(field(function, "parameters"))
        return [str(self._parameter(item)) for item in items if raw_text(field(item, "pattern")) != "this"]

    def _parameter(self, node: "Node") -> Parameter:
        pattern = raw_text(field(node, "pattern"))
        name = pattern.lstrip(".")
        if not name.isidentifier():
            name = "_"
        if pattern.startswith("..."):
            name = f"*{name}"
        default = self._text(field(node, "value"))
        if not default and node.type == "optional_parameter":
            default = UNDEFINED
        return Parameter(name=name, type=self._text(field(node, "type")), default=default)

    def _generics(self, node: "Node") -> list[str]:
        generics = []
        for item in children(field(node, "type_parameters")):
            bound = self._text(first_child(field(item, "constraint")))
            default = self._text(first_child(field(item, "value")))
            generics.append(str(Parameter(name=name_of(item), type=bound, default=default)))
        return generics

    def _class(self, name: str, node: "Node") -> Symbol:
        body = field(node, "body")
        members = self._members(body, in_interface=False)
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
            generics=self._generics(node),
        )

    def _members(self, body: "Node | None", *, in_interface: bool) -> list[Symbol]:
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
        holds_function = value and (value.type in _FUNCTION_NODES or value.type == "function_type")
        if "get" not in words and (field(node, "parameters") or holds_function):
            method = self._function(name, value or node)
            yield method._replace(span=span_of(node), traits=[*traits, *method.traits])
        else:
            type_text = self._text(field(node, "type") or field(node, "return_type"))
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
