"""The ways in which a change to an alias or an interface breaks callers, who may read its values or write them."""

import re
from collections.abc import Iterator

from sayso.symbols.compatibility.faults import doubt
from sayso.symbols.languages.typescript.breaks.functions import function_faults
from sayso.symbols.languages.typescript.breaks.pair import Pair
from sayso.symbols.languages.typescript.traits import GIVEN, TAKEN
from sayso.symbols.languages.typescript.types.builtins import primitive_of
from sayso.symbols.languages.typescript.types.spelling import shape, value_type
from sayso.symbols.languages.typescript.types.tree import INDEX, UNDEFINED, Type, union
from sayso.symbols.model import Symbol

_DEFINITION_CHANGED = "its definition changed"
_TYPE_CHANGED = "its type changed"
_HANDLER_NAME = re.compile(r"on[A-Z_]")


def alias_faults(pair: Pair) -> Iterator[str]:
    yield from _definition_faults(pair, pair.before(pair.old.value), pair.after(pair.new.value))


def reshaped_faults(pair: Pair) -> Iterator[str]:
    """Compare an interface with an alias whose members could not be listed."""
    old = pair.types.old_names.definition(pair.old.name)
    new = pair.types.new_names.definition(pair.new.name)
    if old and new:
        yield from _definition_faults(pair, pair.before(old.text), pair.after(new.text))
    else:
        yield doubt(_DEFINITION_CHANGED)


def member_faults(pair: Pair, owner: Symbol) -> Iterator[str]:
    """Compare a member of an interface. Where its use is open, callers write the optional ones and the handlers."""
    old, new = pair.old, pair.new
    is_only_given = GIVEN in owner.traits and TAKEN not in owner.traits
    is_only_taken = TAKEN in owner.traits and GIVEN not in owner.traits
    was_optional = "optional" in old.traits
    is_optional = "optional" in new.traits
    if is_optional and not was_optional and not is_only_taken:
        yield "it is now `optional`"
    if was_optional and not is_optional and not is_only_given:
        yield "it is no longer `optional`"

    before, after = member_types(pair)
    is_for_callers_to_write = was_optional or bool(_HANDLER_NAME.match(old.name))
    if is_only_taken or (is_for_callers_to_write and not is_only_given):
        yield from pair.unless_fits(before, after, _TYPE_CHANGED)
    elif old.parameters is not None and new.parameters is not None:
        yield from function_faults(pair)
    else:
        yield from pair.unless_fits(_without_new_literals(pair, before, after), before, _TYPE_CHANGED)
        if not is_only_given and not _is_callable(pair, before):
            yield from pair.unless_fits(before, after, _TYPE_CHANGED)


def member_types(pair: Pair) -> tuple[Type, Type]:
    """Return the old and the new type of a value."""
    if pair.old.name == INDEX:
        return pair.before(shape([pair.old])), pair.after(shape([pair.new]))
    before = pair.before(value_type(pair.old))
    after = pair.after(value_type(pair.new))
    if "optional" in pair.old.traits and "optional" in pair.new.traits:
        return union(before, UNDEFINED), union(after, UNDEFINED)
    return before, after


def _definition_faults(pair: Pair, before: Type, after: Type) -> Iterator[str]:
    """Compare a type in the directions in which the package uses it. One that it does not use is for callers."""
    if GIVEN in pair.old.traits and TAKEN not in pair.old.traits:
        yield from pair.unless_fits(_without_new_literals(pair, before, after), before, _DEFINITION_CHANGED)
        return
    faults = list(pair.unless_fits(before, after, _DEFINITION_CHANGED))
    read_faults = pair.unless_fits(_without_new_literals(pair, before, after), before, _DEFINITION_CHANGED)
    if faults and _is_callable(pair, before) and _has_overloads(pair, after):
        yield from read_faults
    elif faults or GIVEN not in pair.old.traits:
        yield from faults
    elif _may_be_absent(pair, after) and not _may_be_absent(pair, before):
        yield _DEFINITION_CHANGED


def _is_callable(pair: Pair, type_: Type) -> bool:
    return bool(pair.types.evaluator.signatures(type_))


def _has_overloads(pair: Pair, type_: Type) -> bool:
    return len(pair.types.evaluator.signatures(type_)) > 1


def _may_be_absent(pair: Pair, type_: Type) -> bool:
    return any(option.name in ("null", "undefined", "any", "unknown") for option in pair.types.evaluator.options(type_))


def _without_new_literals(pair: Pair, before: Type, after: Type) -> Type:
    """Leave out what is new in a union of strings or numbers. Like an enum, it may grow."""
    old_primitives = [primitive_of(option) for option in pair.types.evaluator.options(before)]
    growing = {primitive for primitive in ("string", "number") if old_primitives.count(primitive) > 1}
    if not growing:
        return after
    return union(*(option for option in pair.types.evaluator.options(after) if primitive_of(option) not in growing))
