"""All the members of a class, an interface or an alias, however its type is put together."""

import re
from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from sayso.base.errors import ParseError
from sayso.symbols.inheritance import Inheritance
from sayso.symbols.languages.typescript.types.parsing import parse_type
from sayso.symbols.languages.typescript.types.spelling import KINDS_OF_TYPE, index_key, split_type
from sayso.symbols.languages.typescript.types.tree import Kind
from sayso.symbols.linking import IMPORT, UNKNOWN, Declaration, Linker
from sayso.symbols.model import IMPLICIT, REQUIRED, Position, Symbol, parse_parameters

_TYPE_NAME = re.compile(r"(?<![\w$.\"])[A-Za-z_$][\w$]*")
_APPLIED_NAME = re.compile(r"(?P<name>[\w$.]+)(?:<(?P<arguments>.*)>)?")
_MEMBER_OPERATORS = ("Partial", "Required", "Readonly", "Pick", "Omit")


class _Parts(NamedTuple):
    """What a type contributes to one that is built on it."""

    members: list[Symbol]
    bases: list[str]  # those that callers can name, and those that cannot be looked into


class Members(Inheritance):
    """Completes types with what `extends`, `&`, `Omit` and the like bring in. An alias of a shape is an interface."""

    def __init__(self, linker: Linker) -> None:
        super().__init__(linker)
        # A member's text may hold type arguments that these other files wrote.
        self.argument_files: dict[Position, list[str]] = defaultdict(list)
        self._symbols: dict[tuple[Position, str], Symbol] = {}

    def complete(self, declaration: Declaration) -> Symbol:
        symbol = declaration.symbol
        if symbol.kind not in ("class", "interface", "type"):
            return symbol
        identity = (symbol.position, symbol.name)
        if identity not in self._symbols:
            self._symbols[identity] = symbol  # a type may lead back to itself
            self._symbols[identity] = self._completed_type(symbol)
        return self._symbols[identity]._replace(traits=symbol.traits)

    def _completed_type(self, symbol: Symbol) -> Symbol:
        if symbol.kind == "type":
            parts = self._parts_of(symbol.value, symbol)
            if all(IMPLICIT in member.traits for member in parts.members):
                return symbol
            return symbol._replace(kind="interface", value="", members=parts.members, bases=parts.bases)
        members = list(symbol.members)
        bases: list[str] = []
        for base in symbol.bases:
            parts = self._parts_of(base, symbol)
            known = {member.name for member in members}
            members += [member for member in parts.members if member.name not in known]
            bases += parts.bases
        return symbol._replace(members=members, bases=sorted(set(bases)))

    def _parts_of(self, text: str, heir: Symbol) -> _Parts:
        kind = parse_type(text).kind
        applied = _APPLIED_NAME.fullmatch(text)
        if kind is Kind.INTERSECTION and len(split_type(text, "&")) > 1:
            each = [self._parts_of(part, heir) for part in split_type(text, "&") if part]
            members = [member for parts in each for member in parts.members]
            return _Parts(members=members, bases=[base for parts in each for base in parts.bases])
        if kind is Kind.OBJECT and text.startswith("{"):
            return self._written_parts(text, heir)
        if kind is Kind.REFERENCE and applied:
            arguments = split_type(applied["arguments"], ", ") if applied["arguments"] else []
            return self._named_parts(applied["name"], arguments, heir) or _unseen(text)
        return _unseen(text)

    def _written_parts(self, text: str, heir: Symbol) -> _Parts:
        try:
            [interface] = self.linker.language.read(f"interface T {text}".encode(), "shape.ts").declared
        except (ParseError, ValueError):
            return _unseen(text)
        members = [
            member._replace(span=[*heir.span, *member.span], path=heir.path, line=heir.line)
            for member in interface.members
        ]
        return _Parts(members=members, bases=[])

    def _named_parts(self, name: str, arguments: list[str], heir: Symbol) -> _Parts | None:
        if any(name == parameter.name for parameter in parse_parameters(heir.generics)):
            return None
        declarations = resolve_in_file(self.linker, heir.path, name)
        if not declarations and name in _MEMBER_OPERATORS and arguments:
            return self._changed_parts(name, arguments, heir)
        if any(declaration.symbol.kind == UNKNOWN for declaration in declarations):
            return _Parts(members=[Symbol("*", UNKNOWN)], bases=[])
        types = [self.complete(each) for each in declarations if each.symbol.kind in KINDS_OF_TYPE]
        if heir.kind == "class" and types and all(each.kind != "class" for each in types):
            is_also_a_value = len(types) < len(declarations)
            return None if is_also_a_value else _Parts(members=[], bases=[])  # `implements` brings nothing in
        if not types or any(each.kind in ("type", "enum") or _is_mapped(each) for each in types):
            return None

        parts = _Parts(members=[], bases=[])
        for base in types:
            given = _type_arguments(base, arguments)
            inherited = [member for member in base.members if heir.kind == "class" or _is_on_instances(member)]
            parts.members.extend(self._with_arguments(member, given, heir) for member in inherited)
            parts.bases.extend(_substituted(text, given) for text in base.bases)
            module = self.linker.module(base.path)
            if module and base.name in module.exported.values() and (heir.kind == "class" or base.kind != "class"):
                parts.bases.append(base.name)
        return parts

    def _changed_parts(self, operator: str, arguments: list[str], heir: Symbol) -> _Parts | None:
        """Return what `Omit<T, "a">` or one of its kin leaves of a type."""
        parts = self._parts_of(arguments[0], heir)
        keys = [key for text in arguments[1:] for key in split_type(text, " | ")]
        if not all(key.startswith('"') for key in keys) or all(IMPLICIT in each.traits for each in parts.members):
            return None
        members = parts.members
        if operator == "Partial":
            members = [
                each.without_trait(REQUIRED).without_trait("optional").with_traits("optional") for each in members
            ]
        elif operator == "Required":
            members = [each.without_trait(REQUIRED).without_trait("optional").with_traits(REQUIRED) for each in members]
        elif operator != "Readonly":
            is_picked = operator == "Pick"
            members = [each for each in members if (f'"{each.name}"' in keys) == is_picked or IMPLICIT in each.traits]
        return _Parts(members=members, bases=parts.bases if operator != "Pick" else [])

    def _with_arguments(self, member: Symbol, given: dict[str, str], heir: Symbol) -> Symbol:
        shadowed = {parameter.name for parameter in parse_parameters(member.generics)}
        given = {name: text for name, text in given.items() if name not in shadowed}
        if not given:
            return member
        if heir.path not in self.argument_files[member.position]:
            self.argument_files[member.position].append(heir.path)
        if member.parameters:
            member = member._replace(parameters=[_substituted(text, given) for text in member.parameters])
        generics = [_substituted(text, given) for text in member.generics]
        return member._replace(type=_substituted(member.type, given), generics=generics)


