"""A type as a tree."""

from collections.abc import Iterator, Mapping
from enum import IntEnum, auto
from functools import cached_property
from typing import ClassVar
from weakref import WeakValueDictionary


class Kind(IntEnum):
    """What a type is. A comment says what its parts are."""

    KEYWORD = auto()
    LITERAL = auto()
    REFERENCE = auto()  # its type arguments
    VARIABLE = auto()  # its bound
    INFERRED = auto()  # the bound and the default of a type parameter that the other version lacks
    UNION = auto()
    INTERSECTION = auto()
    TUPLE = auto()
    OBJECT = auto()  # members
    MEMBER = auto()  # its type
    FUNCTION = auto()  # its type parameters, its parameters and its result
    GENERIC = auto()  # the bound and the default of a type parameter
    LIST = auto()
    OPTIONAL = auto()  # the type of a member, a parameter or an item that may be left out
    REST = auto()  # the array that takes the remaining arguments or items
    COMPUTED = auto()  # the operands of an operator, such as `keyof` or a condition


class Type:
    """A type, or a part of one.

    Equal types are one object. Aliases can make a tree exponentially large, but never the number of its objects.
    """

    _instances: ClassVar["WeakValueDictionary[tuple[object, ...], Type]"] = WeakValueDictionary()

    kind: Kind
    name: str
    parts: tuple["Type", ...]
    is_old: bool  # of a reference, an object or `any`, whether the old version of the code wrote it

    def __new__(cls, kind: Kind, name: str = "", parts: tuple["Type", ...] = (), *, is_old: bool = False) -> "Type":
        key = (kind, name, parts, is_old)
        instance = cls._instances.get(key)
        if instance is None:
            instance = cls._instances[key] = super().__new__(cls)
            instance.kind, instance.name, instance.parts, instance.is_old = key
        return instance

    def named(self, name: str) -> "Type":
        return Type(self.kind, name, self.parts, is_old=self.is_old)

    def with_parts(self, *parts: "Type") -> "Type":
        return Type(self.kind, self.name, parts, is_old=self.is_old)

    @cached_property
    def referenced_names(self) -> frozenset[str]:
        own = [self.name] if self.kind is Kind.REFERENCE else []
        return frozenset(own).union(*(part.referenced_names for part in self.parts))

    def substituted(self, types: Mapping[str, "Type"]) -> "Type":
        """Return the type with others in the place of these names."""
        return self._substituted(types, done={})

    def _substituted(self, types: Mapping[str, "Type"], done: dict["Type", "Type"]) -> "Type":
        if self.referenced_names.isdisjoint(types):
            return self
        if self.kind is Kind.REFERENCE and self.name in types:
            return types[self.name]
        shadowed = set()
        if self.kind is Kind.FUNCTION:
            shadowed = {generic.name for generic in self.parts[0].parts}
        if not shadowed.isdisjoint(types):
            return self.substituted({name: each for name, each in types.items() if name not in shadowed})
        if self not in done:
            done[self] = self.with_parts(*(part._substituted(types, done) for part in self.parts))
        return done[self]

    def walk(self) -> Iterator["Type"]:
        pending = [self]
        while pending:
            current = pending.pop()
            yield current
            pending += reversed(current.parts)


def keyword(name: str) -> Type:
    return Type(Kind.KEYWORD, name)


def union(*options: Type) -> Type:
    return options[0] if len(options) == 1 else Type(Kind.UNION, parts=options)


def unwrapped(item: Type) -> Type:
    """Return the type of something that may be optional."""
    return item.parts[0] if item.kind is Kind.OPTIONAL else item


UNSTATED = keyword("")
UNDEFINED = keyword("undefined")

# The names of the members that have none.
CALL = "()"
CONSTRUCT = "new"
INDEX = "[]"
