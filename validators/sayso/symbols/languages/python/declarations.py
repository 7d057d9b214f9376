"""The symbols that Python statements declare."""

import ast
import re
from collections import Counter
from collections.abc import Iterator
from typing import Any

from sayso.symbols.languages.python.expressions import Expressions, flag, keyword, last_name
from sayso.symbols.model import FROM_FIELDS, IMPLICIT, REQUIRED, Parameter, Symbol

Function = ast.FunctionDef | ast.AsyncFunctionDef

_PROPERTIES = {"property", "cached_property", "abstractproperty"}
_TYPE_VARIABLES = ("TypeVar", "ParamSpec", "TypeVarTuple")
_RECORDS = ("dataclass", "define", "frozen")
_NO_PROMISE = ("__repr__", "__slots__", "__post_init__", "__doc__", "__module__", "__del__")
_VERSIONS = ("__version__", "__version_info__", "VERSION", "version")  # they change with every release
_TRAITS = {"staticmethod": "static", "classmethod": "static", "abstractmethod": REQUIRED, "final": "final"}
_TRAITS |= {"contextmanager": "context-manager", "asynccontextmanager": "context-manager"}


def statements(body: list[ast.stmt], in_method: bool = False) -> Iterator[ast.stmt]:
    """Those that may run on import, through every branch. Outside a method, the names in a loop are scratch."""
    for node in body:
        match node:
            case ast.If(ast.Compare(ast.Name("__name__")), _, otherwise):
                yield from statements(otherwise, in_method)
            case ast.If(_, inner, otherwise):
                yield from statements(inner + otherwise, in_method)
            case ast.Try(inner, handlers, otherwise, last):
                yield from statements(
                    [*inner, *otherwise, *(step for one in handlers for step in one.body), *last], in_method
                )
            case ast.With(_, inner):
                yield from statements(inner, in_method)
            case ast.For() | ast.AsyncFor() | ast.While() if in_method:
                yield from statements(node.body + node.orelse, in_method)
            case ast.AsyncWith(_, inner):
                yield from statements(inner, in_method)
            case ast.Match(_, cases):
                yield from statements([step for case in cases for step in case.body], in_method)
            case _:
                yield node


def assignment(node: ast.stmt, owner: str = "") -> Iterator[tuple[str, ast.expr | None, ast.expr | None]]:
    """Each name that it binds, or each attribute of `owner`, with its annotation and its value."""
    if not isinstance(node, ast.Assign | ast.AnnAssign):
        return
    for target in node.targets if isinstance(node, ast.Assign) else [node.target]:
        for part in target.elts if isinstance(target, ast.Tuple | ast.List) else [target]:
            is_bound = isinstance(part, ast.Attribute) and last_name(part.value) == owner
            if is_bound if owner else isinstance(part, ast.Name):
                yield last_name(part), getattr(node, "annotation", None), node.value if part is target else None


def _symbol(node: ast.stmt, name: str, kind: str, **facts: Any) -> Symbol:
    return Symbol(name, kind, line=node.lineno, span=(node.lineno, node.col_offset), **facts)


def _is_public(name: str) -> bool:
    return not name.startswith("_") or (name.startswith("__") and name.endswith("__") and name not in _NO_PROMISE)


