"""How a language says which changes to its declarations break callers."""

from collections.abc import Mapping, Sequence

from sayso.symbols import table
from sayso.symbols.model import Symbol

SymbolsByName = Mapping[str, Sequence[Symbol]]  # the surface of one language; overloads share a dotted name
Outer = Sequence[tuple[Symbol, Symbol]]  # the old and the new type around a member


class BreakFinder:
    """The base class of every language's comparison of two surfaces. A subclass overrides `faults` at least."""

    def __init__(self, old: SymbolsByName, new: SymbolsByName) -> None:
        self._old = old
        self._new = new

    def faults(self, old: Symbol, new: Symbol, outer: Outer) -> list[str]:
        """Return each way in which code that was written against `old` fails, or may fail, with `new`."""
        raise NotImplementedError

    def may_grow(self, owner: Symbol) -> bool:
        """Tell whether a type may gain any member, because no caller can implement, build or match it in full."""
        return False

    def may_still_have(self, owner: Symbol, member: Symbol) -> bool:
        """Tell whether a type that no longer declares a member may get it from code that is not here."""
        return False

    def judge_of_loss(self, old: Symbol) -> str:
        """Return what it takes to tell whether callers miss a declaration that is gone, or nothing if they do."""
        return ""


def load_finder(language: str, old: SymbolsByName, new: SymbolsByName) -> BreakFinder:
    """Return the comparison of two surfaces in that language."""
    finder_class: type[BreakFinder] = table.load_class(language, "breaks.finder", suffix="BreakFinder")
    return finder_class(old, new)
