"""Who implements each trait of a crate, and who can."""

from collections import defaultdict
from collections.abc import Iterator

from sayso.symbols.languages.rust import facts
from sayso.symbols.languages.rust.availability import Availability
from sayso.symbols.languages.rust.conditions import is_only_for_development
from sayso.symbols.languages.rust.crate import Crates
from sayso.symbols.languages.rust.facts import Implementation
from sayso.symbols.languages.rust.modules import DERIVE, IMPLEMENTATION
from sayso.symbols.languages.rust.spelling import PATH, head, short_name, split
from sayso.symbols.linking import Declaration
from sayso.symbols.model import REQUIRED, Position, Symbol, parse_parameters

_NEED_A_SIZE = {"Sized", "Clone", "Copy", "Default", "Eq", "Ord", "Hash", "From", "Into"}


class Traits:
    """An `impl` block belongs to the first type of the project that it names, or else to its trait."""

    def __init__(self, crates: Crates, availability: Availability) -> None:
        self._crates = crates
        self.implementations: dict[Position, list[Implementation]] = defaultdict(list)
        self.homes: dict[str, str] = {}  # the key of the module that has a block, by its header
        self.foreign_derives: dict[Position, set[str]] = defaultdict(set)
        self._blanket_bounds: dict[Position, list[list[Declaration]]] = defaultdict(list)
        self._sealed: dict[Position, bool] = {}
        for key, note in crates.notes(IMPLEMENTATION):
            if not is_only_for_development(availability.of_symbol(key, note)):
                self._add(key, note, availability)

    def _add(self, key: str, note: Symbol, availability: Availability) -> None:
        parameters = {parameter.name: parameter.type for parameter in parse_parameters(note.generics)}
        trait = self._crates.local(key, head(note.name))
        if trait and note.type in parameters:
            bounds = (self._crates.local(key, head(bound)) for bound in split(parameters[note.type], "+"))
            self._blanket_bounds[trait.symbol.position].append([bound for bound in bounds if bound])

        paths = [path for path in PATH.findall(f"{note.type} {note.name}") if path not in parameters]
        if DERIVE in note.traits:
            paths = paths[:1]  # a derive macro has a name space of its own
        named = [path for path in paths if self._crates.local(key, path)]
        is_private = any(self._crates.is_out_of_reach(key, path) for path in named)
        is_auto = short_name(note.name.removeprefix("!")) in facts.AUTO_TRAITS
        if not named or facts.HIDDEN in note.traits or (is_private and not is_auto):
            return
        owners = [owner for _, owner in self._owners(key, named[0])]
        block = Implementation(
            trait=note.name,
            type=note.type,
            generics=list(note.generics),
            chosen_types=list(note.bases),
            condition=availability.of_member(note, owners),
        )
        self.homes[block.header] = key
        for owner in owners:
            self.implementations[owner.position].append(block)
            if DERIVE in note.traits and note.name not in facts.DERIVABLE_TRAITS:
                self.foreign_derives[owner.position].add(note.name)

    def _owners(self, key: str, path: str) -> list[Declaration]:
        """Return the declarations of a type, or of the type that it is an alias of."""
        owners = self._crates.resolve(key, path)
        alias_key, alias = owners[0]
        if alias.kind == "type" and self._crates.local(alias_key, head(alias.value)):
            return self._crates.resolve(alias_key, head(alias.value))
        return owners

    def is_sealed(self, key: str, trait: Symbol) -> bool:
        """Tell whether to implement a trait takes something that callers cannot name, or are told not to."""
        if trait.position not in self._sealed:
            self._sealed[trait.position] = False  # bounds may run in a circle
            is_sealed = any(self._seals(key, member) for member in trait.members if REQUIRED in member.traits)
            self._sealed[trait.position] = is_sealed or any(map(self._is_beyond_callers, self._supertraits(key, trait)))
        return self._sealed[trait.position]

    def _seals(self, key: str, member: Symbol) -> bool:
        if facts.HIDDEN in member.traits:
            return True
        signature = " ".join([*(member.parameters or ()), member.type])
        own_names = {parameter.name for parameter in parse_parameters(member.generics)}
        return any(self._crates.is_out_of_reach(key, path) for path in set(PATH.findall(signature)) - own_names)

    def _is_beyond_callers(self, trait: Declaration) -> bool:
        if self._crates.is_public(trait.symbol) and not self.is_sealed(*trait):
            return False
        # A blanket block gives it to each type that meets the block's bounds.
        blankets = self._blanket_bounds.pop(trait.symbol.position, [])
        is_open = any(not any(map(self._is_beyond_callers, bounds)) for bounds in blankets)
        self._blanket_bounds[trait.symbol.position] = blankets
        return not is_open

    def rules_out_dyn(self, key: str, trait: Symbol) -> bool:
        for ancestor_key, ancestor in self._lineage(key, trait):
            outside = [bound for bound in bounds_of(ancestor) if not self._crates.local(ancestor_key, head(bound))]
            if facts.NOT_DYN in ancestor.traits or not _NEED_A_SIZE.isdisjoint(map(short_name, outside)):
                return True
            if any(bound in ("PartialEq", "PartialOrd") or "<Self>" in bound for bound in bounds_of(ancestor)):
                return True
        return False

    def visible_supertraits(self, key: str, trait: Symbol) -> list[str]:
        """Return the traits that a caller may rely on wherever this one is implemented."""
        return sorted(
            {
                bound
                for ancestor_key, ancestor in self._lineage(key, trait)
                for bound in bounds_of(ancestor)
                if not self._crates.is_out_of_reach(ancestor_key, head(bound))
            }
        )

    def _lineage(self, key: str, trait: Symbol) -> list[Declaration]:
        lineage = {trait.position: Declaration(key, trait)}
        pending = list(lineage.values())
        while pending:
            for ancestor in self._supertraits(*pending.pop()):
                if ancestor.symbol.position not in lineage:
                    lineage[ancestor.symbol.position] = ancestor
                    pending.append(ancestor)
        return list(lineage.values())

    def _supertraits(self, key: str, trait: Symbol) -> Iterator[Declaration]:
        for bound in bounds_of(trait):
            supertrait = self._crates.local(key, head(bound))
            if supertrait and supertrait.symbol.kind == "interface":
                yield supertrait


def bounds_of(trait: Symbol) -> list[str]:
    """Return the direct supertraits, whether they follow the name or `where Self:`."""
    clauses = [parameter.type for parameter in parse_parameters(trait.generics) if parameter.name == "Self"]
    return facts.fact(trait, facts.FIELDS) + split(" + ".join(clauses), "+")
