"""The ways in which a change to the parts of a Rust struct, union or enum breaks its callers."""

from collections.abc import Iterator

from sayso.symbols.compatibility.faults import doubt
from sayso.symbols.compatibility.verdicts import Verdict, faults_for
from sayso.symbols.languages.rust import facts
from sayso.symbols.languages.rust.breaks.scopes import Scopes
from sayso.symbols.languages.rust.spelling import arguments
from sayso.symbols.model import Symbol


def layout_breaks(old: Symbol, new: Symbol) -> Iterator[str]:
    old_shape = _shape(old)
    new_shape = _shape(new)
    shows_its_shape = not facts.is_closed(old) or "union" in (old_shape, new_shape)
    if old_shape and new_shape and old_shape != new_shape and shows_its_shape:
        yield f"it was written as `{old_shape}` and is written as `{new_shape}`"
    moved = _renumbered(old, new, facts.PARTS)
    if moved:
        yield f"its field `{moved}` has moved"
    renumbered = _renumbered(old, new, facts.DISCRIMINANTS)
    if renumbered:
        change = f"`{renumbered}` has another discriminant"
        promises_numbers = not facts.is_closed(old) or any(trait.startswith("repr(") for trait in old.traits)
        yield change if promises_numbers else doubt(change)
    if facts.fact(old, facts.DISCRIMINANTS) and not facts.fact(new, facts.DISCRIMINANTS) and new.kind == "enum":
        change = "it can no longer be cast to a number"
        yield doubt(change) if facts.is_closed(old) else change


def _shape(symbol: Symbol) -> str:
    return next((trait for trait in symbol.traits if trait in facts.SHAPES), "")


def _renumbered(old: Symbol, new: Symbol, key: str) -> str:
    """Return the first name that has another number in a list of `name=number`."""
    numbers = dict(text.partition("=")[::2] for text in facts.fact(new, key))
    for name, _, number in (text.partition("=") for text in facts.fact(old, key)):
        if numbers.get(name, number) != number:
            return name
    return ""


def variant_breaks(scopes: Scopes, old: Symbol, new: Symbol) -> Iterator[str]:
    is_closed = facts.is_closed(old)
    # Callers match a unit variant that is not exhaustive as `Name { .. }`, which suits any shape.
    if old.type[:1] != new.type[:1] and (old.type or not is_closed):
        yield "its fields are written in another way"
        return
    before = _fields(old)
    after = _fields(new)
    for name, old_type in before.items():
        if f"hides {name}" in old.traits:
            continue
        if f"hides {name}" in new.traits:
            yield f"its field `{name}` is now `{facts.HIDDEN}`"
        verdict = scopes.compare(old_type, after[name]) if name in after else Verdict.NO
        yield from faults_for(verdict, f"its field `{name}` is gone or has another type")
    if not is_closed and after.keys() - before.keys():
        yield "it has a new field, which whoever builds or matches it must name"
    order = facts.fact(old, facts.PARTS)
    if order != [name for name in facts.fact(new, facts.PARTS) if name in order] and before.keys() == after.keys():
        yield "its fields have moved"


def _fields(variant: Symbol) -> dict[str, str]:
    parts = arguments(variant.type)
    if variant.type.startswith("{"):
        return dict(part.partition(": ")[::2] for part in parts)
    return {str(index): part for index, part in enumerate(parts)}
