"""The Java methods that users can call only with `null`, because they have no way to get a value for a parameter."""

from collections.abc import Callable, Iterator, Sequence

from sayso.symbols.exact.types import meaning_of, with_meaning
from sayso.symbols.languages.java.classes import Class, Classes
from sayso.symbols.languages.java.spelling import NAME, parameter_types, raw_name, shortened, type_arguments
from sayso.symbols.model import Symbol

_ONLY_NULL = "only null"  # the meaning that names the type of such a parameter


class Arguments:
    """Knows which classes users can have a value of, given the visible classes with their members."""

    def __init__(
        self, classes: Classes, visible: Sequence[tuple[Class, Symbol]], can_be_named: Callable[[Class], bool]
    ) -> None:
        self._classes = classes
        self._can_be_named = can_be_named
        self._obtainable: set[str] = set()
        pending = []
        for found, symbol in visible:
            pending += [found, *self._handed_out(symbol, found)]
        while pending:
            found = pending.pop()
            if found.name not in self._obtainable:
                self._obtainable.add(found.name)
                pending += classes.bases(found)

    def noted(self, member: Symbol, owner: Class) -> Symbol:
        """Return a member, with a note if one of its parameters can only be `null`."""
        for type_text in parameter_types(member):
            found = self._classes.find_from(raw_name(type_text).rstrip("[]"), owner)
            if found and found.name not in self._obtainable and not self._can_be_named(found):
                return with_meaning(member, _ONLY_NULL, shortened(found.name))
        return member

    def _handed_out(self, symbol: Symbol, place: Class) -> Iterator[Class]:
        """Yield the classes in a class's bases, results and fields, and in what its callbacks may be given."""
        types = list(symbol.bases)
        for member in symbol.members:
            types.append(member.type)
            types += [argument for taken in parameter_types(member) for argument in type_arguments(taken)]
        for name in set(NAME.findall(" ".join(types))):
            found = self._classes.find_from(name, place)
            if found:
                yield found


def judge_of_nulls(member: Symbol) -> str:
    """Return what it takes to tell whether a change to a member matters, if users can only pass it `null`."""
    hidden_type = meaning_of(member, _ONLY_NULL)
    if not hidden_type:
        return ""
    return f"a search for calls with `null` for the hidden `{hidden_type}`"
