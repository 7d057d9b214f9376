"""The public names that the shared walk does not reach in a crate."""

from collections.abc import Iterator

from sayso.symbols.inheritance import Inheritance
from sayso.symbols.languages.rust.availability import Availability
from sayso.symbols.languages.rust.crate import Crates
from sayso.symbols.languages.rust.names import Names
from sayso.symbols.linking import IMPORT, MODULE, Declaration
from sayso.symbols.model import Position, Symbol
from sayso.symbols.surface import Draft, SurfaceEntry


def alternatives(draft: Draft, crates: Crates, availability: Availability) -> list[SurfaceEntry]:
    """Return what a name means in the other builds, since the walk follows only the last `use` of a name."""
    kinds = {name: entry.symbol.kind for entry in draft.entries for name in entry.names}
    inheritance = Inheritance(draft.linker)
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


def keep_renamed_types(draft: Draft, crates: Crates, names: Names) -> list[SurfaceEntry]:
    """Return the entries, where a type that was renamed and left an alias behind has the alias's names too."""
    entries = []
    new_names: dict[str, list[str]] = {}  # the alias's names, by one of its type
    owners = {name.rpartition(".")[0] for name in draft.wanted}
    for entry in draft.entries:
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


def unresolved_imports(draft: Draft) -> list[SurfaceEntry]:
    """Return each name that a `pub use` gives and no item declares: a macro, or what one has made."""
    entries = []
    for key, name, declarations in _public_names(draft):
        module = draft.linker.module(key)
        last_name = name.rpartition(".")[2]
        if declarations or not module or last_name not in module.imported:
            continue
        address, source_name = module.imported[last_name]
        hoisted = draft.linker.exports(draft.linker.language.locate(address, key) or key).get(source_name)
        stand_in = Symbol(name=source_name, kind=IMPORT, value=source_name, path=key.partition("#")[0])
        entries.append(entry_for(name, hoisted[0].symbol if hoisted else stand_in))
    return entries


def _public_names(draft: Draft) -> Iterator[tuple[str, str, list[Declaration]]]:
    """Yield what each public module exports: the module's key, the full name, and what that means."""
    pending = [(key, name) for key, name in draft.module_names.items() if key in draft.scope]
    visited = set(draft.module_names)
    while pending:
        key, module_name = pending.pop()
        for last_name, declarations in draft.linker.exports(key).items():
            name = f"{module_name}.{last_name}"
            yield key, name, declarations
            inner_keys = {found.key for found in declarations if found.symbol.kind == MODULE} - visited
            visited |= inner_keys
            pending += [(inner_key, name) for inner_key in inner_keys]


def bare_modules(draft: Draft) -> Iterator[SurfaceEntry]:
    """Yield each public module in which nothing is seen. The loss of any other shows in what it holds."""
    filled = _owners_of([*draft.wanted, *(name for entry in draft.entries for name in entry.names)])
    for key, name, declarations in _public_names(draft):
        is_module = any(found.symbol.kind == MODULE for found in declarations)
        if is_module and (name in draft.wanted or name not in filled):
            yield entry_for(name, Symbol(name=name.rpartition(".")[2], kind=MODULE, path=key.partition("#")[0]))


def _owners_of(names: list[str]) -> set[str]:
    return {name[:index] for name in names for index, character in enumerate(name) if character == "."}


def entry_for(name: str, symbol: Symbol) -> SurfaceEntry:
    return SurfaceEntry(language="rust", names=[name], symbol=symbol)
