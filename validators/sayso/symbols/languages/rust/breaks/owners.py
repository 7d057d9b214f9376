"""Matching the parameters of the two types around two versions of a Rust member."""

from collections.abc import Iterator

from sayso.symbols.compatibility.verdicts import faults_for
from sayso.symbols.languages.rust import facts
from sayso.symbols.languages.rust.breaks.bounds import lifetimes_of, own_parameters
from sayso.symbols.languages.rust.breaks.implementations import with_defaults
from sayso.symbols.languages.rust.breaks.scopes import Scopes
from sayso.symbols.languages.rust.spelling import arguments
from sayso.symbols.model import Symbol

Owners = tuple[Symbol, Symbol]  # the old and the new type around a member


def match_owners(scopes: Scopes, old: Symbol, new: Symbol, owners: Owners) -> Iterator[str]:
    """Find what the new parameters of a member's type stand for, and yield a fault if it is for fewer types."""
    old_owner, new_owner = owners
    old_type = _self_type(old, old_owner)
    new_type = _self_type(new, new_owner)
    free = _parameter_names(new_owner)
    if facts.fact(new, facts.SELF):
        free = facts.fact(new, facts.IMPL_PARAMETERS)
    scopes.defaults = {parameter.default for parameter in own_parameters(new_owner)}
    old_arguments = arguments(with_defaults(old_type, new_owner))
    new_arguments = arguments(with_defaults(new_type, new_owner))
    verdict = scopes.unify(_paired(old_arguments, new_arguments, owners), free)
    yield from faults_for(verdict, f"it is now a member of `{new_type}` only")
    lifetimes = zip(arguments(new_type), arguments(old_type), strict=False)
    scopes.new_names |= {after: before for after, before in lifetimes if after[0] == before[0] == "'" and after != "'_"}
    if old_owner.kind != "interface":
        scopes.old_names["Self"] = scopes.new_names["Self"] = old_type


def _paired(old_arguments: list[str], new_arguments: list[str], owners: Owners) -> list[tuple[str, str]]:
    """Pair the arguments of two versions of a type: by position, or by name where parameters were put in between."""
    before = dict(zip(_parameter_names(owners[0]), old_arguments, strict=False))
    after = dict(zip(_parameter_names(owners[1]), new_arguments, strict=False))
    if before.keys() < after.keys() and list(before) != list(after)[: len(before)]:
        return [(argument, after[name]) for name, argument in before.items()]
    return list(zip(old_arguments, new_arguments, strict=False))


def _parameter_names(owner: Symbol) -> list[str]:
    return [parameter.name for parameter in own_parameters(owner)]


def _self_type(member: Symbol, owner: Symbol) -> str:
    names = [*lifetimes_of(owner), *_parameter_names(owner)]
    return "".join(facts.fact(member, facts.SELF)) or f"{owner.name}<{', '.join(names)}>"
