"""The symbols that a TypeScript statement declares."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from sayso.symbols.model import CAPITALISED, IMPLICIT, REQUIRED, Parameter, Symbol
from sayso.symbols.syntax import children, field, first, keywords, raw, symbol, text

if TYPE_CHECKING:
    from tree_sitter import Node

_FUNCTIONS = (
    *("function_declaration", "generator_function_declaration", "function_signature", "method_definition"),
    *("function_expression", "generator_function", "arrow_function"),
)
_CLASSES = ("class_declaration", "abstract_class_declaration", "class")
_LITERALS = ("number", "string", "true", "false", "null", "unary_expression", "binary_expression", "array", "regex")
_NAMELESS = {"call_signature": "()", "construct_signature": "new", "index_signature": "[]"}


class Declarations:
    def __init__(self, root: "Node") -> None:
        # Callers see a private type's shape and a constant's value, never their names.
        # A capitalised type is left to the linker, which finds it in other files too.
        self._inlined: dict[str, str] = {}
        listed = {
            raw(field(item, "name")) for node in children(root) for item in children(first(node, "export_clause"))
        }
        for node in children(root):
            if node.type in ("type_alias_declaration", "interface_declaration"):
                if (name := raw(field(node, "name"))) not in listed and not CAPITALISED.match(name):
                    self._inlined[name] = self._text(field(node, "value") or field(node, "body"))
            elif "const" in keywords(declaration := field(node, "declaration") or node):
                for variable in children(declaration, "variable_declarator"):
                    if (value := field(variable, "value")) and value.type in _LITERALS:
                        self._inlined[raw(field(variable, "name"))] = self._text(value)

    def of(self, node: "Node") -> Iterator[Symbol]:
        body = field(node, "body") or field(node, "value")
        if node.type in (*_FUNCTIONS, *_CLASSES):
            if not _implements_overloads(node):
                yield self.of_value(raw(field(node, "name")), node)
        elif node.type in ("lexical_declaration", "variable_declaration"):
            yield from (found for item in children(node) for found in self._variable(item, "const" in keywords(node)))
        elif node.type == "interface_declaration" or (body and body.type == "object_type"):
            bases = [*map(text, children(first(node, "extends_type_clause")))]
            members = [member for item in children(body) for member in self._member(item, in_interface=True)]
            yield symbol(node, "interface", members=members, bases=bases, generics=self._generics(node))
        elif node.type == "type_alias_declaration":
            yield symbol(node, "type", value=self._text(body), generics=self._generics(node))
        elif node.type == "enum_declaration":
            yield symbol(node, "enum", members=[*_variants(body)])
        elif node.type in ("internal_module", "module"):
            is_ambient = node.parent and node.parent.type == "ambient_declaration"  # which exports without the word
            exported = [
                field(item, "declaration") or item
                for item in children(body)
                if is_ambient or field(item, "declaration")
            ]
            yield symbol(node, "namespace", members=[found for item in exported for found in self.of(item)])
        elif node.type in ("ambient_declaration", "expression_statement"):
            yield from (found for item in children(node) if item.type not in _CLASSES[2:] for found in self.of(item))

    def of_value(self, name: str, node: "Node") -> Symbol:
        while node.type in ("as_expression", "satisfies_expression", "parenthesized_expression"):
            node = node.named_children[0]
        if raw(field(node, "function")) == "Object.freeze" and (frozen := first(field(node, "arguments"))):
            return self.of_value(name, frozen)
        if node.type in _FUNCTIONS:
            return self._function(name, node)
        if node.type in _CLASSES:
            return self._class(name, node)
        if node.type != "object":
            is_literal = node.type in _LITERALS or (node.type == "template_string" and "${" not in raw(node))
            return symbol(node, "constant", name, value=self._text(node) if is_literal else "")
        items = children(node, "pair", "method_definition", "shorthand_property_identifier")
        keys = (raw(field(item, "key") or field(item, "name") or item).strip("'\"") for item in items)
        members = [self.of_value(key, field(item, "value") or item) for key, item in zip(keys, items, strict=True)]
        return symbol(node, "constant", name, members=members)

    def _text(self, node: "Node | None") -> str:
        return text(node, self._inlined)

    def _variable(self, node: "Node", is_constant: bool) -> Iterator[Symbol]:
        name, value, kind = field(node, "name"), field(node, "value"), self._text(field(node, "type"))
        if name and name.type != "identifier":
            yield from (symbol(node, "constant", raw(field(item, "value") or item)) for item in children(name))
            return
        found = self.of_value(raw(name), value) if value else symbol(node, "constant")
        yield found._replace(type=found.type or kind, value=found.value * is_constant)

    def _function(self, name: str, node: "Node") -> Symbol:
        items = [item for item in children(field(node, "parameters")) if raw(field(item, "pattern")) != "this"]
        parameters = [*map(self._parameter, items)] or [raw(only) for only in [field(node, "parameter")] if only]
        result = self._text(field(node, "return_type") or field(node, "type"))
        # A declared promise is the same to callers with or without the keyword.
        traits = ["async"] * ("async" in keywords(node) and not result)
        traits += ["async"] * result.startswith("Promise<") + ["generator"] * ("*" in keywords(node))
        generics = self._generics(node)
        return symbol(node, "function", name, parameters=parameters, type=result, traits=traits, generics=generics)

    def _parameter(self, node: "Node") -> str:
        pattern = raw(field(node, "pattern"))
        name = "*" * pattern.startswith("...") + (word if (word := pattern.lstrip(".")).isidentifier() else "_")
        default = self._text(field(node, "value")) or "undefined" * (node.type == "optional_parameter")
        return str(Parameter(name, self._text(field(node, "type")), default))

    def _generics(self, node: "Node") -> list[str]:
        return [
            str(
                Parameter(
                    raw(field(item, "name")),
                    *(self._text(first(field(item, part))) for part in ("constraint", "value")),
                )
            )
            for item in children(field(node, "type_parameters"))
        ]

    def _class(self, name: str, node: "Node") -> Symbol:
        items, heritage = children(field(node, "body")), first(node, "class_heritage")
        members = [member for item in items for member in self._member(item, in_interface=False)]
        setters = {raw(field(item, "name")) for item in items if "set" in keywords(item)}
        members = [
            member._replace(traits=[trait for trait in member.traits if trait != "readonly"])
            if member.name in setters
            else member
            for member in members
        ]
        extended = [text(field(clause, "value")) for clause in children(heritage, "extends_clause")]
        if not extended and not any(raw(field(item, "name")) == "constructor" for item in items):
            members.append(symbol(node, "function", "constructor", parameters=[], traits=[IMPLICIT]))
        bases = [*extended, *map(text, children(first(heritage, "implements_clause")))]
        traits = ["abstract"] * ("abstract" in keywords(node))
        return symbol(node, "class", name, members=members, bases=bases, traits=traits, generics=self._generics(node))

    def _member(self, node: "Node", *, in_interface: bool) -> Iterator[Symbol]:
        name = _NAMELESS.get(node.type) or raw(field(node, "name") or field(node, "pattern")).strip("'\"")
        words = {*keywords(node), raw(first(node, "accessibility_modifier"))}
        if name == "constructor":
            yield from self._fields_of_constructor(node)
            if "private" in words:
                yield symbol(node, "function", name, traits=[IMPLICIT, "private"])
        if not name or name.startswith(("#", "_")) or words & {"private", "set"} or _implements_overloads(node):
            return
        traits = sorted(words & {"static", "protected", "readonly"}) + ["readonly"] * ("get" in words)
        traits += ["optional"] if "?" in words else [REQUIRED] * (in_interface or "abstract" in words)
        value = first(field(node, "type"), "function_type") or field(node, "value")
        if "get" not in words and (
            field(node, "parameters") or (value and value.type in (*_FUNCTIONS, "function_type"))
        ):
            found = self._function(name, value or node)._replace(span=(node.start_byte, node.end_byte))
            yield found._replace(traits=[*traits, *found.traits])
        else:
            kind = self._text(field(node, "type") or field(node, "return_type"))
            yield symbol(node, "field", name, type=kind, traits=traits)

    def _fields_of_constructor(self, node: "Node") -> Iterator[Symbol]:
        for item in children(field(node, "parameters")):
            if first(item, "accessibility_modifier") or "readonly" in keywords(item):
                yield from self._member(item, in_interface=False)
        declared = {raw(field(item, "name")) for item in children(node.parent)}
        for statement in children(field(node, "body"), "expression_statement"):
            owner, _, name = raw(field(first(statement, "assignment_expression"), "left")).partition(".")
            if owner == "this" and name.isidentifier() and name[0] != "_" and name not in declared:
                declared.add(name)
                yield symbol(statement, "field", name)


def _implements_overloads(node: "Node") -> bool:
    """Callers see only the signatures that stand before such a function."""
    outer = node.parent if node.parent and node.parent.type == "export_statement" else node
    before = outer.prev_named_sibling
    while before and before.type == "comment":
        before = before.prev_named_sibling
    before = field(before, "declaration") or before
    if not before or not field(node, "body") or before.type not in ("function_signature", "method_signature"):
        return False
    return raw(field(before, "name")) == raw(field(node, "name"))


def _variants(body: "Node | None") -> Iterator[Symbol]:
    value = "-1"
    for item in children(body):
        value = text(field(item, "value")) or (str(int(value) + 1) if value.lstrip("-").isdecimal() else "")
        yield symbol(item, "variant", raw(field(item, "name") or item).strip("'\""), value=value)
