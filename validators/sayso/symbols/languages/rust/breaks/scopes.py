"""Two versions of a Rust declaration, with what each means by the names in it."""

import re
from collections.abc import Collection, Iterable, Mapping
from copy import copy

from sayso.symbols.compatibility.verdicts import Verdict, all_of
from sayso.symbols.languages.rust.breaks.trees import Matcher, Tree, parse, unparse
from sayso.symbols.languages.rust.spelling import PATH, split
from sayso.symbols.limits import TooComplex
from sayso.symbols.model import Symbol

_NAME_OR_LIFETIME = re.compile(r"(?<![\w:])'?\w+")
_ANGLE_BRACKET = re.compile(r"->|[<>]")
_MAX_EXPANDED_CHARACTERS = 2_000_000
_STANDARD_ALIASES = {
    "io::Result": (["T"], "Result<T, io::Error>"),
    "fmt::Result": ([], "Result<(), fmt::Error>"),
}

_Alias = tuple[list[str], str]  # its parameters, each with any default, and what it stands for


def rename(text: str, names: Mapping[str, str]) -> str:
    return _NAME_OR_LIFETIME.sub(lambda name: names.get(name[0], name[0]), text)


class Scopes:
    """Writes the types of both versions in the same terms: without aliases, and with the old type parameters."""

    def __init__(self, old: Symbol, new: Symbol) -> None:
        self.old_names: dict[str, str] = {}  # what `Self` stands for
        self.new_names: dict[str, str] = {}  # and what each new type parameter does
        self.defaults: set[str] = set()  # of the parameters of the new type around the two
        self._old_aliases = _aliases(old.meanings)
        self._new_aliases = _aliases(new.meanings)
        # A name that both use is the same to both, unless both say what it means.
        for aliases, other, other_aliases in (
            (self._old_aliases, new, self._new_aliases),
            (self._new_aliases, old, self._old_aliases),
        ):
            for name in _paths_in(other) & (aliases.keys() - other_aliases.keys()):
                del aliases[name]

    def without_parameters(self) -> "Scopes":
        """Return scopes with the same aliases, for an `impl` block that has its own type parameters."""
        fresh = copy(self)
        fresh.old_names = {}
        fresh.new_names = {}
        return fresh

    def old_text(self, text: str) -> str:
        return _Expander(self._old_aliases).expand(rename(text, self.old_names))

    def new_text(self, text: str) -> str:
        names = {name: self.old_text(old) for name, old in self.new_names.items()}
        return rename(_Expander(self._new_aliases).expand(text, keep=names), names)

    def old(self, text: str) -> Tree:
        return parse(self.old_text(text))

    def new(self, text: str) -> Tree:
        return parse(self.new_text(text))

    def compare(self, old: str, new: str) -> Verdict:
        return Matcher().match(self.old(old), self.new(new))

    def unify(self, pairs: Iterable[tuple[str, str]], free: Collection[str]) -> Verdict:
        """Compare old types with new ones, and note what each `free` parameter of the new ones stands for."""
        # The mark keeps a new parameter apart from an old one of the same name.
        self.new_names |= {name: f"new_{name}" for name in free if not name.startswith("'")}
        matcher = Matcher({f"new_{name}" for name in free})
        verdicts = [matcher.match(self.old(old), self.new(new)) for old, new in pairs]
        self.new_names |= {name.removeprefix("new_"): unparse(tree) for name, tree in matcher.bound.items()}
        return all_of(verdicts)


def _paths_in(symbol: Symbol) -> set[str]:
    texts = [*(symbol.parameters or ()), *symbol.generics, *symbol.traits, *symbol.meanings, symbol.type, symbol.value]
    return set(PATH.findall(" ".join(texts)))


def _aliases(meanings: Iterable[str]) -> dict[str, _Alias]:
    aliases = {}
    for text in meanings:
        header, _, target = text.partition(" = ")
        name, _, parameters = header.partition("<")
        if PATH.fullmatch(name) and name != "Self":
            aliases[name] = (split(parameters.removesuffix(">")), target)
    return aliases


class _Expander:
    """Writes out the aliases in one type. Each level of them multiplies its length, so that has a limit."""

    def __init__(self, aliases: Mapping[str, _Alias]) -> None:
        self._aliases = aliases
        self._characters_left = _MAX_EXPANDED_CHARACTERS

    def expand(self, text: str, keep: Collection[str] = ()) -> str:
        pieces = []
        position = 0
        for path in PATH.finditer(text):
            alias = self._alias(path[0])
            if not alias or path.start() < position or path[0] in keep:
                continue
            pieces.append(text[position : path.start()])
            position = _end_of_arguments(text, path.end())
            given = [self.expand(part, keep) for part in split(text[path.end() + 1 : position - 1])]
            pieces.append(self._apply(alias, given, keep=[*keep, path[0]]))
        return "".join([*pieces, text[position:]])

    def _alias(self, path: str) -> _Alias | None:
        """Return what a path stands for. One that is merely renamed has no parameters, and keeps its arguments."""
        return self._aliases.get(path) or _STANDARD_ALIASES.get("::".join(path.split("::")[-2:]))

    def _apply(self, alias: _Alias, given: list[str], keep: list[str]) -> str:
        parameters, target = alias
        self._characters_left -= len(target) + sum(map(len, given))
        if self._characters_left < 0:
            raise TooComplex(f"its aliases stand for more than the limit of {_MAX_EXPANDED_CHARACTERS:,} characters")
        if not parameters and given:
            return self.expand(f"{target}<{', '.join(given)}>", keep)
        types = iter(argument for argument in given if not argument.startswith("'"))
        lifetimes = iter(argument for argument in given if argument.startswith("'"))
        names = {}
        for parameter in parameters:
            name, _, default = parameter.partition("=")
            if name.startswith("'"):
                names[name] = next(lifetimes, "'_")
            else:
                names[name] = next(types, self.expand(default, keep))
        return rename(self.expand(target, [*keep, *names]), names)


def _end_of_arguments(text: str, start: int) -> int:
    if not text.startswith("<", start):
        return start
    depth = 0
    for mark in _ANGLE_BRACKET.finditer(text, start):
        depth += {"<": 1, ">": -1}.get(mark[0], 0)
        if depth == 0:
            return mark.end()
    return len(text)
