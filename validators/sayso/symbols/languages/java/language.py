"""Java: what is public or protected, under the name of its package."""

import re
from collections.abc import Collection
from functools import cached_property
from typing import TYPE_CHECKING

from sayso.base.errors import ParseError
from sayso.base.paths import basename, child, parent
from sayso.symbols.languages.java import version_1
from sayso.symbols.languages.java.declarations import CONSTRUCTOR, TYPE_KINDS, declared_type, modifiers_of
from sayso.symbols.languages.java.outline import outline
from sayso.symbols.model import Module, SurfaceEntry, Symbol
from sayso.symbols.syntax import children, first_child
from sayso.symbols.tokens import text
from sayso.symbols.treesitter import TreeSitterLanguage

if TYPE_CHECKING:
    from tree_sitter import Node

# What the grammar lacks of Java 22 to 25. It is blanked only as a last resort, because pins hash what remains.
_NEWER_SYNTAX = re.compile(
    rb"""
      (?<=import\ )module(?=\ \w)
    | (?<=\bsupe)r(?=\() | (?<=\bthi)s(?=\()  # after other statements, these have to pass for methods
    | (?<![\w.]) [A-Z][\w.]{0,200} (?: \ _ | \([\w\ .,]{0,200}\b_\) ) , (?=\s{1,200}[A-Z])  # case Dot _, Line _
    """,
    re.VERBOSE,
)


class Java(TreeSitterLanguage):
    """Each file is a module, and its address is the qualified name of its class."""

    typed_format = "{type} {name}"
    result_format = "{type} {call}"
    rest_format = "{type}... {name}"
    stubs = ("public interface I { @; }", "public class I { public @ {} }")
    grammar_gaps = (
        rb"@\w+(?:\.\w+)*\s*(?=\.\.\.)",  # String @Nullable ... names
        rb"(?:(?<=instanceof )|(?<=case ))(?:\w+\.)+(?=\w+\()",  # instanceof Shape.Dot(int x)
    )

    def parse(self, source: bytes, path: str) -> "Node":
        try:
            return super().parse(source, path)
        except ParseError:
            return super().parse(_NEWER_SYNTAX.sub(lambda gap: b" " * len(gap[0]), source), path)

    def read(self, source: bytes, path: str) -> Module:
        root = self.parse(source, path)
        module = Module()
        module.notes += outline(root)
        for node in children(root):
            if node.type == "package_declaration":
                module.package = text(first_child(node, "scoped_identifier", "identifier"))
            elif node.type == "import_declaration":
                address = text(first_child(node))
                name = address.rpartition(".")[2]
                module.imported[name] = (address, name)
            elif node.type in TYPE_KINDS:
                module.declare(declared_type(node), public="public" in modifiers_of(node))

        # A base from the file's own package needs no import.
        for symbol in module.declared:
            for base in symbol.bases:
                name = base.partition("<")[0]
                module.imported.setdefault(name, (name, name))
        return module

    def module_name(self, key: str, module: Module) -> str:
        return module.package

    def locate(self, address: str, key: str) -> str | None:
        path = f"{address.replace('.', '/')}.java"
        nearby = child(parent(key), path)
        namesakes = self._files_by_basename.get(basename(path), [])
        elsewhere = [file for file in namesakes if f"/{file}".endswith(f"/{path}")]
        return self.first_file([nearby, *elsewhere])

    def is_inherited(self, member: Symbol) -> bool:
        return member.name != CONSTRUCTOR

    def as_in_version_1(self, entries: list[SurfaceEntry], wanted: Collection[str]) -> list[SurfaceEntry]:
        return version_1.as_recorded(entries, wanted)

    @cached_property
    def _files_by_basename(self) -> dict[str, list[str]]:
        files: dict[str, list[str]] = {}
        for path in sorted(self.files):
            files.setdefault(basename(path), []).append(path)
        return files
