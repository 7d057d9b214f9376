"""What version 1 of a baseline did not record about Rust."""

import re

from sayso.symbols.languages.rust import facts
from sayso.symbols.languages.rust.functions import FUNCTION_TRAITS
from sayso.symbols.model import REQUIRED, SurfaceEntry, Symbol

_CONST_DEFAULT = re.compile(r" = (?:[-\d{'].*|true|false)")


def as_recorded(entries: list[SurfaceEntry]) -> list[SurfaceEntry]:
    """Return the entries without what that version left out."""
    return [entry._replace(symbol=_as_recorded(entry.symbol)) for entry in entries]


def _as_recorded(symbol: Symbol) -> Symbol:
    known = {REQUIRED, facts.NON_EXHAUSTIVE}
    if symbol.kind == "function":
        known |= FUNCTION_TRAITS
    has_bounds = symbol.kind != "type"
    traits = [trait for trait in symbol.traits if trait in known or (has_bounds and trait.startswith("needs "))]
    generics = [_CONST_DEFAULT.sub("", generic) for generic in symbol.generics]
    return symbol._replace(traits=traits, generics=generics, meanings=[])
