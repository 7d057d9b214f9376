"""What the aliases and constants in a signature stand for.

Giving a type or a default a name changes nothing for callers, and changing what the name means does.
"""

import re
from collections import deque
from collections.abc import Collection, Mapping, Sequence

from sayso.symbols.inheritance import Inheritance
from sayso.symbols.limits import TooComplex
from sayso.symbols.linking import Declaration
from sayso.symbols.model import CAPITALISED_NAME, Parameter, Position, Symbol, parse_parameters

_MAX_ALIAS_DEPTH = 4
_MAX_EXPANDED_CHARACTERS = 2_000_000


class MeaningFinder:
    """Looks up the names that signatures use.

    An interface at one of the `listed` positions is compared under its own name. Any other stands for its shape.
    """

    def __init__(self, inheritance: Inheritance, listed: Collection[Position]) -> None:
        self._inheritance = inheritance
        self._linker = inheritance.linker
        self._listed = listed
        self._resolved: dict[tuple[str, str], Declaration | None] = {}

    def meanings(self, symbol: Symbol) -> list[str]:
        """Return `Name = text` for each alias or constant that a symbol uses, directly or through another."""
        if not self._linker.language.explains_aliases or not symbol.path:
            return []
        meanings: dict[str, str] = {}
        pending = deque((symbol.path, text) for text in _texts_with_names(symbol))
        while pending:
            key, text = pending.popleft()
            for name in CAPITALISED_NAME.findall(text):
                declaration = self._resolve(key, name)
                if not declaration or name in meanings:
                    continue
                meaning = self._meaning(declaration)
                if meaning:
                    meanings[name] = meaning
                    pending.append((declaration.key, meaning))
        return [f"{name} = {meaning}" for name, meaning in sorted(meanings.items())]

    def _resolve(self, key: str, name: str) -> Declaration | None:
        if (key, name) not in self._resolved:
            self._resolved[key, name] = self._linker.resolve_first(key, name)
        return self._resolved[key, name]

    def _meaning(self, declaration: Declaration) -> str:
        symbol = declaration.symbol
        if symbol.kind == "interface" and symbol.position not in self._listed:
            return _shape(self._inheritance.complete(declaration))
        if symbol.kind in ("type", "constant"):
            return symbol.value
        return ""


def _texts_with_names(symbol: Symbol) -> list[str]:
    """Return the parts of a signature that may mention a type or a constant."""
    texts = []
    for parameter in (*(symbol.parameters or ()), *symbol.generics):
        _, _, after_name = parameter.partition(" ")
        texts.append(after_name)
    texts.append(symbol.type)
    if symbol.kind == "type":
        texts.append(symbol.value)
    return texts


def _shape(interface: Symbol) -> str:
    """Return an interface as the type `{a: T, b?: U}`."""
    members = [
        _shape_item(member.name, _member_type(member), is_optional="optional" in member.traits)
        for member in interface.members
    ]
    return "{" + ", ".join(sorted(members)) + "}"


def _member_type(member: Symbol) -> str:
    if member.parameters is None:
        return member.type
    parameters = [
        _shape_item(parameter.name, parameter.type, is_optional=bool(parameter.default))
        for parameter in parse_parameters(member.parameters)
    ]
    return f"({', '.join(parameters)}) => {member.type}"


def _shape_item(name: str, type_text: str, *, is_optional: bool) -> str:
    if is_optional:
        return f"{name}?: {type_text}"
    return f"{name}: {type_text}"


def expand_meanings(symbol: Symbol, other: Symbol) -> Symbol:
    """Return a symbol with its aliases and constants replaced by what they mean, to be compared with `other`.

    A shape keeps its name if `other` knows it by that name alone, as when an interface has become public.
    """
    unexplained = _unexplained_names(other)
    meanings = {}
    for text in symbol.meanings:
        name, _, meaning = text.partition(" = ")
        keeps_its_name = name in unexplained and meaning.startswith("{")
        if not keeps_its_name:
            meanings[name] = meaning
    if not meanings:
        return symbol

    expander = _Expander(meanings)
    symbol = symbol._replace(type=expander.expand(symbol.type), generics=expander.expand_each(symbol.generics))
    if symbol.parameters:
        symbol = symbol._replace(parameters=expander.expand_each(symbol.parameters))
    if symbol.kind == "type":
        symbol = symbol._replace(value=expander.expand(symbol.value))
    return symbol


def _unexplained_names(symbol: Symbol) -> set[str]:
    """Return the names that a symbol uses and has no meaning for."""
    texts = [*(symbol.parameters or ()), symbol.type, *symbol.generics, *symbol.meanings]
    used = set(CAPITALISED_NAME.findall(" ".join(texts)))
    explained = {text.partition(" = ")[0] for text in symbol.meanings}
    return used - explained


class _Expander:
    """Writes out the names in one signature. Each level of aliases multiplies its length, so that has a limit."""

    def __init__(self, meanings: Mapping[str, str]) -> None:
        self._meanings = meanings
        self._characters_left = _MAX_EXPANDED_CHARACTERS

    def expand_each(self, parameters: Sequence[str]) -> list[str]:
        expanded = []
        for name, type_text, default in parse_parameters(parameters):
            parameter = Parameter(name=name, type=self.expand(type_text), default=self.expand(default))
            expanded.append(str(parameter))
        return expanded

    def expand(self, text: str, enclosing: tuple[str, ...] = ()) -> str:
        if len(enclosing) >= _MAX_ALIAS_DEPTH:
            return text

        def replace(match: re.Match[str]) -> str:
            name = match[0]
            if name not in self._meanings or name in enclosing:
                return name
            self._characters_left -= len(self._meanings[name])
            if self._characters_left < 0:
                raise TooComplex(
                    f"its aliases stand for more than the limit of {_MAX_EXPANDED_CHARACTERS:,} characters"
                )
            return self.expand(self._meanings[name], (*enclosing, name))

        return CAPITALISED_NAME.sub(replace, text)
