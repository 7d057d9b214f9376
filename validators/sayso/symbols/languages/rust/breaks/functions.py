"""The ways in which a change to a Rust function breaks its callers."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from sayso.symbols.compatibility.faults import doubt
from sayso.symbols.compatibility.verdicts import Verdict, faults_for, verdict_of
from sayso.symbols.languages.rust import facts
from sayso.symbols.languages.rust.breaks.bounds import (
    bounds_in,
    bounds_of_owner,
    lifetimes_of,
    own_parameters,
    tightenings,
    written_bounds,
)
from sayso.symbols.languages.rust.breaks.scopes import Scopes
from sayso.symbols.model import Parameter, Symbol, parse_parameters

_TYPE_PARAMETERS_CHANGED = "its type parameters changed"
_NAMED_LIFETIME = re.compile(r"(?<!\+ )'(?!_\b)\w+")
_MUTABLE_REFERENCE = re.compile(r"^&(?:'\w+ )?mut\b")
_VECTOR = re.compile(r"^&Vec<(.+)>$")
_BORROWED_FORMS = {"&String": "&str", "&PathBuf": "&Path", "&OsString": "&OsStr"}
_OPAQUE_ARGUMENT = re.compile(r"(?P<reference>&(?:'\w+ )?(?:mut)?)? ?\(?impl (?P<bounds>.+)")


class _Signature(NamedTuple):
    """A function in which each `impl Trait` of a parameter has a name."""

    parameters: list[Parameter]
    declared: list[str]  # its own type parameters
    anonymous: list[str]
    generics: list[str]


def _signature(function: Symbol, outer_names: list[str]) -> _Signature:
    signature = _Signature(
        parameters=parse_parameters(function.parameters),
        declared=[parameter.name for parameter in own_parameters(function, outer_names)],
        anonymous=[],
        generics=written_bounds(function),
    )
    for index, parameter in enumerate(signature.parameters):
        opaque = _OPAQUE_ARGUMENT.fullmatch(parameter.type)
        if opaque:
            name = f"Impl{index}"
            bounds = opaque["bounds"]
            if "(impl " in parameter.type:
                bounds = bounds.removesuffix(")")
            signature.anonymous.append(name)
            signature.generics.append(f"{name}: {bounds}")
            signature.parameters[index] = parameter._replace(type=f"{opaque['reference'] or ''} {name}")
    return signature


def function_breaks(scopes: Scopes, old: Symbol, new: Symbol, owners: tuple[Symbol, Symbol] | None) -> Iterator[str]:
    old_owner, new_owner = owners or (None, None)
    is_implemented_by_callers = bool(old_owner and old_owner.kind == "interface" and not facts.is_closed(old_owner))
    before = _signature(old, _outer_names(old, old_owner))
    after = _signature(new, _outer_names(new, new_owner))
    for parameter in before.parameters[len(after.parameters) :]:
        yield f"`{parameter.name}` is gone"
    for parameter in after.parameters[len(before.parameters) :]:
        yield f"`{parameter.name}` is new and required"
    pairs = list(zip(before.parameters, after.parameters, strict=False))
    if _takes_self(before) and not _takes_self(after):
        yield "it no longer takes `self`"
    elif _takes_self(after) and not _takes_self(before) and is_implemented_by_callers:
        yield "whoever implements it must take `self`"

    is_more_general = False
    if before.declared or not (after.declared or after.anonymous):
        if len(before.declared) != len(after.declared) or is_reordered(before.declared, after.declared):
            yield _TYPE_PARAMETERS_CHANGED
        scopes.new_names |= dict(zip(after.declared, before.declared, strict=False))
    free = after.anonymous if before.declared else after.declared + after.anonymous
    if free:
        scopes.unify([(old.type, new.type), *((left.type, right.type) for left, right in pairs)], free)
        stand_ins = [scopes.new_names[name] for name in free]
        is_more_general = not set(stand_ins) <= set(before.anonymous)
        if any(name.startswith("new_") for name in stand_ins) or (is_more_general and is_implemented_by_callers):
            yield _TYPE_PARAMETERS_CHANGED
        elif is_more_general:
            yield doubt("it now has a type parameter where it had a type")

    for left, right in pairs:
        verdict = scopes.compare(left.type, right.type)
        if not is_implemented_by_callers:
            verdict = max(verdict, _verdict_when_coerced(scopes, left, right))
        yield from faults_for(verdict, f"`{left.name}` has another type")
    yield from _result_breaks(scopes, old.type, new.type)
    yield from _lifetime_breaks(scopes, old, new)
    if not is_more_general:
        yield from _bound_breaks(scopes, before, after, old_owner, [*after.declared, *_outer_names(new, new_owner)])


def _takes_self(signature: _Signature) -> bool:
    return any(parameter.name == "self" for parameter in signature.parameters)


def _verdict_when_coerced(scopes: Scopes, old: Parameter, new: Parameter) -> Verdict:
    """Compare two parameters, given that a call coerces references, as `&mut T` to `&T`, and borrows its receiver."""
    if old.name == new.name == "self" and old.type == "Self" and new.type == "&Self":
        return Verdict.MAYBE  # `value.get()` still compiles, and `Type::get(value)` does not
    shared = _MUTABLE_REFERENCE.sub("&", old.type)
    borrowed = _BORROWED_FORMS.get(shared, _VECTOR.sub(r"&[\1]", shared))
    return max(scopes.compare(shared, new.type), scopes.compare(borrowed, new.type))


def is_reordered(old_names: list[str], new_names: list[str]) -> bool:
    return old_names != new_names and sorted(old_names) == sorted(new_names)


def _outer_names(member: Symbol, owner: Symbol | None) -> list[str]:
    if facts.fact(member, facts.SELF) or not owner:
        return facts.fact(member, facts.IMPL_PARAMETERS)
    return [parameter.name for parameter in own_parameters(owner)]


def _bound_breaks(
    scopes: Scopes, before: _Signature, after: _Signature, owner: Symbol | None, new_parameters: list[str]
) -> Iterator[str]:
    own = bounds_in(before.generics, scopes.old_text)
    new = bounds_in(after.generics, scopes.new_text)
    # What the type or the trait demands held for every caller already.
    implied = []
    if owner:
        of_owner = bounds_of_owner(owner, scopes.old_names.get("Self", ""))
        if owner.kind == "interface":
            of_owner += [f"Self: {base}" for base in owner.bases]
        implied = [bound for bound in bounds_in(of_owner, scopes.old_text) if bound.trait != "?Sized"]
    new = [bound for bound in new if not bound.subject.startswith("new_") and bound.subject not in scopes.defaults]
    yield from tightenings(own + implied, new, [scopes.new_text(name) for name in new_parameters])
    if owner and owner.kind == "interface" and not facts.is_closed(owner):
        for fault in tightenings(new + implied, [bound for bound in own if bound.subject != "Self"]):
            yield fault.replace("it now needs", "whoever implements it can no longer count on")


def _result_breaks(scopes: Scopes, old: str, new: str) -> Iterator[str]:
    verdict = scopes.compare(old, new)
    if verdict is not Verdict.YES and old.startswith("impl ") and new:
        verdict = Verdict.MAYBE
        if new.startswith("impl "):
            promised = bounds_in([f"It: {old.removeprefix('impl ')}"], scopes.old_text)
            offered = bounds_in([f"It: {new.removeprefix('impl ')}"], scopes.new_text)
            is_kept = not any(tightenings(offered, [bound for bound in promised if not bound.trait.startswith("use")]))
            verdict = verdict_of(is_kept)
    if verdict is Verdict.NO and new == "!":
        verdict = Verdict.YES
    yield from faults_for(verdict, "its result has another type")


def _lifetime_breaks(scopes: Scopes, old: Symbol, new: Symbol) -> Iterator[str]:
    before = [_NAMED_LIFETIME.findall(scopes.old_text(text)) for text in _types_of(old)]
    after = [_NAMED_LIFETIME.findall(scopes.new_text(text)) for text in _types_of(new)]
    if len(before) != len(after):
        return
    gained = [right.count("'static") - left.count("'static") for left, right in zip(before, after, strict=True)]
    if gained[-1] < 0 or any(count > 0 for count in gained[:-1]):
        yield "it asks for `'static` data, or no longer gives it"
    elif set(before[-1]).difference(after[-1], *before[:-1], lifetimes_of(old)) and not gained[-1]:
        yield "its result lives for a shorter time"
    elif not any(gained) and not _ties(after) <= _ties(before):
        yield doubt("its lifetimes changed")


def _types_of(function: Symbol) -> list[str]:
    """Return the types of the parameters and then of the result. The lifetimes of `self` are those of its type."""
    parameters = parse_parameters(function.parameters)
    types = [kind.replace("Self", "") if name == "self" else kind for name, kind, _ in parameters]
    return [*types, function.type]


def _ties(lifetimes: list[list[str]]) -> set[tuple[int, ...]]:
    """Return, for each lifetime that several of a function's types share, the positions of those types."""
    names = {name for names in lifetimes for name in names} - {"'static"}
    positions = (tuple(index for index, names in enumerate(lifetimes) if name in names) for name in names)
    return {shared for shared in positions if len(shared) > 1}
