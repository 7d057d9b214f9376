"""The ways in which a change to a function's parameters breaks its callers."""

import re
from collections.abc import Callable, Iterator, Sequence

from sayso.symbols.model import Parameter, parse_parameters

_REST_NAME = re.compile(r"\*\w")

# Yields the faults in the type and the default of a parameter, given its old and its new form.
ParameterComparison = Callable[[Parameter, Parameter], Iterator[str]]


class _ParameterList:
    """The parameters of a function, by the ways in which they take arguments."""

    def __init__(self, texts: Sequence[str]) -> None:
        parameters = parse_parameters(texts)
        self.ordinary = [parameter for parameter in parameters if _is_ordinary(parameter)]
        self.by_position = _passed_by_position(parameters)
        self.positional = set(self.by_position)
        self.by_name = _passed_by_name(parameters)
        self.rest = next((parameter for parameter in parameters if _REST_NAME.match(parameter.name)), None)
        self.rest_by_name = next((parameter for parameter in parameters if parameter.name.startswith("**")), None)

    def at(self, position: int) -> Parameter | None:
        if position < len(self.by_position):
            return self.by_position[position]
        return None


def _is_ordinary(parameter: Parameter) -> bool:
    """Tell whether a parameter takes one argument, which markers, `*rest` and `**rest` do not."""
    return bool(parameter.name) and not parameter.name.startswith(("*", "/"))


def _passed_by_position(parameters: list[Parameter]) -> list[Parameter]:
    positional = []
    for parameter in parameters:
        if parameter.name.startswith("*"):
            break
        if parameter.name != "/":
            positional.append(parameter)
    return positional


def _passed_by_name(parameters: list[Parameter]) -> dict[str, Parameter]:
    names = [parameter.name for parameter in parameters]
    if "/" in names:
        parameters = parameters[names.index("/") :]
    return {parameter.name: parameter for parameter in parameters if _is_ordinary(parameter)}


def call_breaks(old_texts: Sequence[str], new_texts: Sequence[str], compare: ParameterComparison) -> Iterator[str]:
    """Yield each argument that has lost its place, and what `compare` finds in those that have one."""
    old = _ParameterList(old_texts)
    new = _ParameterList(new_texts)
    matched = set()  # the new parameters that take the arguments of an old one

    for position, before in enumerate(old.by_position):
        after = new.at(position)
        if before.name in old.by_name and not before.name.startswith("_"):
            yield from _displacement(before.name, after, new)
            after = new.by_name.get(before.name)
        elif not after and not new.rest:
            yield f"`{before.name}` is gone"
        if after:
            matched.add(after)
            yield from compare(before, after)

    only_by_name = [parameter for parameter in old.by_name.values() if parameter not in old.positional]
    for before in only_by_name:
        after = new.by_name.get(before.name)
        if after:
            matched.add(after)
            yield from compare(before, after)
        elif not new.rest_by_name:
            yield f"`{before.name}` is gone"

    yield from _rest_breaks(compare, old.rest, new.rest)
    yield from _rest_breaks(compare, old.rest_by_name, new.rest_by_name)

    for parameter in new.ordinary:
        if parameter.is_required and parameter not in matched:
            yield f"`{parameter.name}` is new and required"


def _displacement(name: str, in_its_place: Parameter | None, new: _ParameterList) -> Iterator[str]:
    """Yield what has become of a parameter that could be passed both by position and by name, if it no longer can."""
    if name in new.by_name:
        namesake = new.by_name[name]
        if namesake == in_its_place:
            return
        if namesake in new.positional:
            yield f"`{name}` has moved"
        else:
            yield f"`{name}` must be passed by name"
    elif in_its_place and in_its_place.name == name:
        yield f"`{name}` cannot be passed by name"
    elif in_its_place or not (new.rest and new.rest_by_name):
        yield f"`{name}` is gone"


def _rest_breaks(compare: ParameterComparison, before: Parameter | None, after: Parameter | None) -> Iterator[str]:
    if not before:
        return
    if after:
        yield from compare(before, after)
    else:
        yield f"`{before.name}` is gone"
