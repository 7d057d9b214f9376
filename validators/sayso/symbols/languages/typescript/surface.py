"""The surface of TypeScript and JavaScript code as the users of its packages see it."""

from functools import partial

from sayso.symbols.languages.typescript.language import TypeScript
from sayso.symbols.languages.typescript.meanings import Meanings
from sayso.symbols.languages.typescript.members import Members
from sayso.symbols.languages.typescript.packages.entries import EntryPoint
from sayso.symbols.languages.typescript.packages.reach import find_reach
from sayso.symbols.languages.typescript.releases import release_texts, without_typeof_release
from sayso.symbols.languages.typescript.traits import ASSIGNED, INTERNAL
from sayso.symbols.languages.typescript.types.spelling import KINDS_OF_TYPE
from sayso.symbols.languages.typescript.uses import short_name, with_uses
from sayso.symbols.languages.typescript.values import as_callers_see, as_type_only, type_only_names
from sayso.symbols.linking import Declaration, Linker
from sayso.symbols.model import Module, Position, SurfaceEntry, SurfaceScope, Symbol
from sayso.symbols.walk import Walker

_SCRIPT = "js"  # stands where a condition would, for the script behind declarations
_REQUIRE = "require"


class TypeScriptWalker(Walker):
    """Walks the entry points of packages, and the files that no package speaks for.

    An entry has the name that users import, such as `shop/cart`. What a condition leads to is `shop/cart[browser]`.
    """

    def __init__(self, linker: Linker, scope: SurfaceScope, wanted: set[str]) -> None:
        assert isinstance(linker.language, TypeScript)
        self._reach = find_reach(linker.language.workspace, scope, partial(_can_be_read, linker))
        super().__init__(linker, self._reach.loose, wanted)
        self._inheritance = self._members = Members(linker)
        self._configs = linker.language.workspace.configs
        self._open_positions: list[Position] = []  # of the symbols whose members are being walked
        self._is_in_entry = False
        self._declared_names: set[str] | None = None  # while a script is walked, those that its declarations have
        self._wanted_owners = {name.rpartition(".")[0] for name in wanted}

    def _walk(self) -> None:
        super()._walk()
        self._is_in_entry = True
        for entry in self._reach.entries:
            self._add_entry(entry)
        # An earlier version may have had no manifest to go by, so that its modules are known by their paths.
        entry_names = {entry.name for entry in self._reach.entries}
        entry_files = [path for entry in self._reach.entries for path in entry.variants[""]]
        for path in dict.fromkeys([*entry_files, *self._reach.deep]):
            name = self._language.module_name(path, Module())
            if name in self._wanted_owners and name not in entry_names and path not in self._scope:
                self._add_module(path, name, frozenset(), via_facade=True)

    def _add_entry(self, entry: EntryPoint) -> None:
        variants = dict(entry.variants)
        # A condition that is no longer told apart gets the usual files.
        for name in self._wanted_owners:
            if name.startswith(f"{entry.name}[") and name.endswith("]"):
                condition = name.removeprefix(entry.name).strip("[]").removesuffix(_SCRIPT).strip()
                variants.setdefault(condition, variants[""])
        for condition, files in variants.items():
            name = _conditional_name(entry.name, condition)
            self._add_module(files[0], name, frozenset(), via_facade=True)
            self._add_ambient_module(files[0], name, entry.name)
            script_name = _conditional_name(entry.name, f"{condition} {_SCRIPT}".strip())
            if len(files) > 1 or script_name in self._wanted_owners:
                self._add_script(files[-1], script_name, declared_as=name)
        if entry.can_be_required:
            way_in = Symbol(name=f"{_REQUIRE}({entry.name})", kind="entry", path=variants[""][0])
            self._entry_for(way_in, way_in.path).names.append(way_in.name)

    def _add_ambient_module(self, path: str, name: str, address: str) -> None:
        """Add what stands in `declare module "address"`."""
        for symbol in self._module(path).declared:
            if symbol.kind == "namespace" and symbol.name.strip("'\"") == address != symbol.name:
                for member in symbol.members:
                    self._add_declaration(Declaration(path, member), f"{name}.{member.name}", path, via_facade=True)

    def _add_script(self, path: str, name: str, *, declared_as: str) -> None:
        """Add what a script has of the names in its declarations. Its other names are promised to nobody."""
        declared = [each.removeprefix(declared_as) for each in self._facade_names if each.startswith(f"{declared_as}.")]
        if declared:
            self._declared_names = {name + each for each in declared} | self._wanted
        self._add_module(path, name, frozenset(), via_facade=True)
        self._declared_names = None

    def _exports(self, key: str, module_name: str) -> dict[str, list[Declaration]]:
        exports = super()._exports(key, module_name)
        if any(note.kind == ASSIGNED for note in self._module(key).notes):
            _hoist_namespace(exports, module_name)
        for name in type_only_names(self._linker, key):
            full_name = f"{module_name}.{name}"
            if full_name in exports:
                exports[full_name] = [as_type_only(declaration) for declaration in exports[full_name]]
        return exports

    def _is_in_scope(self, file: str, symbol: Symbol) -> bool:
        return self._is_in_entry or super()._is_in_scope(file, symbol)

    def _add_declaration(self, declaration: Declaration, name: str, file: str, *, via_facade: bool) -> None:
        if self._declared_names is not None and name not in self._declared_names and not name.endswith(".*"):
            return
        # A name that was public stays usable when it is tagged, unless the compiler strips it.
        is_internal = INTERNAL in declaration.symbol.traits
        if is_internal and (name not in self._wanted or self._configs.strips_internals(declaration.symbol.path)):
            return
        for declared in as_callers_see(declaration, self._linker):
            if declared.symbol.position in self._open_positions:  # as in `parse.sync = parse`
                declared = declared._replace(symbol=declared.symbol._replace(members=()))
            self._open_positions.append(declared.symbol.position)
            super()._add_declaration(declared, name, file, via_facade=via_facade)
            self._open_positions.pop()

    def _identity(self, symbol: Symbol) -> tuple[object, ...]:
        # An inherited member differs with the type arguments and the operators of its heir.
        return (*super()._identity(symbol), symbol.type, *(symbol.parameters or ()), *symbol.traits)

    def _explained(self, entries: list[SurfaceEntry]) -> list[SurfaceEntry]:
        entries = _without_tagged_namesakes(entries)
        types = [entry for entry in entries if entry.symbol.kind in KINDS_OF_TYPE]
        public_names = {entry.symbol.position: short_name(entry) for entry in types}
        meanings = Meanings(self._members, public_names)
        entries = [entry.with_meanings(meanings.of(entry.symbol)) for entry in entries]
        paths = {entry.symbol.path for entry in entries}
        releases = release_texts(symbol for path in paths for symbol in self._module(path).declared)
        entries = [entry._replace(symbol=without_typeof_release(entry.symbol, releases)) for entry in entries]
        return with_uses(entries, self._wanted)


