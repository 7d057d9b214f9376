"""Adding to the entries of a Rust surface what only the whole crate shows."""

from collections import defaultdict
from collections.abc import Iterator

from sayso.symbols.languages.rust import facts
from sayso.symbols.languages.rust.auto_traits import AutoTraits
from sayso.symbols.languages.rust.availability import Availability
from sayso.symbols.languages.rust.cargo import Packages
from sayso.symbols.languages.rust.conditions import any_of, features_in, is_only_for_development
from sayso.symbols.languages.rust.crate import Crates
from sayso.symbols.languages.rust.expansions import Expansions
from sayso.symbols.languages.rust.further_names import further_entries
from sayso.symbols.languages.rust.implementers import Traits
from sayso.symbols.languages.rust.language import Rust
from sayso.symbols.languages.rust.manifest_names import with_former_crate_names
from sayso.symbols.languages.rust.missed_names import bare_modules, keep_renamed_types, with_missed_names
from sayso.symbols.languages.rust.names import Names
from sayso.symbols.languages.rust.spelling import short_name
from sayso.symbols.linking import IMPORT, MODULE, Linker
from sayso.symbols.model import REQUIRED, SurfaceEntry, SurfaceScope, Symbol, named_folder, parse_parameters
from sayso.symbols.walk import Walk, Walker


class RustWalker(Walker):
    """Gathers what the crates of a project offer."""

    def __init__(self, linker: Linker, scope: SurfaceScope, wanted: set[str]) -> None:
        assert isinstance(linker.language, Rust)
        self._packages = linker.language.packages
        offered = {
            path: relative_path
            for path, relative_path in scope.items()
            if self._packages.is_offered(path, linker.language.unit(path), named_folder(path, relative_path))
        }
        super().__init__(linker, offered, wanted)

    def _offered(self, walk: Walk) -> list[SurfaceEntry]:
        return _Offer(walk, self._packages).entries()


