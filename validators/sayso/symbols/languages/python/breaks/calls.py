"""Whether a call gives what it gave before: a value, something to await, to iterate over or to enter."""

from collections.abc import Iterator

from sayso.symbols.compatibility.faults import doubt
from sayso.symbols.languages.python.breaks.annotations import outer_names
from sayso.symbols.languages.python.generators import GENERATOR
from sayso.symbols.model import FORWARDING, Symbol

_ASYNC = "async"
_CONTEXT_MANAGER = "context-manager"
CALL_TRAITS = (_ASYNC, GENERATOR, _CONTEXT_MANAGER)

_ITERATORS = {"Iterator", "Generator", "AsyncIterator", "AsyncGenerator"}
_ITERABLES = {"Iterable", "AsyncIterable"}
_AWAITABLES = {"Awaitable", "Coroutine", "Future", "Task"}
_CONTEXT_MANAGERS = {"ContextManager", "AsyncContextManager"}
_METHODS_THAT_GIVE_ITERATORS = ("__iter__", "__aiter__", "__reversed__", "__await__")


def call_faults(old: Symbol, new: Symbol) -> Iterator[str]:
    """Yield each trait that one of two functions has and the other does not make up for."""
    for trait in CALL_TRAITS:
        if trait in new.traits and trait not in old.traits:
            yield from _fault_unless_made_up(f"it is now `{trait}`", trait, having=new, lacking=old)
        elif trait in old.traits and trait not in new.traits:
            yield from _fault_unless_made_up(f"it is no longer `{trait}`", trait, having=old, lacking=new)


def have_comparable_results(old: Symbol, new: Symbol) -> bool:
    """Tell whether callers use a result, and both annotations speak of it, as those of `def` and `async def` do not."""
    if old.type == "None" or old.name in ("__exit__", "__aexit__"):
        return False
    return all((trait in old.traits) == (trait in new.traits) for trait in (_ASYNC, _CONTEXT_MANAGER))


def _fault_unless_made_up(fault: str, trait: str, *, having: Symbol, lacking: Symbol) -> Iterator[str]:
    result = outer_names(lacking.type)
    if trait == _CONTEXT_MANAGER:
        if not result <= _CONTEXT_MANAGERS:
            may_be_one = bool(lacking.type) and GENERATOR not in lacking.traits and lacking.type[0].isupper()
            yield doubt(fault) if may_be_one else fault
    elif _CONTEXT_MANAGER in (*having.traits, *lacking.traits):
        if trait == _ASYNC and not result <= {"AsyncContextManager"}:
            yield fault
    elif trait == GENERATOR:
        if not result <= _ITERATORS and lacking.name not in _METHODS_THAT_GIVE_ITERATORS:
            may_be_one = result <= _ITERABLES or FORWARDING in lacking.traits
            yield doubt(fault, "a test") if may_be_one else fault
    elif GENERATOR in having.traits:  # nobody awaits the call of an async generator
        if not all(name.startswith("Async") for name in result) and lacking.name != "__aiter__":
            yield fault
    elif not result <= _AWAITABLES:
        yield fault
