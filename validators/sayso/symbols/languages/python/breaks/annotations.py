"""Whether the values of one annotation fit another, as far as that shows without a type checker."""

import ast
import re
from collections.abc import Collection
from typing import NamedTuple

from sayso.symbols.compatibility.verdicts import Verdict
from sayso.symbols.languages.python.breaks.classes import Classes
from sayso.symbols.languages.python.standard import is_abstract, library_ancestors

# How type variables are named, for those that come from another module: `T`, `KT`, `T2`, `T_co`, `ItemT`.
_TYPE_VARIABLE_NAME = re.compile(r"[A-Z]T?\d?|\w+_(?:co|contra)|\w*[a-z]T|AnyStr")
_SPELT_OUT = {"BinaryIO": "IO[bytes]", "TextIO": "IO[str]", "Text": "str", "LiteralString": "str"}
_MEANS_BOOL = ("TypeGuard", "TypeIs")
_PLAIN_TYPES = {"str", "bytes", "int", "float", "bool", "None"}
_HAS_NO_VALUES = ("NoReturn", "Never")
_ARGUMENT_LIST = "[]"  # the name of the first argument of `Callable`


class _Type(NamedTuple):
    """One option of a union."""

    name: str
    arguments: tuple["_Union", ...] = ()
    literal: str = ""  # the one value that it has, if it is a `Literal`


_Union = frozenset[_Type]

_NONE = _Type("None")
_ELLIPSIS = frozenset([_Type("...")])


class AnnotationComparison:
    """Compares the annotations in two versions of one declaration, which uses these type variables.

    `runs_as_before` says that nothing but its signature was edited.
    """

    def __init__(self, old: Classes, new: Classes, type_variables: Collection[str], *, runs_as_before: bool) -> None:
        self._runs_as_before = runs_as_before
        self._old = old
        self._new = new
        self._type_variables = type_variables

    def takes_as_much(self, old: str, new: str) -> Verdict:
        """Tell whether every value of the old type is one of the new, as a parameter needs."""
        return self._fit(old, new, narrow_is_old=True)

    def gives_no_more(self, old: str, new: str) -> Verdict:
        """Tell whether every value of the new type is one of the old, as a result needs."""
        return self._fit(new, old, narrow_is_old=False)

    def _fit(self, narrow: str, wide: str, *, narrow_is_old: bool) -> Verdict:
        if narrow == wide:
            return Verdict.YES
        fit = self._union_fit(_parse(narrow), _parse(wide), narrow_is_old=narrow_is_old)
        # Over the same code, a new annotation mostly corrects a wrong one. Plain types are seldom wrong.
        is_plain = outer_names(narrow) | outer_names(wide) <= _PLAIN_TYPES
        if self._runs_as_before and not is_plain:
            return max(fit, Verdict.MAYBE)
        return fit

    def _union_fit(self, narrow: _Union, wide: _Union, *, narrow_is_old: bool) -> Verdict:
        fit = Verdict.YES
        for option in narrow - wide:
            best = max(self._option_fit(option, other, narrow_is_old=narrow_is_old) for other in wide)
            # An alias may hide a `None`, but nobody writes one more beside such an alias.
            if best is Verdict.MAYBE and option == _NONE and (wide < narrow or len(narrow) == 1):
                best = Verdict.NO
            fit = min(fit, best)
        return fit

    def _option_fit(self, narrow: _Type, wide: _Type, *, narrow_is_old: bool) -> Verdict:
        if "Any" in (narrow.name, wide.name) or wide.name == "object" or narrow.name in _HAS_NO_VALUES:
            return Verdict.YES
        old, new = (narrow, wide) if narrow_is_old else (wide, narrow)
        if self._is_type_variable(new.name) or (new.name == "Self" and self._is_type_variable(old.name)):
            return Verdict.YES
        if self._is_type_variable(old.name):
            return Verdict.MAYBE
        if self._is_respelt(old.name, new.name):
            return Verdict.YES
        if wide.literal:
            return self._literal_fit(narrow, wide)
        if self._new.declared_name(wide.name) in self._new.ancestors(narrow.name):
            return self._arguments_fit(narrow, wide, narrow_is_old=narrow_is_old)
        return Verdict.NO if self._conflict(narrow.name, wide.name) else Verdict.MAYBE

    def _is_type_variable(self, name: str) -> bool:
        if name in self._type_variables:
            return True
        is_class = self._old.is_own(name) or self._new.is_own(name) or library_ancestors(name)
        return not is_class and bool(_TYPE_VARIABLE_NAME.fullmatch(name))

    def _is_respelt(self, old: str, new: str) -> bool:
        """Tell whether a class has become `Self` or the reverse, or has lost its name, which is reported by itself."""
        if self._new.is_of_library(new):
            return False
        if "Self" in (old, new):
            return not self._old.is_of_library(old)
        return self._old.is_own(old) and not self._new.is_own(old)

    def _literal_fit(self, narrow: _Type, wide: _Type) -> Verdict:
        if narrow.literal or (narrow.name != wide.name and self._new.is_known(narrow.name)):
            return Verdict.NO
        return Verdict.MAYBE  # a list of the values that were always meant

    def _conflict(self, narrow: str, wide: str) -> bool:
        """Tell whether a class that does not inherit from another is sure not to pass for it."""
        if not self._new.is_known(narrow) or not self._new.is_known(wide):
            return False
        if not is_abstract(wide):
            return True
        return not is_abstract(narrow) and not self._new.is_own(narrow)

    def _arguments_fit(self, narrow: _Type, wide: _Type, *, narrow_is_old: bool) -> Verdict:
        if not narrow.arguments or not wide.arguments:  # those that are left out are `Any`
            return Verdict.YES
        if narrow.name == "Callable":
            takes = self._argument_fit(wide.arguments[0], narrow.arguments[0], narrow_is_old=not narrow_is_old)
            gives = self._argument_fit(narrow.arguments[-1], wide.arguments[-1], narrow_is_old=narrow_is_old)
            return max(Verdict.MAYBE, min(takes, gives))
        pairs = list(zip(narrow.arguments, wide.arguments, strict=False))
        if narrow.name == "tuple" and (wide.name != "tuple" or _ELLIPSIS in wide.arguments):
            pairs = [(item, wide.arguments[0]) for item in narrow.arguments]
        elif narrow.name == "tuple" and _ELLIPSIS in narrow.arguments:
            return Verdict.MAYBE
        elif narrow.name in ("tuple", _ARGUMENT_LIST) and len(narrow.arguments) != len(wide.arguments):
            return Verdict.NO
        return min(self._argument_fit(*pair, narrow_is_old=narrow_is_old) for pair in pairs)

    def _argument_fit(self, narrow: _Union, wide: _Union, *, narrow_is_old: bool) -> Verdict:
        """Compare two type arguments. Their variance is not known, so they conflict only if they share no value."""
        if _ELLIPSIS in (narrow, wide):
            return Verdict.YES
        fit = self._union_fit(narrow, wide, narrow_is_old=narrow_is_old)
        if fit is not Verdict.NO:
            return fit
        if narrow & wide or self._union_fit(wide, narrow, narrow_is_old=not narrow_is_old) is not Verdict.NO:
            return Verdict.MAYBE
        return Verdict.NO


