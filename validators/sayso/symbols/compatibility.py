"""Whether what was written against one declaration still works with another."""

import re
from collections.abc import Iterator, Sequence

from sayso.symbols.model import CAPITALISED, FROM_FIELDS, IMPLICIT, REQUIRED, Language, Parameter, Symbol

OTHER_VALUE = "its value changed"

# Any other trait takes something away from callers, so only gaining it breaks them.
_BREAKS_WHEN_LOST = ("const",)
_BREAKS_BOTH_WAYS = ("async", "static", "optional", "generator", "context-manager", "throws", "alias")
_VALUES = {"field", "constant", "variant"}
_DEEPEST_ALIAS = 4
_WIDER = {"list": "Sequence", "set": "Collection", "Sequence": "Collection", "Collection": "Iterable"}
_WIDER |= {"Iterator": "Iterable", "dict": "MutableMapping", "MutableMapping": "Mapping", "int": "float"}
_ANYTHING = ("Any", "object", "any", "unknown")
_PATH = re.compile(r"""('[^']*'|"[^"]*"|\w+(?:(?:\.|::)[A-Za-z_]\w*)*)""")
_AMBIGUOUS = ("Error", "Result")  # too many modules have their own


def breaks(language: Language, old: Symbol, new: Symbol, outer: Sequence[tuple[Symbol, Symbol]] = ()) -> list[str]:
    """Each way in which it does not. `outer` has the old and new types around the two, for their type parameters."""
    renamed = {
        Parameter.parse(now).name: Parameter.parse(before).name
        for owner_before, owner_now in (*outer, (old, new))
        for before, now in zip(owner_before.generics, owner_now.generics, strict=False)
    }
    owners = [_as_named_within(owner) for pair in outer for owner in pair]
    return list(_Comparison(language, renamed, owners).of(spelt_out(old, new), spelt_out(new, old)))


def _as_named_within(owner: Symbol) -> str:
    names = ", ".join(Parameter.parse(text).name for text in owner.generics)
    return owner.name + f"<{names}>" * bool(names)


def spelt_out(symbol: Symbol, other: Symbol) -> Symbol:
    """A shape keeps its name if `other` knows it by that name alone, as when an interface has become public."""
    named = {*CAPITALISED.findall(" ".join([*(other.parameters or ()), other.type, *other.generics, *other.meanings]))}
    named -= {text.partition(" = ")[0] for text in other.meanings}
    pairs = (text.partition(" = ")[::2] for text in symbol.meanings)
    if not (meanings := {name: text for name, text in pairs if name not in named or not text.startswith("{")}):
        return symbol

    def expanded(text: str, within: tuple[str, ...] = ()) -> str:
        def meaning(word: re.Match[str]) -> str:
            is_alias = word[0] in meanings and word[0] not in within and len(within) < _DEEPEST_ALIAS
            return expanded(meanings[word[0]], (*within, word[0])) if is_alias else word[0]

        return CAPITALISED.sub(meaning, text)

    def each(texts: Sequence[str]) -> list[str]:
        taken = map(Parameter.parse, texts)
        return [str(Parameter(name, expanded(kind), expanded(default))) for name, kind, default in taken]

    return symbol._replace(
        type=expanded(symbol.type),
        value=expanded(symbol.value) if symbol.kind == "type" else symbol.value,
        parameters=symbol.parameters and each(symbol.parameters),
        generics=each(symbol.generics),
    )


