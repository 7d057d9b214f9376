"""Which changes to the kind and the traits of a Python declaration break its callers."""

from collections.abc import Iterator

from sayso.symbols.compatibility.faults import doubt, kind_changed
from sayso.symbols.languages.python.breaks.calls import CALL_TRAITS
from sayso.symbols.languages.python.traits import ABSTRACT_PROPERTY, ORDERED, UNLISTED, is_remark
from sayso.symbols.model import FROM_FIELDS, IMPLICIT, REQUIRED, Symbol

KINDS_OF_VALUE = {"field", "constant", "variant"}  # callers use these in the same way

# Any other trait takes something away from callers, so only gaining it breaks them.
_HARMLESS_WHEN_GAINED = {"static", ORDERED}
_BREAKS_WHEN_LOST = {"static", "alias"}


def modifier_faults(old: Symbol, new: Symbol) -> Iterator[str]:
    """Yield the change of kind, or else each gain or loss of a trait that breaks callers."""
    if old.kind != new.kind and not {old.kind, new.kind} <= KINDS_OF_VALUE:
        yield kind_changed(old.kind, new.kind)
        return
    if UNLISTED in new.traits and UNLISTED not in old.traits:
        yield doubt("its package is no longer among those that the manifest lists", "a build")
    old_traits = _compared_traits(old)
    new_traits = _compared_traits(new)
    for trait in sorted(old_traits ^ new_traits):
        if trait in new_traits and trait not in _HARMLESS_WHEN_GAINED:
            yield f"it is now `{trait}`"
        elif trait in old_traits and trait in _BREAKS_WHEN_LOST:
            yield f"it is no longer `{trait}`"


def _compared_traits(symbol: Symbol) -> set[str]:
    traits = {trait for trait in symbol.traits if trait not in CALL_TRAITS and not is_remark(trait)}
    if ABSTRACT_PROPERTY in symbol.traits:
        traits.add(REQUIRED)
    return traits - {IMPLICIT, FROM_FIELDS}
