"""The ways in which a change to any kind of declaration breaks callers."""

from collections.abc import Iterator

from sayso.symbols.compatibility.faults import VALUE_CHANGED, doubt, kind_changed
from sayso.symbols.compatibility.verdicts import Verdict, faults_for
from sayso.symbols.languages.typescript.breaks.functions import function_faults
from sayso.symbols.languages.typescript.breaks.pair import Pair
from sayso.symbols.languages.typescript.breaks.shapes import alias_faults, member_faults, member_types, reshaped_faults
from sayso.symbols.languages.typescript.releases import describes_the_release
from sayso.symbols.languages.typescript.traits import GIVEN, TYPE_ONLY
from sayso.symbols.languages.typescript.types.assignability import Assignability
from sayso.symbols.languages.typescript.types.spelling import value_type
from sayso.symbols.languages.typescript.types.structures import bound_of
from sayso.symbols.languages.typescript.types.tree import Kind, Type
from sayso.symbols.model import REQUIRED, parse_parameters

_KINDS_OF_VALUE = {"function", "field", "constant", "variant"}
_KINDS_OF_SHAPE = {"interface", "type"}
_RESTRICTIONS = ("protected", "private", "abstract", "readonly", "static", TYPE_ONLY)


def declaration_faults(pair: Pair) -> Iterator[str]:
    """Yield each way in which code that was written against the old declaration fails with the new one."""
    old, new = pair.old, pair.new
    kinds = {old.kind, new.kind}
    if kinds == _KINDS_OF_SHAPE:
        yield from reshaped_faults(pair)
        return
    if len(kinds) > 1 and not kinds <= _KINDS_OF_VALUE:
        fault = kind_changed(old.kind, new.kind)
        # A constant may hold a class or what a namespace did, and an object may stand in for an enum.
        may_be_alike = "constant" in kinds and not kinds & _KINDS_OF_SHAPE and not (old.value or new.value)
        yield doubt(fault) if may_be_alike else fault
        return
    yield from _trait_faults(pair)
    yield from _base_faults(pair)
    yield from _generic_faults(pair)
    if old.kind == "type":
        yield from alias_faults(pair)
    elif pair.owner and pair.owner.kind == "interface":
        yield from member_faults(pair, pair.owner)
    else:
        yield from _value_faults(pair)


def _trait_faults(pair: Pair) -> Iterator[str]:
    old, new = pair.old, pair.new
    gained = set(new.traits) - set(old.traits)
    lost = set(old.traits) - set(new.traits)
    yield from (f"it is now `{trait}`" for trait in _RESTRICTIONS if trait in gained)
    if "static" in lost:
        yield "it is no longer `static`"
    if REQUIRED in gained and pair.owner and pair.owner.kind == "class":
        yield "it is now `abstract`"
    if old.kind != new.kind or (old.type and new.type):
        return
    # Without a stated result, these words are all that is known of it.
    for trait in ("async", "generator"):
        if trait in gained:
            yield f"it is now `{trait}`"
        elif trait in lost:
            yield f"it is no longer `{trait}`"


def _base_faults(pair: Pair) -> Iterator[str]:
    """Yield the bases that are lost. The members that come from the project's interfaces are compared one by one."""
    new_bases = tuple(pair.after(base) for base in pair.new.bases)
    for base in pair.old.bases:
        fault = f"it is no longer a `{base}`"
        declared = pair.types.old_names.public.symbol(base.partition("<")[0])
        if declared:
            if declared.kind == "class" and base not in pair.new.bases and not _is_renamed(pair, base):
                yield fault
        elif not any(pair.types.judge(new_base, pair.before(base)) is Verdict.YES for new_base in new_bases):
            yield from pair.unless_fits(Type(Kind.INTERSECTION, parts=new_bases), pair.before(base), fault)


def _is_renamed(pair: Pair, base: str) -> bool:
    """Tell whether an old name now leads to one of the new bases."""
    declared = pair.types.new_names.public.symbol(base)
    return declared is not None and declared.name in pair.new.bases


def _generic_faults(pair: Pair) -> Iterator[str]:
    fault = "its type parameters changed"
    old = parse_parameters(pair.old.generics)
    new = parse_parameters(pair.new.generics)
    # A call that could give no type arguments still needs none.
    if pair.old.kind != pair.new.kind or (pair.old.kind == "function" and not old):
        return
    old_needed = sum(1 for parameter in old if not parameter.default)
    new_needed = sum(1 for parameter in new if not parameter.default)
    if len(new) < len(old) or new_needed > old_needed:
        yield fault
        return
    for before, after in zip(old, new, strict=False):
        yield from _bound_faults(pair, bound_of(pair.before(before.name)), bound_of(pair.after(after.name)), fault)
        if before.default and after.default and (pair.old.kind == "function" or GIVEN in pair.old.traits):
            another_default = f"`{before.name}` has another default"
            yield from pair.unless_fits(pair.after(after.default), pair.before(before.default), another_default)


def _bound_faults(pair: Pair, before: Type, after: Type, fault: str) -> Iterator[str]:
    """Compare two bounds. A type that still fits may have a member that is now ignored, or use what was `any`."""
    verdict = pair.types.judge(before, after)
    if verdict is Verdict.NO:
        lenient = Assignability(pair.types.old_names, pair.types.new_names, is_lenient=True)
        if lenient.judge(before, after) is Verdict.YES:
            yield doubt("the bound of a type parameter has lost a member or an `any`", judge="a test")
            return
    yield from faults_for(verdict, fault)


def _value_faults(pair: Pair) -> Iterator[str]:
    old, new = pair.old, pair.new
    if "optional" in new.traits and "optional" not in old.traits:
        yield "it is now `optional`"
    before, after = member_types(pair)
    if old.kind == new.kind == "function":
        yield from function_faults(pair)
    elif "function" in (old.kind, new.kind) and not (value_type(old) and value_type(new)):
        yield doubt("one of its versions states no type")
    elif "function" in (old.kind, new.kind) or (old.type and new.type):
        yield from pair.unless_fits(after, before, "its type changed")
    if old.value and not describes_the_release(old, pair.owner):
        yield from pair.unless_equal(old.value, new.value, VALUE_CHANGED)