def resolve_in_file(linker: Linker, file: str, name: str) -> list[Declaration]:
    """Return what a name means in a file, or else in its namespaces, whose members need no qualifier for each other."""
    declarations = linker.resolve(file, name)
    module = linker.module(file)
    if declarations or not module:
        return declarations
    namespaces = [symbol for symbol in module.declared if symbol.kind == "namespace"]
    return [Declaration(file, member) for each in namespaces for member in each.members if member.name == name]


def _unseen(text: str) -> _Parts:
    """Return the parts of a type that cannot be looked into. A member that seems lost may have moved there."""
    name = _TYPE_NAME.search(text)
    origin = name[0] if name else "a type"
    stand_in = Symbol(name=f"* from {origin}", kind=IMPORT, traits=[IMPLICIT])
    return _Parts(members=[stand_in], bases=[text])


def _is_mapped(symbol: Symbol) -> bool:
    return any(" in " in index_key(member) for member in symbol.members)


def _is_on_instances(member: Symbol) -> bool:
    return member.name != "constructor" and "static" not in member.traits


def _type_arguments(base: Symbol, arguments: Sequence[str]) -> dict[str, str]:
    """Return the text for each type parameter of a base. Those of a class that is extended are not recorded."""
    given: dict[str, str] = {}
    if base.kind == "class" and not arguments:
        return given
    for place, parameter in enumerate(parse_parameters(base.generics)):
        if place < len(arguments):
            text = arguments[place]
        else:
            text = _substituted(parameter.default, given)
        if text and text != parameter.name:
            given[parameter.name] = text if _APPLIED_NAME.fullmatch(text) else f"({text})"
    return given


def _substituted(text: str, given: dict[str, str]) -> str:
    return _TYPE_NAME.sub(lambda name: given.get(name[0], name[0]), text)
