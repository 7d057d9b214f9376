"""The traits that only TypeScript's symbols have. Version 1 of a baseline has none of them."""

from sayso.symbols.model import Symbol

INTERNAL = "@internal"
TYPE_ONLY = "type-only"  # of a value that `export type` passes on
ASSIGNED = "export ="  # the kind of a note that says how a module sets its default
SPREAD = "(spread)"  # the name of the member that stands for `...others` in an object
# Of a type: whether the package's functions take it from callers, and whether they give it to them.
TAKEN = "passed-in"
GIVEN = "handed-out"
# These start a trait that goes on with some code.
SAME_AS = "= "  # a name whose value this one has, or with `()` after it, whose result
DECLARED_AS = ": "  # the type that an annotation or a cast gives a value
RETURNS = "=> "  # the result of a function that states none, where its body does
_INDEX_KEY = "["


def text_after(symbol: Symbol, start: str) -> str:
    """Return the rest of the trait that starts in this way."""
    return next((trait.removeprefix(start) for trait in symbol.traits if trait.startswith(start)), "")


def is_mark(trait: str) -> bool:
    return trait in (INTERNAL, TAKEN, GIVEN) or trait.startswith((SAME_AS, DECLARED_AS, RETURNS, _INDEX_KEY))
