"""The table of languages whose public surface Sayso reads, and what a file's name says about the file."""

import re
from collections.abc import Collection
from importlib import import_module
from typing import Any, NamedTuple

from sayso.base.paths import basename
from sayso.symbols.language import Language, Manifests


class _LanguageEntry(NamedTuple):
    title: str  # what the names of its classes start with
    suffixes: tuple[str, ...]
    manifests: tuple[str, ...] = ()  # the names of the files in which a package says what it offers
    specs_are_tests: bool = False  # in most languages, a file called `spec` is a specification


_LANGUAGES = {
    "go": _LanguageEntry(title="Go", suffixes=("go",), manifests=("go.mod",)),
    "java": _LanguageEntry(title="Java", suffixes=("java",), manifests=("module-info.java",)),
    "python": _LanguageEntry(
        title="Python", suffixes=("py", "pyi"), manifests=("pyproject.toml", "setup.cfg", "setup.py")
    ),
    "rust": _LanguageEntry(title="Rust", suffixes=("rs",), manifests=("Cargo.toml",)),
    "typescript": _LanguageEntry(
        title="TypeScript",
        suffixes=("ts", "tsx", "mts", "cts", "js", "jsx", "mjs", "cjs"),
        manifests=("package.json", "tsconfig.json"),
        specs_are_tests=True,
    ),
}

_LANGUAGE_BY_SUFFIX = {suffix: name for name, entry in _LANGUAGES.items() for suffix in entry.suffixes}
_MANIFEST_NAMES = {name for entry in _LANGUAGES.values() for name in entry.manifests}

# These files count as code, though Sayso does not read them.
_OTHER_CODE_SUFFIXES = {
    *("c", "cc", "cpp", "cxx", "h", "hpp", "m", "mm", "cs", "fs", "swift", "zig", "nim", "pyx"),
    *("kt", "kts", "scala", "groovy", "clj", "dart", "ex", "exs", "erl", "hs", "ml", "jl", "r"),
    *("rb", "php", "lua", "pl", "sh", "bash", "ps1", "sql", "proto", "graphql", "vue", "svelte"),
}

_SUFFIXES_WITHOUT_SPEC_TESTS = "|".join(
    suffix for suffix, name in _LANGUAGE_BY_SUFFIX.items() if not _LANGUAGES[name].specs_are_tests
)
_TEST_PATH = re.compile(
    rf"""
      (?:^|/) (?:tests?|__tests__|__mocks__|testdata|e2e|benches) /
    | (?:^|/) (?:test_[^/]*|conftest\.py|tests?\.\w+) $
    | [._-] tests? \.\w+ $                  # api_test.go, api.test.ts
    | [a-z] Tests? \.(?:java|kt|cs) $       # ApiTest.java
    | (?: (?:^|/)spec/.* | [._-]specs? )    # spec/api.rb, api.spec.ts
      \. (?!(?:{_SUFFIXES_WITHOUT_SPEC_TESTS})$) \w+ $
    """,
    re.VERBOSE,
)
_TEST_MODULE = re.compile(r"(?P<package>.+)/test(?:\.py|/(?P<inner>[^/]+\.py))")


def language_of(path: str) -> str | None:
    """Return the name of a file's language, if Sayso reads that language."""
    return _LANGUAGE_BY_SUFFIX.get(path.rpartition(".")[2])


def is_code(path: str) -> bool:
    """Tell whether a file is source code, whether or not Sayso reads its language."""
    suffix = path.rpartition(".")[2]
    return suffix in _LANGUAGE_BY_SUFFIX or suffix.lower() in _OTHER_CODE_SUFFIXES


def is_manifest(path: str) -> bool:
    """Tell whether a package says in this file what it offers."""
    return basename(path) in _MANIFEST_NAMES


def is_test(path: str) -> bool:
    """Tell whether a file's name or folder marks it as a test."""
    return bool(_TEST_PATH.search(path))


def may_be_test_support(path: str, files: Collection[str]) -> bool:
    """Tell whether a file is the module `test` of a Python package, which may be there for its users' tests."""
    match = _TEST_MODULE.fullmatch(path)
    if not match or is_test(f"{match['package']}/") or is_test(match["inner"] or ""):
        return False
    return f"{match['package']}/__init__.py" in files


def load_language(name: str, files: Collection[str] = (), manifests: Manifests | None = None) -> Language:
    """Return the language of that name. It resolves imports among `files`."""
    language_class: type[Language] = load_class(name, "language")
    return language_class(name, files, manifests or {})


def load_class(language: str, module_name: str, suffix: str = "") -> Any:
    """Return a class from a language's folder, such as `GoWalker` from `go/surface.py`. It is imported only now."""
    module = import_module(f"sayso.symbols.languages.{language}.{module_name}")
    return getattr(module, _LANGUAGES[language].title + suffix)
