"""The surface that a Go project offers to those who import it."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence

from sayso.base.paths import child, is_within, parent
from sayso.symbols.exact.scopes import with_library_code
from sayso.symbols.exact.types import abbreviated, as_entries, map_types, with_meaning
from sayso.symbols.languages.go.builds import PLATFORMS
from sayso.symbols.languages.go.declarations import is_exported
from sayso.symbols.languages.go.method_sets import TypeCompleter
from sayso.symbols.languages.go.outline import ALIAS
from sayso.symbols.languages.go.packages import Packages, is_hidden
from sayso.symbols.languages.go.resolving import TYPE_KINDS, Resolver, split_instance, substitute, type_parameters
from sayso.symbols.languages.go.spelling import (
    DECLARED_AS,
    NAME,
    full_name,
    function_type,
    home_of,
    qualified,
    shortened,
    split_name,
    type_arguments,
)
from sayso.symbols.languages.go.standard import is_standard
from sayso.symbols.linking import IMPORT
from sayso.symbols.model import IMPLICIT, REQUIRED, SurfaceEntry, Symbol, parse_parameters
from sayso.symbols.walk import Walk, Walker

BUILT_FOR = "platforms"  # the meaning that a declaration has if some common platform lacks it
MODULE_PATH = "module"  # the kind of the entry `go.mod`, whose value is the import path, if there is that file

# Only `_test.go` makes a test. A package `hooks/test` helps its users to test, unlike a project's own folder `test`.
_LIBRARY_PATH = re.compile(r"^(?!test/|.*/test/[^/]*/|(?:.*/)?(?:tests|testdata|e2e|benches)/).*(?<!_test)\.go$")

_Named = tuple[str, Symbol]


class GoWalker(Walker):
    """Lists the entries anew, from the notes that have the exact types."""

    def _offered(self, walk: Walk) -> list[SurfaceEntry]:
        offer = _Offer(walk)
        entries = offer.entries()
        self._disregarded = offer.unused_files()
        return entries


class _Offer:
    """Lists the exported declarations, and the types without a public name that those hand out or ask for."""

    def __init__(self, walk: Walk) -> None:
        self._wanted = walk.wanted
        self._scope = with_library_code(walk, _LIBRARY_PATH)
        self._packages = Packages(walk.linker)
        self._resolver = Resolver(self._packages)
        self._completer = TypeCompleter(self._resolver)

    def entries(self) -> list[SurfaceEntry]:
        offered = [path for path, relative in self._scope.items() if self._packages.is_offered(path, relative)]
        folders = sorted({parent(path) for path in offered})
        named = [item for folder in folders for item in self._exported(folder)]
        named += self._exposed(named)
        if named and not self._packages.modules:
            named.append(("go.mod", _module_symbol("", named[0][1].path)))
        named += self._module_paths(offered)
        # Of the names of one declaration, the first is reported.
        named.sort(key=lambda item: not item[0].endswith(f".{item[1].name}"))
        members = [(f"{name}.{member.name}", member, owner) for name, owner in named for member in owner.members]
        members.sort(key=lambda item: self._completer.is_promoted(item[1], item[2]))
        named += [(name, member) for name, member, _ in members]
        return as_entries("go", [(name, _for_people(symbol)) for name, symbol in named])

    def unused_files(self) -> set[str]:
        """Return the files of examples and tools, unless `entries` has led to them."""
        aside = [path for path, relative in self._scope.items() if self._packages.is_aside(path, relative)]
        return {path for path in aside if not self._packages.was_needed(parent(path))}

    def _exported(self, folder: str) -> Iterator[_Named]:
        package = self._packages.at(f"./{folder}")
        for name, variants in package.declared.items():
            if not is_exported(name):
                continue
            public_name = f"{folder or package.name}.{name}"
            symbols = [self._resolve(variant) for variant in variants]
            paths = [part.path for symbol in (*variants, *symbols) for part in (symbol, *symbol.members)]
            if public_name in self._wanted or any(path in self._scope for path in paths):
                yield from ((public_name, symbol) for symbol in self._with_platforms(symbols))

    def _resolve(self, declaration: Symbol) -> Symbol:
        if declaration.kind == "field":
            return self._resolver.resolve_variable(declaration)
        if declaration.kind not in TYPE_KINDS:
            return self._resolver.resolve(declaration)
        if ALIAS not in declaration.traits:
            return self._complete(declaration)
        return self._follow(self._resolver.resolve(declaration))

    def _follow(self, alias: Symbol) -> Symbol:
        """Return the type that an alias stands for, if the project declares it."""
        name, arguments = split_instance(alias.value)
        target = self._packages.find(name)
        if target and target.kind in TYPE_KINDS:
            if arguments == type_parameters(alias):
                return with_meaning(self._complete(target), DECLARED_AS, name)
            instance = self._complete(target, arguments)._replace(generics=alias.generics)
            numbers = {parameter: f"${index}" for index, parameter in enumerate(type_parameters(alias))}
            return with_meaning(instance, DECLARED_AS, substitute(alias.value, numbers))
        address, _ = split_name(name)
        if address and not arguments and not is_standard(address):
            return alias._replace(kind=IMPORT)
        return alias

    def _complete(self, declaration: Symbol, arguments: Sequence[str] = ()) -> Symbol:
        symbol = self._completer.complete(declaration, arguments)
        if symbol.kind == "interface":
            return symbol
        return symbol._replace(members=self._with_platforms(symbol.members))

    def _with_platforms(self, symbols: Sequence[Symbol]) -> list[Symbol]:
        """Note the platforms that have each declaration, in whichever file."""
        platforms: dict[tuple[str, ...], set[str]] = defaultdict(set)
        for symbol in symbols:
            platforms[_likeness(symbol)] |= self._packages.at(home_of(symbol)).platforms[symbol.path]
        noted = []
        for symbol in symbols:
            built_for = [platform for platform in PLATFORMS if platform in platforms[_likeness(symbol)]]
            if len(built_for) < len(PLATFORMS) and symbol.kind != "field":  # a struct's other versions are not at hand
                symbol = with_meaning(symbol, BUILT_FOR, " ".join(built_for) or "other")
            noted.append(symbol)
        return noted

    def _exposed(self, exported: list[_Named]) -> list[_Named]:
        """Return the types that callers can use and cannot name. Nothing is lost with the name of such a type."""
        listed = {full_name(symbol) for _, symbol in exported}
        pending = [symbol for _, symbol in exported]
        found: dict[str, Symbol] = {}
        asked_for = set()
        while pending:
            for name, is_parameter in _types_in(pending.pop()):
                declaration = self._packages.find(name)
                if name in listed or not declaration or declaration.kind not in TYPE_KINDS:
                    continue
                is_aside = self._packages.is_aside(declaration.path, self._scope.get(declaration.path, ""))
                if not is_hidden(name) and not is_aside:
                    continue
                if is_parameter:
                    asked_for.add(name)
                # Callers have no way to make a struct that they cannot name.
                if name not in found and not (is_parameter and declaration.kind == "class" and not is_aside):
                    found[name] = self._complete(declaration)
                    pending.append(found[name])

        exposed = []
        for name, symbol in sorted(found.items()):
            if name not in asked_for:  # so nobody implements it
                symbol = symbol._replace(members=[member.without_trait(REQUIRED) for member in symbol.members])
            package = parent(symbol.path) or self._packages.at("./").name
            exposed.append((f"{package}.{symbol.name}", symbol.with_traits(IMPLICIT)))
        return exposed

    def _module_paths(self, offered: list[str]) -> Iterator[_Named]:
        """Yield the import path of each module, as part of the first of its files that is in scope."""
        for import_path, folder in self._packages.modules.items():
            paths = [path for path in offered if is_within(path, folder)]
            if paths:
                yield child(folder, "go.mod"), _module_symbol(import_path, paths[0])


def _module_symbol(import_path: str, path: str) -> Symbol:
    return Symbol(name=import_path, kind=MODULE_PATH, value=import_path, traits=[IMPLICIT], path=path)


def _likeness(symbol: Symbol) -> tuple[str, ...]:
    return symbol.name, symbol.kind, function_type(symbol), symbol.value


def _types_in(symbol: Symbol) -> Iterator[tuple[str, bool]]:
    """Yield each name in the types of a declaration and its members, and whether it is that of a parameter."""
    for part in (symbol, *symbol.members):
        taken = [parameter.type for parameter in parse_parameters([*(part.parameters or ()), *part.generics])]
        given = [part.type, part.value if part.kind == "type" else ""]
        for position, text in enumerate(given):
            if text.startswith("func("):
                parameters, end = type_arguments(text, len("func"))
                taken += parameters
                given[position] = text[end:]
        yield from ((name, True) for text in taken for name in NAME.findall(text))
        yield from ((name, False) for text in given for name in NAME.findall(text))


def _for_people(symbol: Symbol) -> Symbol:
    """Return a symbol whose types read as code in its own package would write them."""
    own_package = qualified(home_of(symbol), "")
    return abbreviated(map_types(symbol, lambda text: text.replace(own_package, "")), shortened)