class Declarations:
    def __init__(self, module: list[ast.stmt]) -> None:
        bound = [(name, value) for node in module for name, _, value in assignment(node)]
        times = Counter(name for name, _ in bound)
        self._text = Expressions({name: value for name, value in bound if value and times[name] == 1})
        self._type_variables = {name for name, value in bound if last_name(value) in _TYPE_VARIABLES}

    def of(self, body: list[ast.stmt], *, in_class: bool = False) -> list[Symbol]:
        """The last definition of a name stands, or else all of its overloads."""
        found: dict[str, list[Symbol]] = {}
        overloaded = set()
        for node in body:
            if isinstance(node, ast.ClassDef):
                found[node.name] = [self._class(node)]
            elif isinstance(node, Function):
                decorators = {last_name(decorator) for decorator in node.decorator_list}
                if "overload" in decorators:
                    found.setdefault(node.name, []).append(self._function(node, decorators, in_class))
                    overloaded.add(node.name)
                elif decorators & {"setter", "deleter"} and node.name in found:
                    found[node.name] = (
                        [found[node.name][0]._replace(traits=[])] if "setter" in decorators else found[node.name]
                    )
                elif node.name not in overloaded:
                    found[node.name] = [self._function(node, decorators, in_class)]
            elif isinstance(node, ast.Delete):
                found = {name: known for name, known in found.items() if name not in map(last_name, node.targets)}
            elif type(node).__name__ == "TypeAlias":  # Python 3.12 has it
                name, value = last_name(vars(node)["name"]), self._text.type(vars(node)["value"])
                found[name] = [_symbol(node, name, "type", value=value)]
            for name, annotation, assigned in assignment(node):
                if in_class and isinstance(assigned, ast.Name) and assigned.id in found:
                    found[name] = [same._replace(name=name) for same in found[assigned.id]]
                elif name not in found or not (isinstance(assigned, ast.Call) or found[name][0].kind == "function"):
                    found[name] = [self._variable(node, name, annotation, assigned, in_class)]
        return [symbol for symbols in found.values() for symbol in symbols]

    def _variable(
        self, node: ast.stmt, name: str, annotation: ast.expr | None, value: ast.expr | None, in_class: bool
    ) -> Symbol:
        if in_class and isinstance(value, ast.Call) and last_name(value).lower() == "field":
            value = keyword(value, "default")
        if isinstance(value, ast.Call) and last_name(value) == "namedtuple" and len(value.args) > 1:
            return self._named_tuple(node, name, value)
        is_plain = bool(value and self._text.is_plain(value))
        if not in_class and not is_plain:
            if isinstance(value, ast.Name | ast.Attribute) and not annotation:
                return _symbol(node, name, "alias", value=ast.unparse(value))
            if isinstance(value, ast.Subscript | ast.BinOp) and name[0].isupper() and not name.isupper():
                return _symbol(node, name, "type", value=self._text.type(value))
        shown = self._text.value(value) if is_plain and name not in _VERSIONS else ""
        return _symbol(node, name, "field" if in_class else "constant", type=self._text.type(annotation), value=shown)

    def _named_tuple(self, node: ast.stmt, name: str, call: ast.Call) -> Symbol:
        """As the class of `typing.NamedTuple` that it may become."""
        fields = re.findall(r"\w+", self._text.value(call.args[1]))
        defaults = [self._text.value(value) for value in getattr(keyword(call, "defaults"), "elts", ())]
        defaults = [""] * (len(fields) - len(defaults)) + defaults
        parameters = [str(Parameter(field, "", default)) for field, default in zip(fields, defaults, strict=False)]
        members = [_symbol(node, field, "field") for field in fields]
        members.append(_symbol(node, "__init__", "function", parameters=parameters, traits=[FROM_FIELDS]))
        return _symbol(node, name, "class", members=members)

    def _function(self, node: Function, decorators: set[str], in_class: bool) -> Symbol:
        result = self._text.type(node.returns)
        traits = ["async"] * isinstance(node, ast.AsyncFunctionDef)
        traits += sorted(_TRAITS[name] for name in decorators & _TRAITS.keys())
        if decorators & _PROPERTIES:
            traits += ["readonly"] * ("cached_property" not in decorators)
            return _symbol(node, node.name, "field", type=result, traits=traits)
        parameters = self._parameters(node.args, bound=in_class and "staticmethod" not in decorators)
        # The interpreter passes the arguments of an operator, and by position.
        if in_class and node.name.startswith("__") and node.name not in ("__init__", "__new__", "__call__"):
            parameters += ["/"] * bool(parameters and not any(item[0] in "*/" for item in parameters))
        words = re.findall(r"\w+", " ".join([*parameters, result])) if self._type_variables else []
        generics = [parameter.name for parameter in getattr(node, "type_params", ())]
        generics += dict.fromkeys(word for word in words if word in self._type_variables and _is_public(word))
        result = "" if node.name == "__init__" else result
        return _symbol(
            node, node.name, "function", parameters=parameters, type=result, traits=traits, generics=generics
        )

    def _parameters(self, taken: ast.arguments, *, bound: bool) -> list[str]:
        def written(argument: ast.arg, default: ast.expr | None = None, mark: str = "") -> str:
            return str(Parameter(mark + argument.arg, self._text.type(argument.annotation), self._text.value(default)))

        positional = taken.posonlyargs + taken.args
        defaults = [None] * (len(positional) - len(taken.defaults)) + taken.defaults
        found = [*map(written, positional, defaults)][bound:]
        if len(taken.posonlyargs) > bound:
            found.insert(len(taken.posonlyargs) - bound, "/")
        found += [written(taken.vararg, mark="*")] if taken.vararg else ["*"] * bool(taken.kwonlyargs)
        found += map(written, taken.kwonlyargs, taken.kw_defaults)
        return found + ([written(taken.kwarg, mark="**")] if taken.kwarg else [])

    def _class(self, node: ast.ClassDef) -> Symbol:
        body, names = list(statements(node.body)), {last_name(base) for base in node.bases}
        members = self.of(body, in_class=True)
        known = {member.name for member in members}
        attributes = {found.name: found for found in reversed([*self._attributes(body)]) if found.name not in known}
        members += reversed(attributes.values())
        record = next((found for found in node.decorator_list if last_name(found) in _RECORDS), None)
        bases = [
            ast.unparse(getattr(base, "value", base) if isinstance(base, ast.Subscript) else base)
            for base in node.bases
        ]
        bases = [base for base in bases if base.rpartition(".")[2] not in ("object", "Generic", "ABC")]
        if "__init__" not in known and (record or names & {"NamedTuple", "TypedDict", "BaseModel"}):
            by_name = flag(record, "kw_only") is True or bool(names & {"TypedDict", "BaseModel"})
            optional = any(
                getattr(given.value, "value", None) is False for given in node.keywords if given.arg == "total"
            )
            parameters = ["*"] * by_name + [*self._fields(body, "..." * optional)]
            members.append(_symbol(node, "__init__", "function", parameters=parameters, traits=[FROM_FIELDS]))
        elif not bases and not known & {"__init__", "__new__"} and not node.decorator_list:
            members.append(_symbol(node, "__init__", "function", parameters=[], traits=[IMPLICIT]))
        if "Protocol" in names:
            members = [m._replace(traits=sorted({*m.traits, REQUIRED})) if m.name in known else m for m in members]
        if is_enum := any(name.endswith(("Enum", "Flag")) for name in names):
            members = [m._replace(kind="variant") if m.kind == "field" and not m.traits else m for m in members]
        traits = ["frozen"] * (flag(record, "frozen") is True or last_name(record) == "frozen")
        public = [member for member in members if _is_public(member.name)]
        return _symbol(node, node.name, "enum" if is_enum else "class", members=public, bases=bases, traits=traits)

    def _attributes(self, body: list[ast.stmt]) -> Iterator[Symbol]:
        """What any method sets on `self`, so that moving it into a helper is no change."""
        for method in (node for node in body if isinstance(node, Function)):
            for node in statements(method.body, in_method=True):
                for name, annotation, _ in assignment(node, "self"):
                    yield _symbol(node, name, "field", type=self._text.type(annotation))

    def _fields(self, body: list[ast.stmt], otherwise: str) -> Iterator[str]:
        for name, annotation, value in (bound for node in body for bound in assignment(node)):
            if last_name(annotation) == "KW_ONLY":
                yield "*"
            elif annotation and last_name(annotation) != "ClassVar" and flag(value, "init") is not False:
                if isinstance(value, ast.Call) and last_name(value).lower() == "field":
                    value = keyword(value, "default", "default_factory", "factory") or next(iter(value.args), None)
                default = self._text.value(value) or ("..." if last_name(annotation) == "NotRequired" else otherwise)
                yield str(Parameter(name, self._text.type(annotation), default))
