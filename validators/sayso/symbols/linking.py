"""Following a name through imports and re-exports to its declaration."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from sayso.symbols.language import Language
from sayso.symbols.model import Module, Symbol
from sayso.symbols.sources import SourceFiles, UnparsedFile

# The kinds of symbol that stand in where no declaration is at hand.
MODULE = "module"
IMPORT = "import"  # it is declared outside the project
UNKNOWN = "unknown"  # it may be declared in a file that does not parse

# The names that are being resolved or have led nowhere, each after the key of its module, in the order of their
# visits. Imports may run in a circle, and may reach one module in many ways.
_Visited = dict[tuple[str, str], None]


class Declaration(NamedTuple):
    """A symbol, and where it is declared."""

    key: str  # of the module that declares it; for a module, its own
    symbol: Symbol


class Linker:
    """Loads the modules of one language, and resolves names in them."""

    def __init__(self, language: Language, sources: SourceFiles) -> None:
        self.language = language
        self.unparsed: dict[str, list[UnparsedFile]] = {}  # by the key of their module
        self._sources = sources
        self._modules: dict[str, Module | None] = {}
        self._exported: dict[str, dict[str, list[Declaration]]] = {}
        self._declarations: dict[str, dict[str, list[Declaration]]] = {}

    def module(self, key: str) -> Module | None:
        """Return the module with that key, or None if there is none."""
        if key not in self._modules:
            self._modules[key] = self._load(key)
        return self._modules[key]

    def modules_of(self, unit: str) -> Iterator[tuple[str, Module]]:
        """Yield each module of a unit with its key, including the nested ones."""
        for key in self.language.modules_of(unit):
            yield from self._with_nested(key)

    def exports(self, key: str) -> dict[str, list[Declaration]]:
        """Return what a module exports, by name. The name `*` stands for whatever cannot be read."""
        if key not in self._exported:
            self._exported[key] = self._exports(key, visited=set())
        return self._exported[key]

    def _exports(self, key: str, visited: set[str]) -> dict[str, list[Declaration]]:
        module = self.module(key)
        if not module or key in visited:
            return {}
        visited.add(key)
        exports = {}
        if key in self.unparsed:
            exports["*"] = [Declaration(key, Symbol("*", UNKNOWN))]
        # A later wildcard wins, so it is the one to get a module that several of them reach.
        addresses = [address for address, is_exported in module.wildcards.items() if is_exported]
        last_first = [self._wildcard_exports(key, address, visited) for address in reversed(addresses)]
        for offered in reversed(last_first):
            exports |= offered
        for public_name, local_name in module.exported.items():
            exports[public_name] = self.resolve(key, local_name)
        for hoisted in self._hoisted(key):
            name = hoisted.symbol.name
            exports[name] = [*exports.get(name, ()), hoisted]
        return exports

    def resolve(self, key: str, name: str, visited: _Visited | None = None) -> list[Declaration]:
        """Return what a name, which may be dotted, means inside a module. Overloads give several declarations."""
        module = self.module(key)
        if visited is None:
            visited = {}
        if not module or (key, name) in visited:
            return []
        earlier_visits = len(visited)
        visited[key, name] = None
        declarations = self._resolve_in(key, module, name, visited)
        # Another part of a dotted name may need to go the same way.
        while declarations and len(visited) > earlier_visits:
            visited.popitem()
        return declarations

    def _resolve_in(self, key: str, module: Module, name: str, visited: _Visited) -> list[Declaration]:
        declared = self._declared_in(key, module)
        if name in declared:
            return declared[name]
        if name in module.imported:
            imported = self._follow_import(key, module.imported[name], visited)
            if imported:
                return imported
        if "." in name:
            return self._resolve_dotted(key, name, visited)
        return self._resolve_unmentioned(key, module, name, visited)

    def resolve_first(self, key: str, name: str) -> Declaration | None:
        """Return the first declaration that a name means inside a module."""
        declarations = self.resolve(key, name)
        return declarations[0] if declarations else None

    def resolve_public(self, key: str, name: str, visited: _Visited | None = None) -> list[Declaration]:
        """Return what a name means to someone who imports it from a module."""
        module = self.module(key)
        if not module:
            return []
        return self.resolve(key, module.exported.get(name, name), visited)

    def _load(self, key: str) -> Module | None:
        outer_key, _, name = key.rpartition("#")
        if outer_key and key not in self._sources.files:
            return self._load_nested(key, outer_key, name)
        module = Module()
        for path in self.language.files_of(key):
            parsed = self._sources.parsed(path)
            if isinstance(parsed, UnparsedFile):
                self.unparsed.setdefault(key, []).append(parsed)
            else:
                module.add_packed(parsed, path)
        return module

    def _load_nested(self, key: str, outer_key: str, name: str) -> Module | None:
        outer = self.module(outer_key)
        if outer_key in self.unparsed:
            self.unparsed[key] = self.unparsed[outer_key]
            return Module()
        return outer.nested.get(name) if outer else None

    def _with_nested(self, key: str) -> Iterator[tuple[str, Module]]:
        module = self.module(key)
        if not module:
            return
        yield key, module
        for name in module.nested:
            yield from self._with_nested(f"{key}#{name}")

    def _wildcard_exports(self, key: str, address: str, visited: set[str]) -> dict[str, list[Declaration]]:
        source_key = self.language.locate(address, key)
        if not source_key or not self.module(source_key):
            outside = Symbol(name="*", kind=IMPORT, value=address)
            return {f"* from {address}": [Declaration(key, outside)]}
        exports = self._exports(source_key, visited)
        exports.pop("default", None)
        return exports

    def _hoisted(self, key: str) -> Iterator[Declaration]:
        """Yield what a module exports on behalf of its whole unit, as the root of a crate does with macros."""
        kind = self.language.hoisted_kind(key)
        if not kind:
            return
        for inner_key, module in self.modules_of(key):
            for symbol in module.declared:
                if symbol.kind == kind:
                    yield Declaration(inner_key, symbol)

    def _declared_in(self, key: str, module: Module) -> dict[str, list[Declaration]]:
        if key not in self._declarations:
            by_name = defaultdict(list)
            for symbol in module.declared:
                by_name[symbol.name].append(Declaration(key, symbol))
            self._declarations[key] = dict(by_name)
        return self._declarations[key]

    def _follow_import(self, key: str, imported: Sequence[str], visited: _Visited) -> list[Declaration]:
        address, name = imported
        source_key = self.language.locate(address, key)
        if source_key and self.module(source_key):
            if not name:
                return [Declaration(source_key, Symbol(source_key, MODULE))]
            if source_key == key:
                declarations = self.resolve(key, name, visited)
            else:
                declarations = self.resolve_public(source_key, name, visited)
            if declarations or address:
                return declarations
        full_name = f"{address}.{name}".strip(".")
        outside = Symbol(name=full_name.rpartition(".")[2], kind=IMPORT, value=full_name)
        return [Declaration(key, outside)]

    def _resolve_dotted(self, key: str, dotted_name: str, visited: _Visited) -> list[Declaration]:
        owner_name, _, name = dotted_name.rpartition(".")
        declarations = []
        for owner_key, owner in self.resolve(key, owner_name, visited):
            if owner.kind == MODULE:
                declarations += self.resolve_public(owner_key, name, visited)
            elif owner.kind in (IMPORT, UNKNOWN):
                stand_in = owner._replace(name=name, value=f"{owner.value}.{name}")
                declarations.append(Declaration(owner_key, stand_in))
            else:
                declarations += [Declaration(owner_key, member) for member in owner.members if member.name == name]
        return declarations

    def _resolve_unmentioned(self, key: str, module: Module, name: str, visited: _Visited) -> list[Declaration]:
        """Resolve a name that none of the module's declarations and named imports provides."""
        for address in module.wildcards:
            source_key = self.language.locate(address, key)
            if not source_key:
                continue
            declarations = self.resolve_public(source_key, name, visited)
            if declarations:
                return declarations
        submodule_key = self.language.submodule(key, name)
        if submodule_key:
            return [Declaration(submodule_key, Symbol(submodule_key, MODULE))]
        if key in self.unparsed:
            return [Declaration(key, Symbol(name, UNKNOWN))]
        serves_names_lazily = "__getattr__" in self._declared_in(key, module)
        if serves_names_lazily and (name in module.exported or name in module.reachable):
            return [Declaration(key, Symbol(name, IMPORT))]
        return []
