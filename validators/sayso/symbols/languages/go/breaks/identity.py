"""Telling whether a Go type of an old surface is one of the new, after moves, renamings and new aliases."""

import re
from collections import defaultdict
from collections.abc import Sequence

from sayso.symbols.compatibility.finder import SymbolsByName
from sayso.symbols.compatibility.verdicts import Verdict, all_of
from sayso.symbols.exact.types import map_types, meaning_of, spelt_out
from sayso.symbols.languages.go.method_sets import SEALED
from sayso.symbols.languages.go.outline import ALIAS
from sayso.symbols.languages.go.packages import is_hidden
from sayso.symbols.languages.go.resolving import TYPE_KINDS, split_instance, type_parameters
from sayso.symbols.languages.go.spelling import (
    DECLARED_AS,
    MAJOR_VERSION,
    NAME,
    full_name,
    function_type,
    home_of,
    package_name,
    qualified,
    replace_names,
    split_name,
    type_arguments,
)
from sayso.symbols.languages.go.standard import BUILT_IN_TYPES, is_standard
from sayso.symbols.linking import IMPORT
from sayso.symbols.model import IMPLICIT, REQUIRED, Symbol


def comparable_form(symbol: Symbol, owners: Sequence[Symbol] = ()) -> Symbol:
    """Return a symbol in which each type has its package's address, and each type parameter a number for its name."""
    own = type_parameters(symbol)
    outer = [name for owner in owners for name in type_parameters(owner)]

    def replace(name: str) -> str:
        for parameters in (own, outer):
            if name in parameters:
                return f"${parameters.index(name)}"
        if name in BUILT_IN_TYPES or "." in name:
            return name
        return qualified(home_of(symbol), name)

    return map_types(symbol, lambda text: replace_names(text, replace))


class _Types:
    """The types of one surface."""

    def __init__(self, surface: SymbolsByName) -> None:
        self.by_public_name: dict[str, Symbol] = {}
        self.by_full_name: dict[str, Symbol] = {}
        self._members: dict[str, dict[str, Symbol]] = defaultdict(dict)  # by the public name of their owner
        self._public_names: dict[str, str] = {}
        for name, symbols in surface.items():
            symbol = symbols[0]
            if symbol.kind in (*TYPE_KINDS, IMPORT):
                self.by_full_name[full_name(symbol)] = symbol
                self._public_names[full_name(symbol)] = name
                self.by_public_name[name] = symbol
            else:
                self._members[name.rpartition(".")[0]][symbol.name] = symbol

    def members(self, name: str) -> dict[str, Symbol]:
        owner = self.by_full_name[name]
        members = self._members[self._public_names[name]].items()
        return {member_name: comparable_form(spelt_out(member), [owner]) for member_name, member in members}

    def is_nameless(self, name: str) -> bool:
        """Tell whether callers have no name for one of the project's types."""
        if name in self.by_full_name:
            return IMPLICIT in self.by_full_name[name].traits
        return is_hidden(name)