class _Comparison:
    def __init__(self, language: Language, renamed: dict[str, str], owners: Sequence[str]) -> None:
        self._language, self._renamed, self._owners = language, renamed, owners

    def of(self, old: Symbol, new: Symbol) -> Iterator[str]:
        if old.kind != new.kind and not {old.kind, new.kind} <= _VALUES:
            yield f"it was {_a(old.kind)} and is {_a(new.kind)}"
            return
        traits = {*map(self._as_before, new.traits)}
        for trait in sorted(({*old.traits} ^ traits) - {IMPLICIT, FROM_FIELDS}):
            if (is_gained := trait in traits) and trait in self._language.harmless:
                continue
            if trait.startswith(_BREAKS_BOTH_WAYS) or is_gained != (trait in _BREAKS_WHEN_LOST):
                yield f"it is {'now' if is_gained else 'no longer'} `{trait}`"
        for base in old.bases:
            if not any(self._plain(base) == self._plain(self._as_before(other)) for other in new.bases):
                yield f"it is no longer a `{base}`"
        if not self._fits(new.type, old.type, old_is_inner=False):
            yield "its result has another type" if old.kind == "function" else "its type changed"
        if old.kind == "type":
            yield from ["its definition changed"] * (not self._fits(old.value, new.value, old_is_inner=True))
        elif old.value and old.value != new.value:
            yield OTHER_VALUE
        yield from self._generics([*map(Parameter.parse, old.generics)], [*map(Parameter.parse, new.generics)])
        if old.parameters is not None and new.parameters is not None:
            yield from self._parameters(_Call(old.parameters, self._language), _Call(new.parameters, self._language))
            if REQUIRED in old.traits and not self._language.types_are_optional:
                yield from ["whoever implements it must take more"] * (len(new.parameters) > len(old.parameters))

    def _as_before(self, text: str) -> str:
        return re.sub(r"'?\w+", lambda word: self._renamed.get(word[0], word[0]), text) if self._renamed else text

    def _fits(self, inner: str, outer: str, *, old_is_inner: bool) -> bool:
        """Whether every value of one type is one of the other, as far as their text shows."""
        inner, outer = (inner, self._as_before(outer)) if old_is_inner else (self._as_before(inner), outer)
        return self._is_within(self._plain(inner), self._plain(outer), old_is_inner)

    def _plain(self, written: str) -> str:
        written = self._language.plain(written)
        for owner in self._owners if self._language.own_type else ():
            written = re.sub(
                rf"(?<![\w:]){re.escape(self._language.plain(owner))}(?![\w<])", self._language.own_type, written
            )
        return written

    def _is_within(self, inner: str, outer: str, old_is_inner: bool) -> bool:
        if _is_same(inner, outer, "::"):
            return True
        if self._language.types_are_optional and (not inner or not outer or outer in _ANYTHING):
            return True
        allowed = _parts(outer)
        return self._language.has_unions and all(
            not allowed.isdisjoint(_widened(one)) or any(self._has_shape(one, other, old_is_inner) for other in allowed)
            for one in _parts(inner)
        )

    def _has_shape(self, inner: str, outer: str, old_is_inner: bool) -> bool:
        """Of two types written `{a: T, b?: U}`. Callers may name any member of the old one, optional or not."""
        has, needs = _members(inner), _members(outer)
        if (
            has is None
            or needs is None
            or not (has.keys() <= needs.keys() if old_is_inner else needs.keys() <= has.keys())
        ):
            return False
        return all(
            (is_optional or not has[name][0]) and self._is_within(has[name][1], kind, old_is_inner)
            if name in has
            else is_optional
            for name, (is_optional, kind) in needs.items()
        )

    def _generics(self, old: list[Parameter], new: list[Parameter]) -> Iterator[str]:
        if self._language.calls_by_name:
            return
        is_tighter = any(
            not any(self._implies(bound, needed) for bound in before.type.split(" + "))
            for before, now in zip(old, new, strict=False)
            for needed in now.type.split(" + ")
        )
        is_tighter |= any(
            "?Sized" in one.type and "?Sized" not in other.type for one, other in zip(old, new, strict=False)
        )
        if is_tighter or len(new) < len(old) or any(not added.default for added in new[len(old) :]):
            yield "its type parameters changed"

    def _implies(self, old: str, new: str) -> bool:
        if new in ("", "any", "?Sized") or _parts(old) <= _parts(self._as_before(new)):
            return True
        return bool(old) and self._fits(old, new, old_is_inner=True)

    def _parameters(self, old: "_Call", new: "_Call") -> Iterator[str]:
        matched = set()
        for position, before in enumerate(old.positional):
            now = new.positional[position] if position < len(new.positional) else None
            if before.name in old.named and not before.name.startswith("_"):
                yield from _displacement(before.name, now, new)
                now = new.named.get(before.name)
            elif not now and not new.rest:
                yield f"`{before.name}` is gone"
            matched.add(now)
            yield from self._parameter(before, now)
        for before in (found for found in old.named.values() if found not in old.positional):
            matched.add(now := new.named.get(before.name))
            yield from [f"`{before.name}` is gone"] * (not now and not new.options)
            yield from self._parameter(before, now)
        for before_rest, now_rest in ((old.rest, new.rest), (old.options, new.options)):
            if before_rest:
                yield from self._parameter(before_rest, now_rest) if now_rest else [f"`{before_rest.name}` is gone"]
        for position, added in enumerate(new.all):
            if (
                added not in matched
                and added.is_required
                and (self._language.calls_by_name or position >= len(old.positional))
            ):
                yield f"`{added.name}` is new and required"

    def _parameter(self, before: Parameter, now: Parameter | None) -> Iterator[str]:
        if now and not self._fits(before.type, now.type, old_is_inner=True):
            yield f"`{before.name}` has another type"
        if now and before.default == "undefined" and now.default:
            return  # it was optional, and what stood in for it was the body's business
        if now and before.default and not _is_same(before.default, now.default, "."):
            yield f"`{before.name}` {'has another default' if now.default else 'is now required'}"


