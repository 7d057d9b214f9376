"""The text of types: writing that of a symbol, and taking one apart."""

import re
from collections.abc import Iterable, Sequence

from sayso.symbols.languages.typescript.traits import RETURNS, text_after
from sayso.symbols.languages.typescript.types.tree import CALL, CONSTRUCT, INDEX
from sayso.symbols.model import IMPLICIT, Parameter, Symbol, parse_parameters

KINDS_OF_TYPE = ("interface", "type", "class", "enum")
_MARK = re.compile(r'"[^"]*"?|=>|[(\[{<)\]}>&]|, | \| ')
_PLAIN_KEY = re.compile(r"[\w$]+|\[.+\]")


def value_type(symbol: Symbol) -> str:
    """Return the type of a function, a constant or a field, or nothing if the code does not state it."""
    if symbol.parameters is not None:
        return f"{_call(symbol)} => {_result(symbol)}"
    if symbol.members and not symbol.type:
        return shape(symbol.members)
    return symbol.type or symbol.value


def method_signature(function: Symbol) -> str:
    """Return `name(a: T): U`, without a result if the code states none."""
    head = f"{function.name}{_call(function)}"
    return f"{head}: {function.type}" if function.type else head


def type_definition(symbol: Symbol, members: Iterable[Symbol]) -> str:
    """Return what the name of an alias, an enum, an interface or a class stands for, without its bases."""
    if symbol.kind == "type":
        return symbol.value
    if symbol.kind == "enum":
        return " | ".join(member.value or "number" for member in members) or "never"
    return shape(member for member in members if _belongs_to_instances(member))


def shape(members: Iterable[Symbol]) -> str:
    """Return the type `{a: T, b?: U}` that has these members."""
    return "{" + ", ".join(_member(member) for member in members if IMPLICIT not in member.traits) + "}"


def type_parameters(generics: Sequence[str]) -> str:
    """Return the list `<T extends U=V>`, or nothing if it is empty."""
    items = []
    for name, bound, default in parse_parameters(generics):
        item = f"{name} extends {bound}" if bound else name
        items.append(f"{item} ={default}" if default else item)
    return f"<{', '.join(items)}>" if items else ""


def index_key(member: Symbol) -> str:
    """Return the `[key: string]` or `[K in Keys]` of an index signature."""
    return next((trait for trait in member.traits if trait.startswith("[")), "[key: string]")


def split_type(text: str, separator: str) -> list[str]:
    """Return the parts of a text between the separators that stand in no brackets and no string."""
    parts = []
    depth = 0
    start = 0
    for mark in _MARK.finditer(text):
        if mark[0] in "([{<":
            depth += 1
        elif mark[0] in ")]}>":
            depth -= 1
        elif mark[0] == separator and depth == 0:
            parts.append(text[start : mark.start()])
            start = mark.end()
    return [*parts, text[start:]]


def _belongs_to_instances(member: Symbol) -> bool:
    return member.name != "constructor" and {"static", "protected"}.isdisjoint(member.traits)


def _member(member: Symbol) -> str:
    if member.name == INDEX:
        return f"{index_key(member)}: {value_type(member) or 'any'}"
    if member.name in (CALL, CONSTRUCT) and member.parameters is not None:
        return f"{member.name.strip('()')}{_call(member)}: {_result(member)}"
    key = member.name if _PLAIN_KEY.fullmatch(member.name) else f'"{member.name}"'
    if "optional" in member.traits:
        key += "?"
    declared = value_type(member)
    return f"{key}: {declared}" if declared else key


def _call(function: Symbol) -> str:
    parameters = ", ".join(_parameter(parameter) for parameter in parse_parameters(function.parameters))
    return f"{type_parameters(function.generics)}({parameters})"


def _parameter(parameter: Parameter) -> str:
    name = parameter.name.replace("*", "...")
    if parameter.default:
        name += "?"
    return f"{name}: {parameter.type}" if parameter.type else name


def _result(function: Symbol) -> str:
    if not function.type and "async" in function.traits:
        return "Promise<any>"
    return function.type or text_after(function, RETURNS) or "any"
