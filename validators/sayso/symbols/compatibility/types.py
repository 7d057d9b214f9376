"""Comparing an old type with a new one, as far as their text shows."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from sayso.symbols.languages.protocol import Language
from sayso.symbols.limits import TooComplex
from sayso.symbols.model import Symbol, parse_parameters

_NEXT_WIDER_TYPE = {
    "list": "Sequence",
    "set": "Collection",
    "Sequence": "Collection",
    "Collection": "Iterable",
    "Iterator": "Iterable",
    "dict": "MutableMapping",
    "MutableMapping": "Mapping",
    "int": "float",
}
_WIDEST_TYPES = ("Any", "object", "any", "unknown")
_AMBIGUOUS_NAMES = ("Error", "Result")  # too many modules have their own

_OPENING_BRACKETS = ("(", "[", "{", "<")
_CLOSING_BRACKETS = (")", "]", "}", ">")
_NAME_OR_LIFETIME = re.compile(r"'?\w+")
_STRING_OR_QUALIFIED_NAME = re.compile(r"""('[^']*'|"[^"]*"|\w+(?:(?:\.|::)[A-Za-z_]\w*)*)""")
_SHAPE_MEMBER = re.compile(r"(?:readonly )?(?P<name>[\w$]+)(?P<optional>\??): (?P<type>.*)")

_MAX_SHAPE_DEPTH = 50
_MAX_COMPARED_CHARACTERS = 20_000_000
_CHARACTERS_PER_STEP = 50  # what a step costs, however short its texts are


class _ShapeMember(NamedTuple):
    type: str
    is_optional: bool


_Shape = dict[str, list[_ShapeMember]]  # by name; overloads share one


class TypeComparison:
    """Compares the types in two versions of one declaration, whose type parameters may have been renamed.

    `outer` has the old and new types around the declaration.
    """

    def __init__(self, language: Language, old: Symbol, new: Symbol, outer: Sequence[tuple[Symbol, Symbol]]) -> None:
        self.language = language
        self._old_names: dict[str, str] = {}  # of the type parameters, by their new names
        self._owner_types: list[str] = []
        self._shapes: dict[str, _Shape | None] = {}
        self._verdicts: dict[tuple[str, str, bool], bool] = {}
        self._depth = 0
        self._characters_left = _MAX_COMPARED_CHARACTERS
        for old_owner, new_owner in outer:
            self._old_names |= _old_generic_names(old_owner, new_owner)
            if language.self_type:
                self._owner_types += [_own_type(old_owner), _own_type(new_owner)]
        self._old_names |= _old_generic_names(old, new)

    def with_old_names(self, new_text: str) -> str:
        """Return a text of the new declaration with the names that its type parameters had before."""
        if not self._old_names:
            return new_text
        return _NAME_OR_LIFETIME.sub(lambda name: self._old_names.get(name[0], name[0]), new_text)

    def lost_types(self, old_types: Sequence[str], new_types: Sequence[str]) -> list[str]:
        """Return the old types that are not among the new ones in any spelling."""
        kept = {self._normalise(self.with_old_names(new)) for new in new_types}
        return [old for old in old_types if self._normalise(old) not in kept]

    def is_same_or_wider(self, old: str, new: str) -> bool:
        """Tell whether every value of the old type is one of the new, as a parameter needs."""
        new = self.with_old_names(new)
        return self._is_subtype(self._normalise(old), self._normalise(new), narrow_is_old=True)

    def is_same_or_narrower(self, old: str, new: str) -> bool:
        """Tell whether every value of the new type is one of the old, as a result needs."""
        new = self.with_old_names(new)
        return self._is_subtype(self._normalise(new), self._normalise(old), narrow_is_old=False)

    def _normalise(self, text: str) -> str:
        text = self.language.normalise_type(text)
        for owner_type in self._owner_types:
            owner = re.escape(self.language.normalise_type(owner_type))
            text = re.sub(rf"(?<![\w:]){owner}(?![\w<])", self.language.self_type, text)
        return text

    def _is_subtype(self, narrow: str, wide: str, *, narrow_is_old: bool) -> bool:
        if narrow == wide:
            return True
        question = (narrow, wide, narrow_is_old)
        if question not in self._verdicts:
            self._spend(len(narrow) + len(wide))
            self._depth += 1
            if self._depth > _MAX_SHAPE_DEPTH:
                raise TooComplex(f"its types are over the limit of {_MAX_SHAPE_DEPTH} nested shapes")
            self._verdicts[question] = self._compare(narrow, wide, narrow_is_old=narrow_is_old)
            self._depth -= 1
        return self._verdicts[question]

    def _spend(self, characters: int) -> None:
        self._characters_left -= characters + _CHARACTERS_PER_STEP
        if self._characters_left < 0:
            raise TooComplex(f"its types are over the limit of {_MAX_COMPARED_CHARACTERS:,} compared characters")

    def _compare(self, narrow: str, wide: str, *, narrow_is_old: bool) -> bool:
        if is_same_but_for_modules(narrow, wide, separator="::"):
            return True
        if self.language.types_are_optional and (not narrow or not wide or wide in _WIDEST_TYPES):
            return True
        if not self.language.has_unions:
            return False
        wide_options = split_outside_brackets(wide, " | ")
        wide_shapes = sorted(option for option in wide_options if option.startswith("{"))
        for option in sorted(split_outside_brackets(narrow, " | ")):
            if not wide_options.isdisjoint(_with_wider_types(option)):
                continue
            if not any(self._has_shape(option, shape, narrow_is_old=narrow_is_old) for shape in wide_shapes):
                return False
        return True

    def _has_shape(self, narrow: str, wide: str, *, narrow_is_old: bool) -> bool:
        """Tell whether one type written `{a: T, b?: U}` is a subtype of another."""
        self._spend(0)
        offered = self._shape(narrow)
        needed = self._shape(wide)
        if offered is None or needed is None:
            return False
        # Callers may name any member of the old one, optional or not.
        lost = offered.keys() - needed.keys() if narrow_is_old else needed.keys() - offered.keys()
        if lost:
            return False
        for name, needs in needed.items():
            offers = offered.get(name, [])
            if not all(self._is_met(need, offers, narrow_is_old=narrow_is_old) for need in needs):
                return False
        return True

    def _is_met(self, need: _ShapeMember, offers: list[_ShapeMember], *, narrow_is_old: bool) -> bool:
        """Tell whether one of the overloads on offer serves for a member."""
        if not offers:
            return need.is_optional
        for offer in offers:
            self._spend(0)
            if offer.is_optional and not need.is_optional:
                continue
            if self._is_subtype(offer.type, need.type, narrow_is_old=narrow_is_old):
                return True
        return False

    def _shape(self, text: str) -> _Shape | None:
        if text not in self._shapes:
            self._shapes[text] = _shape_members(text)
        return self._shapes[text]


