"""The signatures and the types of a TypeScript file, as its callers see them."""

from typing import TYPE_CHECKING

from sayso.symbols.languages.typescript.inference import returned_properties, returned_type
from sayso.symbols.languages.typescript.statements import (
    names_in_export_clauses,
)
from sayso.symbols.languages.typescript.traits import RETURNS
from sayso.symbols.languages.typescript.types.spelling import method_signature
from sayso.symbols.model import CAPITALISED_NAME, UNDEFINED, Parameter, Symbol
from sayso.symbols.syntax import children, field, first_child, keywords, name_of, raw_text, symbol_at
from sayso.symbols.tokens import text

if TYPE_CHECKING:
    from tree_sitter import Node

FUNCTION_NODES = (
    *("function_declaration", "generator_function_declaration", "function_signature", "method_definition"),
    *("function_expression", "generator_function", "arrow_function"),
)
LITERAL_NODES = (
    *("number", "string", "true", "false", "null"),
    *("unary_expression", "binary_expression", "array", "regex"),
)


class SignatureReader:
    """Reads the signatures of one file, whose constants and private types they may use."""

    def __init__(self, root: "Node") -> None:
        # Callers see a private type's shape and a constant's value, never their names.
        self._inlined: dict[str, str] = {}
        exported = names_in_export_clauses(root)
        for statement in children(root):
            if statement.type not in ("type_alias_declaration", "interface_declaration"):
                self._inline_constants(field(statement, "declaration") or statement)
            elif name_of(statement) not in exported:
                self._inline_type(statement)

    def text(self, node: "Node | None") -> str:
        return text(node, self._inlined)

    def function(self, name: str, node: "Node") -> Symbol:
        result = self.text(field(node, "return_type") or field(node, "type"))
        words = keywords(node)
        traits = []
        # A declared promise is the same to callers with or without the keyword.
        if result.startswith("Promise<") or ("async" in words and not result):
            traits.append("async")
        if "*" in words:
            traits.append("generator")
        returned = "" if result or traits else self._returned(node)
        if returned:
            traits.append(RETURNS + returned)
        parameters = self._parameters(node)
        generics = self.generics(node)
        return symbol_at(node, "function", name, parameters=parameters, type=result, traits=traits, generics=generics)

    def generics(self, node: "Node") -> list[str]:
        generics = []
        for item in children(field(node, "type_parameters")):
            bound = self.text(first_child(field(item, "constraint")))
            default = self.text(first_child(field(item, "value")))
            generics.append(str(Parameter(name=name_of(item), type=bound, default=default)))
        return generics

    def _returned(self, function: "Node") -> str:
        """Return the result that the body of a function shows, if it shows one."""
        values = returned_properties(function)
        if values:
            return "{" + ", ".join(self._property(key, values[key]) for key in sorted(values)) + "}"
        return self.text(returned_type(function))

    def _property(self, key: str, value: "Node") -> str:
        """Return a key of a returned object, with its signature if it is a function."""
        is_accessor = not keywords(value).isdisjoint(("get", "set"))
        if value.type not in FUNCTION_NODES or is_accessor:
            return key
        return method_signature(self.function(key, value))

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
        default = self.text(field(node, "value"))
        if not default and node.type == "optional_parameter":
            default = UNDEFINED
        return Parameter(name=name, type=self.text(field(node, "type")), default=default)

    def _inline_type(self, declaration: "Node") -> None:
        name = name_of(declaration)
        # A capitalised type is left to the linker, which finds it in other files too.
        if not CAPITALISED_NAME.match(name):
            self._inlined[name] = self.text(field(declaration, "value") or field(declaration, "body"))

    def _inline_constants(self, declaration: "Node") -> None:
        if "const" not in keywords(declaration):
            return
        for variable in children(declaration, "variable_declarator"):
            value = field(variable, "value")
            if value and value.type in LITERAL_NODES:
                self._inlined[name_of(variable)] = self.text(value)
