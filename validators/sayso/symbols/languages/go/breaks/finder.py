"""The ways in which a change to a Go declaration breaks callers. Go has no subtypes, so a type must stay the same."""

import re
from collections.abc import Iterator
from functools import cached_property, partial

from sayso.symbols.compatibility.faults import VALUE_CHANGED, doubt, is_doubt, kind_changed
from sayso.symbols.compatibility.finder import BreakFinder, Outer
from sayso.symbols.compatibility.verdicts import Verdict, faults_for
from sayso.symbols.exact.evaluation import value_breaks
from sayso.symbols.exact.types import meaning_of, spelt_out
from sayso.symbols.languages.go.breaks.identity import Correspondence, comparable_form
from sayso.symbols.languages.go.builds import PLATFORMS
from sayso.symbols.languages.go.comparability import COMPARABLE, INCOMPARABLE
from sayso.symbols.languages.go.method_sets import EMBEDS, IMPLEMENTS, SEALED
from sayso.symbols.languages.go.outline import ALIAS
from sayso.symbols.languages.go.resolving import TYPE_KINDS
from sayso.symbols.languages.go.spelling import full_name, function_type, home_of, is_foreign, shortened
from sayso.symbols.languages.go.standard import LOCKS
from sayso.symbols.languages.go.surface import BUILT_FOR, MODULE_PATH
from sayso.symbols.linking import IMPORT
from sayso.symbols.model import IMPLICIT, REQUIRED, Symbol, parse_parameters

_NOUNS = {"class": "struct", "field": "variable or a field", IMPORT: "alias"}
_TRAITS_JUDGED_APART = {ALIAS, COMPARABLE, INCOMPARABLE, IMPLICIT, REQUIRED}
_TAG = re.compile(r'(?<![\w-])([\w-]+):\\?"([^",\\]*)')
# A number whose type grows in this way still takes every value, and needed a conversion before as well.
_WIDER_NUMBERS = (
    ("int8", "int16", "rune", "int", "int64"),
    ("byte", "uint16", "uint32", "uint", "uint64"),
    ("float32", "float64"),
    ("complex64", "complex128"),
)