def is_same_but_for_modules(left: str, right: str, *, separator: str) -> bool:
    """Tell whether two texts are the same, apart from whether a name is imported or written with its module."""
    left_parts = _STRING_OR_QUALIFIED_NAME.split(left)
    right_parts = _STRING_OR_QUALIFIED_NAME.split(right)
    if len(left_parts) != len(right_parts):
        return False
    return all(_is_same_name(*pair, separator) for pair in zip(left_parts, right_parts, strict=True))


def _is_same_name(left: str, right: str, separator: str) -> bool:
    if left == right:
        return True
    short, long = sorted((left, right), key=len)
    if short in _AMBIGUOUS_NAMES or not short.replace(separator, "").isidentifier():
        return False
    return long.endswith(separator + short)


def split_outside_brackets(text: str, separator: str) -> set[str]:
    """Return the parts of a text between the separators that stand in no brackets."""
    parts = set()
    depth = 0
    start = 0
    # An arrow is matched so that its head is not taken for a bracket.
    for mark in re.finditer(rf"=>|[(\[{{<]|[)\]}}>]|{re.escape(separator)}", text):
        if mark[0] in _OPENING_BRACKETS:
            depth += 1
        elif mark[0] in _CLOSING_BRACKETS:
            depth -= 1
        elif mark[0] == separator and depth == 0:
            parts.add(text[start : mark.start()])
            start = mark.end()
    return parts | {text[start:]}


def _old_generic_names(old: Symbol, new: Symbol) -> dict[str, str]:
    pairs = zip(parse_parameters(old.generics), parse_parameters(new.generics), strict=False)
    return {after.name: before.name for before, after in pairs}


def _own_type(owner: Symbol) -> str:
    """Return a type as its own members write it, such as `Map<K, V>`."""
    names = ", ".join(parameter.name for parameter in parse_parameters(owner.generics))
    if not names:
        return owner.name
    return f"{owner.name}<{names}>"


def _shape_members(text: str) -> _Shape | None:
    """Return the members of a type written `{a: T, b?: U}` by their names, or None for any other type."""
    if not (text.startswith("{") and text.endswith("}")):
        return None
    is_intersection = len(split_outside_brackets(text, "&")) > 1
    if is_intersection:
        return None
    members: _Shape = {}
    for part in sorted(split_outside_brackets(text[1:-1], ", ")):
        if not part:
            continue
        match = _SHAPE_MEMBER.fullmatch(part)
        if not match:
            return None
        member = _ShapeMember(type=match["type"], is_optional=bool(match["optional"]))
        members.setdefault(match["name"], []).append(member)
    return members


def _with_wider_types(text: str) -> Iterator[str]:
    """Yield a type and each one that is known to be wider, such as `Sequence[int]` for `list[int]`."""
    yield text
    name, bracket, arguments = text.partition("[")
    while name in _NEXT_WIDER_TYPE:
        name = _NEXT_WIDER_TYPE[name]
        yield name + bracket + arguments
