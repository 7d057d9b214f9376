"""The packages of a Go project: what each declares, and which of them an address names."""

import re
from collections import defaultdict
from functools import cached_property
from typing import NamedTuple

from sayso.base.paths import basename, child, parent
from sayso.symbols.languages.go.builds import is_never_built, platforms_of
from sayso.symbols.languages.go.declarations import is_exported
from sayso.symbols.languages.go.outline import FILE, METHODS
from sayso.symbols.languages.go.spelling import package_name, split_name
from sayso.symbols.languages.go.standard import is_standard
from sayso.symbols.linking import Linker
from sayso.symbols.model import Module, Symbol

_MODULE_LINE = re.compile(rb'^module[ \t]+"?([^\s"]+)', re.MULTILINE)
_EXAMPLE_FOLDERS = ("example", "examples", "samples")
# Libraries have packages of these names too, but not as modules of their own.
_MODULES_OF_TOOLS = ("bench", "benchmark", "benchmarks", "docs", "fuzz", "hack", "scripts", "tools")


def is_hidden(name: str) -> bool:
    """Tell whether a full name is one of the project's own, which other modules cannot write."""
    address, bare_name = split_name(name)
    return address.startswith("./") and (not is_exported(bare_name) or "internal" in address.split("/"))


class Package(NamedTuple):
    """What the files that are built into a package declare. A name has several declarations if platforms differ."""

    name: str
    declared: dict[str, list[Symbol]]
    methods: list[Symbol]
    platforms: dict[str, set[str]]  # by file


class Packages:
    """Loads packages by their addresses, which have the form `./folder`."""

    def __init__(self, linker: Linker) -> None:
        self._linker = linker
        self._folders = {parent(path) for path in linker.language.files if path.endswith(".go")}
        self._loaded: dict[str, Package] = {}
        self._addresses: dict[str, str] = {}

    def at(self, address: str) -> Package:
        if address not in self._loaded:
            self._loaded[address] = self._load(address.removeprefix("./"))
        return self._loaded[address]

    def find(self, name: str) -> Symbol | None:
        """Return the declaration that has a full name, if it is in the project."""
        address, bare_name = split_name(name)
        if not address.startswith("./"):
            return None
        declarations = self.at(address).declared.get(bare_name)
        return declarations[0] if declarations else None

    def address_of(self, imported: str) -> str:
        """Return `./folder` for the import path of one of the project's packages, and any other as it is."""
        if imported not in self._addresses:
            folders = [folder for folder in self._candidates(imported) if folder in self._folders]
            self._addresses[imported] = f"./{folders[0]}" if folders else imported
        return self._addresses[imported]

    def is_offered(self, path: str, relative_path: str) -> bool:
        """Tell whether a file's folder is meant to be imported, given its path below the one that was asked for."""
        return not self.is_aside(path, relative_path) and not self._linker.language.is_private(relative_path)

    def is_aside(self, path: str, relative_path: str) -> bool:
        """Tell whether a file belongs to a project's examples or tools."""
        folder = parent(path)
        for name in reversed(relative_path.split("/")[:-1]):
            if name.startswith(("_", ".")) or name in _EXAMPLE_FOLDERS:
                return True
            if name in _MODULES_OF_TOOLS and folder in self.modules.values():
                return True
            folder = parent(folder)
        return False

    def was_needed(self, folder: str) -> bool:
        """Tell whether the package in a folder has been looked into so far."""
        return f"./{folder}" in self._loaded

    @cached_property
    def modules(self) -> dict[str, str]:
        """The folder of each module, by its import path."""
        modules = {}
        for path, content in self._linker.language.manifests.items():
            line = _MODULE_LINE.search(content)
            if basename(path) == "go.mod" and line and "vendor" not in path.split("/"):
                modules[line[1].decode(errors="replace")] = parent(path)
        return modules

    def _candidates(self, imported: str) -> list[str]:
        if self.modules:
            owners = [module for module in self.modules if f"{imported}/".startswith(f"{module}/")]
            owners.sort(key=len, reverse=True)
            return [child(self.modules[module], imported[len(module) + 1 :]).rstrip("/") for module in owners]
        if is_standard(imported):
            return []
        # Without go.mod, the longest ending that is a folder has to do.
        endings = [imported[slash.end() :] for slash in re.finditer("/", imported)]
        if "" in self._folders and package_name(imported) == self.at("./").name:
            endings.append("")
        return endings

    def _load(self, folder: str) -> Package:
        module = self._linker.module(child(folder, "*.go")) or Module()
        files = [note for note in module.notes if note.kind == FILE and note.name != "main"]
        files = [file for file in files if not is_never_built(file.path, file.value)]
        platforms = {file.path: platforms_of(file.path, file.value) for file in files}
        notes = [note for note in module.notes if note.kind != FILE and note.path in platforms]
        notes.sort(key=lambda note: "linux" not in platforms[note.path])

        declared = defaultdict(list)
        for note in notes:
            if note.kind != METHODS:
                declared[note.name].append(note)
        return Package(
            name=files[0].name if files else "",
            declared=dict(declared),
            methods=[note for note in notes if note.kind == METHODS],
            platforms=platforms,
        )
