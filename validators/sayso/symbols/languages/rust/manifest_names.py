"""The names that Cargo.toml gives callers: that of the crate, and those of its features."""

from collections.abc import Collection, Iterator

from sayso.symbols.languages.rust.cargo import Package, Packages
from sayso.symbols.model import Symbol
from sayso.symbols.walk import Walk

_CRATE = ".crate:"
_DEPENDENCY = ".dependency:"
_FEATURE = ".feature:"


def manifest_symbols(walk: Walk, packages: Packages) -> Iterator[tuple[str, Symbol]]:
    """Yield each library in scope and each of its features, after its public name."""
    for root, prefix in walk.module_names.items():
        package = packages.by_library.get(root)
        if not package or root not in walk.scope:
            continue
        yield prefix + _CRATE + package.name, Symbol(name=package.name, kind="crate", path=root)
        yield from _features(package, prefix, walk.wanted)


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


def _former_prefixes(walk: Walk) -> dict[str, str]:
    """Return how the public names of each crate began in the old version, by the crate's name."""
    parted = (name.partition(_CRATE) for name in walk.wanted)
    return {crate: prefix for prefix, _, crate in parted if crate}


def with_former_crate_names(walk: Walk, packages: Packages) -> Walk:
    """Return a walk in which a crate that has moved to another folder has the names that it had."""
    former = _former_prefixes(walk)
    moves = {}
    for root, prefix in walk.module_names.items():
        package = packages.by_library.get(root)
        if package and package.name in former and former[package.name] not in walk.module_names.values():
            moves[prefix] = former[package.name]

    def move(name: str) -> str:
        prefix, dot, rest = name.partition(".")
        return moves.get(prefix, prefix) + dot + rest

    return walk._replace(
        entries=[entry._replace(names=[move(name) for name in entry.names]) for entry in walk.entries],
        module_names={key: moves.get(name, name) for key, name in walk.module_names.items()},
    )


def departed_crates(walk: Walk, packages: Packages) -> tuple[str, ...]:
    """Return the prefixes of the crates that have left a workspace. They may live on in another repository."""
    if not walk.module_names:
        return ()
    return tuple(
        f"{prefix}."
        for crate, prefix in _former_prefixes(walk).items()
        if crate not in packages.names and prefix not in walk.module_names.values()
    )
