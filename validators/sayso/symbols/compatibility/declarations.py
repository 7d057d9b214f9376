"""The ways in which a change to a declaration breaks its callers."""

from collections.abc import Iterator, Sequence

from sayso.symbols.compatibility.faults import VALUE_CHANGED, kind_changed
from sayso.symbols.compatibility.parameters import parameter_breaks
from sayso.symbols.compatibility.types import TypeComparison, split_outside_brackets
from sayso.symbols.languages.protocol import Language
from sayso.symbols.limits import TooComplex
from sayso.symbols.meanings import expand_meanings
from sayso.symbols.model import FROM_FIELDS, IMPLICIT, REQUIRED, Parameter, Symbol, parse_parameters

__all__ = ["VALUE_CHANGED", "find_breaks"]

# Any other trait takes something away from callers, so only gaining it breaks them.
_BREAKS_WHEN_LOST = ("const",)
_BREAKS_BOTH_WAYS = ("async", "static", "optional", "generator", "context-manager", "throws", "alias")
# Callers use these kinds in the same way.
_KINDS_OF_VALUE = {"field", "constant", "variant"}
_BOUNDS_THAT_ASK_NOTHING = ("", "any")


def find_breaks(language: Language, old: Symbol, new: Symbol, outer: Sequence[tuple[Symbol, Symbol]] = ()) -> list[str]:
    """Return each way in which code that was written against `old` fails with `new`.

    `outer` has the old and new types around the two, for their type parameters.
    """
    if language.name == "rust":
        from sayso.symbols.compatibility.rust.declarations import rust_breaks

        return rust_breaks(old, new, outer)
    if old.kind != new.kind and not {old.kind, new.kind} <= _KINDS_OF_VALUE:
        return [kind_changed(old.kind, new.kind)]
    types = TypeComparison(language, old, new, outer)
    try:
        return list(_breaks(types, expand_meanings(old, new), expand_meanings(new, old)))
    except TooComplex as error:
        return [f"{error.message}, so it may be broken"]


def _breaks(types: TypeComparison, old: Symbol, new: Symbol) -> Iterator[str]:
    language = types.language
    yield from _trait_breaks(types, old, new)
    for base in types.lost_types(old.bases, new.bases):
        yield f"it is no longer a `{base}`"
    if not types.is_same_or_narrower(old.type, new.type):
        yield "its result has another type" if old.kind == "function" else "its type changed"
    if old.kind == "type":
        if not types.is_same_or_wider(old.value, new.value):
            yield "its definition changed"
    elif old.value and old.value != new.value:
        yield VALUE_CHANGED
    if not language.calls_by_name and _generics_break(types, old, new):
        yield "its type parameters changed"

    if old.parameters is None or new.parameters is None:
        return
    yield from parameter_breaks(types, old.parameters, new.parameters)
    takes_more = len(new.parameters) > len(old.parameters)
    if takes_more and REQUIRED in old.traits and not language.types_are_optional:
        yield "whoever implements it must take more"


def _trait_breaks(types: TypeComparison, old: Symbol, new: Symbol) -> Iterator[str]:
    new_traits = {types.with_old_names(trait) for trait in new.traits}
    changed = new_traits.symmetric_difference(old.traits) - {IMPLICIT, FROM_FIELDS}
    for trait in sorted(changed):
        if trait in new_traits:
            if trait not in _BREAKS_WHEN_LOST and trait not in types.language.harmless_traits:
                yield f"it is now `{trait}`"
        elif trait in _BREAKS_WHEN_LOST or trait.startswith(_BREAKS_BOTH_WAYS):
            yield f"it is no longer `{trait}`"


def _generics_break(types: TypeComparison, old: Symbol, new: Symbol) -> bool:
    old_generics = parse_parameters(old.generics)
    new_generics = parse_parameters(new.generics)
    if len(new_generics) < len(old_generics):
        return True
    added = new_generics[len(old_generics) :]
    if any(not parameter.default for parameter in added):
        return True
    return any(_is_tighter(types, before, after) for before, after in zip(old_generics, new_generics, strict=False))


def _is_tighter(types: TypeComparison, old: Parameter, new: Parameter) -> bool:
    """Tell whether a type parameter asks for something that it did not ask for before."""
    old_bounds = old.type.split(" + ")
    for new_bound in new.type.split(" + "):
        if not any(_implies(types, old_bound, new_bound) for old_bound in old_bounds):
            return True
    return False


def _implies(types: TypeComparison, old_bound: str, new_bound: str) -> bool:
    if new_bound in _BOUNDS_THAT_ASK_NOTHING:
        return True
    old_options = split_outside_brackets(old_bound, " | ")
    new_options = split_outside_brackets(types.with_old_names(new_bound), " | ")
    if old_options <= new_options:
        return True
    return bool(old_bound) and types.is_same_or_wider(old_bound, new_bound)
