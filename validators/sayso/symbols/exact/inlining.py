"""Replacing the name of a constant with its value, where it is the whole value of another symbol."""

from collections.abc import Sequence

from sayso.symbols.model import Symbol


def inline_constants(symbols: Sequence[Symbol], constants: Sequence[Symbol]) -> list[Symbol]:
    """Return the symbols, with each value that names one of the `constants` replaced by that constant's value."""
    values = {
        symbol.name: symbol.value for symbol in constants if symbol.kind in ("constant", "field") and symbol.value
    }
    inlined = []
    for symbol in symbols:
        if symbol.kind == "type":
            inlined.append(symbol)
        else:
            inlined.append(symbol._replace(value=_final_value(symbol.value, values)))
    return inlined


def _final_value(value: str, values: dict[str, str]) -> str:
    """Follow a chain of names to its end, and note that end in `values`, so that no chain is followed twice."""
    seen = set()
    while value in values and value not in seen:
        seen.add(value)
        value = values[value]
    values.update(dict.fromkeys(seen, value))
    return value
