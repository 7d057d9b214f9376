"""Completing a Go type: its underlying type, the fields and methods that it has or promotes, and comparability."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import partial

from sayso.symbols.exact.types import map_types, with_meaning
from sayso.symbols.languages.go import standard
from sayso.symbols.languages.go.comparability import Comparability
from sayso.symbols.languages.go.declarations import is_exported
from sayso.symbols.languages.go.outline import ALIAS, EMBEDDED, ON_POINTER
from sayso.symbols.languages.go.resolving import TYPE_KINDS, Resolver, split_instance, substitute, type_parameters
from sayso.symbols.languages.go.spelling import full_name, home_of, qualified
from sayso.symbols.limits import TooComplex
from sayso.symbols.model import REQUIRED, Symbol

PROMOTED = "promoted"  # a literal cannot set such a field
SEALED = "sealed"
IMPLEMENTS = "implements"  # the meaning that lists the sealed interfaces of a type
EMBEDS = "embeds"  # the meaning that lists the project's interfaces in an interface

_BEHIND_POINTER = "behind-pointer"
_MAX_GENERATIONS = 100


class TypeCompleter:
    """Completes the types of one project."""

    def __init__(self, resolver: Resolver) -> None:
        self._resolver = resolver
        self._packages = resolver.packages
        self._methods: dict[str, dict[str, list[Symbol]]] = {}  # by package, then by the full name of the receiver
        self._comparability = Comparability(self._packages, self._body)
        self._bodies: dict[tuple[str, str], Symbol] = {}

    def complete(self, declaration: Symbol, arguments: Sequence[str] = ()) -> Symbol:
        """Return a type with its exported members. Its bases are the embedded types that are not in the project."""
        symbol = _filled(self._body(declaration), arguments)
        members, bases = self._selectable(symbol)
        public = [member for member in members if is_exported(member.name)]
        public = [member.without_trait(EMBEDDED).without_trait(_BEHIND_POINTER) for member in public]
        traits = []
        if symbol.kind == "interface" and len(public) < len(members):  # nobody outside can implement it
            public = [member.without_trait(REQUIRED) for member in public]
            traits = [SEALED]
        elif symbol.kind == "class":
            traits = self._comparability.of_fields(symbol).split()
            bases = [base for base in bases if base.startswith('"')]
        implemented = sorted(self._sealed_interfaces(symbol, members))
        if implemented and symbol.kind != "interface":
            symbol = with_meaning(symbol, IMPLEMENTS, " ".join(implemented))
        embedded = [split_instance(member.type)[0] for member in symbol.members if EMBEDDED in member.traits]
        own_embedded = sorted(name for name in embedded if self._packages.find(name))
        if own_embedded and symbol.kind == "interface":
            symbol = with_meaning(symbol, EMBEDS, " ".join(own_embedded))
        return symbol._replace(members=public, bases=sorted(set(bases)), traits=traits)

    def is_promoted(self, member: Symbol, owner: Symbol) -> bool:
        return all(member.position != own.position for own in self._body(owner).members)

    def _sealed_interfaces(self, symbol: Symbol, members: list[Symbol]) -> Iterator[str]:
        """Yield the exported interfaces of a type's package that it implements with the help of a private method."""
        names = {member.name for member in members if member.kind == "function"}
        if all(is_exported(name) for name in names):
            return
        for name, [declaration, *_] in self._packages.at(home_of(symbol)).declared.items():
            if declaration.kind == "interface" and is_exported(name):
                needed = {member.name for member in self._selectable(self._body(declaration))[0]}
                if needed <= names and not all(is_exported(method) for method in needed):
                    yield name

    def _body(self, declaration: Symbol) -> Symbol:
        """Return a type with the members that are written for it or for its underlying type."""
        key = (declaration.path, declaration.name)
        if key not in self._bodies:
            symbol = self._resolver.resolve(declaration)
            members = [self._resolver.resolve(member, type_parameters(symbol)) for member in symbol.members]
            symbol = self._bodies[key] = symbol._replace(members=members)
            underlying = self._instance(symbol.value, declaration)
            if underlying:
                members = [item for item in underlying.members if item.kind == "field" or REQUIRED in item.traits]
                symbol = symbol._replace(kind=underlying.kind, value=underlying.value)
            self._bodies[key] = symbol._replace(members=[*members, *self._own_methods(symbol)])
        return self._bodies[key]

    def _instance(self, type_text: str, user: Symbol) -> Symbol | None:
        """Return the body of a named type with its type arguments filled in, if it is known."""
        name, arguments = split_instance(type_text)
        if name in standard.INTERFACES:
            method = partial(Symbol, kind="function", traits=[REQUIRED], path=user.path, line=user.line, span=user.span)
            methods = [method(name=it[0], parameters=it[1], type=it[2]) for it in standard.INTERFACES[name]]
            return Symbol(name=name, kind="interface", members=methods)
        declaration = self._packages.find(name)
        if not declaration or declaration.kind not in TYPE_KINDS:
            return None
        return _filled(self._body(declaration), arguments)

    def _own_methods(self, owner: Symbol) -> Iterator[Symbol]:
        home = home_of(owner)
        if home not in self._methods:
            self._methods[home] = defaultdict(list)
            for note in self._packages.at(home).methods:
                receiver = self._packages.find(qualified(home, note.name))
                is_alias = receiver is not None and ALIAS in receiver.traits
                name = full_name(note)
                if receiver and is_alias:
                    name = self._resolver.resolve(receiver).value
                self._methods[home][name].append(note)
        for note in self._methods[home][full_name(owner)]:
            [method] = note.members
            # Each method names its type's parameters anew.
            renamed = dict(zip(note.generics, type_parameters(owner), strict=False))
            yield map_types(self._resolver.resolve(method, note.generics), partial(substitute, arguments=renamed))

    def _selectable(self, symbol: Symbol) -> tuple[list[Symbol], list[str]]:
        """Return the members that a selector reaches, where the shallowest wins, and the unseen embedded types."""
        is_interface = symbol.kind == "interface"
        selected: dict[str, list[Symbol]] = {}
        unseen = []
        visited = {full_name(symbol)}
        level = [list(symbol.members)]
        for _ in range(_MAX_GENERATIONS):
            selected = _select(level, is_interface=is_interface) | selected
            embedded = [member for members in level for member in members if EMBEDDED in member.traits]
            level = []
            for field in embedded:
                name, _arguments = split_instance(field.type.removeprefix("*"))
                body = self._instance(field.type.removeprefix("*"), field)
                if not body or (is_interface and body.kind != "interface"):
                    unseen.append(field.type.removeprefix("*"))
                elif name not in visited:
                    visited.add(name)
                    level.append(list(body.members) if is_interface else _promoted(body, field))
            if not level:
                return [member for members in selected.values() for member in members], unseen
        raise TooComplex(
            f"`{symbol.name}` in {symbol.path} is over the limit of {_MAX_GENERATIONS} generations of bases."
        )


