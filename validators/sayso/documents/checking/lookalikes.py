"""Telling from a path that a Markdown file is no document: a test's input, vendored code, or a template."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from functools import cache, cached_property
from typing import NamedTuple

from sayso.base.findings import SparedKind
from sayso.base.paths import basename, child, parent
from sayso.filetree import FileTree

# Below these, a folder called `fixtures` or `vendor` is a chapter about fixtures or vendors.
PROSE_FOLDERS = frozenset(
    "doc docs documentation content wiki handbook manual guide guides kb notes skills .claude .cursor".split()  # noqa: SIM905
)
# In these, `template` is the name of a package.
_WORKSPACES = frozenset({"apps", "crates", "packages"})
_TEST_FOLDER = re.compile(r"_*(?:\w+[_-])?tests?_*|tests?[_-]?suites?|e2e|fuzz|integration[_-]?test")
_FIXTURES = re.compile(r"(?:(?:tests?|e2e)[_-]?)?[._]*fixtures?_*|tests?[_-]?(?:data|files|inputs?|assets|resources)")
_INPUTS_OF_A_TEST = re.compile(
    r"(?:test[_-]?)?(?:cases?|data|inputs?|outputs?|expected|goldens?|snapshots?|baselines?|corpus|samples?|resources"
    r"|assets|files|mocks|stubs|dummy|format|projects|sites|templates?|(?:in)?valid)"
)
_OUTPUT_OF_A_TEST = re.compile(r"(?:.*[._-])?(?:input|output|expected|actual|golden|snap|approved|verified)\.\w+")
_VENDORED = re.compile(r"[._]?vendor(?:ed)?|_?(?:third|3rd)[_-]?party")
# These hold a project's own code as often as another's. A licence in the package tells them apart.
_MAYBE_VENDORED = frozenset({"deps", "dependencies", "ext", "extern", "external", "externals", "subprojects"})
_TEMPLATES = re.compile(
    r"[._]?(?:templates?|scaffold(?:s|ing)?|skeletons?|boilerplates?)|archetypes"
    r"|(?:app|blank|package|plugin|project|site|starter|theme)[_-]templates?"
)
# What a package manager leaves in the folder that it fills.
_VENDOR_MANIFESTS = frozenset({"modules.txt", "autoload.php", "bundle"})
_UNMISTAKABLE = {
    **dict.fromkeys(("testdata", "__fixtures__", "__snapshots__", "__testfixtures__"), SparedKind.FIXTURES),
    **dict.fromkeys(("bower_components", "jspm_packages", "site-packages", "godeps"), SparedKind.VENDORED),
}
_FOR_PEOPLE = re.compile(r"(?:readme|contributing|testing|agents|claude|gemini|skill)[._-]")
# With so many other Markdown files, a folder of tests is testing Markdown.
_MANY_INPUTS = 20


class Lookalike(NamedTuple):
    """A folder or a file whose Markdown is not the project's documentation."""

    path: str
    kind: SparedKind
    is_unmistakable: bool = False  # no author would call a chapter so


