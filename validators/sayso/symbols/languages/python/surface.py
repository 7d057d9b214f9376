"""Narrowing a surface to what the users of a package can rely on."""

from collections.abc import Collection, Iterator

from sayso.base.paths import basename, parent
from sayso.symbols.languages.python.listings import Listings
from sayso.symbols.languages.python.notes import apply_notes
from sayso.symbols.languages.python.packaging import Packaging
from sayso.symbols.languages.python.traits import UNLISTED
from sayso.symbols.model import Module, SurfaceEntry, Symbol, named_folder
from sayso.symbols.table import is_test
from sayso.symbols.walk import Walk, Walker

# Python 3 never calls these.
_RELICS = {"__metaclass__", "__nonzero__", "__unicode__", "__cmp__", "__div__", "__rdiv__", "__idiv__", "__long__"}


class PythonWalker(Walker):
    """Leaves out the files that are never installed. A name that is wanted stays."""

    def _walk(self) -> None:
        for path in self._scope:
            apply_notes(self._module(path))
        super()._walk()

    def _offered(self, walk: Walk) -> list[SurfaceEntry]:
        packaging = Packaging(self._language.files, self._language.manifests)
        unpublished = {path for path, relative in walk.scope.items() if _is_unpublished(packaging, path, relative)}
        unpublished |= _tests_among(walk)
        self._disregarded = _needless_unparsed(walk, unpublished)
        is_hidden_by_module = {name: key in unpublished for key, name in walk.module_names.items()}
        private_classes = _private_classes(walk)
        entries = []
        for entry in walk.entries:
            names = [name for name in entry.names if name in walk.wanted or not _is_hidden(name, is_hidden_by_module)]
            if names:
                entries.append(entry._replace(names=names, symbol=_without_bases(entry.symbol, private_classes)))
        listings = Listings(self._language.manifests)
        unlisted_modules = {name for key, name in walk.module_names.items() if listings.leaves_out(key)}
        return [part for entry in entries for part in _split_by_listing(entry, unlisted_modules)]


def _split_by_listing(entry: SurfaceEntry, unlisted_modules: set[str]) -> Iterator[SurfaceEntry]:
    """Yield an entry under the names that are installed, and a marked one under the others."""
    unlisted = [name for name in entry.names if name.rpartition(".")[0] in unlisted_modules]
    listed = [name for name in entry.names if name.rpartition(".")[0] not in unlisted_modules]
    if listed:
        yield entry._replace(names=listed)
    if unlisted:
        yield entry._replace(names=unlisted, symbol=entry.symbol.with_traits(UNLISTED))


def _is_unpublished(packaging: Packaging, path: str, relative_path: str) -> bool:
    """Tell whether a file is never installed, and the user has not asked for it or its folder by name."""
    part = packaging.unpublished_part(path)
    if part is None or not relative_path:
        return False
    return len(parent(part)) >= len(named_folder(path, relative_path))


def _tests_among(walk: Walk) -> set[str]:
    """Return the modules called `test`, or in such a package, that hold tests and not help for writing them."""
    candidates = [path for path, relative_path in walk.scope.items() if is_test(relative_path)]
    if not candidates:
        return set()
    folders_with_tests = {parent(path) for path in walk.linker.language.files if is_test(basename(path))}
    tests = set()
    for path in candidates:
        module = walk.linker.module(path) or Module()
        members = [member for symbol in module.declared for member in symbol.members]
        has_tests = any(symbol.name.startswith("test_") for symbol in (*module.declared, *members))
        if has_tests or (basename(path) != "test.py" and parent(path) in folders_with_tests):
            tests.add(path)
    return tests


def _is_hidden(name: str, is_hidden_by_module: dict[str, bool]) -> bool:
    if name.rpartition(".")[2] in _RELICS:
        return True
    while name:
        name = name.rpartition(".")[0]
        if name in is_hidden_by_module:
            return is_hidden_by_module[name]
    return False


def _needless_unparsed(walk: Walk, unpublished: set[str]) -> set[str]:
    """Return the scripts that do not parse, unless a package imports them or a baseline holds their names."""
    linker = walk.linker
    broken = {path for path in unpublished if linker.module(path) and path in linker.unparsed}
    if not broken:
        return set()
    for path in walk.scope.keys() - unpublished:
        module = linker.module(path)
        if module:
            for address, name in (*module.imported.values(), *((address, "") for address in module.wildcards)):
                broken -= {linker.language.locate(dotted, path) for dotted in (address, f"{address}.{name}")}
    needless = set()
    for path in broken:
        prefix = f"{walk.module_names.get(path)}."
        if not any(name.startswith(prefix) for name in walk.wanted):
            needless.add(path)
    return needless


def _private_classes(walk: Walk) -> set[str]:
    """Return the names of the classes that private modules declare, and that no public module passes on."""
    names: set[str] = set()
    for path in walk.scope.keys() - walk.module_names.keys():
        module = walk.linker.module(path)
        if module:
            # One that is named after its own base, as `class Session(requests.Session)`, does not hide that base.
            names.update(symbol.name for symbol in module.declared if _is_class_of_its_own(symbol))
    return names - {entry.symbol.name for entry in walk.entries}


def _is_class_of_its_own(symbol: Symbol) -> bool:
    return symbol.kind == "class" and not any(base.endswith(f".{symbol.name}") for base in symbol.bases)


def _without_bases(symbol: Symbol, unwanted: Collection[str]) -> Symbol:
    if not symbol.bases:
        return symbol
    return symbol._replace(bases=[base for base in symbol.bases if base not in unwanted])