def outer_names(annotation: str) -> set[str]:
    """Return the name of each option of an annotation, without its arguments."""
    return {option.name for option in _parse(annotation)}


def _parse(annotation: str) -> _Union:
    try:
        return _union(ast.parse(annotation.strip() or "Any", mode="eval").body)
    except (SyntaxError, ValueError, MemoryError, RecursionError):
        return frozenset([_Type(annotation)])


def _union(node: ast.expr) -> _Union:
    match node:
        case ast.BinOp(left=left, op=ast.BitOr(), right=right):
            return _union(left) | _union(right)
        case ast.Constant(value=str(quoted)):
            return _parse(quoted)
        case ast.Name(id=name) if name in _SPELT_OUT:
            return _parse(_SPELT_OUT[name])
        case ast.Subscript(value=ast.Name(id=name)) if name in _MEANS_BOOL:
            return _parse("bool")
        case ast.Subscript(value=ast.Name(id="Literal"), slice=value):
            return frozenset([_literal(value)])
        case ast.Subscript(value=ast.Name(id=name), slice=ast.Tuple(elts=arguments)):
            return frozenset([_Type(name, tuple(map(_union, arguments)))])
        case ast.Subscript(value=ast.Name(id=name), slice=argument):
            return frozenset([_Type(name, (_union(argument),))])
        case ast.Subscript(value=generic_alias):  # it is spelt out, and its own arguments are still variables
            return _union(generic_alias)
        case ast.List(elts=arguments):
            return frozenset([_Type(_ARGUMENT_LIST, tuple(map(_union, arguments)))])
    return frozenset([_Type(ast.unparse(node))])


def _literal(value: ast.expr) -> _Type:
    match value:
        case ast.Constant(value=None):
            return _NONE
        case ast.Constant(value=constant) | ast.UnaryOp(operand=ast.Constant(value=constant)):
            return _Type(type(constant).__name__, literal=ast.unparse(value))
        case ast.Attribute(value=ast.Name(id=enum)):
            return _Type(enum, literal=ast.unparse(value))
    return _Type("Any")
