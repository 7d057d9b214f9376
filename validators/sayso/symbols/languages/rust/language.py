"""Rust: what a chain of `pub` leads to from the root of a crate."""

import posixpath
from collections.abc import Collection, Iterable
from functools import cached_property, partial
from typing import TYPE_CHECKING

from sayso.base.paths import basename, child, is_within, parent, stem
from sayso.symbols.languages.rust import version_1
from sayso.symbols.languages.rust.cargo import Packages
from sayso.symbols.languages.rust.modules import read_module
from sayso.symbols.languages.rust.parsing import parse_unwrapped
from sayso.symbols.model import Module, SurfaceEntry, Symbol
from sayso.symbols.treesitter import TreeSitterLanguage

if TYPE_CHECKING:
    from tree_sitter import Node


_LIBRARY_ROOT = "lib.rs"
_CRATE_ROOTS = (_LIBRARY_ROOT, "main.rs")
_FOLDER_MODULES = ("mod.rs", *_CRATE_ROOTS)


class Rust(TreeSitterLanguage):
    """A unit is a crate. An address is a path such as `crate::io`, or the file that a `#[path]` attribute names."""

    stubs = ("pub fn @;",)
    grammar_gaps = (
        rb"~",  # which only a macro's own syntax has
        rb"\bsafe(?= (?:fn|static)\b)",
        rb"\btry!(?=\()",  # a macro in the edition of 2015
    )

    @cached_property
    def packages(self) -> Packages:
        return Packages(self.manifests, self.files)

    def parse(self, source: bytes, path: str) -> "Node":
        root, _ = parse_unwrapped(source, partial(super().parse, path=path))
        return root

    def read(self, source: bytes, path: str) -> Module:
        root, wrappers = parse_unwrapped(source, partial(super().parse, path=path))
        module = read_module(root, source)
        module.notes += wrappers
        return module

    def module_name(self, key: str, module: Module) -> str:
        package = self.packages.by_library.get(key)
        if package:
            return basename(package.folder) or "crate"
        if basename(key) not in _CRATE_ROOTS:
            return self._submodule_folder(key).replace("/", ".")
        crate_folder = parent(key).removesuffix("src").rstrip("/")
        return basename(crate_folder) or "crate"

    def entry_module(self, path: str) -> str:
        """Return the root of a library. A program has no callers outside, so there each module stands for itself."""
        root = self.unit(path)
        return root if self._is_library(root) else path

    def locate(self, address: str, key: str) -> str | None:
        if address.endswith(".rs"):
            return self.first_file([posixpath.normpath(child(parent(key.partition("#")[0]), address))])
        first, *others = address.removeprefix("::").split("::")
        key = self._start_of_path(first, key)
        for segment in others:
            key = self._step(segment, key)
        return key

    def _start_of_path(self, name: str, key: str) -> str:
        """Return the module that the first name of a path means. It may be another crate of the project."""
        nearest = self._step(name, key)
        package = self.packages.around(key)
        if package and package.has_paths_from_root and not name:
            return self.unit(key)
        if not package or nearest in self.files or name in ("", "self", "super"):
            return nearest
        from_root = self._step(name, self.unit(key))
        if package.has_paths_from_root and from_root in self.files:
            return from_root
        return self.packages.libraries.get(package.neighbours.get(name, ""), nearest)

    def _step(self, segment: str, key: str) -> str:
        if segment == "crate":
            return self.unit(key)
        if segment == "super":
            return self._outer_module(key)
        if segment in ("", "self"):
            return key
        return self._inner_module(key, segment)

    def unit(self, key: str) -> str:
        path = key.partition("#")[0]
        if path in self.packages.by_library:
            return path
        package = self.packages.around(path)
        folder = path
        while folder:
            folder = parent(folder)
            if package and package.library and parent(package.library) == folder:
                return package.library
            root = self.first_file(child(folder, name) for name in _CRATE_ROOTS)
            if root:
                return root
            if package and package.is_understood and package.folder == folder:
                break
        return path

    def modules_of(self, unit: str) -> Iterable[str]:
        nearby = (path for path in self.files if path.endswith(".rs") and is_within(path, parent(unit)))
        return sorted(path for path in nearby if self.unit(path) == unit)

    def hoisted_kind(self, key: str) -> str | None:
        return "macro" if self._is_library(key) else None

    def is_inherited(self, member: Symbol) -> bool:
        return False

    def as_in_version_1(self, entries: list[SurfaceEntry], wanted: Collection[str]) -> list[SurfaceEntry]:
        return version_1.as_recorded(entries)

    def _is_library(self, key: str) -> bool:
        return basename(key) == _LIBRARY_ROOT or key in self.packages.by_library

    def _outer_module(self, key: str) -> str:
        outer_key = key.rpartition("#")[0]
        if outer_key:
            return outer_key
        # Where there is no such file, the key is one that no module has.
        return self._file_for(parent(self._submodule_folder(key))) or f"{key}#super"

    def _inner_module(self, key: str, name: str) -> str:
        return self._file_for(child(self._submodule_folder(key), name)) or f"{key}#{name}"

    def _file_for(self, folder: str) -> str | None:
        """Return the file of the module whose submodules would be in this folder."""
        inside = [child(folder, name) for name in _FOLDER_MODULES]
        libraries = [library for library in self.packages.by_library if parent(library) == folder]
        return self.first_file([*libraries, f"{folder}.rs", *inside])

    def _submodule_folder(self, key: str) -> str:
        """Return the folder in which a module's own modules are."""
        path, *nested_names = key.split("#")
        folder = parent(path)
        if basename(path) not in _FOLDER_MODULES and path not in self.packages.by_library:
            folder = child(folder, stem(path))
        return "/".join(part for part in (folder, *nested_names) if part)
