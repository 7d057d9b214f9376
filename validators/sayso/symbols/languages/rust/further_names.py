"""The names of a Rust surface that no item declares in the place where the walk looks."""

from collections.abc import Iterator

from sayso.symbols.inheritance import Inheritance
from sayso.symbols.languages.rust.availability import Availability
from sayso.symbols.languages.rust.cargo import Packages
from sayso.symbols.languages.rust.crate import Crates
from sayso.symbols.languages.rust.expansions import Expansions
from sayso.symbols.languages.rust.facts import implementations
from sayso.symbols.languages.rust.manifest_names import departed_crates, manifest_symbols
from sayso.symbols.languages.rust.names import Names
from sayso.symbols.languages.rust.spelling import arguments, short_name
from sayso.symbols.linking import IMPORT, MODULE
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
            if crates.is_public(declaration.symbol) or declaration.symbol.kind != kind:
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


def bare_modules(draft: Draft) -> Iterator[SurfaceEntry]:
    """Yield each public module in which nothing is seen. The loss of any other shows in what it holds."""
    filled = _owners_of([*draft.wanted, *(name for entry in draft.entries for name in entry.names)])
    pending = [(key, name) for key, name in draft.module_names.items() if key in draft.scope]
    visited = set(draft.module_names)
    while pending:
        key, module_name = pending.pop()
        for last_name, declarations in draft.linker.exports(key).items():
            name = f"{module_name}.{last_name}"
            for inner_key in (found.key for found in declarations if found.symbol.kind == MODULE):
                if name in draft.wanted or name not in filled:
                    yield _entry(name, Symbol(name=last_name, kind=MODULE, path=key.partition("#")[0]))
                if inner_key not in visited:
                    visited.add(inner_key)
                    pending.append((inner_key, name))


def _owners_of(names: list[str]) -> set[str]:
    return {name[:index] for name in names for index, character in enumerate(name) if character == "."}


def further_entries(draft: Draft, crates: Crates, packages: Packages, expansions: Expansions) -> list[SurfaceEntry]:
    """Return a draft's entries and the further ones."""
    entries = [_as_derive_macro(entry) for entry in draft.entries]
    entries += [_entry(name, symbol) for name, symbol in manifest_symbols(draft, packages)]
    departed = departed_crates(draft, packages)
    symbols = {name: entry.symbol for entry in entries for name in entry.names}
    for name in sorted(set(draft.wanted) - symbols.keys()):
        owner_name, _, last_name = name.rpartition(".")
        owner = symbols.get(owner_name)
        if name.startswith(departed):
            is_unseen = True
        elif owner and owner.kind != MODULE:
            is_unseen = expansions.may_attach(owner.name, last_name) or _has_from_trait(owner, last_name, crates)
        else:
            is_unseen = expansions.may_declare(last_name, _modules_behind(name, crates))
        if is_unseen:
            path = owner.path if owner else crates.split_name(name)[0] or min(draft.module_names)
            stand_in = Symbol(name=last_name, kind=IMPORT, value="what is not written here", path=path)
            entries.append(_entry(name, stand_in))
    return entries


def _has_from_trait(owner: Symbol, member: str, crates: Crates) -> bool:
    """Tell whether a trait of a type has a member of that name, which callers get if the trait is in scope."""
    traits = {short_name(block.trait) for block in implementations(owner)}
    declared = (symbol for module in crates.modules.values() for symbol in module.declared)
    return any(symbol.name in traits and any(part.name == member for part in symbol.members) for symbol in declared)


def _entry(name: str, symbol: Symbol) -> SurfaceEntry:
    return SurfaceEntry(language="rust", names=[name], symbol=symbol)


def _as_derive_macro(entry: SurfaceEntry) -> SurfaceEntry:
    """Return the entry of a function that is a procedural macro as callers know it, and any other as it is."""
    symbol = entry.symbol
    attribute = next((trait for trait in symbol.traits if trait.startswith("proc_macro")), None)
    if not attribute:
        return entry
    name, *helpers = arguments(attribute) or [symbol.name]
    macro = symbol._replace(
        kind=attribute.partition("(")[0].replace("_", "-"),
        parameters=None,
        type="",
        traits=[trait for trait in symbol.traits if trait != attribute],
        bases=arguments("".join(helpers)),
        meanings=[],
    )
    return entry._replace(names=[f"{old.rpartition('.')[0]}.{name}" for old in entry.names], symbol=macro)


def _modules_behind(name: str, crates: Crates) -> set[str]:
    """Return the modules in which a public name would have to be declared."""
    linker = crates.linker
    key, (*module_names, last_name) = crates.split_name(name)
    if not key:
        return set()
    for module_name in module_names:
        modules = [found.key for found in linker.exports(key).get(module_name, ()) if found.symbol.kind == MODULE]
        if not modules:
            return set()
        key = modules[0]
    keys = set()
    pending = [key]
    while pending:
        key = pending.pop()
        module = crates.modules.get(key)
        if key in keys or not module:
            continue
        keys.add(key)
        addresses = [address for address, is_exported in module.wildcards.items() if is_exported]
        if last_name in module.imported:
            addresses.append(module.imported[last_name][0])
        pending += filter(None, (linker.language.locate(address, key) for address in addresses))
    return keys
