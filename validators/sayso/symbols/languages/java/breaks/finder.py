"""The ways in which a change to a Java declaration breaks code that is compiled against it, or was before."""

from collections.abc import Iterator, Sequence
from functools import partial
from typing import NamedTuple

from sayso.symbols.compatibility.faults import doubt, kind_changed
from sayso.symbols.compatibility.finder import BreakFinder, Outer
from sayso.symbols.exact.evaluation import value_breaks
from sayso.symbols.exact.types import map_types, spelt_out
from sayso.symbols.languages.java import standard
from sayso.symbols.languages.java.arguments import judge_of_nulls
from sayso.symbols.languages.java.members import CLOSED, MAY_THROW, UNSEEN
from sayso.symbols.languages.java.outline import THROWS
from sayso.symbols.languages.java.spelling import (
    bounds_of,
    erasure,
    is_same_type,
    parameter_types,
    raw_name,
    shortened,
    substitute,
    type_arguments,
    type_parameters,
)
from sayso.symbols.model import IMPLICIT, REQUIRED, Symbol, parse_parameters

_NOUNS = {"variant": "constant of an enum"}
_ONLY_AGAINST_HEIRS = ("final", "abstract", "sealed", REQUIRED)


class _Side(NamedTuple):
    """One version of a declaration, in which a type parameter has a number for its name."""

    symbol: Symbol
    bounds: dict[str, str]
    is_closed: bool  # whether users cannot extend it, or the class that it is a method of

    @classmethod
    def of(cls, symbol: Symbol, owners: Sequence[Symbol]) -> "_Side":
        declarations = [spelt_out(declaration) for declaration in (*owners, symbol)]
        numbers: dict[str, str] = {}
        for level, declaration in enumerate(declarations):
            numbers |= {name: f"${level}_{place}" for place, name in enumerate(type_parameters(declaration))}
        number = partial(substitute, arguments=numbers)
        bounds = {number(name): number(bound) for name, bound in bounds_of(declarations).items()}
        deciding = owners if symbol.kind == "function" else [symbol]
        is_closed = any(CLOSED in declaration.traits for declaration in deciding)
        return cls(symbol=map_types(declarations[-1], number), bounds=bounds, is_closed=is_closed)


class JavaBreakFinder(BreakFinder):
    """Compares the declarations of two surfaces."""

    def faults(self, old: Symbol, new: Symbol, outer: Outer) -> list[str]:
        if old.kind != new.kind:
            return [kind_changed(old.kind, new.kind, _NOUNS)]
        before = _Side.of(old, [owner for owner, _ in outer])
        after = _Side.of(new, [owner for _, owner in outer])
        parameter_faults = list(_parameter_breaks(before, after))
        if IMPLICIT in old.traits and parameter_faults:
            return []  # it is declared elsewhere too, so another overload need not stand for it
        faults = [
            *_trait_breaks(before, after),
            *_base_breaks(before, after),
            *value_breaks(old.value, new.value),
            *_generics_breaks(before, after),
            *_result_breaks(before, after),
            *parameter_faults,
        ]
        judge = judge_of_nulls(old)
        if faults and judge:
            return [doubt("; ".join(faults), judge)]
        return faults

    def judge_of_loss(self, old: Symbol) -> str:
        return judge_of_nulls(old)

    def may_grow(self, owner: Symbol) -> bool:
        return CLOSED in owner.traits

    def may_still_have(self, owner: Symbol, member: Symbol) -> bool:
        return member.kind == "function" and "generator = Lombok" in owner.meanings


def _trait_breaks(old: _Side, new: _Side) -> Iterator[str]:
    before = set(old.symbol.traits)
    after = set(new.symbol.traits)
    for trait in sorted((before ^ after) - {IMPLICIT, CLOSED}):
        change = f"it is now `{trait}`" if trait in after else f"it is no longer `{trait}`"
        if trait.startswith(MAY_THROW):
            yield doubt(change)
        elif trait.startswith((THROWS, "static")):
            # Where nothing overrides it, callers may go on catching `Exception`.
            if not (old.is_closed and trait == f"{THROWS}Exception" and trait in before):
                yield change
        elif trait in after and not (old.is_closed and _concerns_heirs_alone(trait, old.symbol)):
            yield change


def _concerns_heirs_alone(trait: str, symbol: Symbol) -> bool:
    can_be_made = symbol.kind == "class" and "final" in symbol.traits
    return trait in _ONLY_AGAINST_HEIRS and not (trait == "abstract" and can_be_made)


