"""What version 1 of a baseline did not record about Python."""

import re

from sayso.symbols.languages.python.generators import GENERATOR
from sayso.symbols.languages.python.traits import KEYWORD_ONLY, ORDERED, is_remark
from sayso.symbols.model import SurfaceEntry, Symbol

_LATER_TRAITS = (GENERATOR, KEYWORD_ONLY, ORDERED)
_KINDS_OF_VALUE = ("constant", "field", "variant")
_CALL = re.compile(r"[\w.]+\(")  # it held no value but literals


def as_recorded(entries: list[SurfaceEntry]) -> list[SurfaceEntry]:
    """Return the entries without what that version left out."""
    return [entry._replace(symbol=_as_recorded(entry.symbol)) for entry in entries]


def _as_recorded(symbol: Symbol) -> Symbol:
    """Return a symbol without what is recorded since."""
    return symbol._replace(
        body="",
        traits=[trait for trait in symbol.traits if trait not in _LATER_TRAITS and not is_remark(trait)],
        generics=[name for name in symbol.generics if name != "_" and symbol.kind == "function"],
        value="" if _CALL.match(symbol.value) and symbol.kind in _KINDS_OF_VALUE else symbol.value,
        meanings=[meaning for meaning in symbol.meanings if not _CALL.match(meaning.partition(" = ")[2])],
    )
