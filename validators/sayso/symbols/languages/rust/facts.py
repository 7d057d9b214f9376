"""What a Rust symbol records in its traits and meanings, beyond what every language has."""

from collections.abc import Iterable
from typing import NamedTuple, Self

from sayso.symbols.model import Symbol

# Traits
HIDDEN = "#[doc(hidden)]"
MARKED_NON_EXHAUSTIVE = "#[non_exhaustive]"
NON_EXHAUSTIVE = "non-exhaustive"  # for whatever reason, callers cannot build or match it part by part
PRIVATE = "private"
SEALED = "sealed"
NOT_DYN = "not-dyn"  # there is no `dyn` type of this trait
SHAPES = ("unit", "tuple", "braced", "union")

# The keys of meanings. Any other key is an `impl` header, or a name that the signature uses.
SELF = "Self"  # the type as the member's `impl` block writes it
IMPL_PARAMETERS = "(impl parameters)"
FIELDS = "(fields)"  # the types of all of them, or a trait's bounds as written; no baseline stores these
PARTS = "(parts)"  # the names of the fields in their order, or of the members that implementers must write
DISCRIMINANTS = "(discriminants)"
LACKS = "(lacks)"  # the auto traits that a field takes away
UNSEEN_FIELDS = "(unseen fields)"  # the types in its fields that are declared elsewhere
MACROS_MENTION = "(macros mention)"  # the traits that a macro may implement for it
HAS_MACROS = "(macros inside)"
FEATURE_ENABLERS = "(enabled by)"  # each `feature<another`

ANYTHING = "*"
AMBIGUOUS_NAMES = ("Error", "Result", "Write", "Ordering")  # several modules of the standard library have each
UNNAMEABLE = "unnameable::"  # stands before a generic type that no public path leads to
AUTO_TRAITS = ("Send", "Sync", "Unpin", "UnwindSafe", "RefUnwindSafe")
DERIVABLE_TRAITS = {"Clone", "Copy", "Debug", "Default", "Eq", "Hash", "Ord", "PartialEq", "PartialOrd"}
STANDARD_TRAITS = {
    *AUTO_TRAITS,
    *DERIVABLE_TRAITS,
    *("Any", "AsMut", "AsRef", "Borrow", "BorrowMut", "BufRead", "Deref", "DerefMut", "Display", "Error", "Extend"),
    *("DoubleEndedIterator", "ExactSizeIterator", "FromIterator", "FusedIterator", "IntoIterator", "Iterator"),
    *("Fn", "FnMut", "FnOnce", "From", "FromStr", "Future", "Into", "Read", "Seek", "Sized", "Write"),
}

_SEPARATOR = "; "  # which the text of a node never has


class Implementation(NamedTuple):
    """An `impl` block of a trait, or a derive."""

    trait: str
    type: str
    generics: list[str]
    chosen_types: list[str]  # each `Name=Type`
    condition: str

    @property
    def header(self) -> str:
        return f"impl {self.trait} for {self.type}"

    def as_meaning(self) -> str:
        details = [*self.generics, *(f"type {chosen}" for chosen in self.chosen_types)]
        if self.condition:
            details.append(f"if {self.condition}")
        return meaning(self.header, details)

    @classmethod
    def parse(cls, text: str) -> Self:
        header, _, rest = text.partition(" = ")
        trait, _, type_text = header.removeprefix("impl ").partition(" for ")
        details = [detail for detail in rest.split(_SEPARATOR) if detail]
        return cls(
            trait=trait,
            type=type_text,
            generics=[detail for detail in details if not detail.startswith(("type ", "if "))],
            chosen_types=_after("type ", details),
            condition="".join(_after("if ", details)),
        )


def meaning(key: str, values: Iterable[str]) -> str:
    return f"{key} = {_SEPARATOR.join(values)}"


def with_fact(symbol: Symbol, key: str, values: Iterable[str]) -> Symbol:
    """Return a copy that has these values under a key, in place of any others."""
    meanings = [text for text in symbol.meanings if not text.startswith(f"{key} = ")]
    listed = list(values)
    if listed:
        meanings.append(meaning(key, listed))
    return symbol._replace(meanings=meanings)


def fact(symbol: Symbol, key: str) -> list[str]:
    """Return the values that a symbol has under a key."""
    found = _after(f"{key} = ", symbol.meanings)
    return found[0].split(_SEPARATOR) if found else []


def implementations(symbol: Symbol) -> list[Implementation]:
    return [Implementation.parse(text) for text in symbol.meanings if text.startswith("impl ")]


def condition_of(symbol: Symbol) -> str:
    """Return the `cfg` under which a symbol exists, or "" if it always does."""
    conditions = _after("cfg(", symbol.traits)
    return conditions[0].removesuffix(")") if conditions else ""


def with_condition(symbol: Symbol, condition: str) -> Symbol:
    traits = [trait for trait in symbol.traits if not trait.startswith("cfg(")]
    if condition:
        traits.append(f"cfg({condition})")
    return symbol._replace(traits=traits)


def is_closed(symbol: Symbol) -> bool:
    """Tell whether no caller can implement, build or match a type in full."""
    return not {SEALED, NON_EXHAUSTIVE, MARKED_NON_EXHAUSTIVE}.isdisjoint(symbol.traits)


def _after(prefix: str, texts: Iterable[str]) -> list[str]:
    return [text.removeprefix(prefix) for text in texts if text.startswith(prefix)]