class _Offer:
    """Completes the entries of one walk with conditions, implementations and auto traits."""

    def __init__(self, walk: Walk, packages: Packages) -> None:
        walk = with_former_crate_names(walk, packages)
        self._walk = walk
        self._packages = packages
        self._crates = Crates(walk)
        self._availability = Availability(self._crates)
        self._expansions = Expansions(self._crates)
        walk = with_missed_names(walk, self._crates, self._availability)
        self._names = Names(self._crates, (entry.symbol for entry in walk.entries), walk.wanted)
        self._entries = [
            entry._replace(symbol=self._crates.with_facts(entry.symbol))
            for entry in (*keep_renamed_types(walk, self._crates, self._names), *bare_modules(walk))
        ]
        self._symbols: dict[str, list[Symbol]] = defaultdict(list)
        # A private item comes with a public one of its name, from another build or name space.
        self._entries = [entry for entry in self._entries if facts.PRIVATE not in entry.symbol.traits]
        for entry in self._entries:
            for name in entry.names:
                self._symbols[name].append(entry.symbol)
        self._forget_hidden_types()
        self._traits = Traits(self._crates, self._availability)
        self._auto_traits = AutoTraits(self._crates, self._traits.implementations)

    def entries(self) -> list[SurfaceEntry]:
        refined = []
        for entry in self._entries:
            symbol = self._complete(entry.symbol, entry.names[0])
            names_by_outcome = defaultdict(list)
            for name in entry.names:
                # What was public stays, so that the report can say what became of it.
                if name in self._walk.wanted or self._is_offered(name):
                    names_by_outcome[self._condition(name), self._is_hidden(name)].append(name)
            for (condition, is_hidden), names in names_by_outcome.items():
                marked = facts.with_condition(symbol.without_trait(facts.HIDDEN), condition)
                if is_hidden:
                    marked = marked.with_traits(facts.HIDDEN)
                refined.append(entry._replace(names=names, symbol=self._with_enablers(marked)))
        return further_entries(self._walk._replace(entries=refined), self._crates, self._packages, self._expansions)

    def _forget_hidden_types(self) -> None:
        for entry in self._entries:
            is_type = entry.symbol.kind in ("class", "enum", "interface")
            if is_type and not any(map(self._is_offered, entry.names)):
                self._crates.public_names.pop(entry.symbol.position, None)

    def _owner(self, name: str) -> str:
        """Return the name of the type that has a member, or "" if it is no member."""
        owner = name.rpartition(".")[0]
        is_type = any(symbol.kind != MODULE for symbol in self._symbols.get(owner, ()))
        return owner if is_type else ""

    def _is_offered(self, name: str) -> bool:
        if self._is_hidden(name) or is_only_for_development(self._condition(name)):
            return False
        return not self._owner(name) or self._is_offered(self._owner(name))

    def _is_hidden(self, name: str) -> bool:
        if all(facts.HIDDEN in symbol.traits for symbol in self._symbols[name]):
            return not self._is_reexported(name)
        return not self._owner(name) and self._availability.is_hidden(name)

    def _is_reexported(self, name: str) -> bool:
        """Tell whether a hidden item is offered all the same, by a `pub use` that names it."""
        return not self._owner(name) and self._availability.is_imported(name)

    def _condition(self, name: str) -> str:
        symbols = self._symbols[name]
        owners = self._symbols.get(self._owner(name), [])
        if owners or symbols[0].kind == "macro":
            return any_of(self._availability.of_member(symbol, owners) for symbol in symbols)
        return self._availability.of_public_name(name)

    def _complete(self, symbol: Symbol, name: str) -> Symbol:
        if symbol.kind in (IMPORT, MODULE, "macro"):
            return symbol
        key = self._crates.key_of(symbol)
        if symbol.kind == "interface":
            symbol = self._complete_trait(key, symbol)
        elif symbol.kind in ("class", "enum"):
            contents = self._auto_traits.of(key, symbol)
            symbol = facts.with_fact(symbol, facts.LACKS, sorted(contents.lacks))
            symbol = facts.with_fact(symbol, facts.UNSEEN_FIELDS, sorted(contents.unseen))
        owners = self._symbols.get(self._owner(name), [])
        if any(self._is_sealed(owner) for owner in owners):
            symbol = symbol.without_trait(REQUIRED)
        if symbol.kind == "variant" and not any("repr(C)" in owner.traits for owner in owners):
            symbol = facts.with_fact(symbol, facts.PARTS, [])
        symbol = self._with_implementations(facts.with_fact(symbol, facts.FIELDS, []))
        return symbol._replace(meanings=[*symbol.meanings, *self._meanings(key, symbol, owners)])

    def _is_sealed(self, symbol: Symbol) -> bool:
        return symbol.kind == "interface" and self._traits.is_sealed(self._crates.key_of(symbol), symbol)

    def _complete_trait(self, key: str, trait: Symbol) -> Symbol:
        if self._is_sealed(trait):
            trait = trait.with_traits(facts.SEALED)
        if self._traits.rules_out_dyn(key, trait):
            trait = trait.without_trait(facts.NOT_DYN).with_traits(facts.NOT_DYN)
        return trait._replace(bases=self._traits.visible_supertraits(key, trait))

    def _with_implementations(self, symbol: Symbol) -> Symbol:
        if symbol.kind not in ("class", "enum", "interface", "type"):
            return symbol
        blocks = self._traits.implementations.get(symbol.position, [])
        symbol = symbol._replace(meanings=[*symbol.meanings, *sorted({block.as_meaning() for block in blocks})])
        if symbol.kind != "interface":
            traits = {short_name(block.trait) for block in blocks}
            symbol = symbol._replace(bases=[base for base in symbol.bases if short_name(base) in traits])
        derives = [f"derive({name})" for name in sorted(self._traits.foreign_derives[symbol.position])]
        return facts.with_fact(symbol, facts.MACROS_MENTION, derives + self._expansions.traits_for(symbol.name))

    def _meanings(self, key: str, symbol: Symbol, owners: list[Symbol]) -> list[str]:
        generics = [*symbol.generics, *(generic for owner in owners for generic in owner.generics)]
        bounds = [trait for trait in symbol.traits if trait.startswith("needs ")]
        own_texts = [*(symbol.parameters or ()), *symbol.generics, *bounds, symbol.type, symbol.value]
        texts = [*self._texts_of_blocks(symbol), *((key, text) for text in own_texts + facts.fact(symbol, facts.SELF))]
        if symbol.kind == "interface":
            texts += [(key, base) for base in symbol.bases]
        parameters = {parameter.name for parameter in parse_parameters(generics)}
        return self._names.meanings(texts, {*parameters, *facts.fact(symbol, facts.IMPL_PARAMETERS), "Self"})

    def _texts_of_blocks(self, symbol: Symbol) -> Iterator[tuple[str, str]]:
        for block in self._traits.implementations.get(symbol.position, ()):
            chosen = [text.partition("=")[2] for text in block.chosen_types]
            yield self._traits.homes[block.header], " ".join([block.trait, block.type, *block.generics, *chosen])

    def _with_enablers(self, symbol: Symbol) -> Symbol:
        """Return a symbol with the features that turn on those in its conditions."""
        conditions = [facts.condition_of(symbol), *(block.condition for block in facts.implementations(symbol))]
        features = features_in(" ".join(conditions))
        package = self._packages.around(symbol.path)
        if not package or not features:
            return symbol
        enablers = self._packages.enablers(package)
        pairs = [f"{feature}<{other}" for feature in features for other in enablers.get(feature, ())]
        return facts.with_fact(symbol, facts.FEATURE_ENABLERS, sorted(pairs))
