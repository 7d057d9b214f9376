"""Types that a signature shows by their short names, and that are compared by their full ones.

The full spelling is kept among a symbol's meanings, as `parameter 1 = java.util.Date`, wherever it says more.
"""

from collections.abc import Callable, Iterable, Iterator

from sayso.symbols.model import Parameter, SurfaceEntry, Symbol, parse_parameters

_SEPARATOR = " = "


def map_types(symbol: Symbol, respell: Callable[[str], str]) -> Symbol:
    """Return a symbol with each of its own types respelt. Its members stay as they are."""
    return _map_places(symbol, lambda _place, text: respell(text))


def abbreviated(symbol: Symbol, shorten: Callable[[str], str]) -> Symbol:
    """Return a symbol as people read it, with the full spelling of each type among its meanings."""
    meanings = list(symbol.meanings)

    def abbreviate(place: str, text: str) -> str:
        short = shorten(text)
        if short != text:
            meanings.append(place + _SEPARATOR + text)
        return short

    return _map_places(symbol, abbreviate)._replace(meanings=meanings)


def spelt_out(symbol: Symbol) -> Symbol:
    """Return the symbol that was abbreviated to this one."""
    return _map_places(symbol, lambda place, text: meaning_of(symbol, place) or text)


def meaning_of(symbol: Symbol, name: str) -> str:
    """Return what a symbol's meanings say about a name, if anything."""
    for meaning in symbol.meanings:
        if meaning.startswith(name + _SEPARATOR):
            return meaning.removeprefix(name + _SEPARATOR)
    return ""


def with_meaning(symbol: Symbol, name: str, text: str) -> Symbol:
    return symbol._replace(meanings=[*symbol.meanings, name + _SEPARATOR + text])


def as_entries(language: str, named: Iterable[tuple[str, Symbol]]) -> list[SurfaceEntry]:
    """Return one entry for each declaration, with its names in the order in which they came."""
    entries: dict[tuple[object, ...], SurfaceEntry] = {}
    for name, symbol in named:
        facts = (*(symbol.parameters or ()), *symbol.traits, *symbol.meanings)
        identity = (symbol.position, symbol.name, symbol.type, facts)
        entry = entries.setdefault(identity, SurfaceEntry(language=language, names=[], symbol=symbol))
        if name not in entry.names:
            entry.names.append(name)
    return list(entries.values())


def _map_places(symbol: Symbol, respell: Callable[[str, str], str]) -> Symbol:
    def respell_each(role: str, parameters: list[Parameter]) -> Iterator[str]:
        for number, parameter in enumerate(parameters, start=1):
            yield str(parameter._replace(type=respell(f"{role} {number}", parameter.type)))

    if symbol.parameters:
        symbol = symbol._replace(parameters=list(respell_each("parameter", parse_parameters(symbol.parameters))))
    if symbol.kind == "type":
        symbol = symbol._replace(value=respell("definition", symbol.value))
    return symbol._replace(
        type=respell("type", symbol.type),
        bases=[respell(f"base {number}", base) for number, base in enumerate(symbol.bases, start=1)],
        generics=list(respell_each("bound", parse_parameters(symbol.generics))),
    )