class Correspondence:
    """Pairs the types of two surfaces. One goes by its public name, and without one, by what callers can do with it."""

    def __init__(self, old: SymbolsByName, new: SymbolsByName) -> None:
        self._old = _Types(old)
        self._new = _Types(new)
        self._successors: dict[str, str] = {}
        self._verdicts: dict[tuple[str, str], Verdict] = {}
        # The name that a type is declared under comes last, and so decides.
        names = sorted(self._old.by_public_name.items(), key=lambda item: not meaning_of(item[1], DECLARED_AS))
        for name, before in names:
            after = self._new.by_public_name.get(name)
            if after and ALIAS not in before.traits and IMPLICIT not in before.traits:
                self._successors[full_name(before)] = _denoted_by(after)

    def is_split(self, old: Symbol, new: Symbol) -> bool:
        """Tell whether one of a type's names now means a type of its own."""
        generic, arguments = split_instance(full_name(old))
        if arguments and not self._old.is_nameless(generic):
            return self.compare(full_name(old), _denoted_by(new)) is Verdict.NO
        successor = self._successors.get(full_name(old))
        return ALIAS not in new.traits and successor not in (None, full_name(new))

    def lacks_methods_of(self, old_interface: str, new: Symbol) -> bool:
        """Tell whether a new type lacks a method that an interface has in both surfaces."""
        successor = self._successors.get(old_interface, "")
        if successor not in self._new.by_full_name:
            return False
        methods = self._old.members(old_interface).keys() & self._new.members(successor).keys()
        return not methods <= self._new.members(full_name(new)).keys()

    def is_sealed(self, address: str, name: str) -> bool:
        """Tell whether the new surface has such an interface, with a private method."""
        interface = self._new.by_full_name.get(qualified(address, name))
        return interface is not None and SEALED in interface.traits

    def compare(self, old: str, new: str) -> Verdict:
        """Compare two types that are in their comparable form."""
        old = self._in_new_names(old)
        old = old.replace("interface{}", "any")
        new = new.replace("interface{}", "any")
        if NAME.split(old) != NAME.split(new):
            return Verdict.NO
        pairs = zip(NAME.findall(old), NAME.findall(new), strict=True)
        return all_of([self._compare_names(*pair) for pair in pairs])

    def _in_new_names(self, old: str) -> str:
        """Return an old type with the successor of each name. That of a generic alias takes its arguments by number."""
        parts = []
        position = 0
        for name in NAME.finditer(old):
            if name.start() < position:
                continue
            parts.append(old[position : name.start()])
            position = name.end()
            successor = self._successors.get(name[0], name[0])
            if "$" in successor and old.startswith("[", position):
                arguments, position = type_arguments(old, position)
                successor = _with_arguments(successor, [self._in_new_names(argument) for argument in arguments])
            parts.append(successor)
        return "".join(parts) + old[position:]

    def _compare_names(self, old: str, new: str) -> Verdict:
        if old == new:
            return Verdict.YES
        if self._old.is_nameless(old) and new.startswith('"./'):
            if (old, new) not in self._verdicts:
                self._verdicts[old, new] = Verdict.YES  # its members may mention it
                self._verdicts[old, new] = self._compare_contents(old, new)
            return self._verdicts[old, new]
        if _may_be_alias(old, new) or _may_be_alias(new, old):
            return Verdict.MAYBE
        return Verdict.NO

    def _compare_contents(self, old: str, new: str) -> Verdict:
        before = self._old.by_full_name.get(old)
        after = self._new.by_full_name.get(new)
        if not before:  # callers can do nothing with it
            return Verdict.YES if self._new.is_nameless(new) else Verdict.MAYBE
        if not after:
            return Verdict.MAYBE
        if before.kind != after.kind:
            return Verdict.NO
        old_members = self._old.members(old)
        new_members = self._new.members(new)
        is_implemented = any(REQUIRED in member.traits for member in old_members.values())
        if old_members.keys() - new_members.keys() or (is_implemented and len(new_members) > len(old_members)):
            return Verdict.NO
        pairs = [(comparable_form(spelt_out(before)).value, comparable_form(spelt_out(after)).value)]
        pairs += [(function_type(member), function_type(new_members[name])) for name, member in old_members.items()]
        return min(self.compare(*pair) for pair in pairs)


def _with_arguments(type_text: str, arguments: list[str]) -> str:
    by_number = {f"${index}": argument for index, argument in enumerate(arguments)}
    return re.sub(r"\$\d+", lambda number: by_number.get(number[0], number[0]), type_text)


def _denoted_by(symbol: Symbol) -> str:
    if symbol.kind == IMPORT:
        return symbol.value
    if ALIAS in symbol.traits:
        return comparable_form(spelt_out(symbol)).value
    return full_name(symbol)


def _may_be_alias(name: str, other: str) -> bool:
    """Tell whether a type of a dependency may be an alias of its namesake, as it is after a move."""
    address, bare_name = split_name(name)
    other_address, other_bare_name = split_name(other)
    if not address or address.startswith("./") or is_standard(address) or bare_name != other_bare_name:
        return False
    is_other_version = MAJOR_VERSION.search(address) or MAJOR_VERSION.search(other_address)
    return not (is_other_version and package_name(address) == package_name(other_address))
