"""Walking the public modules of one language, to find each declaration and the names that lead to it."""

from collections.abc import Collection, Mapping
from typing import NamedTuple

from sayso.base.paths import basename
from sayso.symbols.inheritance import Inheritance
from sayso.symbols.limits import TooComplex
from sayso.symbols.linking import MODULE, UNKNOWN, Declaration, Linker
from sayso.symbols.meanings import MeaningFinder
from sayso.symbols.model import Module, SurfaceEntry, SurfaceScope, Symbol
from sayso.symbols.sources import UnparsedFile

_MAX_NAME_DEPTH = 16  # a class may inherit itself as a member
_MAX_REPEATED_NAMES = 100_000  # from one module or type; each way to reach it repeats all the names inside it


class Walk(NamedTuple):
    """What a walk through the modules of one language has found, and where it looked."""

    entries: list[SurfaceEntry]
    linker: Linker
    scope: SurfaceScope
    module_names: Mapping[str, str]  # of the modules where the walk began, by their keys
    wanted: Collection[str]


class Walker:
    """Gathers the declarations of one language as they are written.

    The subclass in each language's `surface.py` gathers what a package offers to its users.
    """

    def __init__(self, linker: Linker, scope: SurfaceScope, wanted: set[str]) -> None:
        self.unreadable_names: set[str] = set()
        self._linker = linker
        self._language = linker.language
        self._inheritance = Inheritance(linker)
        self._scope = scope
        self._wanted = wanted
        self._wanted_modules = {name.rpartition(".")[0] for name in wanted} - wanted
        self._entries: dict[tuple[object, ...], SurfaceEntry] = {}  # by what tells one declaration from another
        self._inherited_names: set[str] = set()
        self._facade_names: set[str] = set()
        self._repeated_names: dict[object, int] = {}  # by the key of a module, or the position of a type
        self._disregarded: set[str] = set()  # files that offer nothing, so that it is no news if they do not parse
        self._module_names = self._public_modules()

    def collect(self) -> list[SurfaceEntry]:
        """Walk the modules, and return the entries in the order of their names."""
        self._walk()

        # Files may share a module name, as a script and its declarations do.
        taken = set()
        for entry in self._entries.values():
            if self._facade_names.isdisjoint(entry.names):
                taken.update(entry.names)

        entries = [entry._replace(names=self._promised_names(entry.names, taken)) for entry in self._entries.values()]
        walk = Walk(
            entries=self._explained(entries),
            linker=self._linker,
            scope=self._scope,
            module_names=self._module_names,
            wanted=self._wanted,
        )
        return sorted(self._offered(walk), key=lambda entry: entry.names[0])

    def unparsed_files(self) -> list[UnparsedFile]:
        """Return the files that do not parse, among those in scope and those that `collect` has reached."""
        for path in self._scope:
            self._linker.module(self._language.module_key(path))  # a private file that does not parse is news too
        unparsed = {file for files in self._linker.unparsed.values() for file in files}
        return sorted(file for file in unparsed if file.path not in self._disregarded)

    def _walk(self) -> None:
        for key, name in self._module_names.items():
            is_facade = basename(key).partition(".")[0] in self._language.facade_stems
            self._add_module(key, name, frozenset(), via_facade=is_facade)

    def _offered(self, walk: Walk) -> list[SurfaceEntry]:
        """Return the entries of a walk, with what only a view of the whole package shows."""
        return walk.entries

    def _explained(self, entries: list[SurfaceEntry]) -> list[SurfaceEntry]:
        """Return the entries with what the names in their signatures mean."""
        finder = MeaningFinder(self._inheritance, listed={entry.symbol.position for entry in entries})
        return [entry.with_meanings(finder.meanings(entry.symbol)) for entry in entries]

    def _public_modules(self) -> dict[str, str]:
        """Return the name of each module through which callers reach the files in scope, by its key."""
        keys = {
            self._language.entry_module(path)
            for path, relative_path in self._scope.items()
            if not self._language.is_private(relative_path)
        }
        return {key: self._language.module_name(key, self._module(key)) for key in sorted(keys)}

    def _module(self, key: str) -> Module:
        return self._linker.module(key) or Module()

    def _promised_names(self, names: list[str], taken: set[str]) -> list[str]:
        """Return the names that count for a declaration. Where a facade exports it, only the facade's names do."""
        promised = set(names)
        if not self._facade_names.isdisjoint(promised):
            still_wanted = (promised & self._wanted) - taken
            promised = (promised & self._facade_names) | still_wanted
        return sorted(promised, key=lambda name: (name in self._inherited_names, name.count("."), len(name), name))

    def _add_module(self, key: str, module_name: str, visited: frozenset[str], *, via_facade: bool) -> None:
        visited |= {key}
        file = key.partition("#")[0]
        exports = self._exports(key, module_name)
        self._count_names(key, len(exports), file)
        for name, declarations in exports.items():
            for declaration in declarations:
                symbol = declaration.symbol
                if symbol.kind == MODULE and self._module_names.get(declaration.key) == name:
                    continue  # it is walked in its own right
                if symbol.kind == MODULE and (via_facade or self._is_listed_as(declaration.key, name)):
                    if declaration.key not in visited:
                        self._add_module(declaration.key, name, visited, via_facade=via_facade)
                elif self._is_in_scope(file, symbol) or symbol.kind == UNKNOWN:
                    self._add_declaration(declaration, name, file, via_facade=via_facade)

    def _is_in_scope(self, file: str, symbol: Symbol) -> bool:
        """Tell whether a symbol that a file exports was asked about."""
        return file in self._scope or symbol.path in self._scope

    def _exports(self, key: str, module_name: str) -> dict[str, list[Declaration]]:
        """Return what a module exports, and the wanted names that it merely has, by their full names."""
        prefix = f"{module_name}." if module_name else ""
        exports = {prefix + name: declarations for name, declarations in self._linker.exports(key).items()}
        for name in self._module(key).reachable:
            full_name = prefix + name
            if full_name not in exports and full_name in self._wanted:
                declarations = self._linker.resolve(key, name)
                exports[full_name] = [declaration for declaration in declarations if declaration.symbol.kind != MODULE]
        return exports

    def _is_listed_as(self, key: str, alias: str) -> bool:
        """Tell whether to list a module's contents under an alias. One with a name of its own is not listed again."""
        return key not in self._module_names or alias in self._wanted_modules

    def _add_declaration(self, declaration: Declaration, name: str, file: str, *, via_facade: bool) -> None:
        if declaration.symbol.kind == UNKNOWN:
            if name != "*":
                self.unreadable_names.add(name.removesuffix(".*"))
            return
        symbol = self._inheritance.complete(declaration)
        self._entry_for(symbol, file).names.append(name)
        if via_facade:
            self._facade_names.add(name)
        if not symbol.members or name.count(".") >= _MAX_NAME_DEPTH:
            return
        self._count_names(symbol.position, len(symbol.members), file)
        own_positions = {member.position for member in declaration.symbol.members}
        for member in symbol.members:
            member_name = f"{name}.{member.name}"
            if member.position not in own_positions:
                self._inherited_names.add(member_name)
            self._add_declaration(Declaration(declaration.key, member), member_name, file, via_facade=via_facade)

    def _count_names(self, scope: object, count: int, file: str) -> None:
        """Note that a module or a type is walked. Only the walks after the first count towards the limit."""
        if scope not in self._repeated_names:
            self._repeated_names[scope] = 0
            return
        self._repeated_names[scope] += count
        if self._repeated_names[scope] > _MAX_REPEATED_NAMES:
            raise TooComplex(f"A module or type of {file} is over the limit of {_MAX_REPEATED_NAMES:,} repeated names.")

    def _identity(self, symbol: Symbol) -> tuple[object, ...]:
        """Return what tells a declaration from the others of its file."""
        return (symbol.name, symbol.value, *symbol.span)

    def _entry_for(self, symbol: Symbol, file: str) -> SurfaceEntry:
        """Return a symbol's entry. A symbol from outside the project counts as part of the `file` that exports it."""
        path = symbol.path or file
        identity = (path, *self._identity(symbol))
        if identity not in self._entries:
            self._entries[identity] = SurfaceEntry(
                language=self._language.name, names=[], symbol=symbol._replace(path=path)
            )
        return self._entries[identity]
