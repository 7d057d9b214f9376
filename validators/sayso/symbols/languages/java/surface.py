"""The surface that a Java project offers to those who depend on it."""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property

from sayso.base.paths import basename, is_within, parent
from sayso.symbols.exact.scopes import with_library_code
from sayso.symbols.exact.types import abbreviated, as_entries
from sayso.symbols.languages.java.arguments import Arguments
from sayso.symbols.languages.java.classes import Class, Classes
from sayso.symbols.languages.java.members import CLOSED, ClassCompleter
from sayso.symbols.languages.java.outline import EXPORT, HIDDEN, MODULE
from sayso.symbols.languages.java.spelling import shortened
from sayso.symbols.model import SurfaceEntry, Symbol
from sayso.symbols.walk import Walk, Walker

# A folder above the packages, whose code is built for the project's own use.
_UNPUBLISHED_FOLDER = re.compile(
    r"""
      (?:^|/) (?: \.[^/]+ | buildSrc | build-logic | docs? ) /
    | (?:^|[/._-]) (?: example | sample | demo | benchmark | jmh | (?:performance|integration)-?test ) /
    | (?:^|[/._-]) (?: examples | samples | demos | benchmarks | tests | itests ) [/-]
    | (?:^|/) src / (?: it | test\d+ | [a-z0-9]+Tests? | main/(?:javadoc|resources) ) /
    """,
    re.VERBOSE,
)
_LIBRARY_PATH = re.compile(r"^(?:(?!(?:tests?|testdata|e2e)/)[^/]+/)*src/main/java/.*\.java$")
_RELEASE_FOLDER = re.compile(r"(?<=src/main/java)-?\d+(?=/)")
_SOURCE_SET = re.compile(r"(?:^|(?<=/))src/(?:main|moditect|module|java\d+|main\d+)/(?!.*/src/)")


class JavaWalker(Walker):
    """Lists the entries anew, from the notes that have the exact types."""

    def _offered(self, walk: Walk) -> list[SurfaceEntry]:
        self._disregarded = {path for path, relative in walk.scope.items() if _is_in_unpublished_project(relative)}
        return _Offer(walk).entries()


class _Offer:
    """Lists the visible classes of the packages that are published and exported."""

    def __init__(self, walk: Walk) -> None:
        self._walk = walk
        self._files = walk.linker.language.files
        self._classes = Classes(walk.linker)
        self._completer = ClassCompleter(self._classes, self._can_be_named)

    def entries(self) -> list[SurfaceEntry]:
        visible: list[tuple[Class, Symbol]] = []
        for path, relative_path in with_library_code(self._walk, _LIBRARY_PATH).items():
            if self._is_offered(path, relative_path):
                visible += self._visible(self._classes.declared_in(path))
        arguments = Arguments(self._classes, visible, self._can_be_named)

        own: list[tuple[str, Symbol]] = []
        inherited: list[tuple[str, Symbol]] = []
        for found, symbol in visible:
            own.append((found.name, symbol))
            positions = {member.position for member in found.symbol.members}
            for member in symbol.members:
                listed = own if member.position in positions else inherited
                listed.append((f"{found.name}.{member.name}", arguments.noted(member, found)))
        return as_entries("java", [(name, abbreviated(symbol, shortened)) for name, symbol in own + inherited])

    def _visible(self, classes: list[Class]) -> Iterator[tuple[Class, Symbol]]:
        for found in classes:
            if HIDDEN in found.symbol.traits:
                continue
            symbol = self._completer.complete(found)
            yield found, symbol
            nested = list(found.nested())
            for base in self._classes.with_ancestors(found)[1:]:
                if not self._can_be_named(base) and not found.outer:  # so its classes are known by this name alone
                    nested += [it._replace(name=f"{found.name}.{it.symbol.name}") for it in base.nested()]
            if CLOSED in symbol.traits:
                nested = [inner for inner in nested if "protected" not in inner.symbol.traits]
            yield from self._visible(nested)

    def _can_be_named(self, found: Class) -> bool:
        if any(HIDDEN in around.symbol.traits for around in found.outwards()):
            return False
        exported = self._exports_around(found.symbol.path)
        return exported is None or self._classes.module(found.symbol.path).package in exported

    def _is_offered(self, path: str, relative_path: str) -> bool:
        package = self._classes.module(path).package
        package_folders = package.split(".") if package else []
        folders = relative_path.split("/")[:-1]
        source_root = folders[: max(len(folders) - len(package_folders), 0)]
        if _UNPUBLISHED_FOLDER.search("/".join(source_root) + "/"):
            return False
        # The copy of a class for a newer Java must offer the same as the class.
        original = _RELEASE_FOLDER.sub("", path)
        if original != path and original in self._files and _RELEASE_FOLDER.search(relative_path):
            return False

        exported = self._exports_around(path)
        if exported is None or package in exported:
            return True
        named_package = ".".join(package_folders[: max(len(package_folders) - len(folders), 0)])
        return bool(named_package) and not any(f"{other}.".startswith(f"{named_package}.") for other in exported)

    def _exports_around(self, path: str) -> set[str] | None:
        """Return the packages that the module of a file exports, or None if no module limits that."""
        folder = _sources_of(path)
        while folder not in self._modules and folder and not _SOURCE_SET.search(path):
            folder = parent(folder)
        return self._modules.get(folder)

    @cached_property
    def _modules(self) -> dict[str, set[str]]:
        """The packages that each module exports, by the folder that it speaks for."""
        modules: dict[str, set[str]] = defaultdict(set)
        for path in self._walk.linker.language.manifests:
            if basename(path) != "module-info.java" or "src/test/" in path:
                continue
            notes = self._classes.module(path).notes
            exported = {note.name for note in notes if note.kind == EXPORT}
            folder = _sources_of(path)
            if any(note.kind == MODULE for note in notes) and self._describes(folder, exported):
                modules[folder] |= exported
        return dict(modules)

    def _describes(self, folder: str, exported: set[str]) -> bool:
        """Tell whether a module is about the code in a folder, and not about code that the build brings in."""
        endings = tuple("/" + package.replace(".", "/") for package in exported)
        return not endings or any(
            is_within(path, folder) and f"/{parent(path)}".endswith(endings) for path in self._files
        )


def _is_in_unpublished_project(relative_path: str) -> bool:
    """Tell whether the folders above `src` mark a file as an example. Those below may be a package."""
    above, source_folder, _ = f"/{relative_path}".partition("/src/")
    if not source_folder:
        return relative_path.startswith(("examples/", "samples/", "docs/"))
    return bool(_UNPUBLISHED_FOLDER.search(f"{above}/"))


def _sources_of(path: str) -> str:
    """Return the `src` folder of the Maven or Gradle project that a file is in, or else the file's own folder."""
    source_set = _SOURCE_SET.search(path)
    if source_set:
        return path[: source_set.start()] + "src"
    return parent(path)
