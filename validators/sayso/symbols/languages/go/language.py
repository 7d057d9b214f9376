"""Go: a folder is a package, and a capital letter exports."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import TYPE_CHECKING

from sayso.base.paths import child, parent
from sayso.symbols.exact.inlining import inline_constants
from sayso.symbols.languages.go.declarations import attached_method, declared_by, is_exported
from sayso.symbols.languages.go.outline import import_specs, outline
from sayso.symbols.languages.go.spelling import MAJOR_VERSION
from sayso.symbols.model import Module, Symbol
from sayso.symbols.syntax import children, first_child, raw_text
from sayso.symbols.treesitter import TreeSitterLanguage

if TYPE_CHECKING:
    from tree_sitter import Node


_PACKAGE_QUALIFIER = re.compile(r"(?<![\w\"])\w+(?=\.[A-Z])")


class Go(TreeSitterLanguage):
    """The key of a package is `folder/*.go`, and its address is its import path."""

    typed_format = "{name} {type}"
    result_format = "{call} {type}"
    rest_format = "{name} ...{type}"
    stubs = ("package p\nfunc @",)
    grammar_gaps = (rb"(?<!func )(?<!\) )(?<![\w.])new(?=\((?!\[|(?:map|chan|struct|func|interface)\b))",)  # new(1 + 2)

    def read(self, source: bytes, path: str) -> Module:
        root = self.parse(source, path)
        imports = _imports(root)
        module = Module()
        module.notes += outline(root)
        for node in children(root):
            if node.type == "package_clause":
                module.package = raw_text(first_child(node))
            elif node.type == "method_declaration":
                module.attached += attached_method(node)
            else:
                for symbol in declared_by(node):
                    _declare(module, symbol, imports)

        module.declared = inline_constants(module.declared, module.declared)
        aliases = _package_aliases(imports)
        if aliases:
            module.declared = [_without_aliases(symbol, aliases) for symbol in module.declared]
            module.attached = [_without_aliases(symbol, aliases) for symbol in module.attached]
        return module

    def locate(self, address: str, key: str) -> str | None:
        if not address:
            return key
        is_standard_library = "." not in address.partition("/")[0]
        if is_standard_library:
            return None
        for slash in re.finditer("/", address):  # the longest ending that is a package's folder
            other = child(address[slash.end() :], "*.go")
            if other in self._packages and other != key:
                return other
        return None

    def module_name(self, key: str, module: Module) -> str:
        return parent(key) or module.package

    def is_private(self, path: str) -> bool:
        return not {"internal", "vendor"}.isdisjoint(path.split("/"))

    def module_key(self, path: str) -> str:
        return child(parent(path), "*.go")

    def files_of(self, key: str) -> Sequence[str]:
        return self._packages[key]

    @cached_property
    def _packages(self) -> dict[str, list[str]]:
        """Return the files of each package, by its key."""
        packages = defaultdict(list)
        for path in sorted(self.files):
            if path.endswith(".go") and not path.endswith("_test.go"):
                packages[self.module_key(path)].append(path)
        return packages


def _declare(module: Module, symbol: Symbol, imports: Mapping[str, str]) -> None:
    if is_exported(symbol.name) and module.package != "main":
        module.export(symbol.name)
    # An alias is how a type moves, or is renamed, and keeps its old name.
    package, _, target = symbol.value.rpartition(".")
    names_a_public_type = target.isidentifier() and is_exported(target) and (not package or package in imports)
    if "alias" in symbol.traits and names_a_public_type:
        module.imported[symbol.name] = (imports.get(package, ""), target)
    else:
        module.declared.append(symbol)


def _imports(root: "Node") -> dict[str, str]:
    """Return the address of each imported package, by the name that the file uses for it."""
    return {name or _package_name(address): address for name, address in import_specs(root)}


def _package_name(address: str) -> str:
    return MAJOR_VERSION.sub("", address).rpartition("/")[2]


def _package_aliases(imports: Mapping[str, str]) -> dict[str, str]:
    """Return the real name of each package that is imported under another."""
    return {alias: _package_name(address) for alias, address in imports.items() if alias != _package_name(address)}


def _without_aliases(symbol: Symbol, aliases: Mapping[str, str]) -> Symbol:
    """Return a symbol with the real names of packages. What one file calls a package is nothing to callers."""

    def with_real_names(text: str) -> str:
        return _PACKAGE_QUALIFIER.sub(lambda package: aliases.get(package[0], package[0]), text)

    if symbol.parameters:
        symbol = symbol._replace(parameters=[with_real_names(parameter) for parameter in symbol.parameters])
    return symbol._replace(
        type=with_real_names(symbol.type),
        value=with_real_names(symbol.value),
        members=[_without_aliases(member, aliases) for member in symbol.members],
    )
