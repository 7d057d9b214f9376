"""The one function that a set of overloads describes."""

from collections.abc import Sequence

from sayso.symbols.model import Parameter, Symbol, parse_parameters


def merge_overloads(overloads: Sequence[Symbol]) -> Symbol:
    """Return a function that takes what any of the overloads takes. It says nothing of its result."""
    signatures = [parse_parameters(overload.parameters) for overload in overloads]
    signatures.sort(key=_positional_count, reverse=True)
    by_name: dict[str, list[Parameter]] = {}
    for signature in signatures:
        for parameter in signature:
            by_name.setdefault(parameter.name, []).append(parameter)
    if len(by_name.get("/", ())) < len(overloads):
        by_name.pop("/", None)
    merged = [_merge(namesakes, in_all=len(namesakes) == len(overloads)) for namesakes in by_name.values()]
    return overloads[0]._replace(parameters=[str(parameter) for parameter in merged], type="")


def with_rest_of(old: Symbol, merged: Symbol) -> Symbol:
    """Return the merged overloads with the `*args` and `**kwargs` of an old function, which overloads spell out."""
    old_rest = [text for text in old.parameters or () if text.startswith("*") and text != "*"]
    parameters = list(merged.parameters or ())
    for rest in old_rest:
        if rest.startswith("**"):
            if not any(text.startswith("**") for text in parameters):
                parameters.append(rest)
        elif "*" in parameters:
            parameters[parameters.index("*")] = rest
        elif not any(text.startswith("*") for text in parameters):
            parameters.append(rest)
    return merged._replace(parameters=parameters)


def _positional_count(signature: list[Parameter]) -> int:
    names = [parameter.name for parameter in signature if parameter.name != "/"]
    return next((index for index, name in enumerate(names) if name.startswith("*")), len(names))


def _merge(namesakes: list[Parameter], *, in_all: bool) -> Parameter:
    name = namesakes[0].name
    if name in ("*", "/"):
        return namesakes[0]
    types = dict.fromkeys(parameter.type or "Any" for parameter in namesakes)
    if "Literal[True]" in types and "Literal[False]" in types:
        types["bool"] = None
    defaults = [parameter.default for parameter in namesakes if parameter.default]
    if not in_all and not name.startswith("*"):
        defaults.append("...")
    return Parameter(name=name, type=" | ".join(types), default=next(iter(defaults), ""))
