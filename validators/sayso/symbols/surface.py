"""The public surface of code, from real parsers and without running it."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping
from typing import NamedTuple

from sayso.base.paths import basename, is_within
from sayso.symbols.languages import table as languages
from sayso.symbols.linking import MODULE, UNKNOWN, Found, Linker
from sayso.symbols.model import Module, Symbol
from sayso.symbols.sources import Sources, Unparsed

_DEEPEST = 16  # a class may inherit itself as a member

Scope = Mapping[str, str]  # each file, with its path below the one that was asked for


class Entry(NamedTuple):
    """A declaration, and every name that leads callers to it."""

    language: str
    names: list[str]  # the most direct first
    symbol: Symbol


class Surface(NamedTuple):
    entries: list[Entry]
    unparsed: list[Unparsed]
    blind: set[tuple[str, str]]  # by language, the names under which something could not be read
    not_covered: dict[str, int]  # files in other languages, by suffix


def scope_of(files: Iterable[str], paths: Iterable[str]) -> Scope:
    deepest_first = sorted(paths, key=len, reverse=True)
    found = ((file, next((path for path in deepest_first if is_within(file, path)), None)) for file in sorted(files))
    return {file: file[len(path) :].lstrip("/") for file, path in found if path is not None}


def surface(sources: Sources, scope: Scope, wanted: Collection[tuple[str, str]] = ()) -> Surface:
    """A name that callers can use though nothing offers it is left out, unless it is `wanted`."""
    result = Surface([], [], set(), {})
    by_language = defaultdict(list)
    for path in (path for path, below in scope.items() if not languages.is_test(below)):
        by_language[languages.language_of(path)].append(path)
    result.not_covered.update(
        sorted(Counter(f".{path.rpartition('.')[2]}" for path in by_language.pop(None, ())).items())
    )
    sources.prepare(path for paths in by_language.values() for path in paths)
    for name, paths in sorted(by_language.items()):
        linker = Linker(languages.load(str(name), sources.files), sources)
        _Walk(linker, {path: scope[path] for path in paths}, wanted).add_to(result)
    sources.parses.save()
    return result


class _Walk:
    def __init__(self, linker: Linker, scope: Scope, wanted: Collection[tuple[str, str]]) -> None:
        self._linker, self._language, self._scope, self._wanted = linker, linker.language, scope, wanted
        self._wanted_modules = {(language, name.rpartition(".")[0]) for language, name in wanted} - {*wanted}
        self._entries: dict[tuple[object, ...], Entry] = {}
        self._inherited: set[str] = set()
        self._fronted: set[str] = set()
        self._blind: set[tuple[str, str]] = set()
        public = (path for path, below in scope.items() if not self._language.is_private(below))
        self._titles = {
            key: self._language.title(key, linker.module(key) or Module())
            for key in sorted({self._language.entry(path) for path in public})
        }

    def add_to(self, result: Surface) -> None:
        for key, title in self._titles.items():
            self._module(key, title, frozenset(), is_front=basename(key).partition(".")[0] in self._language.fronts)
        listed = {(entry.symbol.path, *entry.symbol.span) for entry in self._entries.values()}
        # Files may share a title, as a script and its declarations do.
        unfronted = (entry.names for entry in self._entries.values() if self._fronted.isdisjoint(entry.names))
        taken = {name for names in unfronted for name in names}
        entries = [
            Entry(language, self._promised(names, taken), found._replace(meanings=self._linker.meanings(found, listed)))
            for language, names, found in self._entries.values()
        ]
        result.entries.extend(sorted(entries, key=lambda entry: entry.names[0]))
        for path in self._scope:
            self._linker.module(self._language.key(path))  # a private file that does not parse is news too
        result.unparsed.extend(sorted({file for files in self._linker.unparsed.values() for file in files}))
        result.blind.update(self._blind)

    def _promised(self, names: list[str], taken: set[str]) -> list[str]:
        if not self._fronted.isdisjoint(names):
            wanted = {name for name in names if (self._language.name, name) in self._wanted} - taken
            names = [name for name in names if name in self._fronted or name in wanted]
        return sorted(set(names), key=lambda name: (name in self._inherited, name.count("."), len(name), name))

    def _module(self, key: str, title: str, trail: frozenset[str], *, is_front: bool) -> None:
        exports, prefix = self._linker.exports(key), f"{title}." * bool(title)
        for name in (self._linker.module(key) or Module()).reachable:
            if name not in exports and (self._language.name, prefix + name) in self._wanted:
                exports[name] = [found for found in self._linker.resolve(key, name) if found.symbol.kind != MODULE]
        file = key.partition("#")[0]
        for name, declarations in exports.items():
            for found in declarations:
                if found.symbol.kind == MODULE and self._titles.get(found.key) == prefix + name:
                    continue
                if found.symbol.kind == MODULE and self._leads_into(found.key, prefix + name, is_front):
                    if found.key not in trail | {key}:
                        self._module(found.key, prefix + name, trail | {key}, is_front=is_front)
                elif file in self._scope or found.symbol.path in self._scope or found.symbol.kind == UNKNOWN:
                    self._add(found, prefix + name, file, is_front)

    def _leads_into(self, key: str, name: str, is_front: bool) -> bool:
        """A module that has a name of its own is not listed again under each of its aliases."""
        is_wanted = (self._language.name, name) in self._wanted_modules
        return key not in self._titles or is_front or is_wanted

    def _add(self, found: Found, name: str, file: str, is_front: bool) -> None:
        if found.symbol.kind == UNKNOWN:
            self._blind |= {(self._language.name, name.removesuffix(".*"))} if name != "*" else set()
            return
        symbol = self._linker.whole(found)
        identity = (symbol.path or file, symbol.name, symbol.value, *symbol.span)
        if identity not in self._entries:
            self._entries[identity] = Entry(self._language.name, [], symbol._replace(path=symbol.path or file))
        self._entries[identity].names.append(name)
        if is_front:
            self._fronted.add(name)
        if name.count(".") < _DEEPEST:
            own = [(member.path, member.span) for member in found.symbol.members]
            for member in symbol.members:
                if (member.path, member.span) not in own:
                    self._inherited.add(f"{name}.{member.name}")
                self._add(Found(found.key, member), f"{name}.{member.name}", file, is_front)