class GoBreakFinder(BreakFinder):
    """Compares the declarations of two surfaces."""

    @cached_property
    def _types(self) -> Correspondence:
        return Correspondence(self._old, self._new)

    def faults(self, old: Symbol, new: Symbol, outer: Outer) -> list[str]:
        if old.kind == MODULE_PATH:
            return ["the module has another import path"] if _is_moved(old.value, new.value) else []
        before = comparable_form(spelt_out(old), [owner for owner, _ in outer])
        after = comparable_form(spelt_out(new), [owner for _, owner in outer])
        return [*self._breaks(before, after, is_member=bool(outer)), *_platform_breaks(old, new)]

    def may_grow(self, owner: Symbol) -> bool:
        return SEALED in owner.traits

    def may_still_have(self, owner: Symbol, member: Symbol) -> bool:
        """Tell whether a member may come from an underlying or an embedded type of another module."""
        if is_foreign(owner):
            return member.kind == "field" or REQUIRED in member.traits or "alias" in owner.traits
        if member.kind != "function" or owner.kind == "interface":
            return False
        unseen = [text.partition(" = ")[2] for text in owner.meanings if text.startswith("base ")]
        return any(base not in LOCKS or member.name in LOCKS[base] for base in unseen)

    def _breaks(self, old: Symbol, new: Symbol, *, is_member: bool) -> Iterator[str]:
        if old.kind == "function" and new.kind == "field" and not is_member:
            yield from self._type_breaks(function_type(old), new.type or "?", "its type changed")
        elif ALIAS in old.traits:
            is_still_alias = ALIAS in new.traits
            target = new.value if is_still_alias else full_name(new)
            yield from self._type_breaks(old.value, target, "it stands for another type")
        elif old.kind == IMPORT and old.value != new.value:
            yield "it stands for another type"
        elif old.kind != new.kind and old.kind in TYPE_KINDS and (is_foreign(old) or is_foreign(new)):
            yield doubt("its definition is now, or was, a type of another module")
        elif old.kind != new.kind:
            yield kind_changed(old.kind, new.kind, _NOUNS)
        else:
            yield from _trait_breaks(old, new)
            yield from self._generics_breaks(old, new)
            if old.kind == "function":
                yield from self._function_breaks(old, new)
            elif old.kind in TYPE_KINDS:
                yield from self._definition_breaks(old, new)
            else:
                yield from self._value_breaks(old, new)

    def _type_breaks(self, old: str, new: str, fault: str) -> Iterator[str]:
        if new == "?":
            yield doubt(fault)
        else:
            yield from faults_for(self._types.compare(old, new), fault)

    def _function_breaks(self, old: Symbol, new: Symbol) -> Iterator[str]:
        yield from self._type_breaks(old.type, new.type, "its result has another type")
        old_parameters = parse_parameters(old.parameters)
        new_parameters = parse_parameters(new.parameters)
        for before, after in zip(old_parameters, new_parameters, strict=False):
            fault = f"`{before.name.removeprefix('*')}` has another type"
            if before.is_required == after.is_required:
                yield from self._type_breaks(before.type, after.type, fault)
            else:
                yield fault
        for parameter in old_parameters[len(new_parameters) :]:
            yield f"`{parameter.name.removeprefix('*')}` is gone"
        for parameter in new_parameters[len(old_parameters) :]:
            if parameter.is_required:
                yield f"`{parameter.name}` is new and required"
            else:
                yield f"`{parameter.name[1:]}` is new, so it no longer fits an interface or a variable of its old type"

    def _definition_breaks(self, old: Symbol, new: Symbol) -> Iterator[str]:
        if self._types.is_split(old, new):
            yield f"it is no longer the same type as `{shortened(full_name(old))}`"
        if not _is_widened(old.value, new.value):
            yield from self._type_breaks(old.value, new.value, "its definition changed")
        for interface in meaning_of(old, IMPLEMENTS).split():
            if interface not in meaning_of(new, IMPLEMENTS).split() and self._types.is_sealed(home_of(new), interface):
                yield f"it no longer implements `{interface}`"
        for interface in meaning_of(old, EMBEDS).split():
            if self._types.lacks_methods_of(interface, new):
                yield f"it is no longer a `{shortened(interface)}`"
        old_bases = [option for base in old.bases for option in base.split(" | ")]
        new_bases = [option for base in new.bases for option in base.split(" | ")]
        for base in old_bases:
            if all(self._types.compare(base, other) is not Verdict.YES for other in new_bases):
                yield f"it is no longer a `{shortened(base)}`"
        if old.kind == "interface" and SEALED not in old.traits and len(new.bases) > len(old.bases):
            yield "it embeds more, and whoever implements it must provide that"

    def _value_breaks(self, old: Symbol, new: Symbol) -> Iterator[str]:
        if old.kind == "constant":
            yield from value_breaks(old.value, new.value)
        elif not set(_TAG.findall(old.value)) <= set(_TAG.findall(new.value)):
            yield VALUE_CHANGED
        if old.type and new.type:
            yield from self._type_breaks(old.type, new.type, "its type changed")
        elif old.kind == "constant" and old.type != new.type:
            is_worked_out = not re.match(r"[(a-z.]", old.value) and not re.match(r"[(a-z.]", new.value)
            yield "its type changed" if is_worked_out else doubt("its type is written in another way")
        elif old.type and not new.type:
            yield doubt("its type is no longer written")

    def _generics_breaks(self, old: Symbol, new: Symbol) -> Iterator[str]:
        fault = "its type parameters changed"
        if len(old.generics) != len(new.generics):
            may_be_inferred = old.kind == "function" and len(new.generics) > len(old.generics)
            yield doubt(fault) if may_be_inferred else fault
        for before, after in zip(parse_parameters(old.generics), parse_parameters(new.generics), strict=False):
            if after.type in ("", "any"):
                continue
            for option in before.type.split(" | "):
                attempts = map(partial(self._type_breaks, option, fault=fault), after.type.split(" | "))
                yield from min(map(list, attempts), key=lambda faults: [not is_doubt(it) for it in faults])


def _is_moved(old_path: str, new_path: str) -> bool:
    """Tell whether a module's import path differs. Without go.mod, all that is known is that it has no `/v2`."""
    if old_path and new_path:
        return old_path != new_path
    return bool(re.search(r"/v\d+$", old_path or new_path))


def _trait_breaks(old: Symbol, new: Symbol) -> Iterator[str]:
    for trait in sorted(set(new.traits) - set(old.traits) - _TRAITS_JUDGED_APART):
        yield f"it is now `{trait}`"
    if INCOMPARABLE in new.traits and INCOMPARABLE not in old.traits:
        fault = "its values can no longer be compared, or be the keys of a map"
        yield fault if COMPARABLE in old.traits else doubt("it has a new field that cannot be compared")


def _platform_breaks(old: Symbol, new: Symbol) -> Iterator[str]:
    before = meaning_of(old, BUILT_FOR).split() or PLATFORMS
    after = meaning_of(new, BUILT_FOR).split() or PLATFORMS
    lost = [platform for platform in PLATFORMS if platform in before and platform not in after]
    if lost:
        yield f"it is not built like this for {', '.join(lost)}"


def _is_widened(old: str, new: str) -> bool:
    if old.replace("<-chan", "chan", 1) == new or old.replace("chan<-", "chan", 1) == new:
        return old.startswith(("<-chan", "chan<-"))
    return any(old in types and new in types[types.index(old) :] for types in _WIDER_NUMBERS)
