"""The public surface of code, from real parsers and without running it."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable
from typing import NamedTuple

from sayso.base.paths import is_within
from sayso.symbols import table
from sayso.symbols.limits import limited_nesting
from sayso.symbols.linking import Linker
from sayso.symbols.model import SurfaceEntry, SurfaceScope
from sayso.symbols.sources import SourceFiles, UnparsedFile
from sayso.symbols.walk import Walker


class Surface(NamedTuple):
    """What some code offers to its callers, and what could not be told about it."""

    entries: list[SurfaceEntry]
    unparsed: list[UnparsedFile]
    unreadable_names: set[tuple[str, str]]  # the names under which something could not be read, each after its language
    not_covered: dict[str, int]  # the number of files in other languages, by suffix


def scope_of(files: Iterable[str], paths: Iterable[str]) -> SurfaceScope:
    """Return the files that lie in one of `paths`, each with its path below the deepest of those."""
    deepest_first = sorted(paths, key=len, reverse=True)
    scope = {}
    for file in sorted(files):
        for path in deepest_first:
            if is_within(file, path):
                scope[file] = file[len(path) :].lstrip("/")
                break
    return scope


def read_surface(
    sources: SourceFiles,
    scope: SurfaceScope,
    wanted: Collection[tuple[str, str]] = (),
    *,
    use_manifests: bool = True,
) -> Surface:
    """Return the public surface of the files in `scope`, apart from tests.

    A name that callers can use though nothing exports it is left out, unless `wanted` has it, after its language.
    With `use_manifests`, so is what a package keeps from its users.
    """
    manifests = sources.manifests if use_manifests else {}
    scopes: dict[str, dict[str, str]] = defaultdict(dict)
    not_covered: Counter[str] = Counter()
    for path, relative_path in scope.items():
        is_offered = use_manifests and table.may_be_test_support(path, sources.files)
        if table.is_test(relative_path) and not is_offered:
            continue
        language = table.language_of(path)
        if language:
            scopes[language][path] = relative_path
        else:
            suffix = path.rpartition(".")[2]
            not_covered[f".{suffix}"] += 1
    sources.prepare(path for paths in scopes.values() for path in paths)

    result = Surface(entries=[], unparsed=[], unreadable_names=set(), not_covered=dict(sorted(not_covered.items())))
    for language in sorted(scopes):
        linker = Linker(table.load_language(language, sources.files, manifests), sources)
        wanted_names = {name for wanted_language, name in wanted if wanted_language == language}
        walker_class = Walker
        if use_manifests:
            walker_class = table.load_class(language, "surface", suffix="Walker")
        with limited_nesting(f"the {language} code"):
            walker = walker_class(linker, scopes[language], wanted_names)
            result.entries.extend(walker.collect())
            result.unparsed.extend(walker.unparsed_files())
        result.unreadable_names.update((language, name) for name in walker.unreadable_names)
    sources.parse_cache.save()
    return result
