"""Recording what the names in a signature stand for, where no public type of that name says so."""

import re
from collections import Counter, deque
from collections.abc import Mapping, Sequence

from sayso.symbols.languages.typescript.members import Members, resolve_in_file
from sayso.symbols.languages.typescript.releases import without_release
from sayso.symbols.languages.typescript.types.definitions import FOREIGN
from sayso.symbols.languages.typescript.types.parsing import parse_type
from sayso.symbols.languages.typescript.types.spelling import (
    KINDS_OF_TYPE,
    shape,
    type_definition,
    type_parameters,
    value_type,
)
from sayso.symbols.languages.typescript.types.tree import INDEX
from sayso.symbols.languages.typescript.values import as_callers_see
from sayso.symbols.linking import IMPORT, Declaration
from sayso.symbols.model import Position, Symbol, parse_parameters

_INLINE_IMPORT = re.compile(r'import\("(?P<address>[^"]*)"\)\.(?P<name>.+)')
_VALUE_NAME = re.compile(r"(?<![\w$.\"])[A-Za-z_$][\w$.]*")

_Meaning = tuple[str, str, tuple[str, ...]]  # type parameters, text, and the files whose names the text uses


def signature_types(symbol: Symbol) -> list[str]:
    """Return the types that a symbol's own signature is made of."""
    if symbol.name == INDEX:
        return [shape([symbol])]
    if symbol.kind not in KINDS_OF_TYPE:
        return [symbol.type] if symbol.parameters is None else [value_type(symbol)]
    return [symbol.value, *symbol.bases, f"{type_parameters(symbol.generics)}() => void"]


class Meanings:
    """Looks up the names that signatures use. `public_names` has the name of each public type, by its position."""

    def __init__(self, members: Members, public_names: Mapping[Position, str]) -> None:
        self._members = members
        self._linker = members.linker
        self._public_names = public_names
        self._namesakes = Counter(public_names.values())
        self._found: dict[tuple[tuple[str, ...], str], _Meaning | None] = {}

    def of(self, symbol: Symbol) -> list[str]:
        """Return `Name<T> = text` for each name that a symbol uses, directly or through another."""
        files = self._files_of([symbol])
        labels: dict[tuple[str, _Meaning], str] = {}
        uses: Counter[str] = Counter()
        pending: deque[tuple[str, _Meaning]] = deque()

        def label(name: str, files: tuple[str, ...]) -> str:
            """Return what a name is called here. Two files may mean different types by one name."""
            meaning = self._meaning(files, name)
            if not meaning:
                return name
            identity = (name, (*meaning[:2], meaning[2][:1]))
            if identity not in labels:
                uses[name] += 1
                labels[identity] = name if uses[name] == 1 else f"{name}${uses[name]}"
                pending.append((labels[identity], meaning))
            return labels[identity]

        own_generics = {parameter.name for parameter in parse_parameters(symbol.generics)}
        for text in signature_types(symbol):
            for name in sorted(parse_type(text).referenced_names):
                if name not in own_generics:
                    label(name, files)
        lines = self._constants(symbol)
        while pending:
            own_label, (generics, text, files) = pending.popleft()
            for name in _names_in(generics, text):
                other_label = label(name, files)
                if other_label != name:
                    text = _renamed(text, name, other_label)
            lines.append(f"{own_label}{generics} = {text}")
        return sorted(set(lines))

    def _constants(self, symbol: Symbol) -> list[str]:
        """Return the values of the constants that stand in a symbol's defaults."""
        lines = []
        for parameter in parse_parameters(symbol.parameters):
            for name in _VALUE_NAME.findall(parameter.default):
                declaration = self._linker.resolve_first(symbol.path, name)
                if declaration and declaration.symbol.kind == "constant" and declaration.symbol.value:
                    lines.append(f"{name} = {declaration.symbol.value}")
        return lines

    def _files_of(self, symbols: Sequence[Symbol]) -> tuple[str, ...]:
        files = [symbol.path for symbol in symbols if symbol.path]
        for symbol in symbols:
            files += self._members.argument_files.get(symbol.position, ())
        return tuple(dict.fromkeys(files))

    def _meaning(self, files: tuple[str, ...], name: str) -> _Meaning | None:
        if (files, name) not in self._found:
            self._found[files, name] = self._look_up(files, name)
        return self._found[files, name]

    def _look_up(self, files: tuple[str, ...], name: str) -> _Meaning | None:
        plain_name = name.removeprefix("typeof ")
        declarations = next(filter(None, (self._resolve(file, plain_name) for file in files)), [])
        if not declarations:
            return None
        first = declarations[0].symbol
        if first.kind == IMPORT:
            return "", FOREIGN + first.name, ()
        if plain_name != name:
            return self._type_of_value(declarations)
        types = [self._members.complete(each) for each in declarations if each.symbol.kind in KINDS_OF_TYPE]
        if not types:
            return ("", first.value, ()) if first.kind == "variant" and first.value else None
        return self._type(name, types)

    def _type(self, name: str, types: list[Symbol]) -> _Meaning | None:
        first = types[0]
        public_name = self._public_names.get(first.position)
        if public_name == name or (public_name and public_name != "default" and self._namesakes[public_name] > 1):
            return None
        generics = type_parameters(first.generics)
        if public_name == "default":
            return None
        if public_name:
            arguments = ", ".join(parameter.name for parameter in parse_parameters(first.generics))
            if arguments:
                return generics, f"{public_name}<{arguments}>", ()
            return generics, public_name, ()
        members = [member for each in types for member in each.members]
        unseen_bases = [base for base in first.bases if not self._is_declared(first.path, base)]
        text = "&".join([type_definition(first, members), *unseen_bases])
        return generics, text, self._files_of([*types, *members])

    def _is_declared(self, file: str, base: str) -> bool:
        kinds = {declaration.symbol.kind for declaration in self._linker.resolve(file, base)}
        return not kinds.isdisjoint(("class", "interface"))

    def _type_of_value(self, declarations: list[Declaration]) -> _Meaning | None:
        declared = [each for each in declarations if each.symbol.kind in ("function", "constant")]
        values = [without_release(seen.symbol) for each in declared for seen in as_callers_see(each, self._linker)]
        texts = [f"({value_type(value)})" for value in values if value_type(value)]
        return ("", "&".join(texts), self._files_of(values)) if texts else None

    def _resolve(self, file: str, name: str) -> list[Declaration]:
        inline = _INLINE_IMPORT.fullmatch(name)
        if not inline:
            return resolve_in_file(self._linker, file, name)
        source = self._linker.language.locate(inline["address"], file)
        return self._linker.resolve_public(source, inline["name"]) if source else []


def _names_in(generics: str, text: str) -> list[str]:
    if text.startswith(FOREIGN):
        return []
    header = parse_type(f"{generics}() => void")
    bound_names = {part.name for part in header.parts[0].parts} if header.parts else set()
    return sorted((header.referenced_names | parse_type(text).referenced_names) - bound_names)


def _renamed(text: str, name: str, label: str) -> str:
    return re.sub(rf"(?<![\w$.\"]){re.escape(name)}(?![\w$.])", lambda _: label, text)
