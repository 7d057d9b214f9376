"""The public names that the shared walk does not reach in a crate."""

from collections.abc import Callable, Iterator

from sayso.symbols.inheritance import Inheritance
from sayso.symbols.languages.rust.availability import Availability
from sayso.symbols.languages.rust.crate import Crates
from sayso.symbols.languages.rust.facts import PRIVATE
from sayso.symbols.languages.rust.modules import BINDING
from sayso.symbols.languages.rust.names import Names
from sayso.symbols.linking import IMPORT, MODULE, Declaration
from sayso.symbols.model import Module, Position, SurfaceEntry, Symbol
from sayso.symbols.walk import Walk


def with_missed_names(walk: Walk, crates: Crates, availability: Availability) -> Walk:
    """Return a walk in which each `pub use` leads to all that it may mean."""
    unresolved = _unresolved_imports(walk)
    private_modules = tuple(f"{entry.names[0]}." for entry in unresolved)
    entries = [_without(entry, lambda name: name.startswith(private_modules)) for entry in walk.entries] + unresolved
    crates.public_names = {entry.symbol.position: entry.names for entry in entries if entry.names}
    alternatives = _alternatives(walk._replace(entries=entries), crates, availability)
    resolved = {name for entry in alternatives for name in entry.names}
    for entry in alternatives:
        crates.public_names.setdefault(entry.symbol.position, entry.names)
    declared = [entry for entry in entries if entry.symbol.kind != IMPORT]
    imports = [_without(entry, resolved.__contains__) for entry in entries if entry.symbol.kind == IMPORT]
    return walk._replace(entries=[entry for entry in (*declared, *alternatives, *imports) if entry.names])


def _without(entry: SurfaceEntry, is_unwanted: Callable[[str], bool]) -> SurfaceEntry:
    return entry._replace(names=[name for name in entry.names if not is_unwanted(name)])


def _alternatives(walk: Walk, crates: Crates, availability: Availability) -> list[SurfaceEntry]:
    """Return what a name means in the other builds, since the walk follows only the last `use` of a name."""
    kinds = {name: entry.symbol.kind for entry in walk.entries for name in entry.names}
    inheritance = Inheritance(walk.linker)
    entries: dict[Position, SurfaceEntry] = {}
    for name, kind in kinds.items():
        if name.rpartition(".")[0] in kinds:
            continue
        for declaration in availability.alternatives(name):
            if name in crates.public_names.get(declaration.symbol.position, ()) or kind not in (
                declaration.symbol.kind,
                IMPORT,
            ):
                continue
            symbol = inheritance.complete(declaration)
            for part_name, part in [(name, symbol), *((f"{name}.{member.name}", member) for member in symbol.members)]:
                entry = entries.setdefault(part.position, SurfaceEntry(language="rust", names=[], symbol=part))
                entry.names.append(part_name)
    return list(entries.values())


def keep_renamed_types(walk: Walk, crates: Crates, names: Names) -> list[SurfaceEntry]:
    """Return the entries, where a type that was renamed and left an alias behind has the alias's names too."""
    entries = []
    new_names: dict[str, list[str]] = {}  # the alias's names, by one of its type
    owners = {name.rpartition(".")[0] for name in walk.wanted}
    for entry in walk.entries:
        target = None
        if entry.symbol.kind == "type" and not owners.isdisjoint(entry.names):
            target = names.renamed_target(crates.key_of(entry.symbol), entry.symbol)
        if not target:
            entries.append(entry)
            continue
        names.former_names[target.position] = entry.names
        new_names.setdefault(crates.public_names[target.position][0], []).extend(entry.names)
    return [entry._replace(names=[*_former_names(entry.names, new_names), *entry.names]) for entry in entries]


def _former_names(names: list[str], aliases: dict[str, list[str]]) -> Iterator[str]:
    for name in names:
        owner, _, member = name.rpartition(".")
        yield from aliases.get(name, ())
        yield from (f"{alias}.{member}" for alias in aliases.get(owner, ()))


def _unresolved_imports(walk: Walk) -> list[SurfaceEntry]:
    """Return each name that a `pub use` gives and no item declares: a macro, or what one has made."""
    entries = []
    for key, name, declarations in _public_names(walk):
        module = walk.linker.module(key)
        last_name = name.rpartition(".")[2]
        if declarations or not module or last_name not in module.imported:
            continue
        address, source_name = module.imported[last_name]
        hoisted = walk.linker.exports(walk.linker.language.locate(address, key) or key).get(source_name)
        stand_in = Symbol(name=last_name, kind=IMPORT, value=source_name or last_name, path=key.partition("#")[0])
        entries.append(entry_for(name, hoisted[0].symbol if hoisted else stand_in))
    return entries


def _public_names(walk: Walk) -> Iterator[tuple[str, str, list[Declaration]]]:
    """Yield what each public module exports: the module's key, the full name, and what that means."""
    pending = [(key, name) for key, name in walk.module_names.items() if key in walk.scope]
    visited = set(walk.module_names)
    while pending:
        key, module_name = pending.pop()
        for last_name, declarations in walk.linker.exports(key).items():
            name = f"{module_name}.{last_name}"
            if _is_shadowed(walk.linker.module(key) or Module(), last_name):
                yield key, name, []
                continue
            yield key, name, declarations
            inner_keys = {found.key for found in declarations if found.symbol.kind == MODULE} - visited
            visited |= inner_keys
            pending += [(inner_key, name) for inner_key in inner_keys]


def _is_shadowed(module: Module, name: str) -> bool:
    """Tell whether the linker takes a name for a private module, as it does after `pub use join::join; mod join;`."""
    _, source_name = module.imported.get(name, ("", name))
    if source_name:
        return False
    submodules = [note for note in module.notes if note.kind == BINDING and note.name == name and not note.type]
    return bool(submodules) and all(PRIVATE in note.traits for note in submodules)


def bare_modules(walk: Walk) -> Iterator[SurfaceEntry]:
    """Yield each public module in which nothing is seen. The loss of any other shows in what it holds."""
    filled = _owners_of([*walk.wanted, *(name for entry in walk.entries for name in entry.names)])
    for key, name, declarations in _public_names(walk):
        is_module = any(found.symbol.kind == MODULE for found in declarations)
        if is_module and (name in walk.wanted or name not in filled):
            yield entry_for(name, Symbol(name=name.rpartition(".")[2], kind=MODULE, path=key.partition("#")[0]))


def _owners_of(names: list[str]) -> set[str]:
    return {name[:index] for name in names for index, character in enumerate(name) if character == "."}


def entry_for(name: str, symbol: Symbol) -> SurfaceEntry:
    return SurfaceEntry(language="rust", names=[name], symbol=symbol)
