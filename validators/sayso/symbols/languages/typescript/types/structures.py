"""Whether one function, object or tuple serves for another, given a way to compare their parts."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence

from sayso.symbols.compatibility.verdicts import Verdict, all_of, any_of, verdict_of
from sayso.symbols.languages.typescript.types.evaluation import or_undefined
from sayso.symbols.languages.typescript.types.tree import INDEX, UNSTATED, Kind, Type, keyword, unwrapped

Compare = Callable[[Type, Type], Verdict]  # whether every value of the first type is one of the second


def shared_variables(first: Sequence[Type], second: Sequence[Type], scope: str) -> list[dict[str, Type]]:
    """Return what stands for the type parameters of two declarations. Those in the same place are the same."""
    shared_count = min(len(first), len(second))
    if len(first) != len(second):
        names = [[generic.name for generic in generics] for generics in (first, second)]
        if set(names[0]) <= set(names[1]) or set(names[1]) <= set(names[0]):  # one may be new in front of the others
            shared = [name for name in names[0] if name in names[1]]
            return [_variables(generics, shared, scope) for generics in (first, second)]
    return [_variables(each, [generic.name for generic in each[:shared_count]], scope) for each in (first, second)]


def _variables(generics: Sequence[Type], shared: list[str], scope: str) -> dict[str, Type]:
    variables: dict[str, Type] = {}
    for generic in generics:
        bound, default = (part.substituted(variables | {generic.name: UNSTATED}) for part in generic.parts)
        if generic.name in shared:
            variables[generic.name] = Type(Kind.VARIABLE, f"{scope}.{shared.index(generic.name)}", (bound,))
        else:
            variables[generic.name] = Type(Kind.INFERRED, parts=(bound, default))
    return variables


def function_verdicts(source: Type, target: Type, compare: Compare, scope: str) -> Iterator[Verdict]:
    """Compare two functions. The source must take what the target is given, and may ignore the last arguments."""
    variables = shared_variables(source.parts[0].parts, target.parts[0].parts, scope)
    _, taken, result = (part.substituted(variables[0]) for part in source.parts)
    _, given, expected = (part.substituted(variables[1]) for part in target.parts)
    for place, parameter in enumerate(taken.parts):
        argument = _item_at(given.parts, place)
        if not argument:
            yield verdict_of(parameter.kind in (Kind.OPTIONAL, Kind.REST))
        elif parameter.kind is Kind.REST and argument.kind is not Kind.REST:
            yield from (compare(_element(item), _element(parameter)) for item in given.parts[place:])
        elif parameter.kind is Kind.REST:
            yield compare(argument.parts[0], parameter.parts[0])
        else:
            yield compare(or_undefined(_element(argument)), or_undefined(parameter))
    for before, after in zip(variables[1].values(), variables[0].values(), strict=False):
        if before.kind is after.kind is Kind.VARIABLE:
            yield compare(bound_of(before), bound_of(after))
    if expected != keyword("void"):
        yield compare(result, expected)


def bound_of(variable: Type) -> Type:
    bound = variable.parts[0] if variable.parts else UNSTATED
    return keyword("unknown") if bound == UNSTATED else bound


def _item_at(items: Sequence[Type], place: int) -> Type | None:
    if place < len(items):
        return items[place]
    return items[-1] if items and items[-1].kind is Kind.REST else None


def _element(item: Type) -> Type:
    """Return the type of each of the remaining arguments, and any other item as it is."""
    if item.kind is not Kind.REST:
        return item
    array = item.parts[0]
    if array.name in ("Array", "ReadonlyArray") and array.parts:
        return array.parts[0]
    if array.kind is Kind.KEYWORD:
        return array
    return Type(Kind.COMPUTED, "item of", (array,))


def tuple_verdicts(source: Type, target: Type, compare: Compare) -> Iterator[Verdict]:
    """Compare a tuple with a tuple or an array."""
    needed = target.parts
    if target.kind is not Kind.TUPLE:
        needed = (Type(Kind.REST, parts=(target.named("Array"),)),)
    yield verdict_of(source.name != "readonly" or target.name not in ("", "Array"))
    for place, item in enumerate(source.parts):
        need = _item_at(needed, place)
        if not need or (item.kind in (Kind.OPTIONAL, Kind.REST) and need.kind not in (item.kind, Kind.REST)):
            yield Verdict.NO
        elif item.kind is need.kind is Kind.REST:
            yield compare(item.parts[0], need.parts[0])
        else:
            yield compare(unwrapped(item), unwrapped(_element(need)))
    yield verdict_of(all(need.kind in (Kind.OPTIONAL, Kind.REST) for need in needed[len(source.parts) :]))


def takes_away_an_option(source: Type, target: Type) -> bool:
    """Tell whether a new object lacks a member that callers may name in the old one, optional or not."""
    if not source.is_old or target.is_old:
        return False
    offered = _members(source)
    needed = _members(target)
    if not needed or INDEX in needed:
        return False
    lost = [offer for name in offered.keys() - needed.keys() for offer in offered[name]]
    # Asking for less of an object with methods takes no option away.
    return bool(lost) and not any(offer.kind is Kind.FUNCTION for offer in lost)


def object_verdicts(source: Type, target: Type, compare: Compare) -> Iterator[Verdict]:
    """Compare each member that the target needs with what the source offers."""
    offered = _members(source)
    needed = _members(target)
    for name, needs in needed.items():
        if name in offered:
            yield from (any_of(_serves(offer, need, compare) for offer in offered[name]) for need in needs)
        elif name == INDEX:
            values = [unwrapped(offer) for offers in offered.values() for offer in offers]
            yield all_of(compare(value, unwrapped(needs[0])) for value in values)
            yield verdict_of(not target.is_old or source.is_old)
        else:
            is_lost = target.is_old and not source.is_old and INDEX not in offered
            yield verdict_of(not is_lost and all(need.kind is Kind.OPTIONAL for need in needs))


def _serves(offer: Type, need: Type, compare: Compare) -> Verdict:
    if offer.kind is Kind.OPTIONAL and need.kind is not Kind.OPTIONAL:
        return Verdict.NO
    return compare(unwrapped(offer), or_undefined(need))


def _members(object_type: Type) -> dict[str, list[Type]]:
    """Return the type of each member by its name, which overloads share."""
    members = defaultdict(list)
    for member in object_type.parts:
        members[member.name].append(member.parts[0])
    return members
