"""The public surface of code, from real parsers and without running it."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping
from typing import NamedTuple

from sayso.base.paths import basename, is_within
from sayso.symbols.inheritance import Inheritance
from sayso.symbols.languages import table
from sayso.symbols.limits import TooComplex, limited_nesting
from sayso.symbols.linking import MODULE, UNKNOWN, Declaration, Linker
from sayso.symbols.meanings import MeaningFinder
from sayso.symbols.model import Module, Symbol
from sayso.symbols.sources import SourceFiles, UnparsedFile

_MAX_NAME_DEPTH = 16  # a class may inherit itself as a member
_MAX_REPEATED_NAMES = 100_000  # from one module or type; each way to reach it repeats all the names inside it

SurfaceScope = Mapping[str, str]  # each file, with its path below the one that was asked for


class SurfaceEntry(NamedTuple):
    """A declaration, and every name that leads callers to it."""

    language: str
    names: list[str]  # the most direct first
    symbol: Symbol

    def with_meanings(self, meanings: list[str]) -> "SurfaceEntry":
        return self._replace(symbol=self.symbol._replace(meanings=meanings))


class Draft(NamedTuple):
    """The entries of one language as the walk found them, and what it found them with."""

    entries: list[SurfaceEntry]
    linker: Linker
    scope: SurfaceScope
    module_names: Mapping[str, str]  # of the modules where the walk began, by their keys
    wanted: Collection[str]
    use_manifests: bool  # whether to leave out what a package keeps from its users


class Surface(NamedTuple):
    """What some code offers to its callers, and what could not be told about it."""

    entries: list[SurfaceEntry]
    unparsed: list[UnparsedFile]
    unreadable_names: set[tuple[str, str]]  # the names under which something could not be read, each after its language
    not_covered: dict[str, int]  # the number of files in other languages, by suffix


def scope_of(files: Iterable[str], paths: Iterable[str]) -> SurfaceScope:
    """Return the files that lie in one of `paths`, each with its path below the deepest of those."""
    deepest_first = sorted(paths, key=len, reverse=True)
    scope = {}
    for file in sorted(files):
        for path in deepest_first:
            if is_within(file, path):
                scope[file] = file[len(path) :].lstrip("/")
                break
    return scope


def read_surface(
    sources: SourceFiles,
    scope: SurfaceScope,
    wanted: Collection[tuple[str, str]] = (),
    *,
    use_manifests: bool = True,
) -> Surface:
    """Return the public surface of the files in `scope`, apart from tests.

    A name that callers can use though nothing exports it is left out, unless `wanted` has it, after its language.
    With `use_manifests`, so is what a package keeps from its users.
    """
    manifests = sources.manifests if use_manifests else {}
    scopes: dict[str, dict[str, str]] = defaultdict(dict)
    not_covered: Counter[str] = Counter()
    for path, relative_path in scope.items():
        is_offered = use_manifests and table.may_be_test_support(path, sources.files)
        if table.is_test(relative_path) and not is_offered:
            continue
        language = table.language_of(path)
        if language:
            scopes[language][path] = relative_path
        else:
            suffix = path.rpartition(".")[2]
            not_covered[f".{suffix}"] += 1
    sources.prepare(path for paths in scopes.values() for path in paths)

    result = Surface(entries=[], unparsed=[], unreadable_names=set(), not_covered=dict(sorted(not_covered.items())))
    for language in sorted(scopes):
        linker = Linker(table.load_language(language, sources.files, manifests), sources)
        wanted_names = {name for wanted_language, name in wanted if wanted_language == language}
        with limited_nesting(f"the {language} code"):
            collector = _collector_class(language, use_manifests)(linker, scopes[language], wanted_names)
            result.entries.extend(collector.collect(use_manifests=use_manifests))
            result.unparsed.extend(collector.unparsed_files())
        result.unreadable_names.update((language, name) for name in collector.unreadable_names)
    sources.parse_cache.save()
    return result


def _collector_class(language: str, use_manifests: bool) -> "type[SurfaceCollector]":
    if language == "typescript" and use_manifests:
        from sayso.symbols.languages.typescript.surface import PackageCollector

        return PackageCollector
    return SurfaceCollector


class SurfaceCollector:
    """Walks the public modules of one language, and gathers each declaration with the names that lead to it."""

    def __init__(self, linker: Linker, scope: SurfaceScope, wanted: set[str]) -> None:
        self.unreadable_names: set[str] = set()
        self._linker = linker
        self._language = linker.language
        self._inheritance = Inheritance(linker)
        self._scope = {
            path: relative_path
            for path, relative_path in scope.items()
            if self._language.is_offered(path, named_folder=path.removesuffix(relative_path).rstrip("/"))
        }
        self._wanted = wanted
        self._wanted_modules = {name.rpartition(".")[0] for name in wanted} - wanted
        self._entries: dict[tuple[object, ...], SurfaceEntry] = {}  # by what tells one declaration from another
        self._inherited_names: set[str] = set()
        self._facade_names: set[str] = set()
        self._repeated_names: dict[object, int] = {}  # by the key of a module, or the position of a type
        self._module_names = self._public_modules()

    def collect(self, *, use_manifests: bool) -> list[SurfaceEntry]:
        """Walk the modules, and return the entries in the order of their names."""
        self._walk()

        # Files may share a module name, as a script and its declarations do.
        taken = set()
        for entry in self._entries.values():
            if self._facade_names.isdisjoint(entry.names):
                taken.update(entry.names)

        entries = [entry._replace(names=self._promised_names(entry.names, taken)) for entry in self._entries.values()]
        draft = Draft(
            entries=self._explained(entries),
            linker=self._linker,
            scope=self._scope,
            module_names=self._module_names,
            wanted=self._wanted,
            use_manifests=use_manifests,
        )
        return sorted(self._language.refine(draft), key=lambda entry: entry.names[0])

    def unparsed_files(self) -> list[UnparsedFile]:
        """Return the files that do not parse, among those in scope and those that `collect` has reached."""
        for path in self._scope:
            self._linker.module(self._language.module_key(path))  # a private file that does not parse is news too
        return sorted({file for files in self._linker.unparsed.values() for file in files})

    def _walk(self) -> None:
        for key, name in self._module_names.items():
            is_facade = basename(key).partition(".")[0] in self._language.facade_stems
            self._add_module(key, name, frozenset(), via_facade=is_facade)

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
