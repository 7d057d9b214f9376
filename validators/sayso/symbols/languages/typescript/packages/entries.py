"""The modules that one package offers, by the names under which its users import them."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator
from typing import NamedTuple

from sayso.base.paths import basename, child, is_within
from sayso.symbols.languages.typescript.packages.builds import BuildTracer
from sayso.symbols.languages.typescript.packages.files import (
    is_aside,
    is_declarations,
    is_marked_private,
    is_script,
    without_suffix,
)
from sayso.symbols.languages.typescript.packages.manifests import Package, Target, best_pattern, match_pattern
from sayso.symbols.table import is_test, language_of

# These conditions choose a format, and not what is offered.
_PLAIN_CONDITION = re.compile(r"types.*|import|module.*|default|node|(?:.*[/-])?source")
_DEFAULT_MAIN = "index.js"
_ASSET_SUFFIX = re.compile(r"\.(?:json|s?css|less|wasm|node|html|md|txt|svg|png|map|ya?ml|vue|svelte|astro)$")


class EntryPoint(NamedTuple):
    """The sources behind one name that users import."""

    name: str  # such as `shop/cart`
    variants: dict[str, list[str]]  # by condition, where "" is the usual one: a file, or declarations and their script
    can_be_required: bool


class Offer(NamedTuple):
    """What a package offers."""

    entries: list[EntryPoint]
    is_complete: bool  # whether the source of every entry was found


def find_offer(package: Package, tracer: BuildTracer, files: Collection[str]) -> Offer:
    """Return the entry points of a package, with its patterns spelt out."""
    subpaths = package.subpaths
    if not subpaths and not package.is_damaged and child(package.folder, _DEFAULT_MAIN) in files:
        subpaths = {".": [Target(path=_DEFAULT_MAIN)]}
    entries = []
    is_complete = True
    for pattern, targets in subpaths.items():
        code_targets = [target for target in targets if not _ASSET_SUFFIX.search(target.path)]
        if "*" in pattern:
            found = list(_pattern_entries(package, tracer, pattern, code_targets, files))
        else:
            found = list(_entry(package, tracer, pattern, code_targets))
        entries += found
        names_code = any("*" not in pattern or pattern != f"./{target.path}" for target in code_targets)
        if names_code and not found and not _ASSET_SUFFIX.search(pattern):
            is_complete = False
    if not subpaths and package.has_commands:
        return Offer(entries=[], is_complete=True)
    return Offer(entries=entries, is_complete=is_complete and bool(entries))


def _entry(package: Package, tracer: BuildTracer, subpath: str, targets: list[Target]) -> Iterator[EntryPoint]:
    found: dict[str, list[str]] = defaultdict(list)
    for target in sorted(targets, key=_is_for_old_compilers):
        special = [condition for condition in target.conditions if not _PLAIN_CONDITION.fullmatch(condition)]
        found[" ".join(special)] += tracer.sources(target.path)
    if targets and not any(found.values()):
        found[""] = tracer.guess(subpath)
    variants = {condition: _chosen(sources) for condition, sources in found.items() if sources}
    if not variants:
        return
    usual = variants.get("") or next(iter(variants.values()))
    others = {condition: sources for condition, sources in variants.items() if not set(sources) <= set(usual)}
    yield EntryPoint(
        name=package.name + subpath.removeprefix("."),
        variants={"": usual} | others,
        can_be_required=any(_can_be_required(package, target) for target in targets),
    )


def _is_for_old_compilers(target: Target) -> bool:
    return any(condition.startswith("types@<") for condition in target.conditions)


def _chosen(sources: list[str]) -> list[str]:
    """Return the first file that has types, and the first script. TypeScript needs no script beside it."""
    scripts = [path for path in sources if is_script(path)]
    typed = [path for path in sources if not is_script(path)]
    if typed and not is_declarations(typed[0]):
        return typed[:1]
    return typed[:1] + scripts[:1]


def _can_be_required(package: Package, target: Target) -> bool:
    if not is_script(target.path) or "import" in target.conditions:
        return False
    if "require" in target.conditions or target.path.endswith(".cjs"):
        return True
    return not package.is_esm and not target.path.endswith(".mjs")


def _pattern_entries(
    package: Package, tracer: BuildTracer, pattern: str, targets: list[Target], files: Collection[str]
) -> Iterator[EntryPoint]:
    own_files = [path for path in files if is_within(path, package.folder) and _is_offered(package, path)]
    stars = set()
    for target in targets:
        opens_a_folder = pattern == f"./{target.path}"
        if opens_a_folder and not tracer.is_built_file_by_file(target.path):
            stars.update(_stars_of_present_files(package, target, own_files))
        else:
            stars.update(_stars(package, tracer, target, own_files))
    for star in sorted(stars):
        subpath = pattern.replace("*", star)
        if best_pattern(package.subpaths, subpath) == pattern:
            filled = [target._replace(path=target.path.replace("*", star)) for target in targets]
            yield from _entry(package, tracer, subpath, filled)


def _stars(package: Package, tracer: BuildTracer, target: Target, files: list[str]) -> list[str]:
    """Return what the star in a target can stand for, going by the likeliest folder that has any source for it."""
    candidates = list(tracer.candidates(target.path))
    if target.path.startswith("*."):  # the package is published from its build folder
        candidates = [*candidates[1:], candidates[0]]
    for candidate in candidates:
        stars = [match_pattern(without_suffix(candidate), without_suffix(path)) for path in files]
        if any(stars):
            return [star for star in stars if star]
    return []


def _stars_of_present_files(package: Package, target: Target, files: list[str]) -> list[str]:
    """Return what the star can stand for without a build. `./*` alone is not taken to publish TypeScript sources."""
    if target.path.startswith("*"):
        files = [path for path in files if is_script(path) and package.may_pack(path)]
    pattern = without_suffix(child(package.folder, target.path))
    return list(filter(None, (match_pattern(pattern, without_suffix(path)) for path in files)))


def _is_offered(package: Package, file: str) -> bool:
    if language_of(file) != "typescript":
        return False
    path = file.removeprefix(package.folder).lstrip("/")
    return not (is_test(path) or is_aside(path) or is_marked_private(path) or ".stories." in basename(path))
