"""Python: `__all__`, or else every name without a leading underscore."""

import ast
import sys
import warnings
from collections.abc import Iterable, Iterator
from functools import cached_property

from sayso.base.errors import ParseError
from sayso.base.paths import basename, child, parent, stem
from sayso.symbols.languages.python.declarations import Declarations, assignment, statements
from sayso.symbols.languages.python.expressions import last_name
from sayso.symbols.model import Language, Module, Symbol

_TOOLS = ("getLogger", "get_logger", "TypeVar", "TypeVarTuple", "ParamSpec")
_SUFFIXES = (".py", ".pyi", "/__init__.py", "/__init__.pyi")


class Python(Language):
    name = "python"
    stubs = ("def @: ...",)
    calls_by_name = has_unions = types_are_optional = True
    harmless = ("static",)

    def read(self, source: bytes, path: str) -> Module:
        module, body = Module(), list(statements(_parse(source).body))
        listed, passed_on = _listed(body, module), list[str]()
        for node in body:
            if isinstance(node, ast.Import | ast.ImportFrom):
                passed_on += _import(node, module, path, is_listed=listed is not None)
        for found in Declarations(body).of(body):
            if found.kind == "alias":
                module.imported[found.name] = ("", found.value)
                passed_on.append(found.name)
            elif found.name not in module.imported or found.value != "None":  # the fallback of an import that may fail
                module.declared.append(found)
        if listed is None:
            tools = {name for node in body for name, _, value in assignment(node) if _is_tool(value)}
            names = (*(found.name for found in module.declared), *passed_on)
            listed = [name for name in names if _is_public(name) and name not in tools]
            module.reachable = [*filter(_is_public, (*module.imported, *_served_lazily(body)))]
        module.exported = {name: name for name in listed}
        return module

    def tokens(self, source: bytes, symbol: Symbol) -> Iterable[str]:
        nodes = (node for node in ast.walk(_parse(source)) if isinstance(node, ast.stmt))
        return _tokens(next(node for node in nodes if [node.lineno, node.col_offset] == list(symbol.span)))

    def title(self, key: str, module: Module) -> str:
        name = self._import_name(key)
        return name if len(self._places(name)) < 2 else _place(key).replace("/", ".")

    def is_private(self, path: str) -> bool:
        parts = _place(path).split("/")
        return any(part.startswith(("_", ".")) for part in parts) or path in ("setup.py", "noxfile.py")

    def entry(self, path: str) -> str:
        """Where there is a stub as well, the source speaks."""
        return self._file_at(_place(path)) or path

    def locate(self, address: str, key: str) -> str | None:
        if not address:
            return key
        folder, name = parent(key), address.lstrip(".")
        if name != address:
            for _ in range(len(address) - len(name) - 1):
                folder = parent(folder)
            return self._file_at(child(folder, name.replace(".", "/")).rstrip("/"))
        places = sorted(self._places(name), key=lambda place: not key.startswith(parent(place)))
        return self._file_at(places[0]) if places else self._file_at(name.replace(".", "/"))

    def submodule(self, key: str, name: str) -> str | None:
        return self._file_at(child(parent(key), name)) if stem(key) == "__init__" else None

    def _file_at(self, place: str) -> str | None:
        return self.first_file((place + suffix).lstrip("/") for suffix in _SUFFIXES)

    def _import_name(self, path: str) -> str:
        """It starts below `src`, else at the outermost package, else at the root."""
        parts = _place(path).split("/")
        folders = ("/".join(parts[: end + 1]) for end in range(len(parts)))
        package = next((at for at, folder in enumerate(folders) if f"{folder}/__init__.py" in self.files), None)
        sources = [at + 1 for at, part in enumerate(parts[: -1 if package is None else package]) if part == "src"]
        return ".".join(parts[sources[-1] if sources else package or 0 :])

    def _places(self, name: str) -> set[str]:
        return {
            _place(path)
            for path in self._by_last_name.get(name.rpartition(".")[2], ())
            if self._import_name(path) == name
        }

    @cached_property
    def _by_last_name(self) -> dict[str, list[str]]:
        found: dict[str, list[str]] = {}
        for path in (path for path in self.files if path.endswith((".py", ".pyi"))):
            found.setdefault(basename(path.rpartition(".")[0].removesuffix("/__init__")), []).append(path)
        return found


