"""What one version of a project shows about its classes."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

from sayso.symbols.languages.python.standard import library_ancestors
from sayso.symbols.model import Symbol

_KINDS_OF_CLASS = ("class", "enum")


class Classes:
    """The public classes of a surface and those of the standard library, by their last names."""

    def __init__(self, surface: Mapping[str, Sequence[Symbol]]) -> None:
        self._bases: dict[str, set[str]] = defaultdict(set)  # with the bases of bases
        self._aliases: dict[str, str] = {}
        for dotted_name, symbols in surface.items():
            for symbol in symbols:
                if symbol.kind in _KINDS_OF_CLASS:
                    self._bases[symbol.name].update(symbol.bases)
                    self._aliases[dotted_name.rpartition(".")[2]] = symbol.name

    def is_own(self, name: str) -> bool:
        """Tell whether the project offers a class by this name."""
        return name in self._bases or name in self._aliases

    def is_of_library(self, name: str) -> bool:
        return not self.is_own(name) and bool(library_ancestors(name))

    def declared_name(self, name: str) -> str:
        """Return the name of the class that an alias leads to."""
        if name in self._bases:
            return name
        return self._aliases.get(name, name)

    def ancestors(self, name: str) -> set[str]:
        """Return a class and all that it is known to be a kind of."""
        name = self.declared_name(name)
        if name not in self._bases:
            return {name, *library_ancestors(name)}
        return {name} | self.with_ancestors(self._bases[name])

    def with_ancestors(self, bases: set[str]) -> set[str]:
        """Return all the bases of a class, with what those of the standard library inherit from."""
        return bases.union(*(library_ancestors(base) for base in bases if base not in self._bases))

    def is_known(self, name: str) -> bool:
        """Tell whether every ancestor of a class is at hand. A protocol or a `TypedDict` is never known."""
        if name.islower() and self.is_own(name.capitalize()):  # `Dict` is read as `dict`, even the project's own
            return False
        return all(self.is_own(ancestor) or library_ancestors(ancestor) for ancestor in self.ancestors(name))
