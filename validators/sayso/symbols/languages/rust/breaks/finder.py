"""The ways in which a change to a Rust declaration breaks its callers."""

from collections.abc import Iterator

from sayso.symbols.compatibility.faults import VALUE_CHANGED, doubt, kind_changed, over_limit
from sayso.symbols.compatibility.finder import BreakFinder, Outer
from sayso.symbols.compatibility.verdicts import faults_for
from sayso.symbols.languages.rust import facts
from sayso.symbols.languages.rust.breaks.bounds import bounds_in, lifetimes_of, own_parameters, tightenings
from sayso.symbols.languages.rust.breaks.builds import lost_builds
from sayso.symbols.languages.rust.breaks.data_types import layout_breaks, variant_breaks
from sayso.symbols.languages.rust.breaks.functions import function_breaks, is_reordered
from sayso.symbols.languages.rust.breaks.implementations import base_breaks, implementation_breaks
from sayso.symbols.languages.rust.breaks.modifiers import modifier_breaks
from sayso.symbols.languages.rust.breaks.owners import Owners, match_owners
from sayso.symbols.languages.rust.breaks.scopes import Scopes
from sayso.symbols.languages.rust.conditions import all_of
from sayso.symbols.languages.rust.spelling import PATH, integer
from sayso.symbols.limits import TooComplex
from sayso.symbols.linking import IMPORT, MODULE
from sayso.symbols.model import Symbol

_KINDS_USED_ALIKE = ({"type", "class"}, {"type", "enum"}, {"constant", "variant"})


class RustBreakFinder(BreakFinder):
    """Compares the declarations of two surfaces."""

    def faults(self, old: Symbol, new: Symbol, outer: Outer) -> list[str]:
        owners = next((pair for pair in outer if pair[0].kind != MODULE), None)
        try:
            return list(_breaks(old, new, owners))
        except TooComplex as error:
            return [over_limit(error.message)]
        except RecursionError:
            return [over_limit("its types are nested too deeply to compare")]

    def may_grow(self, owner: Symbol) -> bool:
        # What a macro wrote before is not known, so the trait itself is judged for its new members.
        return facts.is_closed(owner) or bool(facts.fact(owner, facts.HAS_MACROS))


def _breaks(old: Symbol, new: Symbol, owners: Owners | None) -> Iterator[str]:
    if old.kind != new.kind:
        change = kind_changed(old.kind, new.kind)
        yield doubt(change) if {old.kind, new.kind} in _KINDS_USED_ALIKE else change
        return
    if ("async" in old.traits) != ("async" in new.traits) and "Future" in old.type + new.type:
        yield doubt("it is `async` in one version, and returns a future in the other")
        return
    yield from _condition_breaks(old, new, owners)
    yield from modifier_breaks(old, new, owners[0] if owners else None)
    scopes = Scopes(old, new)
    if owners:
        yield from match_owners(scopes, old, new, owners)
    match old.kind:
        case "function":
            yield from function_breaks(scopes, old, new, owners)
        case "variant":
            yield from variant_breaks(scopes, old, new)
            if not owners or not facts.fact(owners[0], facts.DISCRIMINANTS):
                yield from _value_breaks(scopes, old, new)
        case "field" | "constant":
            yield from faults_for(scopes.compare(old.type, new.type), "its type changed")
            yield from _value_breaks(scopes, old, new)
        case "class" | "enum" | "interface" | "type":
            yield from _type_breaks(scopes, old, new, owners)
        case "feature":
            yield from _feature_breaks(old, new)
        case "dependency" if old.value != new.value:
            yield doubt("it can no longer be turned on as a feature")
        case "proc-macro-derive":
            yield from (f"it no longer takes `#[{name}]`" for name in old.bases if name not in new.bases)
        case kind if kind == IMPORT and _origin(old.value) != _origin(new.value):
            yield VALUE_CHANGED


def _feature_breaks(old: Symbol, new: Symbol) -> Iterator[str]:
    for name in sorted(set(old.bases) - set(new.bases)):
        change = f"it no longer turns on `{name}`"
        yield change if old.name == "default" else doubt(change)


def _origin(path: str) -> list[str]:
    """Return a re-exported path without what may differ between two ways to write it."""
    segments = path.replace("::", ".").split(".")
    return [segment for segment in segments if segment not in ("", "std", "core", "alloc", "crate", "self", "super")]


