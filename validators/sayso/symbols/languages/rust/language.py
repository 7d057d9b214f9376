"""Rust: what a chain of `pub` leads to from the root of a crate."""

import posixpath
import re
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

from sayso.base.errors import ParseError
from sayso.base.paths import basename, child, is_within, parent, stem
from sayso.symbols.languages.rust.modules import read_module
from sayso.symbols.languages.treesitter import TreeSitterLanguage
from sayso.symbols.model import Module, Symbol
from sayso.symbols.syntax import children, field, raw_text

if TYPE_CHECKING:
    from tree_sitter import Node

_LIBRARY_ROOT = "lib.rs"
_CRATE_ROOTS = (_LIBRARY_ROOT, "main.rs")
_FOLDER_MODULES = ("mod.rs", *_CRATE_ROOTS)

_CONDITION_MACRO = re.compile(r"cfg_(?!if\b)\w+!\s*\{")
_LOCAL_PATH_OR_ELIDED_LIFETIME = re.compile(
    r"""
      \b (?:crate|super|self):: (?:[a-z_]\w*::)*
    | <'_>
    | '_ (?: ,[ ] | [ ] | \b )
    """,
    re.VERBOSE,
)


class Rust(TreeSitterLanguage):
    """A unit is a crate. An address is a path such as `crate::io`, or the file that a `#[path]` attribute names."""

    stubs = ("pub fn @;",)
    grammar_gaps = (rb"~",)  # which only a macro's own syntax has
    self_type = "Self"

    def parse(self, source: bytes, path: str) -> "Node":
        """Parse a file, and see through macros such as `cfg_io! { ... }`, which only put a condition on items."""
        root = super().parse(source, path)
        unwrapped = _blank_wrappers(source, _condition_macros(root))
        if unwrapped == source:
            return root
        try:
            return self.parse(unwrapped, path)
        except ParseError:
            return root

    def read(self, source: bytes, path: str) -> Module:
        return read_module(self.parse(source, path))

    def module_name(self, key: str, module: Module) -> str:
        if basename(key) not in _CRATE_ROOTS:
            return _submodule_folder(key).replace("/", ".")
        crate_folder = parent(key).removesuffix("src").rstrip("/")
        return basename(crate_folder) or "crate"

    def entry_module(self, path: str) -> str:
        """Return the root of a library. A program has no callers outside, so there each module stands for itself."""
        root = self.unit(path)
        return root if basename(root) == _LIBRARY_ROOT else path

    def locate(self, address: str, key: str) -> str | None:
        if address.endswith(".rs"):
            return self.first_file([posixpath.normpath(child(parent(key), address))])
        for segment in address.split("::"):
            if segment == "crate":
                key = self.unit(key)
            elif segment == "super":
                key = self._outer_module(key)
            elif segment not in ("", "self"):
                key = self._inner_module(key, segment)
        return key

    def unit(self, key: str) -> str:
        path = key.partition("#")[0]
        folder = path
        while folder:
            folder = parent(folder)
            root = self.first_file(child(folder, name) for name in _CRATE_ROOTS)
            if root:
                return root
        return path

    def modules_of(self, unit: str) -> Iterable[str]:
        nearby = (path for path in self.files if path.endswith(".rs") and is_within(path, parent(unit)))
        return sorted(path for path in nearby if self.unit(path) == unit)

    def hoisted_kind(self, key: str) -> str | None:
        return "macro" if basename(key) == _LIBRARY_ROOT else None

    def normalise_type(self, text: str) -> str:
        text = _LOCAL_PATH_OR_ELIDED_LIFETIME.sub("", text)
        return "" if text == "()" else text

    def is_inherited(self, member: Symbol) -> bool:
        return False

    def _outer_module(self, key: str) -> str:
        outer_key = key.rpartition("#")[0]
        if outer_key:
            return outer_key
        # Where there is no such file, the key is one that no module has.
        return self._file_for(parent(_submodule_folder(key))) or f"{key}#super"

    def _inner_module(self, key: str, name: str) -> str:
        return self._file_for(child(_submodule_folder(key), name)) or f"{key}#{name}"

    def _file_for(self, folder: str) -> str | None:
        """Return the file of the module whose submodules would be in this folder."""
        inside = [child(folder, name) for name in _FOLDER_MODULES]
        return self.first_file([f"{folder}.rs", *inside])


def _submodule_folder(key: str) -> str:
    """Return the folder in which a module's own modules are."""
    path, *nested_names = key.split("#")
    folder = parent(path)
    if basename(path) not in _FOLDER_MODULES:
        folder = child(folder, stem(path))
    return "/".join(part for part in (folder, *nested_names) if part)


def _condition_macros(body: "Node | None") -> Iterator["Node"]:
    for node in children(body):
        if node.type in ("mod_item", "impl_item"):
            yield from _condition_macros(field(node, "body"))
        elif node.type == "macro_invocation" and _CONDITION_MACRO.match(raw_text(node)):
            yield node


def _blank_wrappers(source: bytes, macros: Iterable["Node"]) -> bytes:
    """Replace the name and the braces of each macro with spaces, so that every item keeps its place."""
    blanked = bytearray(source)
    for macro in macros:
        braces = macro.children[-1]
        opening = slice(macro.start_byte, braces.start_byte + 1)
        blanked[opening] = re.sub(rb"[^\n]", b" ", source[opening])
        blanked[macro.end_byte - 1] = ord(" ")
    return bytes(blanked)