def _place(path: str) -> str:
    return parent(path) if stem(path) == "__init__" else child(parent(path), basename(path).rpartition(".")[0])


def _parse(source: bytes) -> ast.Module:
    try:
        with warnings.catch_warnings(action="ignore"):
            return ast.parse(source)
    except (SyntaxError, ValueError, MemoryError) as error:
        fix = "Repair it. If its syntax is newer than Python {}.{}, run Sayso with a later one.".format(
            *sys.version_info
        )
        raise ParseError(getattr(error, "msg", str(error)), getattr(error, "lineno", 1) or 1, fix) from error


def _is_public(name: str) -> bool:
    return name == "__version__" or not name.startswith("_")


def _is_tool(value: ast.expr | None) -> bool:
    """A module has its logger and its type variables for its own use."""
    return isinstance(value, ast.Call) and last_name(value) in _TOOLS


def _served_lazily(body: list[ast.stmt]) -> Iterator[str]:
    """The names that the module's `__getattr__` mentions, which is how a deprecated one is kept."""
    for function in (node for node in body if isinstance(node, ast.FunctionDef) and node.name == "__getattr__"):
        texts = (node.value for node in ast.walk(function) if isinstance(node, ast.Constant))
        yield from (text for text in texts if isinstance(text, str) and text.isidentifier())


def _listed(body: list[ast.stmt], module: Module) -> list[str] | None:
    """The names in `__all__`, however it is put together. One that is computed lists nothing for certain."""
    additions = []
    for node in body:
        match node:
            case ast.AugAssign(ast.Name("__all__"), _, value):
                additions.append(value)
            case ast.Expr(ast.Call(ast.Attribute(ast.Name("__all__"), "append" | "extend"), [value])):
                additions.append(value)
            case _:
                additions += (value for name, _, value in assignment(node) if name == "__all__" and value)
    parts = [part for addition in additions for part in ast.walk(addition)]
    if not additions or any(isinstance(part, ast.comprehension) for part in parts):
        return None
    for part in parts:
        if isinstance(part, ast.Attribute) and part.attr == "__all__":
            module.wildcards[f".{ast.unparse(part.value)}"] = True
    return [part.value for part in parts if isinstance(part, ast.Constant) and isinstance(part.value, str)]


def _import(node: ast.Import | ast.ImportFrom, module: Module, path: str, *, is_listed: bool) -> Iterator[str]:
    """Yields the names that it passes on: in a package its own, and anywhere those written `name as name`."""
    for alias in node.names:
        local = alias.asname or alias.name
        if isinstance(node, ast.Import):
            module.imported[local] = (alias.name, "")
            continue
        address = "." * node.level + (node.module or "")
        is_own = bool(node.level) or address.partition(".")[0] in path.split("/")[:-1]
        if alias.name == "*":
            module.wildcards.setdefault(address, is_own and not is_listed)
            continue
        module.imported.setdefault(local, (address, alias.name))
        if alias.asname == alias.name or (is_own and stem(path) == "__init__"):
            yield local


def _tokens(node: object) -> Iterator[str]:
    """Not `ast.dump`, whose text differs between versions of Python."""
    match node:
        case ast.Expr(ast.Constant(str())) | None:
            pass
        case ast.AST():
            yield type(node).__name__
            for name, value in ast.iter_fields(node):
                if name != "kind" and (inner := [*_tokens(value)]):
                    yield from (name, "(", *inner, ")")
        case list():
            yield from (token for item in node for token in _tokens(item))
        case _:
            yield repr(node)


LANGUAGE = Python
