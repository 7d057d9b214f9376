"""The ways in which a change to a Python declaration breaks its callers."""

import re
from collections.abc import Iterator, Sequence
from functools import cached_property, partial

from sayso.symbols.compatibility.faults import doubt, is_doubt, over_limit
from sayso.symbols.compatibility.finder import BreakFinder, Outer
from sayso.symbols.compatibility.verdicts import Verdict, faults_for
from sayso.symbols.languages.python.breaks.annotations import AnnotationComparison, outer_names
from sayso.symbols.languages.python.breaks.calls import call_faults, have_comparable_results
from sayso.symbols.languages.python.breaks.classes import Classes
from sayso.symbols.languages.python.breaks.modifiers import KINDS_OF_VALUE, modifier_faults
from sayso.symbols.languages.python.breaks.overloads import merge_overloads, with_rest_of
from sayso.symbols.languages.python.breaks.parameters import call_breaks
from sayso.symbols.languages.python.breaks.values import default_faults, value_faults
from sayso.symbols.languages.python.expressions import CANONICAL_NAMES
from sayso.symbols.languages.python.standard import library_ancestors, library_class_has
from sayso.symbols.languages.python.traits import COMPUTED, DECORATOR_MARK, ORDERED, OVERRIDE
from sayso.symbols.limits import TooComplex
from sayso.symbols.meanings import expand_meanings
from sayso.symbols.model import FORWARDING, Parameter, Symbol

# The decorators of click and pytest.
_SUPPLY_ARGUMENTS = ("@command", "@group", "@option", "@argument", "@fixture", "@hookimpl")

# `object` has these, and an own one seldom changes what a caller may do.
_ALWAYS_INHERITED = ("__new__", "__ne__", "__str__", "__init_subclass__", "__setattr__", "__reduce__", "__getstate__")

_SETS_ONLY_A_METACLASS = re.compile(r"with_metaclass\(\w+(?:, object)?\)")


class PythonBreakFinder(BreakFinder):
    """Compares the declarations of two surfaces."""

    def faults(self, old: Symbol, new: Symbol, outer: Outer) -> list[str]:
        try:
            faults = self._overload_faults(old, new)
        except TooComplex as error:
            return [over_limit(error.message)]
        if not all(map(is_doubt, faults)) and _has_decorator_that_may_make_up(old, new):
            certain = "; ".join(fault for fault in faults if not is_doubt(fault))
            return [doubt(f"{certain}; but a decorator stands between it and its callers", "a test")]
        return faults

    def may_still_have(self, owner: Symbol, member: Symbol) -> bool:
        if member.name in _ALWAYS_INHERITED or any(library_class_has(base, member.name) for base in owner.bases):
            return True
        is_inheritable = OVERRIDE in member.traits or member.name == "__init__"
        return is_inheritable and not all(library_ancestors(base) for base in owner.bases)

    @cached_property
    def _old_classes(self) -> Classes:
        return Classes(self._old)

    @cached_property
    def _new_classes(self) -> Classes:
        return Classes(self._new)

    @cached_property
    def _overloads(self) -> dict[int, Sequence[Symbol]]:
        """The overloads that each overload is one of, by its `id()`."""
        groups = [symbols for symbols in (*self._old.values(), *self._new.values()) if len(symbols) > 1]
        return {id(symbol): group for group in groups for symbol in group if symbol.kind == "function"}

    def _overload_faults(self, old: Symbol, new: Symbol) -> list[str]:
        """Overloads do not run. The function behind them may take a call that none of them describes alone."""
        before = expand_meanings(old, new)
        after = expand_meanings(new, old)
        was_overloaded = id(old) in self._overloads
        if id(new) not in self._overloads:
            if was_overloaded and self._annotations(before, after).takes_as_much(before.type, after.type):
                before = before._replace(type="")  # one signature has the results of them all
            return list(self._faults(before, after))
        faults = list(self._faults(before, after))
        if not faults:
            return faults
        merged = merge_overloads([expand_meanings(overload, old) for overload in self._overloads[id(new)]])
        merged_faults = list(self._faults(before, with_rest_of(before, merged)))
        if not all(map(is_doubt, merged_faults)):
            return faults
        if was_overloaded:
            return [doubt("its overloads have changed")]
        if with_rest_of(before, merged) != merged:
            return [doubt("its overloads do not show whether it still takes further arguments")]
        return merged_faults

    def _faults(self, old: Symbol, new: Symbol) -> Iterator[str]:
        if old.kind != new.kind and _may_be_the_same_kind(old, new):
            yield doubt(f"it was declared as `{old.kind}` and is declared as `{new.kind}`", "a test")
            return
        yield from modifier_faults(old, new)
        if (old.parameters is None) != (new.parameters is None) or (old.kind == "type") != (new.kind == "type"):
            return
        annotations = self._annotations(old, new)
        yield from self._base_faults(old, new)
        yield from call_faults(old, new)
        if ORDERED in old.traits and ORDERED not in new.traits:
            yield f"it is no longer `{ORDERED}`"
        if old.kind == "type":
            yield from faults_for(annotations.takes_as_much(old.value, new.value), "its definition changed")
        elif old.parameters is None or new.parameters is None:
            fit = annotations.gives_no_more(old.type, new.type)
            if old.value == new.value and old.value not in ("", "None"):  # its annotation may only be corrected
                fit = max(fit, Verdict.MAYBE)
            yield from faults_for(fit, "its type changed")
            yield from value_faults(old, new)
        else:
            if have_comparable_results(old, new):
                yield from faults_for(annotations.gives_no_more(old.type, new.type), "its result has another type")
            compare = partial(_parameter_faults, annotations)
            yield from call_breaks(_without_private(old.parameters), new.parameters, compare)

    def _annotations(self, old: Symbol, new: Symbol) -> AnnotationComparison:
        type_variables = {*old.generics, *new.generics}
        runs_as_before = bool(old.body) and old.body == new.body
        return AnnotationComparison(self._old_classes, self._new_classes, type_variables, runs_as_before=runs_as_before)

    def _base_faults(self, old: Symbol, new: Symbol) -> Iterator[str]:
        if not old.bases or old.kind != new.kind:
            return
        classes = self._new_classes
        kept = classes.with_ancestors({*new.bases, *map(_canonical, new.bases)})
        has_unseen_base = not all(classes.is_known(base) for base in set(new.bases) - set(old.bases))
        for base in old.bases:
            if _canonical(base) in kept or classes.declared_name(base) in (*kept, new.name):
                continue
            if _SETS_ONLY_A_METACLASS.fullmatch(base):
                continue
            fault = f"it is no longer a `{base}`"
            is_computed = base.endswith(")")
            if is_computed or (has_unseen_base and not classes.is_own(base)):
                yield doubt(fault)
            elif base != "NamedTuple" or "tuple" not in kept:
                yield fault


