"""Whether a Rust declaration asks more of its type parameters than it did."""

import re
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from sayso.symbols.compatibility.faults import doubt
from sayso.symbols.compatibility.verdicts import Verdict, any_of, verdict_of
from sayso.symbols.languages.rust.breaks.scopes import rename
from sayso.symbols.languages.rust.breaks.trees import Matcher, Tree, parse
from sayso.symbols.languages.rust.facts import STANDARD_TRAITS
from sayso.symbols.languages.rust.spelling import arguments, head, short_name, split
from sayso.symbols.model import Parameter, Symbol, parse_parameters

_SUPERTRAITS = {
    "Copy": ("Clone",),
    "Ord": ("PartialOrd", "Eq", "PartialEq"),
    "PartialOrd": ("PartialEq",),
    "Eq": ("PartialEq",),
    "Fn": ("FnMut", "FnOnce"),
    "FnMut": ("FnOnce",),
    "Iterator": ("IntoIterator",),
    "DoubleEndedIterator": ("Iterator", "IntoIterator"),
    "ExactSizeIterator": ("Iterator", "IntoIterator"),
    "FusedIterator": ("Iterator", "IntoIterator"),
    "BufRead": ("Read",),
    "DerefMut": ("Deref",),
    "BorrowMut": ("Borrow",),
    "Error": ("Debug", "Display"),
    "Any": ("'static",),
}
_UNSIZED = "?Sized"
_HIGHER_RANK = re.compile(r"for<[^<>]*>")


class Bound(NamedTuple):
    """One demand, such as `T: Clone`."""

    subject: str
    trait: str
    text: str  # as the declaration writes it

    @property
    def tree(self) -> Tree:
        return parse(f"({self.subject}, {self.trait})")


def written_bounds(symbol: Symbol) -> list[str]:
    """Return the type parameters and clauses of a symbol, with those of its `impl` block."""
    of_block = [trait.removeprefix("needs ") for trait in symbol.traits if trait.startswith("needs ") and ": " in trait]
    return [*symbol.generics, *of_block]


def bounds_in(generics: Iterable[str], spell: Callable[[str], str]) -> list[Bound]:
    bounds = []
    for name, traits, _ in parse_parameters(list(generics)):
        for trait in split(traits, "+"):
            if not trait.startswith("'") or trait == "'static":
                spelt = _HIGHER_RANK.sub("", spell(trait))
                bounds.append(Bound(subject=spell(name), trait=spelt, text=f"{name}: {trait}"))
    return bounds


def bounds_of_owner(owner: Symbol, self_type: str) -> list[str]:
    """Return what a type demands of its parameters, under the names that an `impl` block gives them."""
    if short_name(self_type) != owner.name:
        return list(owner.generics)
    given = [argument for argument in arguments(self_type) if not argument.startswith("'")]
    names = dict(zip((parameter.name for parameter in own_parameters(owner)), given, strict=False))
    return [rename(generic, names) for generic in owner.generics]


def tightenings(old: list[Bound], new: list[Bound], parameters: Iterable[str] = ()) -> Iterator[str]:
    """Yield each new demand that the old ones do not meet. `parameters` are those that the new version has."""
    offered = [implied for bound in old for implied in _with_implied(bound)]
    for bound in new:
        if bound.trait == _UNSIZED or (bound.trait == "Sized" and bound.subject != "Self"):
            continue
        verdict = _best_match(bound, offered)
        if verdict is Verdict.YES:
            continue
        change = f"it now needs `{bound.text}`"
        if verdict is Verdict.MAYBE or _may_follow(bound, old, new):
            change = doubt(change)
        yield change
    still_unsized = {bound.subject for bound in new if bound.trait == _UNSIZED}
    for bound in old:
        if bound.trait == _UNSIZED and bound.subject in parameters and bound.subject not in still_unsized:
            yield f"it now needs `{bound.subject}: Sized`"


def _with_implied(bound: Bound) -> Iterator[Bound]:
    yield bound
    name = short_name(bound.trait)
    rest = bound.trait.removeprefix(head(bound.trait))
    for supertrait in _SUPERTRAITS.get(name, ()):
        yield bound._replace(trait=supertrait + rest)
    given = arguments(rest)
    if name == "From" and given:
        yield bound._replace(subject=given[0], trait=f"Into<{bound.subject}>")
    if rest.startswith("<") and all("=" in argument for argument in given):
        yield bound._replace(trait=name)


def _best_match(bound: Bound, others: list[Bound]) -> Verdict:
    if bound.trait == "'static":
        is_met = any(other[:2] == bound[:2] for other in others)
        return verdict_of(is_met)
    namesakes = (other for other in others if short_name(other.trait) == short_name(bound.trait))
    return any_of(Matcher().match(other.tree, bound.tree) for other in namesakes)


def _may_follow(bound: Bound, old: list[Bound], new: list[Bound]) -> bool:
    """Tell whether a demand may hold wherever the old ones did, through code that is not compared here."""
    given_up = [other for other in old if other.trait != _UNSIZED and _best_match(other, new) is not Verdict.YES]
    if not bound.subject.isidentifier():  # such as `Vec<T>: Clone`
        return bool(given_up) or "::" not in bound.subject
    if bound.subject == "Self" and bound.trait == "Sized":
        return False
    if short_name(bound.trait) not in STANDARD_TRAITS:
        return bool(given_up) and bound.trait != "'static"
    return any(short_name(other.trait) not in STANDARD_TRAITS for other in given_up)


def own_parameters(symbol: Symbol, outer_names: Iterable[str] = ()) -> list[Parameter]:
    """Return the type and const parameters that a symbol declares, without lifetimes and mere clauses."""
    taken = {"Self", *outer_names}
    parameters = parse_parameters(symbol.generics)
    return [parameter for parameter in parameters if parameter.name.isidentifier() and parameter.name not in taken]


def lifetimes_of(symbol: Symbol) -> list[str]:
    return [parameter.name for parameter in parse_parameters(symbol.generics) if parameter.name.startswith("'")]
