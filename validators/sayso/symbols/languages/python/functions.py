"""The symbols that Python's functions, methods and properties declare."""

import ast
import re
import zlib
from collections.abc import Collection

from sayso.symbols.languages.python.expressions import PRIVATE, ExpressionWriter
from sayso.symbols.languages.python.generators import GENERATOR, GeneratorFinder, own_nodes
from sayso.symbols.languages.python.syntax import FunctionNode, last_name, symbol_at
from sayso.symbols.languages.python.traits import ABSTRACT_PROPERTY, DECORATOR_MARK, OVERRIDE
from sayso.symbols.model import FORWARDING, REQUIRED, Parameter, Symbol, parse_parameters

_PROPERTY_DECORATORS = {"property", "cached_property", "abstractproperty"}
_TRAIT_BY_DECORATOR = {
    "staticmethod": "static",
    "classmethod": "static",
    "abstractmethod": REQUIRED,
    "final": "final",
    "contextmanager": "context-manager",
    "asynccontextmanager": "context-manager",
}
# Callers pass their arguments through these as the signature says.
_PLAIN_DECORATORS = {*_TRAIT_BY_DECORATOR, "overload", "override", "cache", "lru_cache", "wraps", "no_type_check"}
_DUNDERS_CALLED_WITH_KEYWORDS = ("__init__", "__new__", "__call__")


class FunctionReader:
    """Reads the functions of one module, which has these type variables."""

    def __init__(
        self, module_body: list[ast.stmt], lines: list[bytes], write: ExpressionWriter, type_variables: Collection[str]
    ) -> None:
        self._lines = lines
        self._write = write
        self._generators = GeneratorFinder(module_body)
        self._type_variables = {PRIVATE if name.startswith("_") else name for name in type_variables}

    def read(self, node: FunctionNode, decorators: set[str], *, in_class: bool) -> Symbol:
        result = self._write.type(node.returns)
        traits = _function_traits(node, decorators)
        if decorators & _PROPERTY_DECORATORS:
            if "cached_property" not in decorators:
                traits.append("readonly")
            if "abstractproperty" in decorators:
                traits.append(ABSTRACT_PROPERTY)
            return symbol_at(node, "field", node.name, type=result, traits=traits, body=self._digest(node))

        if "context-manager" not in traits and self._generators.gives_iterator(node):
            traits.append(GENERATOR)
        elif self._generators.may_give_iterator(node):
            traits.append(FORWARDING)
        if in_class and node.name != "__init__" and ("override" in decorators or _calls_its_base(node)):
            traits.append(OVERRIDE)
        traits += [DECORATOR_MARK + name for name in sorted(decorators - _PLAIN_DECORATORS)]
        parameters = self._parameters(node.args, is_bound=in_class and "staticmethod" not in decorators)
        # The interpreter passes the arguments of an operator, and by position.
        is_operator = in_class and node.name.startswith("__") and node.name not in _DUNDERS_CALLED_WITH_KEYWORDS
        if is_operator and parameters and not any(parameter.startswith(("*", "/")) for parameter in parameters):
            parameters.append("/")
        generics = self._generics(node, [*parameters, result])
        if node.name == "__init__":
            result = ""
        return symbol_at(
            node,
            "function",
            node.name,
            parameters=parameters,
            type=result,
            traits=traits,
            generics=generics,
            body=self._digest(node),
        )

    def _digest(self, node: FunctionNode) -> str:
        """Return a digest of an annotated function's body, unless it has none but a stub."""
        arguments = (*node.args.posonlyargs, *node.args.args, *node.args.kwonlyargs)
        statements = [statement for statement in node.body if not _does_nothing(statement)]
        if not statements or not (node.returns or any(argument.annotation for argument in arguments)):
            return ""
        first = statements[0]
        lines = self._lines[first.lineno - 1 : node.end_lineno]
        lines[0] = lines[0][first.col_offset :]
        code = b"\n".join(line.strip() for line in lines if not line.lstrip().startswith(b"#"))
        return f"{zlib.crc32(code):08x}"

    def _generics(self, node: FunctionNode, signature: list[str]) -> list[str]:
        """Return a function's own type parameters, and the module's type variables that its signature uses."""
        generics = [parameter.name for parameter in getattr(node, "type_params", ())]
        if self._type_variables:
            words = dict.fromkeys(re.findall(r"\w+", " ".join(signature)))
            generics += [word for word in words if word in self._type_variables]
        return generics

    def _parameters(self, arguments: ast.arguments, *, is_bound: bool) -> list[str]:
        positional = arguments.posonlyargs + arguments.args
        required_count = len(positional) - len(arguments.defaults)
        defaults = [None] * required_count + arguments.defaults
        parameters = [self._parameter(*pair) for pair in zip(positional, defaults, strict=True)]
        positional_only_count = len(arguments.posonlyargs)
        if is_bound:  # callers do not pass `self` or `cls`
            parameters = parameters[1:]
            positional_only_count -= 1
        if positional_only_count > 0:
            parameters.insert(positional_only_count, "/")

        if arguments.vararg:
            parameters.append("*" + self._parameter(arguments.vararg))
        elif arguments.kwonlyargs:
            parameters.append("*")
        for argument, default in zip(arguments.kwonlyargs, arguments.kw_defaults, strict=True):
            parameters.append(self._parameter(argument, default))
        if arguments.kwarg:
            parameters.append("**" + self._parameter(arguments.kwarg))
        return parameters

    def _parameter(self, argument: ast.arg, default: ast.expr | None = None) -> str:
        type_text = self._write.type(argument.annotation)
        return str(Parameter(name=argument.arg, type=type_text, default=self._write.value(default)))


def as_implemented(overload: Symbol, implementation: Symbol) -> Symbol:
    """Return an overload with what only the function behind it shows: its defaults, and whether it yields."""
    defaults = {parameter.name: parameter.default for parameter in parse_parameters(implementation.parameters)}
    parameters = []
    for text in overload.parameters or ():
        name = Parameter.parse(text).name
        if text.endswith(" = ...") and defaults.get(name):
            parameters.append(text.removesuffix("...") + defaults[name])
        else:
            parameters.append(text)
    if GENERATOR in implementation.traits and GENERATOR not in overload.traits:
        overload = overload.with_traits(GENERATOR)
    return overload._replace(parameters=parameters)


def _function_traits(node: FunctionNode, decorators: set[str]) -> list[str]:
    traits = sorted(_TRAIT_BY_DECORATOR[name] for name in decorators if name in _TRAIT_BY_DECORATOR)
    if isinstance(node, ast.AsyncFunctionDef):
        traits.insert(0, "async")
    return traits


def _does_nothing(statement: ast.stmt) -> bool:
    match statement:
        case ast.Pass() | ast.Expr(ast.Constant()):
            return True
        case ast.Raise(exc=error):
            return last_name(error) == "NotImplementedError"
    return False


def _calls_its_base(function: FunctionNode) -> bool:
    for node in own_nodes(function):
        match node:
            case ast.Attribute(value=ast.Call(func=ast.Name("super")), attr=function.name):
                return True
    return False
