"""A value as callers see it, where it is another value's name, the result of a call, or has a type written for it."""

from sayso.symbols.languages.typescript.traits import DECLARED_AS, RETURNS, SAME_AS, TYPE_ONLY, text_after
from sayso.symbols.languages.typescript.types.parsing import parse_type
from sayso.symbols.languages.typescript.types.tree import Kind
from sayso.symbols.linking import IMPORT, Declaration, Linker
from sayso.symbols.model import Symbol

_MAX_ALIASES = 10  # in a row; they may run in a circle


def as_callers_see(declaration: Declaration, linker: Linker) -> list[Declaration]:
    """Return what a declaration stands for. A function's overloads make several."""
    return [Declaration(declaration.key, symbol) for symbol in _seen(declaration.symbol, linker, _MAX_ALIASES)]


def type_only_names(linker: Linker, key: str) -> set[str]:
    """Return the names that a module exports with `export type`, itself or through `export *`."""
    names: set[str] = set()
    visited = set()
    pending = [key]
    while pending:
        current = pending.pop()
        module = linker.module(current)
        if not module or current in visited:
            continue
        visited.add(current)
        names.update(note.name for note in module.notes if note.kind == TYPE_ONLY)
        pending += filter(None, (linker.language.locate(address, current) for address in module.wildcards))
    return names


def as_type_only(declaration: Declaration) -> Declaration:
    if declaration.symbol.kind not in ("class", "enum", "function", "constant"):
        return declaration
    return declaration._replace(symbol=declaration.symbol.with_traits(TYPE_ONLY))


def _with_returned_type(function: Symbol) -> Symbol:
    """Return a function with the result that its body states."""
    returned = text_after(function, RETURNS)
    if not returned:
        return function
    return function.without_trait(RETURNS + returned)._replace(type=function.type or returned)


def _seen(symbol: Symbol, linker: Linker, aliases_left: int) -> list[Symbol]:
    source = text_after(symbol, SAME_AS)
    symbol = _with_declared_type(_with_returned_type(symbol.without_trait(SAME_AS + source)), linker)
    if not source or symbol.type or not aliases_left:
        return [symbol]
    declarations = linker.resolve(symbol.path, source.removesuffix("()"))
    values = [each.symbol for each in declarations if each.symbol.kind in ("function", "class", "enum", "constant")]
    values = [seen for value in values for seen in _seen(value, linker, aliases_left - 1)]
    if source.endswith("()"):
        values = _results(symbol, values)
    elif not values and "." in source:
        values = _taken_from_owner(symbol, source, linker, aliases_left - 1)
    values = [value.without_trait("static") for value in values]
    if "static" in symbol.traits:
        values = [value.with_traits("static") for value in values]
    return values or [symbol]


def _results(constant: Symbol, functions: list[Symbol]) -> list[Symbol]:
    """Return a constant with the result of the function that makes it, unless that depends on the arguments."""
    if len(functions) != 1 or functions[0].kind != "function" or functions[0].generics or not functions[0].type:
        return []
    [function] = functions
    return [constant._replace(type=function.type, path=function.path, line=function.line, span=function.span)]


def _taken_from_owner(constant: Symbol, source: str, linker: Linker, aliases_left: int) -> list[Symbol]:
    """Return the constant that is `owner.member` with the type `Owner["member"]`, if the owner's type is known."""
    owner_name, _, member = source.rpartition(".")
    owners = _seen(constant.with_traits(SAME_AS + owner_name), linker, aliases_left)
    return [
        constant._replace(type=f'({owner.type})["{member}"]', path=owner.path, line=owner.line, span=owner.span)
        for owner in owners
        if owner.kind == "constant" and owner.type
    ]


def _with_declared_type(symbol: Symbol, linker: Linker) -> Symbol:
    declared = text_after(symbol, DECLARED_AS)
    if not declared:
        return symbol
    symbol = symbol.without_trait(DECLARED_AS + declared)
    if symbol.kind != "function":
        return symbol._replace(type=declared)
    named = parse_type(declared)
    found = linker.resolve_first(symbol.path, named.name)
    if named.kind is Kind.REFERENCE and (not found or found.symbol.kind == IMPORT):
        return symbol  # its own parameters say more than a type that is not here
    return symbol._replace(kind="constant", parameters=None, generics=(), traits=(), type=declared)
