"""What a Python module declares, imports and exports."""

import ast
from collections.abc import Iterator

from sayso.base.paths import stem
from sayso.symbols.languages.python.declarations import ALIAS, TYPE_VARIABLE_FACTORIES, DeclarationReader
from sayso.symbols.languages.python.notes import classes_with_fallbacks, forwarded_names, included_lists, lazy_names
from sayso.symbols.languages.python.syntax import address_of, bindings, flatten, last_name, strings_in
from sayso.symbols.model import Module

# A module has its logger and its type variables for its own use.
_FACTORIES_FOR_OWN_USE = ("getLogger", "get_logger", *TYPE_VARIABLE_FACTORIES)


def read_module(tree: ast.Module, path: str, lines: list[bytes]) -> Module:
    """Return the module that the file `path`, which has these lines, makes up."""
    module = Module()
    body = list(flatten(tree.body))
    listed = _read_dunder_all(module, body)
    reexported = _read_imports(module, body, path, has_dunder_all=listed is not None)
    reader = DeclarationReader(body, lines)
    module.notes += reader.declared_by(classes_with_fallbacks(tree, body))
    for symbol in reader.declared_by(body):
        is_fallback_of_import = symbol.name in module.imported and symbol.value == "None"
        if symbol.kind == ALIAS:
            module.imported[symbol.name] = ("", symbol.value)
            reexported.append(symbol.name)
        elif not is_fallback_of_import:
            module.declared.append(symbol)

    if listed is None:
        for_own_use = {binding.name for binding in bindings(body) if _is_for_own_use(binding.value)}
        names = [symbol.name for symbol in module.declared] + reexported
        listed = [name for name in names if _is_public(name) and name not in for_own_use]
        module.reachable = [name for name in module.imported if _is_public(name)]
        module.notes += lazy_names(body)
        if not listed and not module.declared:
            module.notes += forwarded_names(tree, _own_imports(body, path))
    module.reachable += [name for name in _served_lazily(body) if _is_public(name)]
    for name in listed:
        module.export(name)
    return module


def _is_public(name: str) -> bool:
    return name == "__version__" or not name.startswith("_")


def _is_for_own_use(value: ast.expr | None) -> bool:
    return isinstance(value, ast.Call) and last_name(value) in _FACTORIES_FOR_OWN_USE


def _served_lazily(body: list[ast.stmt]) -> Iterator[str]:
    """Yield the names that the module's `__getattr__` or its tables mention, which is how a deprecated one is kept."""
    for statement in body:
        if isinstance(statement, ast.FunctionDef) and statement.name == "__getattr__":
            used = {node.id for node in ast.walk(statement) if isinstance(node, ast.Name)}
            tables = [value for name, _, value in bindings(body) if value and name in used]
            for node in (statement, *tables):
                yield from (text for text in strings_in(node) if text.isidentifier())


def _read_dunder_all(module: Module, body: list[ast.stmt]) -> list[str] | None:
    """Return the names in `__all__`, and add a wildcard for each other module's `__all__` that it includes.

    Return None if there is no `__all__`, or if it is computed and so lists nothing for certain.
    """
    additions = list(_additions_to_dunder_all(body))
    nodes = [node for addition in additions for node in ast.walk(addition)]
    if not additions or any(isinstance(node, ast.comprehension) for node in nodes):
        return None
    for node in nodes:
        if isinstance(node, ast.Attribute) and node.attr == "__all__":
            module.wildcards[f".{ast.unparse(node.value)}"] = True
    module.notes += included_lists(body, additions)
    return [name for addition in additions for name in strings_in(addition)]


def _additions_to_dunder_all(body: list[ast.stmt]) -> Iterator[ast.expr]:
    for statement in body:
        match statement:
            case ast.AugAssign(target=ast.Name("__all__"), value=addition):
                yield addition
            case ast.Expr(ast.Call(func=ast.Attribute(ast.Name("__all__"), "append" | "extend"), args=[addition])):
                yield addition
            case _:
                for binding in bindings([statement]):
                    if binding.name == "__all__" and binding.value:
                        yield binding.value


def _read_imports(module: Module, body: list[ast.stmt], path: str, *, has_dunder_all: bool) -> list[str]:
    """Add the imports to the module, and return the names that they re-export."""
    reexported = []
    for statement in body:
        if isinstance(statement, ast.Import):
            for alias in statement.names:
                module.imported[alias.asname or alias.name] = (alias.name, "")
        elif isinstance(statement, ast.ImportFrom):
            reexported += _read_import_from(module, statement, path, has_dunder_all=has_dunder_all)
    return reexported


def _read_import_from(module: Module, statement: ast.ImportFrom, path: str, *, has_dunder_all: bool) -> list[str]:
    """Add one import. A package re-exports its own names, and any module those written `name as name`."""
    address = address_of(statement)
    is_from_own_package = _is_from_own_package(statement, path)
    reexported = []
    for alias in statement.names:
        if alias.name == "*":
            module.wildcards.setdefault(address, is_from_own_package and not has_dunder_all)
            continue
        local_name = alias.asname or alias.name
        module.imported.setdefault(local_name, (address, alias.name))
        if alias.asname == alias.name or (is_from_own_package and stem(path) == "__init__"):
            reexported.append(local_name)
    return reexported


def _own_imports(body: list[ast.stmt], path: str) -> list[ast.ImportFrom]:
    return [node for node in body if isinstance(node, ast.ImportFrom) and _is_from_own_package(node, path)]


def _is_from_own_package(statement: ast.ImportFrom, path: str) -> bool:
    folders = path.split("/")[:-1]
    return statement.level > 0 or address_of(statement).partition(".")[0] in folders
