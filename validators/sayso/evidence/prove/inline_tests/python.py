"""The docstrings of a Python file, in which doctests live."""

import ast
import warnings
from collections.abc import Iterator
from itertools import accumulate

from sayso.evidence.prove.inline_tests.places import Places, Scope, Span

_Documented = ast.Module | ast.ClassDef | ast.FunctionDef | ast.AsyncFunctionDef


def find_places(source: bytes) -> Places:
    try:
        with warnings.catch_warnings(action="ignore"):
            module = ast.parse(source)
    except (SyntaxError, ValueError, RecursionError):
        return Places()
    lines = source.splitlines(keepends=True)
    line_starts = [0, *accumulate(map(len, lines))]
    places = Places()
    for name, definition in _definitions(module, ()):
        if not definition.body:
            continue
        first = definition.body[0]
        if lines[first.lineno - 1][: first.col_offset].strip():  # the body is on the line of the `def`
            continue
        first_line = min(node.lineno for node in [first, *getattr(first, "decorator_list", [])])
        start = end = line_starts[first_line - 1]
        if ast.get_docstring(definition) is not None:
            end = line_starts[first.end_lineno or first.lineno]
        places.documentation[name] = Span(start, end)
    return places


def _definitions(definition: _Documented, name: Scope) -> Iterator[tuple[Scope, _Documented]]:
    yield name, definition
    for child in definition.body:
        if isinstance(child, ast.ClassDef | ast.FunctionDef | ast.AsyncFunctionDef):
            decorators = "".join(ast.unparse(decorator) for decorator in child.decorator_list)
            is_accessor = decorators.endswith((".setter", ".deleter"))  # it has the name of its property
            if not is_accessor:
                yield from _definitions(child, (*name, child.name))
