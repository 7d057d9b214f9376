"""The values that a Python module gives its names, as far as that shows without running it."""

import ast
import warnings
from collections.abc import Iterator
from typing import Any

from sayso.base.files import Unreadable

CODE = object()  # stands for a value, or an item of a list, that only a run would tell


def parse_module(text: str) -> ast.Module:
    """Return the syntax tree of a module. Raises `Unreadable`."""
    fix = "Correct it. If it is written for a newer Python, run Sayso with that version."
    try:
        with warnings.catch_warnings(action="ignore"):
            return ast.parse(text)
    except SyntaxError as error:
        raise Unreadable(f"cannot be read as Python: {error.msg}", fix, error.lineno or 1) from error
    except (ValueError, RecursionError, MemoryError) as error:
        raise Unreadable("cannot be read as Python", fix) from error


def assigned_values(module: ast.Module) -> dict[str, Any]:
    """Return the value of each name. A list that a branch changes holds the items of all branches, and `CODE`."""
    values: dict[str, Any] = {}
    for statement, is_certain in _statements(module):
        try:
            changes = list(_changes(statement, values))
        except RecursionError:
            continue
        for name, value in changes:
            if not is_certain:
                value = _joined(_joined(values.get(name), CODE), value)
            values[name] = value
    return values


def with_more(items: Any) -> Any:
    """Return a list to which code may have added."""
    return _joined(items, [CODE])


def texts_in(node: ast.AST) -> Iterator[str]:
    """Yield every literal text below a node."""
    for inner in ast.walk(node):
        if isinstance(inner, ast.Constant) and isinstance(inner.value, str):
            yield inner.value


def _statements(module: ast.Module) -> Iterator[tuple[ast.stmt, bool]]:
    """Yield the statements outside functions and classes, each with whether it always runs."""
    pending: list[tuple[ast.AST, bool]] = [(statement, True) for statement in reversed(module.body)]
    while pending:
        inner, is_certain = pending.pop()
        if isinstance(inner, (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef, ast.expr)):
            continue
        if isinstance(inner, ast.stmt):
            yield inner, is_certain
        pending += [(nested, False) for nested in reversed(list(ast.iter_child_nodes(inner)))]


def _changes(statement: ast.stmt, values: dict[str, Any]) -> Iterator[tuple[str, Any]]:
    """Yield each name that a statement changes, with its new value."""
    match statement:
        case ast.Assign(targets=[ast.Subscript(value=ast.Name(id=name), slice=key)], value=value):
            yield name, _joined(values.get(name), _value(ast.Dict(keys=[key], values=[value]), values))
        case ast.Assign(targets=targets, value=value):
            for target in targets:
                if isinstance(target, ast.Name):
                    yield target.id, _value(value, values)
        case ast.AnnAssign(target=ast.Name(id=name), value=ast.expr() as value):
            yield name, _value(value, values)
        case ast.AugAssign(target=ast.Name(id=name), value=value):
            yield name, _joined(values.get(name, CODE), _value(value, values))
        case ast.Expr(value=ast.Call(func=ast.Attribute(value=ast.Name(id=name), attr=method), args=[*_, last])):
            if method in ("append", "insert", "add"):
                yield name, _joined(values.get(name, CODE), [_value(last, values)])
            elif method in ("extend", "update"):
                yield name, _joined(values.get(name, CODE), _value(last, values))
        case ast.ImportFrom(names=aliases):
            for alias in aliases:
                yield alias.asname or alias.name, CODE


def _value(node: ast.expr | None, values: dict[str, Any]) -> Any:
    match node:
        case ast.Constant(value=value):
            return value
        case ast.Name(id=name):
            return values.get(name, CODE)
        case ast.List(elts=items) | ast.Tuple(elts=items) | ast.Set(elts=items):
            result: Any = []
            for item in items:
                if isinstance(item, ast.Starred):
                    result = _joined(result, _value(item.value, values))
                else:
                    result.append(_value(item, values))
            return result
        case ast.Dict(keys=keys, values=items):
            return {_key(key): _value(item, values) for key, item in zip(keys, items, strict=True)}
        case ast.BinOp(left=left, op=ast.Add() | ast.BitOr(), right=right):
            return _joined(_value(left, values), _value(right, values))
    return CODE


def _key(node: ast.expr | None) -> object:
    return node.value if isinstance(node, ast.Constant) else CODE


def _joined(first: Any, second: Any) -> Any:
    """Return two lists or two tables as one. What is known of one survives if the other is code."""
    if isinstance(first, dict) or isinstance(second, dict):
        return _as_table(first) | _as_table(second)
    if isinstance(first, list) or isinstance(second, list):
        return list({id(item): item for item in _as_list(first) + _as_list(second)}.values())  # each item once
    return CODE


def _as_table(value: Any) -> dict[Any, Any]:
    return value if isinstance(value, dict) else {CODE: CODE}


def _as_list(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [CODE]