def _canonical(base: str) -> str:
    return CANONICAL_NAMES.get(base, base)


def _has_decorator_that_may_make_up(old: Symbol, new: Symbol) -> bool:
    """Tell whether a function has a new decorator, or one that supplies its arguments."""
    if old.kind != new.kind:
        return False
    decorators = {trait for trait in new.traits if trait.startswith(DECORATOR_MARK)}
    return not decorators.issubset(old.traits) or not decorators.isdisjoint(_SUPPLY_ARGUMENTS)


def _may_be_the_same_kind(old: Symbol, new: Symbol) -> bool:
    """Tell whether two declarations of different kinds may serve alike, as a function and a class do."""
    kinds = {old.kind, new.kind}
    if kinds <= KINDS_OF_VALUE:
        return False
    if (old.kind, new.kind) == ("function", "class") or kinds == {"type", "class"}:
        return True
    if (old.kind, new.kind) == ("field", "function") and _may_be_called(old):
        return True
    return any(_is_opaque(symbol) for symbol in (old, new))


def _may_be_called(field: Symbol) -> bool:
    return FORWARDING in field.traits or outer_names(field.type) == {"Callable"}


def _is_opaque(symbol: Symbol) -> bool:
    """Tell whether a name is assigned something that may be of any kind."""
    if symbol.kind == "constant":
        return not symbol.value or symbol.type == "TypeAlias"
    return COMPUTED in symbol.traits


def _without_private(parameters: Sequence[str]) -> list[str]:
    """Leave out the last parameters if they are optional and private, as `_depth=0` is."""
    public = list(parameters)
    while public and public[-1].startswith("_") and not public[-1].startswith("__"):
        if Parameter.parse(public[-1]).is_required:
            break
        public.pop()
    return public


def _parameter_faults(annotations: AnnotationComparison, before: Parameter, after: Parameter) -> Iterator[str]:
    new_type = after.type
    if new_type and after.default == "None":
        new_type += " | None"
    yield from faults_for(annotations.takes_as_much(before.type, new_type), f"`{before.name}` has another type")
    yield from default_faults(before, after)