def _condition_breaks(old: Symbol, new: Symbol, owners: Owners | None) -> Iterator[str]:
    before = facts.condition_of(old)
    after = facts.condition_of(new)
    if not owners:
        return lost_builds(before, after, [new])
    # Builds that have lost the whole type are reported for the type.
    with_owners = all_of([before, *map(facts.condition_of, owners)])
    return lost_builds(with_owners if before != after else after, after, [new, owners[1]])


def _value_breaks(scopes: Scopes, old: Symbol, new: Symbol) -> Iterator[str]:
    before = scopes.old_text(old.value)
    after = scopes.new_text(new.value)
    if not old.value or before == after or (integer(before) is not None and integer(before) == integer(after)):
        return
    if _is_literal(before) and _is_literal(after):
        yield VALUE_CHANGED
    elif _is_literal(before):
        yield doubt("its value is written in another way")


def _is_literal(value: str) -> bool:
    if value.lstrip("br#").startswith(('"', "'")) or value in ("true", "false"):
        return True
    return bool(value) and not PATH.search(value)


def _type_breaks(scopes: Scopes, old: Symbol, new: Symbol, owners: Owners | None) -> Iterator[str]:
    yield from _parameter_breaks(scopes, old, new)
    yield from implementation_breaks(scopes, old, new)
    if old.kind == "interface" or not facts.implementations(old):
        yield from base_breaks(scopes, old, new)
    if old.kind == "interface":
        yield from _trait_breaks(scopes, old, new)
    elif old.kind != "type":
        yield from layout_breaks(old, new)
    elif owners and owners[0].kind == "interface":
        before = bounds_in(_demands(old), scopes.old_text)
        after = bounds_in(_demands(new), scopes.new_text)
        for fault in tightenings(after, before):
            yield fault.replace("it now needs `Self: ", "it is no longer a `")
        if not facts.is_closed(owners[0]):
            yield from tightenings(before, after)
    else:
        yield from faults_for(scopes.compare(old.value, new.value), "its definition changed")


def _parameter_breaks(scopes: Scopes, old: Symbol, new: Symbol) -> Iterator[str]:
    before = own_parameters(old)
    after = own_parameters(new)
    old_names = [parameter.name for parameter in before]
    new_names = [parameter.name for parameter in after]
    added = after[len(before) :]
    scopes.new_names |= dict(zip(new_names, old_names, strict=False))
    scopes.new_names |= {parameter.name: parameter.default for parameter in added if parameter.default}
    has_other_count = len(after) < len(before) or not all(parameter.default for parameter in added)
    if has_other_count or is_reordered(old_names, new_names) or len(lifetimes_of(old)) != len(lifetimes_of(new)):
        yield "its type parameters changed"
        return
    for left, right in zip(before, after, strict=False):
        if left.default:
            yield from faults_for(scopes.compare(left.default, right.default), f"`{left.name}` has another default")
    kept = [text for text in new.generics if text not in map(str, added) and not text.startswith("Self: ")]
    yield from tightenings(bounds_in(old.generics, scopes.old_text), bounds_in(kept, scopes.new_text), old_names)


def _demands(symbol: Symbol) -> list[str]:
    """Return the supertraits of a trait, or the bounds of an associated type, as clauses."""
    bounds = [trait.removeprefix("needs ") for trait in symbol.traits if trait.startswith("needs ")]
    return [*(f"Self: {bound}" for bound in bounds), *(text for text in symbol.generics if text.startswith("Self: "))]


def _trait_breaks(scopes: Scopes, old: Symbol, new: Symbol) -> Iterator[str]:
    if facts.is_closed(old) or facts.is_closed(new):
        return
    inherited = [f"Self: {base}" for base in old.bases]
    yield from tightenings(
        bounds_in(_demands(old) + inherited, scopes.old_text), bounds_in(_demands(new), scopes.new_text)
    )
    if facts.fact(old, facts.HAS_MACROS):
        for name in sorted(set(facts.fact(new, facts.PARTS)) - set(facts.fact(old, facts.PARTS))):
            yield doubt(f"implementers must write `{name}`, which a macro may have declared before")
