"""Which functions give an iterator, whether they yield or return one."""

import ast
from collections.abc import Iterator

from sayso.symbols.languages.python.syntax import FunctionNode, flatten, last_name

GENERATOR = "generator"

_ITERATOR_FACTORIES = {"iter", "map", "filter", "zip", "enumerate", "reversed", "chain", "from_iterable", "islice"}
_COLLECTION_FACTORIES = {"list", "tuple", "set", "frozenset", "dict", "sorted", "range", "str", "bytes"}


class GeneratorFinder:
    """Knows the functions and methods of one module."""

    def __init__(self, module_body: list[ast.stmt]) -> None:
        methods = [member for node in module_body if isinstance(node, ast.ClassDef) for member in node.body]
        self._functions = {node.name: node for node in (*methods, *module_body) if isinstance(node, FunctionNode)}
        self._yielding: dict[FunctionNode, bool] = {}

    def gives_iterator(self, function: FunctionNode) -> bool:
        """Tell whether a function yields, or returns nothing but what is plainly an iterator."""
        if self._yields(function):
            return True
        if isinstance(function, ast.AsyncFunctionDef):
            return False
        results = _results(function)
        return bool(results) and all(self._is_iterator(result) for result in results)

    def may_give_iterator(self, function: FunctionNode) -> bool:
        """Tell whether a function that states no result returns only iterators and what unseen calls give."""
        if function.returns or isinstance(function, ast.AsyncFunctionDef):
            return False
        results = _results(function)
        return bool(results) and all(self._is_iterator(result) or _is_unseen(result) for result in results)

    def _is_iterator(self, result: ast.expr | None) -> bool:
        match result:
            case ast.GeneratorExp():
                return True
            case ast.Call(func=ast.Name(id=name) | ast.Attribute(ast.Name("self" | "cls"), name)):
                if name in self._functions:
                    function = self._functions[name]
                    return self._yields(function) and not _is_context_manager(function)
                return isinstance(result.func, ast.Name) and name in _ITERATOR_FACTORIES
            case ast.Call(func=ast.Attribute(value=owner)):
                return last_name(owner) in ("itertools", "chain")
        return False

    def _yields(self, function: FunctionNode) -> bool:
        if function not in self._yielding:
            self._yielding[function] = any(isinstance(node, ast.Yield | ast.YieldFrom) for node in own_nodes(function))
        return self._yielding[function]


def own_nodes(function: FunctionNode) -> Iterator[ast.AST]:
    """Yield the nodes of a function's body, without those of the functions and classes inside it."""
    pending: list[ast.AST] = list(function.body)
    while pending:
        node = pending.pop()
        yield node
        if not isinstance(node, FunctionNode | ast.Lambda | ast.ClassDef):
            pending.extend(ast.iter_child_nodes(node))


def _results(function: FunctionNode) -> list[ast.expr | None]:
    return [node.value for node in flatten(function.body, into_loops=True) if isinstance(node, ast.Return)]


def _is_unseen(result: ast.expr | None) -> bool:
    return isinstance(result, ast.Call) and last_name(result) not in _COLLECTION_FACTORIES


def _is_context_manager(function: FunctionNode) -> bool:
    return any(last_name(decorator).endswith("contextmanager") for decorator in function.decorator_list)
