"""What version 1 of a baseline did not record about TypeScript."""

from sayso.symbols.languages.typescript.traits import SPREAD, is_mark
from sayso.symbols.model import SurfaceEntry, Symbol


def as_recorded(entries: list[SurfaceEntry]) -> list[SurfaceEntry]:
    """Return the entries without what that version left out."""
    return [entry._replace(symbol=_as_recorded(entry.symbol)) for entry in entries if entry.symbol.name != SPREAD]


def _as_recorded(symbol: Symbol) -> Symbol:
    return symbol._replace(traits=[trait for trait in symbol.traits if not is_mark(trait)])
