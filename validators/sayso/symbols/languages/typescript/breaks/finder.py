"""Comparing the declarations of two TypeScript surfaces."""

from sayso.symbols.compatibility.faults import doubt
from sayso.symbols.compatibility.finder import BreakFinder, Outer, SymbolsByName
from sayso.symbols.languages.typescript.breaks.declarations import declaration_faults
from sayso.symbols.languages.typescript.breaks.functions import separate_calls
from sayso.symbols.languages.typescript.breaks.pair import Pair
from sayso.symbols.languages.typescript.traits import SPREAD
from sayso.symbols.languages.typescript.types.assignability import Assignability
from sayso.symbols.languages.typescript.types.builtins import is_usual_member
from sayso.symbols.languages.typescript.types.definitions import Names, PublicTypes, read_meanings
from sayso.symbols.model import Symbol


class TypeScriptBreakFinder(BreakFinder):
    """Finds the ways in which a new declaration breaks the callers of an old one."""

    def __init__(self, old: SymbolsByName, new: SymbolsByName) -> None:
        super().__init__(old, new)
        self._old_types = PublicTypes(old)
        self._new_types = PublicTypes(new)
        self._overloads = {id(symbol): group for group in (*old.values(), *new.values()) for symbol in group}
        self._comparisons: dict[tuple[frozenset[str], frozenset[str]], Assignability] = {}
        # Every overload is compared with every other, and many times. These go by `_identities`.
        self._known_faults: dict[tuple[int, ...], list[str]] = {}
        self._known_sharing: dict[tuple[int, ...], bool] = {}

    def faults(self, old: Symbol, new: Symbol, outer: Outer) -> list[str]:
        key = _identities(old, new, outer)
        if key not in self._known_faults:
            self._known_faults[key] = self._find_faults(old, new, outer)
        return self._known_faults[key]

    def may_still_have(self, owner: Symbol, member: Symbol) -> bool:
        if owner.kind == "type":  # an alias whose members could not be listed
            return True
        if owner.kind == "constant" and not owner.value:  # it is made elsewhere, wholly or in part
            return not owner.members or any(each.name == SPREAD for each in owner.members)
        return any(is_usual_member(base, member.name) for base in owner.bases)

    def _find_faults(self, old: Symbol, new: Symbol, outer: Outer) -> list[str]:
        types = self._comparison(old, new)
        try:
            faults = list(declaration_faults(Pair(old, new, outer, types)))
            if faults and self._overloads_share_the_calls(old, new, outer):
                return []
        except RecursionError:
            self._comparisons.clear()  # what they were assuming is not settled
            return [doubt("its types are nested too deeply")]
        return faults

    def _overloads_share_the_calls(self, old: Symbol, new: Symbol, outer: Outer) -> bool:
        """Tell whether each call that the old function took suits one of the new overloads."""
        overloads = [symbol for symbol in self._overloads.get(id(new), ()) if symbol.kind == "function"]
        calls = separate_calls(old)
        if len(overloads) < 2 or len(calls) < 2:
            return False

        def suits(call: Symbol, overload: Symbol) -> bool:
            return not any(declaration_faults(Pair(call, overload, outer, self._comparison(old, overload))))

        key = _identities(old, overloads[0], outer)
        if key not in self._known_sharing:
            self._known_sharing[key] = all(any(suits(call, overload) for overload in overloads) for call in calls)
        return self._known_sharing[key]

    def _comparison(self, old: Symbol, new: Symbol) -> Assignability:
        """Return a comparison for two symbols. Those whose names mean the same share one, and what it has learnt."""
        key = (self._meanings(old), self._meanings(new))
        if key not in self._comparisons:
            self._comparisons[key] = Assignability(Names(key[0], self._old_types), Names(key[1], self._new_types))
        return self._comparisons[key]

    def _meanings(self, symbol: Symbol) -> frozenset[str]:
        """Return the meanings that a symbol and its overloads have, unless they disagree about a name."""
        overloads = self._overloads.get(id(symbol), [symbol])
        shared = frozenset(meaning for overload in overloads for meaning in overload.meanings)
        if len(read_meanings(shared)) == len(shared):
            return shared
        return frozenset(symbol.meanings)


def _identities(old: Symbol, new: Symbol, outer: Outer) -> tuple[int, ...]:
    """Return the `id()` of two symbols of the surfaces and of their owners."""
    return tuple(id(symbol) for pair in [(old, new), *outer] for symbol in pair)