def _hoist_namespace(exports: dict[str, list[Declaration]], module_name: str) -> None:
    """List the members of the namespace in `export = name` as users import them: straight from the module."""
    default_name = f"{module_name}.default"
    assigned = exports.get(default_name, [])
    namespaces = [declaration for declaration in assigned if declaration.symbol.kind == "namespace"]
    for key, namespace in namespaces:
        for member in namespace.members:
            exports.setdefault(f"{module_name}.{member.name}", []).append(Declaration(key, member))
    if namespaces == assigned:
        exports.pop(default_name, None)


def _without_tagged_namesakes(entries: list[SurfaceEntry]) -> list[SurfaceEntry]:
    """Leave out what is tagged as internal, where its name is wanted for the sake of another declaration."""
    untagged = {name for entry in entries if INTERNAL not in entry.symbol.traits for name in entry.names}
    return [entry for entry in entries if INTERNAL not in entry.symbol.traits or not untagged.issuperset(entry.names)]


def _can_be_read(linker: Linker, path: str) -> bool:
    """Tell whether a file is seen to export something, and passes on nothing from a file that is not here."""
    exports = linker.exports(path)
    symbols = [declaration.symbol for declarations in exports.values() for declaration in declarations]
    return bool(symbols) and not any(name.startswith("* from .") for name in exports)


def _conditional_name(name: str, condition: str) -> str:
    return f"{name}[{condition}]" if condition else name
