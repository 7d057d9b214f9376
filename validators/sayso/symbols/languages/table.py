"""The languages whose surface Sayso reads. Each is one module here, and one line of `_BY_SUFFIX`."""

import re
from collections.abc import Collection
from importlib import import_module

from sayso.symbols.model import Language

_MODULES = {
    "python": "sayso.symbols.languages.python.language",
    "typescript": "sayso.symbols.languages.typescript.language",
    "go": "sayso.symbols.languages.go",
    "rust": "sayso.symbols.languages.rust",
    "java": "sayso.symbols.languages.java",
}
_BY_SUFFIX = {
    **dict.fromkeys(("py", "pyi"), "python"),
    **dict.fromkeys(("ts", "tsx", "mts", "cts", "js", "jsx", "mjs", "cjs"), "typescript"),
    "go": "go",
    "rs": "rust",
    "java": "java",
}
_OTHER_CODE = {
    *("c", "cc", "cpp", "cxx", "h", "hpp", "m", "mm", "cs", "fs", "swift", "zig", "nim", "pyx"),
    *("kt", "kts", "scala", "groovy", "clj", "dart", "ex", "exs", "erl", "hs", "ml", "jl", "r"),
    *("rb", "php", "lua", "pl", "sh", "bash", "ps1", "sql", "proto", "graphql", "vue", "svelte"),
}
_TEST = re.compile(
    r"(?:^|/)(?:tests?|__tests__|__mocks__|testdata|e2e|benches)/"
    r"|(?:^|/)(?:test_[^/]*|conftest\.py|tests?\.\w+)$|[._-]tests?\.\w+$|[a-z]Tests?\.(?:java|kt|cs)$"
    # In these languages a spec is no test, but a specification.
    r"|(?:(?:^|/)spec/.*|[._-]specs?)\.(?!(?:pyi?|go|rs|java)$)\w+$"
)


def language_of(path: str) -> str | None:
    return _BY_SUFFIX.get(path.rpartition(".")[2])


def is_code(path: str) -> bool:
    return bool(language_of(path)) or path.rpartition(".")[2].lower() in _OTHER_CODE


def is_test(path: str) -> bool:
    return bool(_TEST.search(path))


def load(name: str, files: Collection[str] = ()) -> Language:
    language: Language = import_module(_MODULES[name]).LANGUAGE(files)
    return language
