"""Types and values as text that stays the same when only their spelling changes."""

import ast
from collections.abc import Iterator

from sayso.base.errors import ParseError
from sayso.symbols.languages.python.syntax import last_name

CANONICAL_NAMES = {
    "List": "list",
    "Dict": "dict",
    "Set": "set",
    "FrozenSet": "frozenset",
    "Tuple": "tuple",
    "Type": "type",
    "AbstractContextManager": "ContextManager",
    "AbstractAsyncContextManager": "AsyncContextManager",
}
# These say something about the type that is their first argument, and do not change it.
_QUALIFIERS = ("Annotated", "Final", "ClassVar")
_LITERAL_NODES = (
    *(ast.Constant, ast.Tuple, ast.List, ast.Set, ast.Dict),
    *(ast.BinOp, ast.UnaryOp, ast.operator, ast.unaryop, ast.Load),
)
# Given literals, these always make the same value.
_VALUE_FACTORIES = ("frozenset", "set", "tuple", "list", "dict", "range", "float", "timedelta", "Decimal", "compile")
_MAX_ALIAS_DEPTH = 8
_MAX_ALIASES_FOLLOWED = 1000  # in one type; aliases of aliases multiply
PRIVATE = "_"  # stands for any private name


class ExpressionWriter:
    """Writes the types and values of one module. `depth` counts the names that were followed to get to a node."""

    def __init__(self, constants: dict[str, ast.expr]) -> None:
        self._constants = constants  # the module's names that are assigned once
        self._aliases_followed = 0

    def value(self, node: ast.expr | None, depth: int = 0) -> str:
        """Return a value as text. A constant stands for its value, and a private name for nothing."""
        match node:
            case None:
                return ""
            case ast.Name(id=name) if self._can_follow(name, depth) and self.is_literal(node):
                return self.value(self._constants[name], depth + 1)
            case ast.Name(id=name) | ast.Attribute(attr=name) if name.startswith("_"):
                return PRIVATE
            case ast.Set(elts=items):
                return "{" + ", ".join(sorted(ast.unparse(item) for item in items)) + "}"
        return ast.unparse(node)

    def is_literal(self, node: ast.expr, depth: int = 0) -> bool:
        """Tell whether an expression consists of literals and operators, or is a constant that does."""
        if isinstance(node, ast.Name) and self._can_follow(node.id, depth):
            return self.is_literal(self._constants[node.id], depth + 1)
        return all(isinstance(part, _LITERAL_NODES) for part in ast.walk(node))

    def is_made_of_literals(self, node: ast.expr | None) -> bool:
        """Tell whether an expression is a call such as `timedelta(seconds=5)`, which is as good as a literal."""
        if not isinstance(node, ast.Call) or last_name(node) not in _VALUE_FACTORIES:
            return False
        if not isinstance(node.func, ast.Name) and not isinstance(getattr(node.func, "value", None), ast.Name):
            return False
        arguments = [*node.args, *(keyword.value for keyword in node.keywords)]
        parts = (part for argument in arguments for part in ast.walk(argument))
        return bool(arguments) and all(isinstance(part, _LITERAL_NODES) for part in parts)

    def type(self, node: ast.expr | None) -> str:
        """Return a type as text. The options of a union are sorted, with `None` last."""
        if node is None:
            return ""
        self._aliases_followed = 0
        return self._type(node, depth=0)

    def _type(self, node: ast.expr, depth: int) -> str:
        options = set(self._union_options(node, depth))
        return " | ".join(sorted(options, key=lambda option: (option == "None", option)))

    def _can_follow(self, name: str, depth: int) -> bool:
        return name in self._constants and depth < _MAX_ALIAS_DEPTH

    def _is_private_alias(self, name: str, depth: int) -> bool:
        if not name.startswith("_") or not self._can_follow(name, depth):
            return False
        return isinstance(self._constants[name], ast.Subscript | ast.BinOp)

    def _count_alias(self, node: ast.expr) -> None:
        self._aliases_followed += 1
        if self._aliases_followed > _MAX_ALIASES_FOLLOWED:
            message = f"a type is over the limit of {_MAX_ALIASES_FOLLOWED:,} private aliases when it is written out"
            raise ParseError(message, node.lineno, "List the file under `exclude` in sayso.toml.")

    def _union_options(self, node: ast.expr, depth: int) -> Iterator[str]:
        match node:
            case ast.Constant(value=str(quoted)):
                try:
                    yield from self._union_options(ast.parse(quoted.strip(), mode="eval").body, depth)
                except (SyntaxError, ValueError):
                    yield repr(quoted)
            case ast.BinOp(left=left, op=ast.BitOr(), right=right):
                yield from self._union_options(left, depth)
                yield from self._union_options(right, depth)
            case ast.Name(id=name) if self._is_private_alias(name, depth):
                self._count_alias(node)
                yield from self._union_options(self._constants[name], depth + 1)
            case ast.Name(id=name) | ast.Attribute(attr=name):
                yield PRIVATE if name.startswith("_") else CANONICAL_NAMES.get(name, name)
            case ast.List(elts=items):
                yield self._type_list(items, depth)
            case ast.Subscript(value=generic, slice=ast.Tuple(elts=arguments)):
                yield from self._subscript_options(self._type(generic, depth=0), arguments, depth)
            case ast.Subscript(value=generic, slice=argument):
                yield from self._subscript_options(self._type(generic, depth=0), [argument], depth)
            case _:
                yield ast.unparse(node)

    def _subscript_options(self, name: str, arguments: list[ast.expr], depth: int) -> Iterator[str]:
        if name == "Literal":
            for argument in arguments:
                yield f"Literal[{ast.unparse(argument)}]"
        elif name == "Union":
            for argument in arguments:
                yield from self._union_options(argument, depth)
        elif name == "Optional" or name in _QUALIFIERS:
            if arguments:
                yield from self._union_options(arguments[0], depth)
            if name == "Optional":
                yield "None"
        else:
            yield name + self._type_list(arguments, depth)

    def _type_list(self, types: list[ast.expr], depth: int) -> str:
        return "[" + ", ".join(self._type(node, depth) for node in types) + "]"