class Lookalikes:
    """Finds the lookalikes of one project."""

    def __init__(self, tree: FileTree, documents: Iterable[str]) -> None:
        self._tree = tree
        self._documents = documents
        self._around = cache(self._find_around)
        self._outermost_tests = cache(_outermost_tests)
        self._is_telling = cache(_is_telling)

    def may_hold_any(self, folder: str) -> bool:
        """Return whether any file of a folder can belong to a lookalike."""
        if not any(map(self._is_telling, folder.lower().split("/"))):
            return False
        return bool(self._around(folder)) or self._outermost_tests(folder) is not None

    def holding(self, path: str, *, is_page: bool) -> Iterator[Lookalike]:
        """Yield the lookalikes that a file belongs to, the widest first. A site's README is a page like any other."""
        folder = parent(path)
        tests = None if _is_for_people(path) and not is_page else self._outermost_tests(folder)
        if tests and self._input_counts[tests] >= _MANY_INPUTS:
            yield Lookalike(path=tests, kind=SparedKind.FIXTURES)
        for lookalike in self._around(folder):
            if not (lookalike.path == folder and _describes_its_folder(path)):
                yield lookalike
        if tests and _OUTPUT_OF_A_TEST.fullmatch(basename(path).lower()):
            yield Lookalike(path=tests, kind=SparedKind.FIXTURES)

    def _find_around(self, folder: str) -> list[Lookalike]:
        if not folder:
            return []
        outer = self._around(parent(folder))
        unmistakable = self._unmistakable_kind(folder)
        if unmistakable:
            return [*outer, Lookalike(path=folder, kind=unmistakable, is_unmistakable=True)]
        likely = self._likely_kind(folder)
        if likely and PROSE_FOLDERS.isdisjoint(folder.lower().split("/")):
            return [*outer, Lookalike(path=folder, kind=likely)]
        return outer

    def _unmistakable_kind(self, folder: str) -> SparedKind | None:
        name = basename(folder).lower()
        if self._outermost_tests(parent(folder)) and (_FIXTURES.fullmatch(name) or _INPUTS_OF_A_TEST.fullmatch(name)):
            return SparedKind.FIXTURES
        if _is_scaffold(folder):
            return SparedKind.TEMPLATES
        if name == "vendor" and not _VENDOR_MANIFESTS.isdisjoint(self._tree.names_in(folder)):
            return SparedKind.VENDORED
        if name == "pods" and self._tree.is_file(child(parent(folder), "Podfile")):
            return SparedKind.VENDORED
        return _UNMISTAKABLE.get(name)

    def _likely_kind(self, folder: str) -> SparedKind | None:
        name = basename(folder).lower()
        container = basename(parent(folder)).lower()
        if container in _WORKSPACES:
            return None
        if _FIXTURES.fullmatch(name):
            return SparedKind.FIXTURES
        if _VENDORED.fullmatch(name):
            return SparedKind.VENDORED
        if container in _MAYBE_VENDORED and self._has_licence(folder):
            return SparedKind.VENDORED
        if _TEMPLATES.fullmatch(name):
            return SparedKind.TEMPLATES
        return None

    def _has_licence(self, folder: str) -> bool:
        return any(name.lower().startswith(("licen", "copying")) for name in self._tree.names_in(folder))

    @cached_property
    def _input_counts(self) -> Counter[str | None]:
        """How many Markdown files in each folder of tests have no other explanation."""
        unexplained = [path for path in self._documents if not self._around(parent(path))]
        return Counter(self._outermost_tests(parent(path)) for path in unexplained if not _is_for_people(path))


def _is_telling(name: str) -> bool:
    """Return whether a folder of this lower-case name may be a lookalike, or hold one. Few names pass this test."""
    if name in _UNMISTAKABLE or name in _MAYBE_VENDORED or name == "pods":
        return True
    if "{{" in name or name.startswith("template"):
        return True
    return any(pattern.fullmatch(name) for pattern in (_TEST_FOLDER, _FIXTURES, _VENDORED, _TEMPLATES))


def _outermost_tests(folder: str) -> str | None:
    """Return the folder of tests that this one is, or lies in. Prose about tests has none."""
    names = folder.lower().split("/")
    for depth, name in enumerate(names, 1):
        if _TEST_FOLDER.fullmatch(name):
            # `tests/docs` is about the tests, and `tests/blog/docs` belongs to one of them.
            is_prose = not PROSE_FOLDERS.isdisjoint(names[: depth + 1])
            return None if is_prose else "/".join(folder.split("/")[:depth])
    return None


def _is_scaffold(folder: str) -> bool:
    """Return whether a generator of projects copies this folder, so that even its README is a template."""
    name = basename(folder)
    if "{{" in name:  # Cookiecutter, Copier
        return True
    if not name.startswith("template"):
        return False
    home = parent(folder)
    return basename(home).startswith(("create-", "cra-template")) or basename(parent(home)) == "generators"


def _describes_its_folder(path: str) -> bool:
    """Return whether a file at the top of a lookalike is the team's own word on it, as `vendor/README.md` is."""
    folder = parent(path)
    is_a_package = basename(parent(folder)).lower() in _MAYBE_VENDORED
    return _is_for_people(path) and not is_a_package and not _is_scaffold(folder)


def _is_for_people(path: str) -> bool:
    return bool(_FOR_PEOPLE.match(basename(path).lower()))
