"""Completing a Java class with what it inherits, as its users see it."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple

from sayso.symbols.exact.types import map_types, with_meaning
from sayso.symbols.languages.java import standard
from sayso.symbols.languages.java.classes import TYPE_KINDS, Class, Classes
from sayso.symbols.languages.java.constants import Constants
from sayso.symbols.languages.java.declarations import CONSTRUCTOR
from sayso.symbols.languages.java.outline import HIDDEN, OVERRIDE, THROWS
from sayso.symbols.languages.java.spelling import (
    bounds_of,
    erasure,
    parameter_types,
    raw_name,
    substitute,
    type_arguments,
    type_parameters,
)
from sayso.symbols.limits import TooComplex
from sayso.symbols.model import IMPLICIT, REQUIRED, Symbol

CLOSED = "closed"  # the trait of a type that no user can extend or implement
UNSEEN = "unseen"  # the meaning that names a base which is not in the project
MAY_THROW = "may throw "  # an exception of a dependency, which may be unchecked

_MAX_GENERATIONS = 100
_MAX_TYPE_LENGTH = 200_000


class _Ancestor(NamedTuple):
    type: str  # with the arguments that it has in the heir
    found: Class | None
    arguments: dict[str, str]


class ClassCompleter:
    """Completes the classes of one project."""

    def __init__(self, classes: Classes, can_be_named: Callable[[Class], bool]) -> None:
        self._classes = classes
        self._can_be_named = can_be_named
        self._constants = Constants(classes)
        self._members: dict[object, list[Symbol]] = {}

    def complete(self, heir: Class) -> Symbol:
        """Return a class with its visible fields and methods, and with each of its bases that users can name."""
        symbol = map_types(heir.symbol, partial(self._classes.qualify, place=heir))
        ancestors = self._ancestors(heir)
        members = self._with_inherited(heir, ancestors)
        if _is_closed(symbol):
            symbol = symbol.with_traits(CLOSED)
            members = [member.without_trait(REQUIRED) for member in members if "protected" not in member.traits]
        elif "abstract" in symbol.traits:  # only its heirs can call a constructor anyway
            members = [it.without_trait("protected") if it.name == CONSTRUCTOR else it for it in members]
        if any(address.startswith("lombok") for address in self._classes.all_imports(heir)):
            symbol = with_meaning(symbol, "generator", "Lombok")
        for ancestor in ancestors:
            if not ancestor.found:
                symbol = with_meaning(symbol, UNSEEN, raw_name(ancestor.type))
        bases = {ancestor.type for ancestor in ancestors if not ancestor.found or self._can_be_named(ancestor.found)}
        return symbol._replace(members=members, bases=sorted(bases - {"Object", "java.lang.Object"}))

    def _ancestors(self, heir: Class) -> list[_Ancestor]:
        """Return each ancestor once. Classes come before interfaces, and an heir before its bases."""
        visited = {heir.name}
        finished = []

        def visit(current: Class, arguments: dict[str, str], generation: int) -> None:
            if generation > _MAX_GENERATIONS:
                name = f"`{heir.symbol.name}` in {heir.symbol.path}"
                raise TooComplex(f"{name} is over the limit of {_MAX_GENERATIONS} generations of bases.")
            for written in reversed(current.symbol.bases):
                base = substitute(self._classes.qualify(written, current), arguments)
                if len(base) > _MAX_TYPE_LENGTH:
                    raise TooComplex(
                        f"A base in {heir.symbol.path} is over the limit of {_MAX_TYPE_LENGTH:,} characters."
                    )
                if raw_name(base) in visited:
                    continue
                visited.add(raw_name(base))
                found = self._classes.find_from(raw_name(base), current)
                ancestor = _Ancestor(type=base, found=found, arguments=_arguments(found, base))
                if found:
                    visit(found, ancestor.arguments, generation + 1)
                finished.append(ancestor)

        visit(heir, {}, generation=0)
        finished.reverse()
        return sorted(finished, key=lambda it: it.found is None or it.found.symbol.kind == "interface")

    def _with_inherited(self, heir: Class, ancestors: list[_Ancestor]) -> list[Symbol]:
        around = [place.symbol for place in reversed(heir.outwards())]
        bounds = bounds_of([map_types(it, partial(self._classes.qualify, place=heir)) for it in around])
        versions: dict[object, list[Symbol]] = {}  # of each member, the nearest first
        for member in [*self._own_members(heir), *self._inherited(ancestors)]:
            versions.setdefault(_overriding_key(member, bounds), []).append(member)

        has_unseen_base = any(
            not ancestor.found and standard.simple_name(ancestor.type) not in standard.MARKER_INTERFACES
            for ancestor in ancestors
        )
        members = []
        for key, (nearest, *overridden) in versions.items():
            original = [nearest, *overridden][-1]
            is_declared_elsewhere = has_unseen_base and OVERRIDE in original.traits and not self._narrows(nearest)
            if key in standard.OBJECT_METHODS or is_declared_elsewhere:
                nearest = nearest.with_traits(IMPLICIT)
            members.append(nearest.without_trait(OVERRIDE))
            # The compiler keeps a method for each result type that an override narrows.
            bridges = {it.type: it for it in overridden if it.kind == "function"}
            for bridge in bridges.values():
                if _erased_result(bridge, bounds) != _erased_result(nearest, bounds):
                    members.append(bridge.without_trait(OVERRIDE).without_trait(REQUIRED).with_traits(IMPLICIT))
        return members

    def _narrows(self, override: Symbol) -> bool:
        """Tell whether an override offers more than a method of a dependency can."""
        return override.name == "clone" or self._classes.find(raw_name(override.type)) is not None

    def _inherited(self, ancestors: list[_Ancestor]) -> Iterator[Symbol]:
        for _, found, arguments in ancestors:
            if not found:
                continue
            for member in self._own_members(found):
                is_interface_utility = found.symbol.kind == "interface" and member.kind == "function"
                if member.name == CONSTRUCTOR or (is_interface_utility and "static" in member.traits):
                    continue
                unhidden = {name: it for name, it in arguments.items() if name not in type_parameters(member)}
                if unhidden:
                    yield map_types(member, partial(substitute, arguments=unhidden))
                else:
                    yield member

    def _own_members(self, owner: Class) -> list[Symbol]:
        if owner.symbol.position not in self._members:
            members = [member for member in owner.symbol.members if member.kind not in TYPE_KINDS]
            visible = [member for member in members if HIDDEN not in member.traits]
            self._members[owner.symbol.position] = [self._resolve(member, owner) for member in visible]
        return self._members[owner.symbol.position]

    def _resolve(self, member: Symbol, owner: Class) -> Symbol:
        if member.kind == "field":
            member = member._replace(value=self._constants.value_of(member, owner))
        elif member.value:
            member = member._replace(value=self._constants.default_of(member, owner))
        qualify = partial(self._classes.qualify, place=owner, member=member)
        thrown = [qualify(trait.removeprefix(THROWS)) for trait in member.traits if trait.startswith(THROWS)]
        traits = [trait for trait in member.traits if not trait.startswith(THROWS)]
        return map_types(member, qualify)._replace(traits=[*traits, *sorted(self._checked(thrown, owner))])

    def _checked(self, thrown: list[str], place: Class) -> Iterator[str]:
        """Yield a trait for each exception that callers have to catch, and that no other one covers."""
        simple_names = {standard.simple_name(name) for name in thrown}
        for name in thrown:
            found = self._classes.find_from(name, place)
            lineage = [name]
            if found:
                lineage += [ancestor.type for ancestor in self._ancestors(found)]
            lineage += [supertype for known in lineage for supertype in standard.known_supertypes(known)]
            simple, *supertypes = map(standard.simple_name, lineage)
            unseen = [known for known in lineage if not self._classes.find_from(raw_name(known), place)]
            is_unchecked = any(standard.UNCHECKED_EXCEPTION.fullmatch(standard.simple_name(it)) for it in unseen)
            if is_unchecked or not simple_names.isdisjoint(set(supertypes) - {simple}):
                continue
            yield (THROWS if all(map(standard.is_standard, unseen)) else MAY_THROW) + simple


def _is_closed(symbol: Symbol) -> bool:
    if symbol.kind == "enum" or "final" in symbol.traits or "sealed" in symbol.traits:
        return True
    constructors = [member for member in symbol.members if member.name == CONSTRUCTOR]
    return symbol.kind == "class" and all(HIDDEN in constructor.traits for constructor in constructors)


def _arguments(base: Class | None, type_text: str) -> dict[str, str]:
    """Return what each type parameter of a base stands for. In a raw type, that is its erasure."""
    if not base:
        return {}
    names = type_parameters(base.symbol)
    given = type_arguments(type_text) or [erasure(name, bounds_of([base.symbol])) for name in names]
    return dict(zip(names, given, strict=False))


def _overriding_key(member: Symbol, bounds: dict[str, str]) -> object:
    if member.kind != "function":
        return member.name
    bounds = bounds | bounds_of([member])
    return member.name, tuple(standard.simple_name(erasure(it, bounds)) for it in parameter_types(member))


def _erased_result(method: Symbol, bounds: dict[str, str]) -> str:
    return standard.simple_name(erasure(method.type, bounds | bounds_of([method])))
