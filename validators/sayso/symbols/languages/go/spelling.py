"""One spelling for each Go type, in which a package goes by its address: `*"net/http".Client`.

A package of the project has the address `./folder`.
"""

import re
from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING

from sayso.base.paths import parent
from sayso.symbols.exact.types import meaning_of
from sayso.symbols.model import Parameter, Symbol, parse_parameters
from sayso.symbols.syntax import children, field, first_child, raw_text
from sayso.symbols.tokens import text

if TYPE_CHECKING:
    from tree_sitter import Node

# The name of a type or a constant. One before a colon is that of a field or a method.
NAME = re.compile(r'(?:"[^" ]*"\.|\b)(?!(?:func|map|chan|struct|interface)\b)[^\W\d]\w*(?:\.\w+)?(?![\w:])')
MAJOR_VERSION = re.compile(r"[/.]v\d+$")
DECLARED_AS = "declared as"  # the meaning that a type has where an alias offers it

_BRACKET_OR_COMMA = re.compile(r"[()\[\]{},]")
_SYNONYMS = {"uint8": "byte", "int32": "rune"}


def package_name(address: str) -> str:
    """Return the name that a package is likely to have."""
    folder = MAJOR_VERSION.sub("", address).rpartition("/")[2]
    return re.sub(r"\W", "_", folder.removeprefix("go-").removesuffix("-go").removesuffix(".go"))


def qualified(address: str, name: str) -> str:
    return f'"{address}".{name}'


def split_name(name: str) -> tuple[str, str]:
    """Return the address and the bare name. The address is empty if the name has none."""
    address, _, bare_name = name.rpartition('".')
    return address.removeprefix('"'), bare_name


def home_of(symbol: Symbol) -> str:
    """Return the address of the package that declares a symbol."""
    return f"./{parent(symbol.path)}"


def full_name(symbol: Symbol) -> str:
    """Return the name that a symbol is declared under, with its package's address."""
    return meaning_of(symbol, DECLARED_AS) or qualified(home_of(symbol), symbol.name)


def is_foreign(symbol: Symbol) -> bool:
    """Tell whether a type is defined by naming one of another module, as `type Time sql.NullTime` is."""
    definition = meaning_of(symbol, "definition") or symbol.value
    return symbol.kind == "type" and definition.startswith('"') and not definition.startswith('"./')


def replace_names(type_text: str, replace: Callable[[str], str]) -> str:
    return NAME.sub(lambda name: replace(name[0]), type_text)


def shortened(type_text: str) -> str:
    """Return a type as code would write it."""

    def shorten(name: str) -> str:
        address, bare_name = split_name(name)
        package = package_name(address)
        return f"{package}.{bare_name}" if package else bare_name

    return replace_names(type_text, shorten)


def type_arguments(type_text: str, start: int) -> tuple[list[str], int]:
    """Return the items in the brackets that open at `start`, and the position after those."""
    items = []
    depth = 0
    item_start = start + 1
    for mark in _BRACKET_OR_COMMA.finditer(type_text, start):
        if mark[0] in "([{":
            depth += 1
        elif mark[0] != ",":
            depth -= 1
        if depth == 0 or (depth == 1 and mark[0] == ","):
            items.append(type_text[item_start : mark.start()].strip())
            item_start = mark.end()
        if depth == 0:
            break
    return items, item_start


def function_type(function: Symbol) -> str:
    """Return the type of a function, of which the names of its parameters are no part."""
    types = []
    for parameter in parse_parameters(function.parameters):
        dots = "..." if parameter.name.startswith("*") else ""
        types.append(dots + parameter.type)
    return f"func({', '.join(types)}) {function.type}".strip()


class Speller:
    """Writes the types of one file, which imports these addresses under these names."""

    def __init__(self, imports: Mapping[str, str]) -> None:
        self._imports = imports

    def spell(self, node: "Node | None") -> str:
        """Return a type, or the name of a constant."""
        if node is None:
            return ""
        match node.type:
            case "qualified_type" | "selector_expression":
                package, name = (raw_text(part) for part in children(node))
                return qualified(self._imports.get(package, package), name)
            case "parenthesized_type" | "parenthesized_expression":
                return self.spell(first_child(node))
            case "function_type":
                return function_type(self.signature(node))
            case "struct_type" | "interface_type":
                return self._literal_type(node)
            case "type_elem" | "type_constraint":
                return " | ".join(sorted(self.spell(option) for option in children(node)))
            case "type_arguments":
                return f"[{', '.join(self.spell(argument) for argument in children(node))}]"
            case "channel_type":
                direction = "".join(part.type for part in node.children if not part.is_named)
                return f"{direction} {self.spell(field(node, 'value'))}"
        if not node.child_count or node.type.endswith("string_literal"):
            return _SYNONYMS.get(text(node), text(node))
        return "".join(self.spell(part) for part in node.children)

    def signature(self, node: "Node") -> Symbol:
        """Return a nameless function with the parameters and the results of a node."""
        result = field(node, "result")
        if result and result.type == "parameter_list":
            types = [parameter.type for parameter in parse_parameters(self.parameters(result))]
            result_type = f"({', '.join(types)})" if len(types) > 1 else "".join(types)
        else:
            result_type = self.spell(result)
        return Symbol(
            name="",
            kind="function",
            parameters=self.parameters(field(node, "parameters")),
            type=result_type,
            generics=self.parameters(field(node, "type_parameters")),
        )

    def parameters(self, parameter_list: "Node | None") -> list[str]:
        parameters = []
        for declaration in children(parameter_list):
            star = "*" if declaration.type.startswith("variadic") else ""
            type_text = self.spell(field(declaration, "type"))
            parameters += [str(Parameter(name=star + name, type=type_text)) for name in names_of(declaration) or ["_"]]
        return parameters

    def embedded(self, item: "Node") -> str:
        """Return the type that a struct or an interface embeds."""
        star = "*" if item.children[0].type == "*" else ""
        return star + self.spell(field(item, "type") or item)

    def _literal_type(self, node: "Node") -> str:
        items = []
        for item in items_of(node):
            if item.type == "method_elem":
                items.append(f"{names_of(item)[0]}: {function_type(self.signature(item))}")
            elif names_of(item):
                items += [f"{name}: {self.spell(field(item, 'type'))}" for name in names_of(item)]
            else:
                items.append(self.embedded(item))
        if node.type == "struct_type":
            return f"struct{{{', '.join(items)}}}"
        return f"interface{{{', '.join(sorted(items))}}}" if items else "any"


def items_of(body: "Node") -> "list[Node]":
    """Return the lines of a struct or an interface."""
    return children(first_child(body, "field_declaration_list") or body)


def names_of(node: "Node") -> list[str]:
    return [raw_text(name) for name in node.children_by_field_name("name") if name.is_named]
