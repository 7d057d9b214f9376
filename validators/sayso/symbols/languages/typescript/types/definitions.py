"""What the names in the types of one version stand for."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property, lru_cache
from typing import NamedTuple

from sayso.symbols.languages.typescript.types.parsing import parse_type
from sayso.symbols.languages.typescript.types.spelling import KINDS_OF_TYPE, type_definition, type_parameters
from sayso.symbols.languages.typescript.types.tree import Kind, Type
from sayso.symbols.model import Symbol

FOREIGN = "import "  # starts the meaning of a name that another package declares

_STRING_KEY_OR_NAME = re.compile(r'"[^"]*"|(?:(?<=[({])|(?<=, ))[\w$]++\??:|(?:typeof )?[\w$.]+')

# How version 1 of a baseline spelt a shape's remaining arguments, its nameless members, and a type that is not stated.
_REPAIRS = (
    (re.compile(r"(?:(?<=\()|(?<=, ))\*(?=\w+: )"), "..."),
    (re.compile(r"(?:(?<=\{)|(?<=, ))\[\]: "), "[key: string]: "),
    (re.compile(r"(?:(?<=\{)|(?<=, ))\(\): (?=\()"), '"()": '),
    (re.compile(r"(?:(?<=: )|(?<==> ))(?=[,)}])"), "any"),
)


class Definition(NamedTuple):
    """A type with a name."""

    generics: str  # `<T, U>`, or nothing
    text: str

    def renamed(self, labels: Mapping[str, str]) -> "Definition":
        """Return the definition with other names for the types that it uses."""
        if self.text.startswith(FOREIGN):
            return self

        def rename(text: str) -> str:
            return _STRING_KEY_OR_NAME.sub(lambda match: labels.get(match[0], match[0]), text)

        return Definition(generics=rename(self.generics), text=rename(self.text))

    def applied_to(self, arguments: Sequence[Type], *, is_old: bool) -> Type:
        """Return the type with these arguments in the place of its type parameters."""
        body = parse_type(self.text, is_old=is_old)
        generics = parse_generics(self.generics, is_old=is_old)
        if len(arguments) > len(generics):
            return Type(Kind.COMPUTED, "applied", (body, *arguments))
        given = {generic.name: argument for generic, argument in zip(generics, arguments, strict=False)}
        for generic in generics[len(arguments) :]:
            _, default = generic.parts
            given[generic.name] = default.substituted(given)
        return body.substituted(given)


def parse_generics(text: str, *, is_old: bool) -> tuple[Type, ...]:
    """Return the type parameters in `<T, U>`."""
    function = parse_type(f"{text}() => void", is_old=is_old)
    return function.parts[0].parts if function.kind is Kind.FUNCTION else ()


def read_meanings(meanings: Iterable[str]) -> dict[str, Definition]:
    """Return the definitions that a symbol carries, each of which is written `Name<T> = text`."""
    return dict(map(_read_meaning, meanings))


@lru_cache(maxsize=20_000)
def _read_meaning(meaning: str) -> tuple[str, Definition]:
    head, _, text = meaning.partition(" = ")
    name, bracket, generics = head.partition("<")
    for pattern, replacement in _REPAIRS:
        text = pattern.sub(replacement, text)
    return name, Definition(generics=bracket + generics, text=text)


class PublicTypes:
    """The types that a surface lists, by the last part of their names."""

    def __init__(self, symbols: Mapping[str, Sequence[Symbol]]) -> None:
        self._symbols = symbols

    @cached_property
    def _full_names(self) -> dict[str, list[str]]:
        names = defaultdict(list)
        for name, symbols in self._symbols.items():
            if any(symbol.kind in KINDS_OF_TYPE for symbol in symbols):
                names[name.rpartition(".")[2]].append(name)
        return dict(names)

    @cached_property
    def _members(self) -> dict[str, list[Symbol]]:
        members: dict[str, list[Symbol]] = defaultdict(list)
        for name, symbols in self._symbols.items():
            owner, _, own_name = name.rpartition(".")
            members[owner] += [symbol._replace(name=own_name) for symbol in symbols]
        return dict(members)

    def symbol(self, name: str) -> Symbol | None:
        if name not in self._full_names:
            return None
        return next(symbol for symbol in self._symbols[self._full_names[name][0]] if symbol.kind in KINDS_OF_TYPE)

    def definition(self, name: str) -> tuple[Definition, list[str]] | None:
        """Return what a name stands for, and the meanings that the names in that have."""
        symbol = self.symbol(name)
        if not symbol:
            return None
        members = self._members.get(self._full_names[name][0], [])
        members = [member for member in members if member.kind not in KINDS_OF_TYPE]
        foreign_bases = [base for base in symbol.bases if not self.symbol(base.partition("<")[0])]
        text = "&".join([type_definition(symbol, members), *foreign_bases])
        meanings = [meaning for part in (symbol, *members) for meaning in part.meanings]
        return Definition(generics=type_parameters(symbol.generics), text=text), meanings


class Names:
    """Looks up the names in the signature of one declaration, in one version."""

    def __init__(self, meanings: Iterable[str], public: PublicTypes) -> None:
        self.private = read_meanings(meanings)
        self.public = public
        self._public_definitions: dict[str, Definition | None] = {}

    def is_foreign(self, name: str) -> bool:
        return name in self.private and self.private[name].text.startswith(FOREIGN)

    def plain_name(self, name: str) -> str:
        """Return a name as the code that declares it spells it."""
        if self.is_foreign(name):
            name = self.private[name].text.removeprefix(FOREIGN)
        return name.rpartition(".")[2]

    def definition(self, name: str) -> Definition | None:
        if self.is_foreign(name):
            return None
        if name in self.private and self.private[name].text != name:
            return self.private[name]
        if name not in self._public_definitions:
            definition, meanings = self.public.definition(name) or (None, [])
            # The private names of a public type are its own, and may mean something else in this signature.
            own = read_meanings(set(meanings))
            labels = {label: f"{label}${name}" for label in own}
            self.private |= {labels[label]: each.renamed(labels) for label, each in own.items()}
            self._public_definitions[name] = definition.renamed(labels) if definition else None
        return self._public_definitions[name]


def changed_names(old: Names, new: Names) -> set[str]:
    """Return the private names whose meaning differs, if only through another name."""
    changed = {name for name in old.private | new.private if old.private.get(name) != new.private.get(name)}
    users = defaultdict(list)
    for name, definition in new.private.items():
        header = parse_type(f"{definition.generics}() => void")
        for used in header.referenced_names | parse_type(definition.text).referenced_names:
            users[used].append(name)
    pending = list(changed)
    while pending:
        newly_changed = set(users[pending.pop()]) - changed
        changed |= newly_changed
        pending += newly_changed
    return changed
