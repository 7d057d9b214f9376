"""Reading the nodes of Python's own syntax tree."""

import ast
import sys
import warnings
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from sayso.base.errors import ParseError
from sayso.symbols.model import Symbol

FunctionNode = ast.FunctionDef | ast.AsyncFunctionDef


class Binding(NamedTuple):
    """One name that an assignment binds."""

    name: str
    annotation: ast.expr | None
    value: ast.expr | None  # None also where the name gets only a part of the value


def flatten(body: list[ast.stmt], *, into_loops: bool = False) -> Iterator[ast.stmt]:
    """Yield the statements that may run on import, through every branch.

    Loops are left closed unless `into_loops` is set: outside a method, the names in a loop are scratch.
    """
    for node in body:
        match node:
            case ast.If(test=ast.Compare(left=ast.Name(id="__name__"))):
                inner = node.orelse
            case ast.If():
                inner = node.body + node.orelse
            case ast.Try() | ast.TryStar():
                handling = [statement for handler in node.handlers for statement in handler.body]
                inner = node.body + node.orelse + handling + node.finalbody
            case ast.With() | ast.AsyncWith():
                inner = node.body
            case ast.For() | ast.AsyncFor() | ast.While() if into_loops:
                inner = node.body + node.orelse
            case ast.Match():
                inner = [statement for case in node.cases for statement in case.body]
            case _:
                yield node
                continue
        yield from flatten(inner, into_loops=into_loops)


def bindings(statements: Iterable[ast.stmt]) -> Iterator[Binding]:
    """Yield each plain name that these statements assign."""
    for statement in statements:
        for target, binding in _assigned_targets(statement):
            if isinstance(target, ast.Name):
                yield binding


def self_bindings(statement: ast.stmt) -> Iterator[Binding]:
    """Yield each attribute of `self` that a statement assigns."""
    for target, binding in _assigned_targets(statement):
        if isinstance(target, ast.Attribute) and last_name(target.value) == "self":
            yield binding


def _assigned_targets(statement: ast.stmt) -> Iterator[tuple[ast.expr, Binding]]:
    if isinstance(statement, ast.AnnAssign):
        target: ast.expr = statement.target
        yield target, Binding(name=last_name(target), annotation=statement.annotation, value=statement.value)
    elif isinstance(statement, ast.Assign):
        for target in statement.targets:
            if isinstance(target, ast.Tuple | ast.List):
                for part in target.elts:
                    yield part, Binding(name=last_name(part), annotation=None, value=None)
            else:
                yield target, Binding(name=last_name(target), annotation=None, value=statement.value)


def last_name(node: ast.expr | None) -> str:
    """Return `b` for each of `b`, `a.b`, `a.b()` and `a.b[c]`."""
    match node:
        case ast.Call(func=inner) | ast.Subscript(value=inner):
            return last_name(inner)
        case ast.Name(id=name) | ast.Attribute(attr=name):
            return name
    return ""


def address_of(statement: ast.ImportFrom) -> str:
    """Return what follows `from`."""
    return "." * statement.level + (statement.module or "")


def keyword_argument(node: ast.AST | None, *names: str) -> ast.expr | None:
    """Return the first argument that a call or a class statement passes under one of these names."""
    if not isinstance(node, ast.Call | ast.ClassDef):
        return None
    for keyword in node.keywords:
        if keyword.arg in names:
            return keyword.value
    return None


def keyword_constant(node: ast.AST | None, name: str) -> object:
    """Return the value of a keyword argument that is a constant, as in `frozen=True`, or else None."""
    argument = keyword_argument(node, name)
    return argument.value if isinstance(argument, ast.Constant) else None


def symbol_at(node: ast.stmt, kind: str, name: str, **facts: Any) -> Symbol:
    """Return a symbol that a statement defines."""
    return Symbol(name=name, kind=kind, line=node.lineno, span=span_of(node), **facts)


def span_of(node: ast.stmt) -> tuple[int, int]:
    return node.lineno, node.col_offset


def parse(source: bytes) -> ast.Module:
    try:
        with warnings.catch_warnings(action="ignore"):
            return ast.parse(source)
    except (SyntaxError, ValueError, MemoryError) as error:
        message = getattr(error, "msg", str(error))
        line = getattr(error, "lineno", None) or 1
        version = f"{sys.version_info.major}.{sys.version_info.minor}"
        fix = f"Repair it. If its syntax is newer than Python {version}, run Sayso with a later one."
        raise ParseError(message, line, fix) from error


def strings_in(root: ast.AST) -> list[str]:
    return [node.value for node in ast.walk(root) if isinstance(node, ast.Constant) and isinstance(node.value, str)]
