"""Finding the class that a name means in some place of a Java project."""

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from sayso.base.paths import stem
from sayso.symbols import table
from sayso.symbols.languages.java.outline import IMPORT
from sayso.symbols.languages.java.spelling import NAME, raw_name, type_parameters
from sayso.symbols.linking import Linker
from sayso.symbols.model import Module, Symbol

TYPE_KINDS = ("class", "interface", "enum")


class Class(NamedTuple):
    """A class, an interface or an enum, with the ones around it."""

    name: str  # with its package
    symbol: Symbol
    outer: "Class | None"

    def nested(self) -> "Iterator[Class]":
        for member in self.symbol.members:
            if member.kind in TYPE_KINDS:
                yield Class(name=f"{self.name}.{member.name}", symbol=member, outer=self)

    def outwards(self) -> "list[Class]":
        """Return this class and each one around it."""
        return [self, *self.outer.outwards()] if self.outer else [self]


class Classes:
    """Resolves names by the rules of Java, as far as the project's own files show."""

    def __init__(self, linker: Linker) -> None:
        self._linker = linker
        self._files_by_stem: dict[str, list[str]] = defaultdict(list)
        self._found: dict[str, Class | None] = {}
        self._meant: dict[tuple[object, str], str] = {}
        self._bases: dict[object, list[Class]] = {}
        for path in sorted(linker.language.files, key=lambda path: (table.is_test(path), "/java/" not in path, path)):
            if path.endswith(".java"):
                self._files_by_stem[stem(path)].append(path)

    def module(self, path: str) -> Module:
        return self._linker.module(path) or Module()

    def declared_in(self, path: str) -> list[Class]:
        module = self.module(path)
        types = [note for note in module.notes if note.kind in TYPE_KINDS]
        return [Class(name=f"{module.package}.{note.name}".lstrip("."), symbol=note, outer=None) for note in types]

    def find(self, name: str) -> Class | None:
        """Return the project's class of that full name."""
        if name not in self._found:
            self._found[name] = next(self._named(name), None)
        return self._found[name]

    def find_from(self, name: str, place: Class) -> Class | None:
        """Return the class of that full name. The file of `place` comes first, as it may not be named after it."""
        pending = self.declared_in(place.symbol.path)
        while pending:
            candidate = pending.pop()
            if candidate.name == name:
                return candidate
            if name.startswith(f"{candidate.name}."):
                pending += candidate.nested()
        return self.find(name)

    def qualify(self, type_text: str, place: Class, member: Symbol | None = None) -> str:
        """Return a type that is written in a class or one of its members, with the package of each name."""
        declarations = [around.symbol for around in place.outwards()]
        if member:
            declarations.append(member)
        variables = {name for declaration in declarations for name in type_parameters(declaration)}

        def in_full(name: re.Match[str]) -> str:
            if name[0] in variables:
                return name[0]
            return self.full_name(name[0], place)

        return NAME.sub(in_full, type_text)

    def full_name(self, name: str, place: Class) -> str:
        """Return the full name of a class, or the name as it is where its package is not known."""
        key = (place.symbol.position, name)
        if key not in self._meant:
            self._meant[key] = name  # a base is looked for among the members of the bases too
            first, *rest = name.split(".")
            full = next(self._meanings(first, place), first)
            for part in rest:
                owner = self.find_from(full, place)
                inherited = self._member_type(owner, part) if owner else None
                full = inherited or f"{full}.{part}"
            self._meant[key] = full
        return self._meant[key]

    def bases(self, heir: Class) -> list[Class]:
        """Return the direct bases that are in the project."""
        key = heir.symbol.position
        if key not in self._bases:
            self._bases[key] = []
            found = [self.find_from(self.full_name(raw_name(base), heir), heir) for base in heir.symbol.bases]
            self._bases[key] = [base for base in found if base]
        return self._bases[key]

    def with_ancestors(self, heir: Class) -> list[Class]:
        lineage = [heir]
        names = {heir.name}
        for known in lineage:
            new_bases = [base for base in self.bases(known) if base.name not in names]
            names.update(base.name for base in new_bases)
            lineage += new_bases
        return lineage

    def imports(self, place: Class, name: str) -> list[str]:
        """Return what the file of a class imports under a name, which may be `*`."""
        notes = self.module(place.symbol.path).notes
        return [note.value for note in notes if note.kind == IMPORT and note.name == name]

    def all_imports(self, place: Class) -> list[str]:
        return [note.value for note in self.module(place.symbol.path).notes if note.kind == IMPORT]

    def _named(self, name: str) -> Iterator[Class]:
        owner_name, _, simple = name.rpartition(".")
        for path in self._files_by_stem.get(simple, ()):
            yield from (candidate for candidate in self.declared_in(path) if candidate.name == name)
        owner = self.find(owner_name) if owner_name else None
        if owner:
            yield from (candidate for candidate in owner.nested() if candidate.name == name)

    def _meanings(self, name: str, place: Class) -> Iterator[str]:
        """Yield what a simple name may mean, the nearest first."""
        for around in place.outwards():
            member_type = self._member_type(around, name)
            if member_type:
                yield member_type
        path = place.symbol.path
        yield from (sibling.name for sibling in self.declared_in(path) if sibling.symbol.name == name)
        yield from self.imports(place, name)
        for package in [self.module(path).package, *self.imports(place, "*")]:
            found = self.find(f"{package}.{name}".lstrip("."))
            if found:
                yield found.name

    def _member_type(self, owner: Class, name: str) -> str:
        for holder in self.with_ancestors(owner):
            if any(member.name == name and member.kind in TYPE_KINDS for member in holder.symbol.members):
                return f"{holder.name}.{name}"
        return ""
