"""Which gains and losses of a keyword or an attribute break the callers of a Rust item."""

from collections.abc import Iterator

from sayso.symbols.languages.rust import facts
from sayso.symbols.model import REQUIRED, Symbol

_BREAK_BOTH_WAYS = ("async", "extern ", "mut", "repr(packed", "repr(align")
_BREAK_WHEN_GAINED = (*_BREAK_BOTH_WAYS, "unsafe", "static", "target_feature(")
_BREAK_WHEN_LOST = (*_BREAK_BOTH_WAYS, "const", "repr(", "export_name")
_STATES_THAT_BREAK = (facts.HIDDEN, facts.SEALED, facts.NOT_DYN)


def modifier_breaks(old: Symbol, new: Symbol, old_owner: Symbol | None) -> Iterator[str]:
    gained = set(new.traits) - set(old.traits)
    lost = set(old.traits) - set(new.traits)
    if facts.HIDDEN in old.traits:
        return
    breaks_when_lost: tuple[str, ...] = _BREAK_WHEN_LOST
    trait = old if old.kind == "interface" else old_owner
    if trait and trait.kind == "interface" and not facts.is_closed(trait):
        # An `impl` must match it exactly.
        breaks_when_lost += ("unsafe", "target_feature(")
        if REQUIRED in gained:
            yield "it no longer has a default"
    if old.kind == "interface" and facts.is_closed(old):
        gained.discard("unsafe")
    for modifier in sorted(gained):
        if modifier.startswith(_BREAK_WHEN_GAINED) or modifier in _STATES_THAT_BREAK:
            yield f"it is now `{modifier}`"
    for modifier in sorted(lost):
        if modifier.startswith(breaks_when_lost):
            yield f"it is no longer `{modifier}`"
    if old.kind != "interface" and facts.is_closed(new) and not facts.is_closed(old):
        yield f"it is now `{facts.NON_EXHAUSTIVE}`"
