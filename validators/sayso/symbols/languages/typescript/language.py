"""TypeScript and JavaScript: what a file exports, as a module or as CommonJS."""

from collections.abc import Collection, Iterator
from functools import cached_property

from sayso.base.paths import parent
from sayso.symbols.languages.typescript import version_1
from sayso.symbols.languages.typescript.gaps import fill_gaps, rename_using
from sayso.symbols.languages.typescript.modules import ModuleReader
from sayso.symbols.languages.typescript.packages.files import (
    is_declarations,
    is_marked_private,
    is_script,
    joined,
    module_files,
    without_suffix,
)
from sayso.symbols.languages.typescript.packages.workspace import Workspace
from sayso.symbols.model import Module, SurfaceEntry
from sayso.symbols.treesitter import TreeSitterLanguage


class TypeScript(TreeSitterLanguage):
    """Each file is a module."""

    result_format = "{call}: {type}"
    rest_format = "...{name}: {type}"
    stubs = ("export function @;",)
    explains_aliases = True
    types_are_optional = True
    facade_stems = ("index",)
    grammar_gaps = (
        # The `type` in `export type * from`.
        rb"(?<=export )type(?= \*)",
        # The variance of a type parameter.
        rb"(?:(?<=<)|(?<=, ))(?:in out|in|out)(?= [A-Z])",
        # A generic call signature after no semicolon.
        rb"(?P<end>[ \t])(?<=[ \t]{2}|\n[ \t])(?=<[A-Z][^\n]{0,1000}>\(|<\n)",
    )

    def grammar(self, path: str) -> str:
        return "typescript.typescript" if path.endswith("ts") else "typescript.tsx"

    def respellings(self, source: bytes, grammar: str) -> Iterator[bytes]:
        # Pins hash what the plain patterns leave, so those come first.
        yield from super().respellings(source, grammar)
        filled = fill_gaps(source)
        yield filled
        yield rename_using(filled, grammar)

    def read(self, source: bytes, path: str) -> Module:
        return ModuleReader(self.parse(source, path)).read()

    @cached_property
    def workspace(self) -> Workspace:
        return Workspace(self.files, self.manifests)

    def module_name(self, key: str, module: Module) -> str:
        return without_suffix(key).removesuffix("/index")

    def is_private(self, path: str) -> bool:
        return is_marked_private(path)

    def locate(self, address: str, key: str) -> str | None:
        if (address, key) not in self._located:
            self._located[address, key] = self._locate(address, key)
        return self._located[address, key]

    def as_in_version_1(self, entries: list[SurfaceEntry], wanted: Collection[str]) -> list[SurfaceEntry]:
        return version_1.as_recorded(entries)

    @cached_property
    def _located(self) -> dict[tuple[str, str], str | None]:
        return {}

    def _locate(self, address: str, key: str) -> str | None:
        found = module_files(joined(parent(key), address), self.files) if address.startswith(".") else []
        if not found:
            return self.workspace.locate(address, key)
        # A script imports the script, and not the declarations beside it.
        scripts = [path for path in found if is_script(path)]
        if self.manifests and is_script(key) and scripts and is_declarations(found[0]):
            return scripts[0]
        return found[0]
