"""What a module offers though its last assignments do not show it. Pins and version 1 of a baseline go without it."""

import ast
from collections.abc import Iterator

from sayso.symbols.languages.python.syntax import address_of, bindings, strings_in, symbol_at
from sayso.symbols.model import Module, Symbol

# The kinds of note, apart from classes.
_OFFERED = "offered"  # a name that counts as exported
_INCLUDED = "included"  # the address of a module whose `__all__` is part of this one's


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
                yield from (symbol_at(function, _OFFERED, name) for name in names if not name.startswith("_"))


def forwarded_names(tree: ast.Module, imports: list[ast.ImportFrom]) -> Iterator[Symbol]:
    """Yield a note for each public name that a module imports and never uses, as one does that stays after a move."""
    used = {node.id for node in ast.walk(tree) if isinstance(node, ast.Name)}
    for statement in imports:
        for alias in statement.names:
            name = alias.asname or alias.name
            if name not in used and not name.startswith(("_", "*")):
                yield symbol_at(statement, _OFFERED, name)


def included_lists(body: list[ast.stmt], additions: list[ast.expr]) -> Iterator[Symbol]:
    """Yield a note for each other module's `__all__` that is imported under a name, and added to this one's."""
    added = {node.id for addition in additions for node in ast.walk(addition) if isinstance(node, ast.Name)}
    for statement in body:
        if not isinstance(statement, ast.ImportFrom):
            continue
        if any(alias.name == "__all__" and alias.asname in added for alias in statement.names):
            yield symbol_at(statement, _INCLUDED, address_of(statement))


def apply_notes(module: Module) -> None:
    """Export what the notes offer, and put a module's classes in the place of their fallbacks."""
    classes = {}
    for note in module.notes:
        if note.kind == _OFFERED:
            module.export(note.name)
        elif note.kind == _INCLUDED:
            module.wildcards[note.name] = True
        else:
            classes[note.name] = note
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
