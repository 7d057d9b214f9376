"""The modules of a project's crates, with the lookups that their surface needs."""

from collections.abc import Iterator

from sayso.symbols.linking import IMPORT, MODULE, UNKNOWN, Declaration
from sayso.symbols.model import Module, Position, Symbol
from sayso.symbols.walk import Walk

_RELATIVE_PATHS = ("crate::", "super::", "self::")


class Crates:
    """The crates that a walk's entries come from."""

    def __init__(self, walk: Walk) -> None:
        self.linker = walk.linker
        self.roots = {name: key for key, name in walk.module_names.items()}
        self.public_names: dict[Position, list[str]] = {entry.symbol.position: entry.names for entry in walk.entries}
        unit_of = self.linker.language.unit
        files = {*walk.module_names, *(entry.symbol.path for entry in walk.entries)}
        self.units = sorted({unit_of(file) for file in files})
        self.modules: dict[str, Module] = {}
        for unit in self.units:
            self.modules.update(self.linker.modules_of(unit))
        self._written = {
            symbol.position: Declaration(key, symbol)
            for key, module in self.modules.items()
            for symbol in _symbols_in(module)
        }
        self._resolved: dict[tuple[str, str], list[Declaration]] = {}

    def key_of(self, symbol: Symbol) -> str:
        """Return the key of the module in which a symbol is written."""
        written = self._written.get(symbol.position)
        return written.key if written else symbol.path

    def with_facts(self, symbol: Symbol) -> Symbol:
        """Return an entry's symbol with the meanings that it was read with, which a walk does not keep."""
        written = self._written.get(symbol.position)
        return symbol._replace(meanings=written.symbol.meanings) if written else symbol

    def notes(self, kind: str) -> Iterator[Declaration]:
        for key, module in self.modules.items():
            yield from (Declaration(key, note) for note in module.notes if note.kind == kind)

    def resolve(self, key: str, path: str) -> list[Declaration]:
        """Return what a path such as `super::io::Error` means inside a module."""
        if (key, path) not in self._resolved:
            self._resolved[key, path] = self._resolve(key, path)
        return self._resolved[key, path]

    def _resolve(self, key: str, path: str) -> list[Declaration]:
        if not path.startswith(_RELATIVE_PATHS):
            return self.linker.resolve(key, path.replace("::", "."))
        address, _, name = path.rpartition("::")
        return self.linker.resolve(self.linker.language.locate(address, key) or key, name)

    def local(self, key: str, path: str) -> Declaration | None:
        """Return the declaration that a path means, if the project has it."""
        for declaration in self.resolve(key, path):
            if declaration.symbol.kind not in (IMPORT, MODULE, UNKNOWN):
                return declaration
        return None

    def is_public(self, symbol: Symbol) -> bool:
        return symbol.position in self.public_names

    def is_out_of_reach(self, key: str, path: str) -> bool:
        """Tell whether a path means a type or a trait of the project that callers cannot name."""
        declaration = self.local(key, path)
        if not declaration or declaration.symbol.kind not in ("class", "enum", "interface"):
            return False
        return not any(self.is_public(symbol) for _, symbol in self.resolve(key, path))

    def split_name(self, name: str) -> tuple[str, list[str]]:
        """Return the key of the module where a public name starts, and the rest of the name."""
        segments = name.split(".")
        for length in range(len(segments) - 1, 0, -1):
            root = self.roots.get(".".join(segments[:length]))
            if root:
                return root, segments[length:]
        return "", segments


def _symbols_in(module: Module) -> Iterator[Symbol]:
    for symbol in (*module.notes, *module.declared, *module.attached):
        yield symbol
        yield from symbol.members
