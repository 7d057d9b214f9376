"""The names that no item declares as such: those of manifests, of procedural macros, and what macros may make."""

from sayso.symbols.languages.rust.cargo import Packages
from sayso.symbols.languages.rust.crate import Crates
from sayso.symbols.languages.rust.expansions import Expansions
from sayso.symbols.languages.rust.facts import implementations
from sayso.symbols.languages.rust.manifest_names import departed_crates, manifest_symbols
from sayso.symbols.languages.rust.missed_names import entry_for
from sayso.symbols.languages.rust.spelling import arguments, short_name
from sayso.symbols.linking import IMPORT, MODULE
from sayso.symbols.model import SurfaceEntry, Symbol
from sayso.symbols.walk import Walk


def further_entries(walk: Walk, crates: Crates, packages: Packages, expansions: Expansions) -> list[SurfaceEntry]:
    """Return a walk's entries and the further ones."""
    entries = [_as_derive_macro(entry) for entry in walk.entries]
    entries += [entry_for(name, symbol) for name, symbol in manifest_symbols(walk, packages)]
    departed = departed_crates(walk, packages)
    symbols = {name: entry.symbol for entry in entries for name in entry.names}
    for name in sorted(set(walk.wanted) - symbols.keys()):
        owner_name, _, last_name = name.rpartition(".")
        owner = symbols.get(owner_name)
        if name.startswith(departed):
            is_unseen = True
        elif owner and owner.kind != MODULE:
            is_unseen = expansions.may_attach(owner.name, last_name) or _has_from_trait(owner, last_name, crates)
        else:
            is_unseen = expansions.may_declare(last_name, _modules_behind(name, crates))
        if is_unseen:
            if owner:
                path = owner.path
            else:
                path = crates.split_name(name)[0] or min(walk.module_names)
            stand_in = Symbol(name=last_name, kind=IMPORT, value="what is not written here", path=path)
            entries.append(entry_for(name, stand_in))
    return entries


def _has_from_trait(owner: Symbol, member: str, crates: Crates) -> bool:
    """Tell whether a trait of a type has a member of that name, which callers get if the trait is in scope."""
    traits = {short_name(block.trait) for block in implementations(owner)}
    declared = (symbol for module in crates.modules.values() for symbol in module.declared)
    return any(symbol.name in traits and any(part.name == member for part in symbol.members) for symbol in declared)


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
