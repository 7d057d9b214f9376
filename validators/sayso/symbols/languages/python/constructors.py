"""The constructors that nobody writes: those of dataclasses, named tuples and the like, and the empty one."""

import ast
import re
from collections.abc import Iterator
from typing import TypeGuard

from sayso.symbols.languages.python.expressions import ExpressionWriter
from sayso.symbols.languages.python.syntax import (
    bindings,
    flatten,
    keyword_argument,
    keyword_constant,
    last_name,
    symbol_at,
)
from sayso.symbols.languages.python.traits import ORDERED
from sayso.symbols.model import FROM_FIELDS, IMPLICIT, Parameter, Symbol

_RECORD_DECORATORS = ("dataclass", "define", "frozen")
_KEYWORD_ONLY_RECORD_BASES = {"TypedDict", "BaseModel"}
_RECORD_BASES = {"NamedTuple", *_KEYWORD_ONLY_RECORD_BASES}
# The default of a key that may be left out.
_MAY_BE_ABSENT = "..."


def generated_constructor(
    node: ast.ClassDef, declared_names: set[str], write: ExpressionWriter, *, has_bases: bool
) -> Symbol | None:
    """Return the constructor that a class has though it neither declares nor inherits it."""
    if "__init__" in declared_names:
        return None
    base_names = {last_name(base) for base in node.bases}
    decorator = _record_decorator(node)
    if decorator or base_names & _RECORD_BASES:
        parameters = list(_field_parameters(node, write))
        if keyword_constant(decorator, "kw_only") is True or base_names & _KEYWORD_ONLY_RECORD_BASES:
            parameters.insert(0, "*")
        return symbol_at(node, "function", "__init__", parameters=parameters, traits=[FROM_FIELDS])
    if has_bases or node.decorator_list or "__new__" in declared_names:
        return None
    return symbol_at(node, "function", "__init__", parameters=[], traits=[IMPLICIT])


def named_tuple(node: ast.stmt, name: str, call: ast.Call, write: ExpressionWriter) -> Symbol:
    """Return a call of `namedtuple` as the class of `typing.NamedTuple` that it may become."""
    fields = re.findall(r"\w+", write.value(call.args[1]))
    given_defaults = getattr(keyword_argument(call, "defaults"), "elts", ())
    required_count = len(fields) - len(given_defaults)
    defaults = [""] * required_count + [write.value(value) for value in given_defaults]
    parameters = [str(Parameter(name=field, default=default)) for field, default in zip(fields, defaults, strict=False)]
    members = [symbol_at(node, "field", field) for field in fields]
    members.append(symbol_at(node, "function", "__init__", parameters=parameters, traits=[FROM_FIELDS]))
    return symbol_at(node, "class", name, members=members)


def record_traits(node: ast.ClassDef) -> list[str]:
    """Return what the decorator of a dataclass says about its instances."""
    decorator = _record_decorator(node)
    traits = []
    if last_name(decorator) == "frozen" or keyword_constant(decorator, "frozen") is True:
        traits.append("frozen")
    if keyword_constant(decorator, "order") is True:
        traits.append(ORDERED)
    return traits


def is_field_call(value: ast.expr | None) -> TypeGuard[ast.Call]:
    """Tell whether a value is the `field(...)` of dataclasses or attrs, or the `Field(...)` of pydantic."""
    return isinstance(value, ast.Call) and last_name(value).lower() == "field"


def _record_decorator(node: ast.ClassDef) -> ast.expr | None:
    for decorator in node.decorator_list:
        if last_name(decorator) in _RECORD_DECORATORS:
            return decorator
    return None


def _field_parameters(node: ast.ClassDef, write: ExpressionWriter) -> Iterator[str]:
    all_are_optional = keyword_constant(node, "total") is False
    for name, annotation, value in bindings(flatten(node.body)):
        qualifier = last_name(annotation)
        if qualifier == "KW_ONLY":
            yield "*"
            continue
        if not annotation or qualifier == "ClassVar" or keyword_constant(value, "init") is False:
            continue
        default = write.value(_field_default(value))
        if not default and (all_are_optional or qualifier == "NotRequired"):
            default = _MAY_BE_ABSENT
        yield str(Parameter(name=name, type=write.type(annotation), default=default))


def _field_default(value: ast.expr | None) -> ast.expr | None:
    if not is_field_call(value):
        return value
    default = keyword_argument(value, "default", "default_factory", "factory")
    if not default and value.args:
        return value.args[0]
    return default