def _filled(body: Symbol, arguments: Sequence[str]) -> Symbol:
    """Return a generic type with these arguments for its type parameters."""
    if not arguments:
        return body
    fill = partial(substitute, arguments=dict(zip(type_parameters(body), arguments, strict=False)))
    return map_types(body, fill)._replace(members=[map_types(member, fill) for member in body.members], generics=[])


def _select(level: list[list[Symbol]], *, is_interface: bool) -> dict[str, list[Symbol]]:
    """Return the members of the types at one depth by name. In a struct, a name that two types have is ambiguous."""
    selected: dict[str, list[Symbol]] = {}
    for members in level:
        own = defaultdict(list)
        for member in members:
            if not (is_interface and EMBEDDED in member.traits):
                own[member.name].append(member)
        for name, variants in own.items():
            is_ambiguous = name in selected and not is_interface
            selected[name] = [] if is_ambiguous else variants
    return selected


def _promoted(body: Symbol, field: Symbol) -> list[Symbol]:
    """Return the members of an embedded type as the struct that embeds it has them."""
    is_behind_pointer = field.type.startswith("*") or _BEHIND_POINTER in field.traits
    members = []
    for member in body.members:
        member = member.without_trait(REQUIRED)
        if body.kind == "interface" and EMBEDDED in member.traits:
            member = member._replace(name="_")  # it is no field, though its methods are promoted
        elif member.kind == "field":
            member = member.with_traits(PROMOTED)
        if is_behind_pointer:
            member = member.without_trait(ON_POINTER)
        if is_behind_pointer and EMBEDDED in member.traits:
            member = member.with_traits(_BEHIND_POINTER)
        members.append(member)
    return members
