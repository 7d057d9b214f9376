"""The ways in which a change to a function breaks its calls."""

import itertools
from collections.abc import Iterator

from sayso.symbols.compatibility.faults import doubt
from sayso.symbols.languages.typescript.breaks.pair import Pair
from sayso.symbols.languages.typescript.types.spelling import split_type
from sayso.symbols.languages.typescript.types.tree import UNDEFINED, UNSTATED, union
from sayso.symbols.model import UNDEFINED as NO_NAMED_DEFAULT
from sayso.symbols.model import Parameter, Symbol, parse_parameters

_ARRAYS = ("Array", "ReadonlyArray")
_MAX_CALLS = 32


def function_faults(pair: Pair) -> Iterator[str]:
    """Yield each way in which a call that suits the old function fails with the new one."""
    if pair.old.type != "void":
        yield from pair.unless_fits(
            pair.after(pair.new.type), pair.before(pair.old.type), "its result has another type"
        )
    old = parse_parameters(pair.old.parameters)
    new = parse_parameters(pair.new.parameters)
    rest = next((parameter for parameter in new if _is_rest(parameter)), None)
    for place, before in enumerate(old):
        after = new[place] if place < len(new) else rest
        if after:
            yield from _parameter_faults(pair, before, after)
        else:
            yield f"`{before.name}` is gone"
    for added in new[len(old) :]:
        if added.is_required:
            yield f"`{added.name}` is new and required"


def separate_calls(function: Symbol) -> list[Symbol]:
    """Return a function as one overload for each number of arguments and each option of their unions."""
    parameters = parse_parameters(function.parameters)
    required_count = sum(1 for parameter in parameters if parameter.is_required)
    calls: list[Symbol] = []
    for count in range(required_count, len(parameters) + 1):
        choices = [
            [str(Parameter(name=parameter.name, type=option)) for option in _options(parameter)]
            for parameter in parameters[:count]
        ]
        for combination in itertools.product(*choices):
            calls.append(function._replace(parameters=list(combination)))
            if len(calls) > _MAX_CALLS:
                return [function]
    return calls


def _options(parameter: Parameter) -> list[str]:
    is_function = len(split_type(parameter.type, "=>")) > 1
    return [parameter.type] if is_function else split_type(parameter.type, " | ")


def _parameter_faults(pair: Pair, before: Parameter, after: Parameter) -> Iterator[str]:
    given = pair.before(before.type)
    taken = pair.after(after.type)
    if _is_rest(before) and not _is_rest(after):
        is_list_of_any_length = given.name in _ARRAYS or after.is_required
        fault = f"`{before.name}` is gone"
        yield fault if is_list_of_any_length else doubt(fault)
        return
    if _is_rest(after) and not _is_rest(before):
        if taken.name not in (*_ARRAYS, "any") and taken != UNSTATED:
            yield doubt(f"`{before.name}` is now one of the remaining arguments")
            return
        taken = taken.parts[0] if taken.parts else UNSTATED
    if after.default:
        taken = union(taken, UNDEFINED)
    yield from pair.unless_fits(given, taken, f"`{before.name}` has another type")

    if before.default and after.is_required:
        yield f"`{before.name}` is now required"
    # Where the old version named no default, what stood in for the argument was the body's business.
    elif before.default and before.default != NO_NAMED_DEFAULT and not _is_rest(after):
        fault = f"`{before.name}` has another default"
        if after.default != NO_NAMED_DEFAULT:
            yield from pair.unless_equal(before.default, after.default, fault)
        elif before.default not in ("{}", "[]", "false"):
            yield doubt(f"`{before.name}` no longer names its default", judge="a test")


def _is_rest(parameter: Parameter) -> bool:
    return parameter.name.startswith("*")