def _base_breaks(old: _Side, new: _Side) -> Iterator[str]:
    implied = {supertype for base in new.symbol.bases for supertype in standard.known_supertypes(base)}
    gained = [base for base in new.symbol.bases if not any(_is_same_class(base, it) for it in old.symbol.bases)]
    for base in old.symbol.bases:
        fault = f"it is no longer a `{shortened(raw_name(base))}`"
        successors = [other for other in new.symbol.bases if _is_same_class(base, other)]
        if successors:
            yield from _argument_breaks(
                base, successors[0], f"its base `{shortened(raw_name(base))}` has other arguments"
            )
        elif not (standard.is_standard(base) and standard.simple_name(base) in implied):
            may_be_kept = _is_unseen(base, old.symbol) and any(_is_unseen(it, new.symbol) for it in gained)
            yield doubt(fault) if may_be_kept else fault

    is_implemented = not old.is_closed and (old.symbol.kind == "interface" or "abstract" in old.symbol.traits)
    for base in gained:
        is_marker = standard.simple_name(base) in standard.MARKER_INTERFACES
        was_implied = any(standard.simple_name(base) in standard.known_supertypes(it) for it in old.symbol.bases)
        if is_implemented and _is_unseen(base, new.symbol) and not is_marker and not was_implied:
            yield doubt(f"it is now a `{shortened(base)}`, whose methods its heirs may lack")


def _is_same_class(left: str, right: str) -> bool:
    return is_same_type(raw_name(left), raw_name(right))


def _is_unseen(base: str, heir: Symbol) -> bool:
    return f"{UNSEEN} = {raw_name(base)}" in heir.meanings


def _result_breaks(old: _Side, new: _Side) -> Iterator[str]:
    fault = "its result has another type" if old.symbol.kind == "function" else "its type changed"
    if not is_same_type(erasure(old.symbol.type, old.bounds), erasure(new.symbol.type, new.bounds)):
        yield fault
    elif old.symbol.kind != "function" or not _fits(new.symbol.type, old.symbol.type):
        yield from _argument_breaks(old.symbol.type, new.symbol.type, fault)


def _parameter_breaks(old: _Side, new: _Side) -> Iterator[str]:
    old_parameters = parse_parameters(old.symbol.parameters)
    new_parameters = parse_parameters(new.symbol.parameters)
    types = zip(parameter_types(old.symbol), parameter_types(new.symbol), strict=False)
    for before, after, (old_type, new_type) in zip(old_parameters, new_parameters, types, strict=False):
        fault = f"`{before.name.removeprefix('*')}` has another type"
        is_same_erasure = is_same_type(erasure(old_type, old.bounds), erasure(new_type, new.bounds))
        if not is_same_erasure or (after.is_required and not before.is_required):
            yield fault
        elif not _fits(old_type, new_type):
            yield from _argument_breaks(old_type, new_type, fault)
        elif REQUIRED in old.symbol.traits and not is_same_type(old_type, new_type):
            yield f"{fault}, which whoever implements it must take"
    for parameter in old_parameters[len(new_parameters) :]:
        yield f"`{parameter.name.removeprefix('*')}` is gone"
    for parameter in new_parameters[len(old_parameters) :]:
        yield f"`{parameter.name.removeprefix('*')}` is new and required"


def _fits(narrow: str, wide: str) -> bool:
    """Tell whether wildcards make each value of one type a value of another, which has the same erasure."""
    arguments = type_arguments(narrow)
    bounds = type_arguments(wide)
    if len(arguments) != len(bounds) or not arguments:
        return is_same_type(narrow, wide)
    return all(
        bound == "?" or any(is_same_type(bound, f"{prefix}{argument}") for prefix in ("", "? extends ", "? super "))
        for argument, bound in zip(arguments, bounds, strict=True)
    )


def _argument_breaks(old: str, new: str, fault: str) -> Iterator[str]:
    """Yield the fault if two types of one erasure have other arguments. Code that is compiled does not notice."""
    if is_same_type(old, new):
        return
    if "<" not in old and ("<" not in new or all(it == "?" or it.startswith("$") for it in type_arguments(new))):
        return  # it has become generic
    is_plain = "<" in old and "<" in new and not any(mark in old + new for mark in "?$")
    yield fault if is_plain else doubt(fault)


def _generics_breaks(old: _Side, new: _Side) -> Iterator[str]:
    fault = "its type parameters changed"
    before = parse_parameters(old.symbol.generics)
    after = parse_parameters(new.symbol.generics)
    if before and len(before) != len(after):  # old code uses what has become generic as a raw type
        yield doubt(fault) if old.symbol.kind == "function" else fault
    for old_parameter, new_parameter in zip(before, after, strict=False):
        old_bounds = old_parameter.type.split(" & ")
        for bound in new_parameter.type.split(" & "):
            namesakes = [old_bound for old_bound in old_bounds if _is_same_class(old_bound, bound)]
            if bound in ("", "Object") or (namesakes and _fits(namesakes[0], bound)):
                continue
            if namesakes:
                yield from _argument_breaks(namesakes[0], bound, fault)
            else:
                yield fault
