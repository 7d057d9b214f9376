"""The text of Java types, in which a name has its package wherever that is known."""

import re
from collections.abc import Mapping, Sequence

from sayso.symbols.model import Symbol, parse_parameters

NAME = re.compile(r"(?<![\w$.])(?!(?:extends|super)\b)[\w$]+(?:\.[\w$]+)*")

_PACKAGE = re.compile(r"(?:[a-z][\w$]*\.)+")
_BRACKET_OR_COMMA = re.compile(r"[<>,]")


def shortened(type_text: str) -> str:
    """Return a type without its packages."""

    def shorten(name: re.Match[str]) -> str:
        package = _PACKAGE.match(name[0])
        return name[0][package.end() :] if package else name[0]

    return NAME.sub(shorten, type_text)


def substitute(type_text: str, arguments: Mapping[str, str]) -> str:
    """Return a type with these arguments for its type parameters."""
    return NAME.sub(lambda name: arguments.get(name[0], name[0]), type_text)


def type_parameters(symbol: Symbol) -> list[str]:
    return [parameter.name for parameter in parse_parameters(symbol.generics)]


def raw_name(type_text: str) -> str:
    return type_text.partition("<")[0]


def type_arguments(type_text: str) -> list[str]:
    """Return `K` and `List<V>` for `Map<K, List<V>>`."""
    arguments = []
    depth = 0
    start = len(raw_name(type_text)) + 1
    for mark in _BRACKET_OR_COMMA.finditer(type_text):
        depth += {"<": 1, ">": -1, ",": 0}[mark[0]]
        if depth == 0 or (depth == 1 and mark[0] == ","):
            arguments.append(type_text[start : mark.start()].strip())
            start = mark.end()
        if depth == 0:
            break
    return arguments


def bounds_of(symbols: Sequence[Symbol]) -> dict[str, str]:
    """Return the first bound of each type parameter that these declarations have. A later one hides an earlier."""
    parameters = [parameter for symbol in symbols for parameter in parse_parameters(symbol.generics)]
    return {parameter.name: parameter.type.partition(" & ")[0] or "Object" for parameter in parameters}


def erasure(type_text: str, bounds: Mapping[str, str]) -> str:
    """Return the type that compiled code has for this one."""
    element = type_text.rstrip("[]")
    name = raw_name(element)
    for _ in bounds:  # a bound may be another type parameter
        name = raw_name(bounds.get(name, name))
    return name + type_text[len(element) :]


def parameter_types(method: Symbol) -> list[str]:
    """Return the type of each parameter. That of the remaining arguments is an array."""
    return [it.type if it.is_required else f"{it.type}[]" for it in parse_parameters(method.parameters)]


def is_same_type(old: str, new: str) -> bool:
    """Tell whether two types are the same. A name whose package is not known equals any that ends in it."""
    if NAME.split(old) != NAME.split(new):
        return False
    pairs = zip(NAME.findall(old), NAME.findall(new), strict=True)
    return all(f".{left}".endswith(f".{right}") or right.endswith(f".{left}") for left, right in pairs)
