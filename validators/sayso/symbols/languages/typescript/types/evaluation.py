"""Working out what a type stands for, as far as its names and the common operators allow."""

import itertools
import math
from collections.abc import Sequence

from sayso.symbols.languages.typescript.types.builtins import ALIASES
from sayso.symbols.languages.typescript.types.definitions import Names
from sayso.symbols.languages.typescript.types.parsing import parse_type
from sayso.symbols.languages.typescript.types.tree import CALL, INDEX, UNDEFINED, Kind, Type, keyword, union, unwrapped

_MAX_ALIASES = 40  # in a row, or inside one another's unions
_MAX_TYPES = 20_000
_MAX_COMBINATIONS = 64  # of the unions in an intersection
_PLAIN_KINDS = (Kind.LITERAL, Kind.OBJECT, Kind.FUNCTION, Kind.TUPLE, Kind.VARIABLE)
_BOOLEANS = [Type(Kind.LITERAL, "true"), Type(Kind.LITERAL, "false")]
_MEMBER_OPERATORS = ("Partial", "Required", "Pick", "Omit")
_OPERATORS = (
    *(*_MEMBER_OPERATORS, "Record", "NonNullable", "Exclude", "Extract", "ReturnType", "Parameters", "Awaited"),
    *("InstanceType", "ConstructorParameters", "Lowercase", "Uppercase", "Capitalize", "Uncapitalize"),
)


class Evaluator:
    """Evaluates the types of two versions. What it cannot work out, it returns as it is."""

    def __init__(self, old: Names, new: Names) -> None:
        self._old = old
        self._new = new
        self._evaluated: dict[Type, Type] = {}
        self._unfolded: dict[Type, Type] = {}
        self._depth = 0

    def names_of(self, reference: Type) -> Names:
        return self._old if reference.is_old else self._new

    def unfolded(self, type_: Type) -> Type:
        """Return what a name stands for, without going any further."""
        if type_.kind is not Kind.REFERENCE:
            return type_
        definition = self.names_of(type_).definition(type_.name)
        if not definition:
            return type_
        if type_ not in self._unfolded:
            self._unfolded[type_] = definition.applied_to(type_.parts, is_old=type_.is_old)
        return self._unfolded[type_]

    def evaluated(self, type_: Type) -> Type:
        """Return a type whose outermost layer is spelt out."""
        if type_.kind in _PLAIN_KINDS:
            return type_
        if type_ not in self._evaluated and self._depth < _MAX_ALIASES and len(self._evaluated) < _MAX_TYPES:
            self._evaluated[type_] = type_  # an alias may lead back to itself
            self._depth += 1
            self._evaluated[type_] = self._evaluate(type_)
            self._depth -= 1
        return self._evaluated.get(type_) or Type(Kind.COMPUTED, "unevaluated", (type_,))

    def options(self, type_: Type) -> list[Type]:
        """Return the types that a union is made of, each evaluated."""
        type_ = self.evaluated(type_)
        return list(type_.parts) if type_.kind is Kind.UNION else [type_]

    def signatures(self, type_: Type) -> list[Type]:
        """Return the ways in which a value of a type can be called."""
        members = as_object(self.evaluated(type_)).parts
        return [member for member in members if member.kind is Kind.MEMBER and member.name == CALL]

    def _evaluate(self, type_: Type) -> Type:
        match type_.kind:
            case Kind.KEYWORD if type_.name == "boolean":
                return union(*_BOOLEANS)
            case Kind.KEYWORD if type_.name == "never":
                return union()
            case Kind.UNION:
                return union(*dict.fromkeys(option for part in type_.parts for option in self.options(part)))
            case Kind.INTERSECTION:
                return self._intersection(type_)
            case Kind.REFERENCE:
                unfolded = self.unfolded(type_)
                if unfolded is type_:
                    unfolded = self._utility(type_)
                return self.evaluated(unfolded)
            case Kind.COMPUTED:
                return self.evaluated(self._operator(type_))
        return type_

    def _intersection(self, intersection: Type) -> Type:
        choices = [self.options(part) for part in intersection.parts]
        if math.prod(len(options) for options in choices) > _MAX_COMBINATIONS:
            return Type(Kind.COMPUTED, "&", intersection.parts)
        return union(*(_merged(combination) for combination in itertools.product(*choices)))

    def _utility(self, reference: Type) -> Type:
        match reference.name, reference.parts:
            case name, () if name in ALIASES:
                return parse_type(ALIASES[name])
            case "Readonly" | "NoInfer", (inner,):
                return inner
            case "NonNullable", (inner,) if not any(is_opaque(option) for option in self.options(inner)):
                return union(*(option for option in self.options(inner) if option.name not in ("null", "undefined")))
            case "Exclude" | "Extract", (inner, named) if self._keys(inner) and self._keys(named):
                keeps_named = reference.name == "Extract"
                return union(*(key for key in self.options(inner) if (key in self.options(named)) == keeps_named))
            case "Record", (keys, value):
                return self._record(reference, keys, value)
            case "ReturnType", (function,) if self.evaluated(function).kind is Kind.FUNCTION:
                return self.evaluated(function).parts[2]
            case name, (inner, *keys) if name in _MEMBER_OPERATORS and self.evaluated(inner).kind is Kind.OBJECT:
                return self._with_changed_members(reference, self.evaluated(inner), keys)
        return reference

    def _record(self, reference: Type, keys: Type, value: Type) -> Type:
        names = self._keys(keys)
        if names:
            members = tuple(Type(Kind.MEMBER, name, (value,)) for name in names)
        elif keyword("string") in self.options(keys):
            members = (Type(Kind.MEMBER, INDEX, (Type(Kind.OPTIONAL, parts=(value,)),)),)
        else:
            return reference
        return Type(Kind.OBJECT, parts=members, is_old=reference.is_old)

    def _with_changed_members(self, reference: Type, inner: Type, keys: list[Type]) -> Type:
        names = self._keys(union(*keys))
        if keys and not names:
            return reference
        members = []
        for member in inner.parts:
            declared = member.parts[0]
            if reference.name == "Partial":
                declared = Type(Kind.OPTIONAL, parts=(unwrapped(declared),))
            elif reference.name == "Required":
                declared = unwrapped(declared)
            elif (member.name in names) != (reference.name == "Pick"):
                continue
            members.append(member.with_parts(declared))
        return Type(Kind.OBJECT, parts=tuple(members), is_old=reference.is_old)

    def _operator(self, computed: Type) -> Type:
        operator = computed.name.partition(" ")[0]
        if operator not in ("index_type_query", "lookup_type") or not computed.parts:
            return computed
        inner = self.evaluated(computed.parts[0])
        if operator == "index_type_query":
            if inner.kind is Kind.OBJECT and all(member.name != INDEX for member in inner.parts):
                return union(*(Type(Kind.LITERAL, f'"{member.name}"') for member in inner.parts))
            return computed
        key = computed.parts[-1]
        if key == keyword("number") and (inner.kind is Kind.TUPLE or inner.name in ("Array", "ReadonlyArray")):
            return union(*inner.parts)
        names = self._keys(key)
        found = [member.parts[0] for member in inner.parts if member.kind is Kind.MEMBER and member.name in names]
        if not found or len(found) != len(names):
            return computed
        return union(*(or_undefined(declared) for declared in found))

    def _keys(self, keys: Type) -> list[str]:
        """Return the names in a union of literals, and none for any other type."""
        options = self.options(keys)
        if any(option.kind is not Kind.LITERAL for option in options):
            return []
        return [option.name.strip('"') for option in options]


