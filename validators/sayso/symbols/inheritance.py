"""Completing a type with the members and bases that it inherits, or that other modules attach to it."""

import re
from collections import defaultdict
from typing import NamedTuple

from sayso.symbols.limits import TooComplex
from sayso.symbols.linking import IMPORT, UNKNOWN, Declaration, Linker
from sayso.symbols.model import FROM_FIELDS, IMPLICIT, Parameter, Symbol, parse_parameters

_KINDS_OF_TYPE = ("class", "interface", "enum", "type")
_MAX_GENERATIONS = 100
_TYPE_ARGUMENTS_START = re.compile(r"[<\[]")

# What is attached to the types of one unit, by the key of the type's module and the type's name.
_Attachments = dict[tuple[str, str], list[Declaration]]


class _Ancestor(NamedTuple):
    declaration: Declaration
    public_name: str  # with its type arguments; empty if callers cannot name it


class Inheritance:
    """Completes the types that one linker finds."""

    def __init__(self, linker: Linker) -> None:
        self.linker = linker
        self._language = linker.language
        self._attachments_by_unit: dict[str, _Attachments] = {}
        self._completed: dict[int, Symbol] = {}  # by the id of the symbol as it is declared
        self._kept_alive: list[Symbol] = []  # so that no other symbol gets one of those ids

    def complete(self, declaration: Declaration) -> Symbol:
        """Return a type with every member and base that it has, wherever they are written."""
        symbol = declaration.symbol
        if symbol.kind not in _KINDS_OF_TYPE:
            return symbol
        if id(symbol) not in self._completed:
            self._completed[id(symbol)] = self._complete(declaration)
            self._kept_alive.append(symbol)
        return self._completed[id(symbol)]

    def _complete(self, declaration: Declaration) -> Symbol:
        symbol = declaration.symbol
        owners, ancestors = self._lineage(declaration)
        overloads_by_name: dict[str, list[Symbol]] = {}
        for owner in owners:
            for name, overloads in self._members_by_name(owner, is_ancestor=owner is not declaration).items():
                if self._is_inherited_without_end(overloads[0], symbol, owner.symbol):
                    continue
                overloads_by_name[name] = self._inherit(overloads_by_name.get(name, []), overloads)

        members = [member for overloads in overloads_by_name.values() for member in overloads]
        if any(ancestor.declaration.symbol.kind == UNKNOWN for ancestor in ancestors):
            members.append(Symbol("*", UNKNOWN))
        bases = {ancestor.public_name for ancestor in ancestors if ancestor.public_name}
        return symbol._replace(members=members, bases=sorted(bases))

    def _is_inherited_without_end(self, member: Symbol, heir: Symbol, ancestor: Symbol) -> bool:
        """Tell whether a Java class would inherit itself or a sibling, from the class that it is nested in."""
        if self._language.name != "java" or heir is ancestor:
            return False
        return member.kind in _KINDS_OF_TYPE and _is_inside(heir, ancestor)

    def _lineage(self, declaration: Declaration) -> tuple[list[Declaration], list[_Ancestor]]:
        """Return a type and each of its ancestors once, and every base that one of those names.

        The first list is in the order of resolution: an ancestor that is shared comes after all of its heirs.
        """
        visited = set()
        finished = []
        ancestors = []

        def visit(heir: Declaration, generation: int) -> None:
            if generation > _MAX_GENERATIONS:
                name = f"`{declaration.symbol.name}` in {declaration.symbol.path}"
                raise TooComplex(f"{name} is over the limit of {_MAX_GENERATIONS} generations of bases.")
            visited.add(id(heir.symbol))
            for part in reversed(self._parts(heir)):
                for base in reversed(part.symbol.bases):
                    ancestor = self._resolve_base(base, part.key, heir.symbol)
                    ancestors.append(ancestor)
                    is_declared_here = ancestor.declaration.symbol.kind != IMPORT
                    if is_declared_here and id(ancestor.declaration.symbol) not in visited:
                        visit(ancestor.declaration, generation + 1)
            finished.append(heir)

        visit(declaration, generation=0)
        return finished[::-1], ancestors

    def _resolve_base(self, base: str, key: str, heir: Symbol) -> _Ancestor:
        base = base.removeprefix("*")  # Go may embed a pointer
        name = _TYPE_ARGUMENTS_START.split(base, maxsplit=1)[0]
        type_arguments = base.removeprefix(name)
        declaration = self.linker.resolve_first(key, name)
        if not declaration or declaration.symbol is heir:
            declaration = Declaration(key, Symbol(name.rpartition(".")[2], IMPORT))
        if not self._can_be_named(declaration):
            return _Ancestor(declaration, public_name="")
        short_name = declaration.symbol.name.rpartition("::")[2]
        return _Ancestor(declaration, public_name=short_name + type_arguments)

    def _can_be_named(self, declaration: Declaration) -> bool:
        if declaration.symbol.kind in (IMPORT, UNKNOWN):
            return True
        module = self.linker.module(declaration.key)
        return module is not None and declaration.symbol.name in module.exported.values()

    def _parts(self, declaration: Declaration) -> list[Declaration]:
        """Return the declaration of a type, and whatever is attached to it."""
        unit = self._language.unit(declaration.key)
        if unit not in self._attachments_by_unit:
            self._attachments_by_unit[unit] = self._find_attachments(unit)
        attached = self._attachments_by_unit[unit].get((declaration.key, declaration.symbol.name), [])
        return [declaration, *attached]

    def _find_attachments(self, unit: str) -> _Attachments:
        attachments = defaultdict(list)
        for key, module in self.linker.modules_of(unit):
            for attached in module.attached:
                owner = self.linker.resolve_first(key, attached.name)
                if owner:
                    attachments[owner.key, owner.symbol.name].append(Declaration(key, attached))
        return attachments

    def _members_by_name(self, owner: Declaration, *, is_ancestor: bool) -> dict[str, list[Symbol]]:
        members = defaultdict(list)
        for part in self._parts(owner):
            for member in part.symbol.members:
                if not is_ancestor or self._language.is_inherited(member):
                    members[member.name].append(member)
        return members

    def _inherit(self, own: list[Symbol], inherited: list[Symbol]) -> list[Symbol]:
        """Return the overloads of one name that a type has, given its own and those of an ancestor."""
        if not own or IMPLICIT in own[0].traits:
            return inherited
        if FROM_FIELDS in own[0].traits and FROM_FIELDS in inherited[0].traits:
            return [_with_inherited_fields(own[0], inherited[0])]
        if self._language.types_are_optional or own[0].parameters is None:
            return own
        overridden = {_parameter_types(member) for member in own}
        return own + [member for member in inherited if _parameter_types(member) not in overridden]


def _is_inside(inner: Symbol, outer: Symbol) -> bool:
    return any(member.position == inner.position or _is_inside(inner, member) for member in outer.members)


def _with_inherited_fields(constructor: Symbol, inherited: Symbol) -> Symbol:
    """Return a constructor that takes its base's fields first. A field that is declared again keeps its place."""
    fields = {}
    for function in (inherited, constructor):
        for text in function.parameters or ():
            fields[Parameter.parse(text).name] = text
    return constructor._replace(parameters=list(fields.values()))


def _parameter_types(function: Symbol) -> tuple[str, ...]:
    return tuple(parameter.type for parameter in parse_parameters(function.parameters))
