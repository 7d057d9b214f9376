"""Types and values as text that stays the same when only their spelling changes."""

import ast
from collections.abc import Iterator

_RENAMED = {name: name.lower() for name in ("List", "Dict", "Set", "FrozenSet", "Tuple", "Type")}
_RENAMED |= {"AbstractContextManager": "ContextManager", "AbstractAsyncContextManager": "AsyncContextManager"}
_PLAIN = (
    ast.Constant,
    ast.Tuple,
    ast.List,
    ast.Set,
    ast.Dict,
    ast.BinOp,
    ast.UnaryOp,
    ast.operator,
    ast.unaryop,
    ast.Load,
)
_DEEPEST = 8


class Expressions:
    def __init__(self, constants: dict[str, ast.expr]) -> None:
        self._constants = constants  # the module's names that are assigned once

    def value(self, node: ast.expr | None, depth: int = 0) -> str:
        """A constant stands for its value, and a private name for nothing."""
        match node:
            case None:
                return ""
            case ast.Name(name) if name in self._constants and depth < _DEEPEST and self.is_plain(node):
                return self.value(self._constants[name], depth + 1)
            case ast.Name(name) | ast.Attribute(_, name) if name.startswith("_"):
                return "_"
            case ast.Set(items):
                return f"{{{', '.join(sorted(map(ast.unparse, items)))}}}"
        return ast.unparse(node)

    def is_plain(self, node: ast.expr, depth: int = 0) -> bool:
        if isinstance(node, ast.Name) and node.id in self._constants and depth < _DEEPEST:
            return self.is_plain(self._constants[node.id], depth + 1)
        return all(isinstance(part, _PLAIN) for part in ast.walk(node))

    def type(self, node: ast.expr | None, depth: int = 0) -> str:
        options = set(self._options(node, depth)) if node else set()
        return " | ".join(sorted(options, key=lambda option: (option == "None", option)))

    def _options(self, node: ast.expr, depth: int) -> Iterator[str]:
        match node:
            case ast.Constant(str(quoted)):
                try:
                    yield from self._options(ast.parse(quoted.strip(), mode="eval").body, depth)
                except (SyntaxError, ValueError):
                    yield repr(quoted)
            case ast.BinOp(left, ast.BitOr(), right):
                yield from (*self._options(left, depth), *self._options(right, depth))
            case ast.Name(name) if name.startswith("_"):
                alias = self._constants.get(name)
                is_alias = isinstance(alias, ast.Subscript | ast.BinOp) and depth < _DEEPEST
                yield from self._options(alias, depth + 1) if alias and is_alias else ["_"]
            case ast.Name(name) | ast.Attribute(_, name):
                yield "_" if name.startswith("_") else _RENAMED.get(name, name)
            case ast.List(items):
                yield f"[{', '.join(self.type(item, depth) for item in items)}]"
            case ast.Subscript(outer, inner):
                yield from self._subscripted(
                    self.type(outer), inner.elts if isinstance(inner, ast.Tuple) else [inner], depth
                )
            case _:
                yield ast.unparse(node)

    def _subscripted(self, name: str, arguments: list[ast.expr], depth: int) -> Iterator[str]:
        if name == "Literal":
            yield from (f"Literal[{ast.unparse(argument)}]" for argument in arguments)
        elif name in ("Union", "Optional", "Annotated", "Final", "ClassVar"):
            for argument in arguments if name == "Union" else arguments[:1]:
                yield from self._options(argument, depth)
            yield from ["None"] * (name == "Optional")
        else:
            yield f"{name}[{', '.join(self.type(argument, depth) for argument in arguments)}]"


def last_name(node: ast.expr | None) -> str:
    """Of `a.b`, `a.b()` and `a.b[c]`, it is `b`."""
    match node:
        case ast.Call(inner) | ast.Subscript(inner):
            return last_name(inner)
        case ast.Name(name) | ast.Attribute(_, name):
            return name
    return ""


def keyword(node: ast.expr | None, *names: str) -> ast.expr | None:
    given = node.keywords if isinstance(node, ast.Call) else []
    return next((argument.value for argument in given if argument.arg in names), None)


def flag(node: ast.expr | None, name: str) -> object:
    return getattr(keyword(node, name), "value", None)