def or_undefined(item: Type) -> Type:
    """Return the values of a member or a parameter, which include `undefined` if it is optional."""
    return union(item.parts[0], UNDEFINED) if item.kind is Kind.OPTIONAL else item


def is_opaque(evaluated: Type) -> bool:
    """Tell whether a type is the result of an operation that could not be worked out."""
    if evaluated.kind is Kind.REFERENCE:
        return evaluated.name in _OPERATORS or evaluated.name.startswith("typeof")
    return evaluated.kind is Kind.COMPUTED


def as_object(evaluated: Type) -> Type:
    """Return a function as the object that has it for its call signature."""
    if evaluated.kind is not Kind.FUNCTION:
        return evaluated
    return Type(Kind.OBJECT, parts=(Type(Kind.MEMBER, CALL, (evaluated,)),))


def _merged(types: Sequence[Type]) -> Type:
    """Return the intersection of evaluated types, in which all the objects and functions are one."""
    parts: list[Type] = []
    for type_ in types:
        parts += type_.parts if type_.kind is Kind.INTERSECTION else [type_]
    objects = [as_object(part) for part in parts if part.kind in (Kind.OBJECT, Kind.FUNCTION)]
    others = [part for part in parts if part.kind not in (Kind.OBJECT, Kind.FUNCTION)]
    if objects:
        members = tuple(member for part in objects for member in part.parts)
        others.insert(0, Type(Kind.OBJECT, parts=members, is_old=any(part.is_old for part in objects)))
    if len(others) == 1:
        return others[0]
    return Type(Kind.INTERSECTION, parts=tuple(others))
