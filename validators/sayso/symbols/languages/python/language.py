"""Python: `__all__`, or else every name without a leading underscore."""

import ast
from collections.abc import Collection, Iterable, Iterator
from functools import cached_property

from sayso.base.paths import basename, child, parent, stem
from sayso.symbols.language import Language, Manifests
from sayso.symbols.languages.python import version_1
from sayso.symbols.languages.python.modules import read_module
from sayso.symbols.languages.python.syntax import parse, span_of
from sayso.symbols.model import Module, SurfaceEntry, Symbol

_MODULE_FILE_ENDINGS = (".py", ".pyi", "/__init__.py", "/__init__.pyi")
_BUILD_SCRIPTS = ("setup.py", "noxfile.py")


class Python(Language):
    """An address is what follows `import` or `from`. A module's location is its path without `.py` or `__init__`."""

    stubs = ("def @: ...",)
    calls_by_name = True
    explains_aliases = True
    types_are_optional = True

    def __init__(self, name: str, files: Collection[str], manifests: Manifests) -> None:
        super().__init__(name, files, manifests)
        self._locations_by_name: dict[str, set[str]] = {}
        self._indexed_last_names: set[str] = set()

    def read(self, source: bytes, path: str) -> Module:
        return read_module(parse(source), path, source.splitlines())

    def tokens(self, source: bytes, symbol: Symbol) -> Iterable[str]:
        statements = (node for node in ast.walk(parse(source)) if isinstance(node, ast.stmt))
        definition = next(node for node in statements if span_of(node) == tuple(symbol.span))
        return _tokens(definition)

    def module_name(self, key: str, module: Module) -> str:
        name = self._import_name(key)
        is_ambiguous = len(self._locations(name)) > 1
        if is_ambiguous:
            return _location(key).replace("/", ".")
        return name

    def is_private(self, path: str) -> bool:
        parts = _location(path).split("/")
        return any(part.startswith(("_", ".")) for part in parts) or path in _BUILD_SCRIPTS

    def entry_module(self, path: str) -> str:
        """Return the source where a module has both a source and a stub."""
        return self._file_at(_location(path)) or path

    def locate(self, address: str, key: str) -> str | None:
        if not address:
            return key
        if address.startswith("."):
            return self._file_at(_relative_location(address, key))
        locations = self._locations(address)
        if not locations:
            return self._file_at(address.replace(".", "/"))
        nearby = [location for location in locations if key.startswith(parent(location))]
        if nearby:
            return self._file_at(min(nearby, key=_deepest_first))
        return self._file_at(min(locations))

    def submodule(self, key: str, name: str) -> str | None:
        if stem(key) != "__init__":
            return None
        return self._file_at(child(parent(key), name))

    def as_in_version_1(self, entries: list[SurfaceEntry], wanted: Collection[str]) -> list[SurfaceEntry]:
        return version_1.as_recorded(entries)

    def _file_at(self, location: str) -> str | None:
        return self.first_file((location + ending).lstrip("/") for ending in _MODULE_FILE_ENDINGS)

    def _import_name(self, path: str) -> str:
        """Return a file's dotted name. It starts below `src`, else at the outermost package, else at the root."""
        parts = _location(path).split("/")
        package_index = self._outermost_package(parts)
        outer_folders = parts[:-1] if package_index is None else parts[:package_index]
        start = package_index or 0
        for index, folder in enumerate(outer_folders):
            if folder == "src":
                start = index + 1
        return ".".join(parts[start:])

    def _outermost_package(self, parts: list[str]) -> int | None:
        """Return the index of the first part of a location that is a folder with an `__init__.py`."""
        for index in range(len(parts)):
            folder = "/".join(parts[: index + 1])
            if f"{folder}/__init__.py" in self.files:
                return index
        return None

    def _locations(self, import_name: str) -> set[str]:
        """Return the location of each module that has this dotted name."""
        last_name = import_name.rpartition(".")[2]
        if last_name not in self._indexed_last_names:
            self._indexed_last_names.add(last_name)
            for path in self._files_by_last_name.get(last_name, []):
                self._locations_by_name.setdefault(self._import_name(path), set()).add(_location(path))
        return self._locations_by_name.get(import_name, set())

    @cached_property
    def _files_by_last_name(self) -> dict[str, list[str]]:
        files: dict[str, list[str]] = {}
        for path in self.files:
            if path.endswith((".py", ".pyi")):
                without_suffix = path.rpartition(".")[0]
                last_name = basename(without_suffix.removesuffix("/__init__"))
                files.setdefault(last_name, []).append(path)
        return files


def _location(path: str) -> str:
    if stem(path) == "__init__":
        return parent(path)
    return child(parent(path), basename(path).rpartition(".")[0])


def _deepest_first(location: str) -> tuple[int, str]:
    return -len(parent(location)), location


def _relative_location(address: str, importer: str) -> str:
    """Return the location that an address such as `..models.user` names. Each dot goes up one folder."""
    name = address.lstrip(".")
    folder = importer
    for _ in range(len(address) - len(name)):
        folder = parent(folder)
    return child(folder, name.replace(".", "/")).rstrip("/")


def _tokens(node: object) -> Iterator[str]:
    """Yield a tree without its docstrings. `ast.dump` will not do, as its text differs between versions of Python."""
    match node:
        case ast.Expr(ast.Constant(str())) | None:
            pass
        case ast.AST():
            yield type(node).__name__
            for name, value in ast.iter_fields(node):
                inner = list(_tokens(value))
                if inner and name != "kind":  # `kind` is only the prefix of a string such as u"text"
                    yield from (name, "(", *inner, ")")
        case list():
            for item in node:
                yield from _tokens(item)
        case _:
            yield repr(node)