class _Call:
    """The ways in which a function takes arguments."""

    def __init__(self, parameters: Sequence[str], language: Language) -> None:
        parsed = [Parameter.parse(text) for text in parameters]
        marks = [name for name, _, _ in parsed]
        by_name_from = marks.index("/") if "/" in marks else 0 if language.calls_by_name else len(parsed)
        by_position_to = next((at for at, name in enumerate(marks) if name.startswith("*")), len(parsed))
        self.all = [found for found in parsed if found.name[:1] not in "*/"]
        self.positional = [found for found in parsed[:by_position_to] if found.name != "/"]
        self.named = {found.name: found for found in parsed[by_name_from:] if found.name[:1] not in "*/"}
        self.rest = next((found for found in parsed if re.match(r"\*\w", found.name)), None)
        self.options = next((found for found in parsed if found.name.startswith("**")), None)


def _displacement(name: str, in_its_place: Parameter | None, new: _Call) -> Iterator[str]:
    """Of a parameter that could be passed both by position and by name."""
    if name in new.named:
        if in_its_place != new.named[name]:
            yield f"`{name}` " + ("has moved" if new.named[name] in new.positional else "must be passed by name")
    elif in_its_place and in_its_place.name == name:
        yield f"`{name}` cannot be passed by name"
    elif in_its_place or not (new.rest and new.options):
        yield f"`{name}` is gone"


def _is_same(one: str, other: str, separator: str) -> bool:
    """Whether a name is imported or written with its module is no part of it."""

    def is_alike(short: str, long: str) -> bool:
        return short == long or (
            long.endswith(separator + short) and short.replace(separator, "").isidentifier() and short not in _AMBIGUOUS
        )

    ones, others = _PATH.split(one), _PATH.split(other)
    return len(ones) == len(others) and all(is_alike(*sorted(pair, key=len)) for pair in zip(ones, others, strict=True))


def _members(shape: str) -> dict[str, tuple[bool, str]] | None:
    """By name, whether each is optional, and its type."""
    if not (shape.startswith("{") and shape.endswith("}")) or len(_parts(shape, "&")) > 1:
        return None
    found = [re.fullmatch(r"(?:readonly )?([\w$]+)(\??): (.*)", part) for part in _parts(shape[1:-1], ", ") if part]
    return {one[1]: (bool(one[2]), one[3]) for one in found if one} if all(found) else None


def _parts(union: str, separator: str = " | ") -> set[str]:
    options, depth, start = set(), 0, 0
    for mark in re.finditer(rf"=>|[(\[{{<]|[)\]}}>]|{re.escape(separator)}", union):
        depth += (mark[0] in "([{<") - (mark[0] in ")]}>")
        if mark[0] == separator and not depth:
            options.add(union[start : mark.start()])
            start = mark.end()
    return options | {union[start:]}


def _widened(kind: str) -> Iterator[str]:
    name, bracket, arguments = kind.partition("[")
    yield kind
    while name := _WIDER.get(name, ""):
        yield name + bracket + arguments


def _a(kind: str) -> str:
    return f"{'an' if kind[0] in 'aeiou' else 'a'} {kind}"
