"""Under which `cfg` a public name exists, given each module and `use` on the way to it."""

from collections import defaultdict
from collections.abc import Iterator

from sayso.symbols.languages.rust.conditions import all_of, any_of, without
from sayso.symbols.languages.rust.crate import Crates
from sayso.symbols.languages.rust.facts import HIDDEN, PRIVATE, condition_of
from sayso.symbols.languages.rust.modules import BINDING, OWN_ATTRIBUTES
from sayso.symbols.languages.rust.parsing import WRAPPER
from sayso.symbols.linking import MODULE, Declaration
from sayso.symbols.model import Symbol


class Availability:
    """Finds the conditions of modules and names."""

    def __init__(self, crates: Crates) -> None:
        self._crates = crates
        self._linker = crates.linker
        self._wrappers: dict[str, list[Symbol]] = defaultdict(list)
        self._mentions: dict[tuple[str, str], list[Symbol]] = defaultdict(list)  # what brings a name into a module
        self._parents: dict[str, list[tuple[str, Symbol]]] = defaultdict(list)
        self._own_attributes = dict(crates.notes(OWN_ATTRIBUTES))
        self._module_conditions: dict[str, str] = {}
        self._name_conditions: dict[tuple[str, str], str] = {}
        for _, wrapper in crates.notes(WRAPPER):
            self._wrappers[wrapper.path].append(wrapper)
        for key, module in crates.modules.items():
            bindings = [note for note in module.notes if note.kind == BINDING]
            for symbol in (*module.declared, *bindings):
                if PRIVATE not in symbol.traits:
                    self._mentions[key, symbol.name].append(symbol)
        for key, binding in crates.notes(BINDING):
            if not binding.type:
                self._parents[self._source(key, binding)].append((key, binding))

    def of_symbol(self, key: str, symbol: Symbol) -> str:
        """Return the condition under which something that is written in a module is compiled."""
        wrappers = [wrapper.name for wrapper in self._wrappers[symbol.path] if _is_inside(symbol, wrapper)]
        return all_of([self._of_module(key), condition_of(symbol), *wrappers])

    def of_member(self, member: Symbol, owners: list[Symbol]) -> str:
        """Return what a member or an `impl` block asks of a build beyond what its type does."""
        condition = self.of_symbol(self._crates.key_of(member), member)
        for owner in owners:
            condition = without(condition, self.of_symbol(self._crates.key_of(owner), owner))
        return condition

    def alternatives(self, name: str) -> list[Declaration]:
        """Return all that a public name may mean, where a `use` for each of several builds brings it in."""
        *_, last_step = self._steps(name)
        pending = [last_step]
        visited = {last_step}
        declarations = []
        while pending:
            key, local_name = pending.pop()
            symbols = self._mentions[key, local_name]
            declarations += [Declaration(key, symbol) for symbol in symbols if symbol.kind != BINDING]
            steps = [(self._source(key, use), use.type) for use in symbols if use.kind == BINDING and use.type]
            if not symbols:
                steps = [(self._source(key, glob), local_name) for glob in self._mentions[key, "*"]]
            pending += sorted(set(steps) - visited)
            visited.update(steps)
        return declarations

    def of_public_name(self, name: str) -> str:
        """Return the condition of a name that a module exports."""
        return all_of(self._of_name(key, segment) for key, segment in self._steps(name))

    def is_hidden(self, name: str) -> bool:
        """Tell whether a module on the way to a name hides itself."""
        own_attributes = (self._own_attributes.get(key) for key, _ in list(self._steps(name))[1:])
        return any(note and HIDDEN in note.traits for note in own_attributes)

    def is_imported(self, name: str) -> bool:
        """Tell whether a `pub use` that is not hidden itself gives a module this name."""
        *_, last_step = self._steps(name)
        return any(symbol.kind == BINDING and HIDDEN not in symbol.traits for symbol in self._mentions[last_step])

    def _steps(self, name: str) -> Iterator[tuple[str, str]]:
        key, segments = self._crates.split_name(name)
        for segment in segments:
            yield key, segment
            modules = [found.key for found in self._linker.exports(key).get(segment, ()) if found.symbol.kind == MODULE]
            if not modules:
                return
            key = modules[0]

    def _of_module(self, key: str) -> str:
        if key not in self._module_conditions:
            self._module_conditions[key] = ""  # `#[path]` can make a circle
            declared = any_of(self.of_symbol(outer, binding) for outer, binding in self._parents[key])
            own = self._own_attributes.get(key)
            self._module_conditions[key] = all_of([declared, condition_of(own) if own else ""])
        return self._module_conditions[key]

    def _of_name(self, key: str, name: str) -> str:
        if (key, name) not in self._name_conditions:
            self._name_conditions[key, name] = ""  # so can imports
            self._name_conditions[key, name] = any_of(self._ways_to(key, name))
        return self._name_conditions[key, name]

    def _ways_to(self, key: str, name: str) -> Iterator[str]:
        for symbol in self._mentions[key, name]:
            condition = self.of_symbol(key, symbol)
            if symbol.kind == BINDING and symbol.type:
                condition = all_of([condition, self._of_name(self._source(key, symbol), symbol.type)])
            yield condition
        for glob in self._mentions[key, "*"]:
            source = self._source(key, glob)
            if name in self._linker.exports(source):
                yield all_of([self.of_symbol(key, glob), self._of_name(source, name)])

    def _source(self, key: str, binding: Symbol) -> str:
        located = self._linker.language.locate(binding.value, key) or f"{key}#{binding.value}"
        if self._linker.module(located):
            return located
        # The path may start with a module that another `use` has brought in.
        modules = [found.key for found in self._crates.resolve(key, binding.value) if found.symbol.kind == MODULE]
        return modules[0] if modules else located


def _is_inside(symbol: Symbol, wrapper: Symbol) -> bool:
    return bool(symbol.span) and wrapper.span[0] <= symbol.span[0] < wrapper.span[1]
