"""A symbol as its own language would write it."""

import re

from sayso.base.errors import ParseError
from sayso.symbols.languages import table as languages
from sayso.symbols.model import FROM_FIELDS, IMPLICIT, Language, Parameter, Symbol


def signature(language: Language, symbol: Symbol, name: str = "") -> str:
    """Its name with its parameters and type."""
    name = name or symbol.name
    if symbol.parameters is None:
        return language.typed.format(name=name, type=symbol.type) if symbol.type else name
    call = f"{name}({', '.join(_parameter(language, Parameter.parse(text)) for text in symbol.parameters)})"
    return language.returning.format(call=call, type=symbol.type) if symbol.type else call


def described(language: str, symbol: Symbol, name: str) -> str:
    """All that is promised of it, on one line."""
    words = [trait for trait in symbol.traits if trait not in (IMPLICIT, FROM_FIELDS)]
    words += [symbol.kind] * (symbol.kind not in ("function", "field", "constant"))
    generics = f"<{', '.join(symbol.generics)}>" * bool(symbol.generics)
    written = signature(languages.load(language), symbol, name.rpartition(".")[2] + generics)
    written += f"({', '.join(symbol.bases)})" * bool(symbol.bases) + f" = {symbol.value}" * bool(symbol.value)
    return " ".join([*words, written])


def read(language: Language, written: str, path: str) -> Symbol | None:
    """The function that a document's signature describes, if it is one in that language."""
    for stub in language.stubs:
        try:
            [declared, *_] = language.read(stub.replace("@", written).encode(), path).declared
        except (ParseError, ValueError):
            continue
        return next(iter(declared.members), declared)
    return None


def _parameter(language: Language, parameter: Parameter) -> str:
    name, kind, default = parameter
    if name == "self" and re.fullmatch(r"(&('\w+ )?(mut )?)?Self", kind):
        return kind.replace("Self", "self")
    if name.startswith("*") and language.rest:
        return language.rest.format(name=name[1:], type=kind).removesuffix(": ")
    if default == "undefined":
        name, default = f"{name}?", ""
    typed = language.typed.format(name=name, type=kind) if kind else name
    return typed + ((" = " if kind or not language.calls_by_name else "=") + default) * bool(default)
