"""Writing a symbol as its own language would, and reading such a signature back."""

import re

from sayso.base.errors import ParseError
from sayso.symbols import table
from sayso.symbols.language import Language
from sayso.symbols.model import FORWARDING, FROM_FIELDS, IMPLICIT, UNDEFINED, Parameter, Symbol, parse_parameters

_KINDS_WITHOUT_KEYWORD = ("function", "field", "constant")
# `Self`, `&Self`, `&mut Self` or `&'a Self`, for which Rust has a short form.
_RECEIVER_TYPE = re.compile(r"(&('\w+ )?(mut )?)?Self")


def format_signature(language: Language, symbol: Symbol, name: str = "") -> str:
    """Return a symbol's name, or the given one, with its parameters and type."""
    name = name or symbol.name
    if symbol.parameters is None:
        return _format_typed(language, name, symbol.type)
    parameters = ", ".join(_format_parameter(language, parameter) for parameter in parse_parameters(symbol.parameters))
    call = f"{name}({parameters})"
    if not symbol.type:
        return call
    return language.result_format.format(call=call, type=symbol.type)


def describe_symbol(language: str, symbol: Symbol, name: str) -> str:
    """Return all that a symbol promises, on one line."""
    short_name = name.rpartition(".")[2]
    if symbol.generics:
        short_name += f"<{', '.join(symbol.generics)}>"
    signature = format_signature(table.load_language(language), symbol, short_name)
    if symbol.bases:
        signature += f"({', '.join(symbol.bases)})"
    if symbol.value:
        signature += f" = {symbol.value}"

    keywords = [trait for trait in symbol.traits if trait not in (IMPLICIT, FROM_FIELDS, FORWARDING)]
    if symbol.kind not in _KINDS_WITHOUT_KEYWORD:
        keywords.append(symbol.kind)
    return " ".join([*keywords, signature])


def parse_signature(language: Language, signature: str, path: str) -> Symbol | None:
    """Return the function that a document's signature describes, if it is one in that language."""
    for stub in language.stubs:
        try:
            declared = language.read(stub.replace("@", signature).encode(), path).declared
        except (ParseError, ValueError):
            continue
        if declared:
            # Where a function cannot stand alone, the stub declares it as a member.
            outermost = declared[0]
            return outermost.members[0] if outermost.members else outermost
    return None


def _format_typed(language: Language, name: str, type_text: str) -> str:
    if not type_text:
        return name
    return language.typed_format.format(name=name, type=type_text)


def _format_parameter(language: Language, parameter: Parameter) -> str:
    name, type_text, default = parameter
    if name == "self" and _RECEIVER_TYPE.fullmatch(type_text):
        return type_text.replace("Self", "self")
    if name.startswith("*") and language.rest_format:
        return language.rest_format.format(name=name.removeprefix("*"), type=type_text).removesuffix(": ")
    if default == UNDEFINED:
        return _format_typed(language, f"{name}?", type_text)
    typed = _format_typed(language, name, type_text)
    if not default:
        return typed
    if language.calls_by_name and not type_text:
        return f"{typed}={default}"
    return f"{typed} = {default}"
