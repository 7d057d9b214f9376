"""The names that Cargo.toml gives callers: that of the crate, and those of its features."""

from collections.abc import Collection, Iterator

from sayso.symbols.languages.rust.cargo import Package, Packages
from sayso.symbols.model import Symbol
from sayso.symbols.surface import Draft

_CRATE = ".crate:"
_DEPENDENCY = ".dependency:"
_FEATURE = ".feature:"


def manifest_symbols(draft: Draft, packages: Packages) -> Iterator[tuple[str, Symbol]]:
    """Yield each library in scope and each of its features, after its public name."""
    for root, prefix in draft.module_names.items():
        package = packages.by_library.get(root)
        if not package or root not in draft.scope:
            continue
        yield prefix + _CRATE + package.name, Symbol(name=package.name, kind="crate", path=root)
        yield from _features(package, prefix, draft.wanted)


def _features(package: Package, prefix: str, wanted: Collection[str]) -> Iterator[tuple[str, Symbol]]:
    stable = package.stable_features()
    still_wanted = [name for name in package.optional_dependencies if prefix + _FEATURE + name in wanted]
    for name in sorted({*stable, *still_wanted, "default"}):
        # Which dependencies a feature turns on is the package's own business.
        enabled = package.enabled_by(name).intersection(stable, package.features)
        feature = Symbol(name=name, kind="feature", bases=sorted(enabled), path=package.library)
        yield prefix + _FEATURE + name.replace(".", "-"), feature
    start = prefix + _DEPENDENCY
    former = {name.removeprefix(start) for name in wanted if name.startswith(start)}
    for name in sorted(package.inner_dependencies() | former):
        is_feature = name in package.optional_dependencies or name in package.features
        value = "a feature" if is_feature else "no feature"
        yield start + name, Symbol(name=name, kind="dependency", value=value, path=package.library)


def _former_prefixes(draft: Draft) -> dict[str, str]:
    """Return how the public names of each crate began in the old version, by the crate's name."""
    parted = (name.partition(_CRATE) for name in draft.wanted)
    return {crate: prefix for prefix, _, crate in parted if crate}


def with_former_crate_names(draft: Draft, packages: Packages) -> Draft:
    """Return a draft in which a crate that has moved to another folder has the names that it had."""
    former = _former_prefixes(draft)
    moves = {}
    for root, prefix in draft.module_names.items():
        package = packages.by_library.get(root)
        if package and package.name in former and former[package.name] not in draft.module_names.values():
            moves[prefix] = former[package.name]

    def move(name: str) -> str:
        prefix, dot, rest = name.partition(".")
        return moves.get(prefix, prefix) + dot + rest

    return draft._replace(
        entries=[entry._replace(names=[move(name) for name in entry.names]) for entry in draft.entries],
        module_names={key: moves.get(name, name) for key, name in draft.module_names.items()},
    )


def departed_crates(draft: Draft, packages: Packages) -> tuple[str, ...]:
    """Return the prefixes of the crates that have left a workspace. They may live on in another repository."""
    if not draft.module_names:
        return ()
    return tuple(
        f"{prefix}."
        for crate, prefix in _former_prefixes(draft).items()
        if crate not in packages.names and prefix not in draft.module_names.values()
    )
