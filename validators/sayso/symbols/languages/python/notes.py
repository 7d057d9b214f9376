"""What a module offers though its last assignments do not show it. Pins and version 1 of a baseline go without it."""

import ast
from collections.abc import Iterator

from sayso.symbols.languages.python.syntax import bindings, strings_in, symbol_at
from sayso.symbols.model import Module, Symbol

_LAZY = "lazy"  # the kind of a note about a name that the module's `__getattr__` serves


def classes_with_fallbacks(tree: ast.Module, body: list[ast.stmt]) -> list[ast.stmt]:
    """Return the classes whose names only a branch assigns, as `if not ssl: Secure = Dummy` does."""
    always_assigned = {binding.name for binding in bindings(tree.body)}
    sometimes_assigned = {binding.name for binding in bindings(body)} - always_assigned
    return [node for node in body if isinstance(node, ast.ClassDef) and node.name in sometimes_assigned]


def lazy_names(body: list[ast.stmt]) -> Iterator[Symbol]:
    """Yield a note for each public name that the module's `__getattr__` tests for, and then returns something."""
    for function in body:
        if isinstance(function, ast.FunctionDef) and function.name == "__getattr__":
            for node in ast.walk(function):
                names = _served_by(node, body)
                yield from (symbol_at(function, _LAZY, name) for name in names if not name.startswith("_"))


def apply_notes(module: Module) -> None:
    """Export the names that a module serves lazily, and put its classes in the place of their fallbacks."""
    for note in module.notes:
        if note.kind == _LAZY:
            module.export(note.name)
    classes = {note.name: note for note in module.notes if note.kind != _LAZY}
    module.declared = [symbol for symbol in module.declared if symbol.name not in classes]
    module.declared += classes.values()


def _served_by(node: ast.AST, module_body: list[ast.stmt]) -> list[str]:
    """Return the names that a branch such as `if name == "old"` or `if name in _RENAMED` returns something for."""
    match node:
        case ast.If(test=ast.Compare(ast.Name(), [ast.Eq() | ast.In()], [names]), body=[*_, ast.Return()]):
            if isinstance(names, ast.Name):
                tables = {binding.name: binding.value for binding in bindings(module_body)}
                return _listed_in(tables.get(names.id))
            return _listed_in(names)
    return []


def _listed_in(names: ast.expr | None) -> list[str]:
    if isinstance(names, ast.Dict):
        return [name for key in names.keys for name in _listed_in(key)]
    if isinstance(names, ast.Constant | ast.Tuple | ast.List | ast.Set):
        return [name for name in strings_in(names) if name.isidentifier()]
    return []
