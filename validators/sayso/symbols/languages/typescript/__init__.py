"""TypeScript and JavaScript: what a file exports, as a module or as CommonJS."""

import posixpath
import re
from typing import TYPE_CHECKING

from sayso.paths import child, parent
from sayso.symbols.languages.typescript.declarations import Declarations
from sayso.symbols.model import Module
from sayso.symbols.syntax import Parsed, children, field, first, keywords, parse, raw, text

if TYPE_CHECKING:
    from tree_sitter import Node

_SUFFIX = re.compile(r"(?:\.d)?\.[cm]?[jt]sx?$")
_SUFFIXES = (".ts", ".tsx", ".d.ts", ".mts", ".cts", ".js", ".jsx", ".mjs", ".cjs")


class TypeScript(Parsed):
    name = "typescript"
    returning, rest = "{call}: {type}", "...{name}: {type}"
    stubs = ("export function @;",)
    has_unions = types_are_optional = True
    fronts = ("index",)

    def root(self, source: bytes, path: str) -> "Node":
        return parse("typescript.typescript" if path.endswith("ts") else "typescript.tsx", source)

    def read(self, source: bytes, path: str) -> Module:
        module, root = Module(), self.root(source, path)
        declarations = Declarations(root)
        for node in children(root):
            if node.type == "import_statement":
                _import(node, module)
            elif node.type == "export_statement":
                _export(node, module, declarations)
            elif (assignment := first(node, "assignment_expression")) and node.type == "expression_statement":
                _assign(text(field(assignment, "left")), field(assignment, "right"), module, declarations)
            else:
                module.declared += declarations.of(node)
                _require(node, module)
        return module

    def title(self, key: str, module: Module) -> str:
        return _SUFFIX.sub("", key).removesuffix("/index")

    def is_private(self, path: str) -> bool:
        return any(part.startswith("_") or part == "internal" for part in path.split("/")) or ".min." in path

    def locate(self, address: str, key: str) -> str | None:
        if not address.startswith("."):
            return None
        place = _SUFFIX.sub("", posixpath.normpath(child(parent(key), address)))
        return self.first_file(
            start + end for start in (place, f"{place}/index".removeprefix("./")) for end in _SUFFIXES
        )


def _name(node: "Node | None") -> str:
    return raw(node).strip("'\"")


def _import(node: "Node", module: Module) -> None:
    address = _name(field(node, "source"))
    for part in children(first(node, "import_clause")):
        if part.type == "identifier":
            module.imported[raw(part)] = (address, "default")
        elif part.type == "namespace_import":
            module.imported[raw(first(part))] = (address, "")
        for item in children(part, "import_specifier"):
            module.imported[_name(field(item, "alias") or field(item, "name"))] = (address, _name(field(item, "name")))


def _export(node: "Node", module: Module, declarations: Declarations) -> None:
    address, is_default = _name(field(node, "source")), bool({"default", "="} & keywords(node))
    if declaration := field(node, "declaration"):
        for found in declarations.of(declaration):
            module.declare(found, public=not is_default)
            module.exported |= {"default": found.name} if is_default else {}
    elif is_default:
        _offer("default", field(node, "value") or first(node), module, declarations)
    elif whole := first(node, "namespace_export"):
        _pass_on(_name(first(whole)), address, "", module)
    elif address and "*" in keywords(node):
        module.wildcards[address] = True
    for item in children(first(node, "export_clause")):
        name, public = _name(field(item, "name")), _name(field(item, "alias") or field(item, "name"))
        if address:
            _pass_on(public, address, name, module)
        else:
            module.exported[public] = name


def _pass_on(public: str, address: str, name: str, module: Module) -> None:
    local = module.exported[public] = f"export {public}"  # it binds no name in the file itself
    module.imported[local] = (address, name)


def _offer(public: str, value: "Node | None", module: Module, declarations: Declarations) -> None:
    if address := _required(value):
        _pass_on(public, address, "", module)
    elif value and value.type.endswith("identifier"):
        module.exported[public] = raw(value)
    elif value:
        module.declare(declarations.of_value(public, value), public=True)


def _assign(target: str, value: "Node | None", module: Module, declarations: Declarations) -> None:
    target = target.removeprefix("module.")
    if target.startswith("exports."):
        _offer(target.removeprefix("exports."), value, module, declarations)
    elif target == "exports" and (address := _required(value)):
        module.wildcards[address] = True
    elif target == "exports" and value and value.type == "object":
        for item in children(value, "pair", "method_definition", "shorthand_property_identifier"):
            name = _name(field(item, "key") or field(item, "name") or item)
            _offer(name, field(item, "value") or item, module, declarations)
    elif target == "exports":
        _offer("default", value, module, declarations)


def _required(value: "Node | None") -> str:
    return _name(first(field(value, "arguments"), "string")) if raw(field(value, "function")) == "require" else ""


def _require(node: "Node", module: Module) -> None:
    for variable in children(node, "variable_declarator"):
        if (address := _required(field(variable, "value"))) and (pattern := field(variable, "name")):
            module.declared = [found for found in module.declared if found.name != raw(pattern)]
            module.imported |= {raw(pattern): (address, "")} if pattern.type == "identifier" else {}
            for item in children(pattern):
                module.imported[raw(field(item, "value") or item)] = (address, raw(field(item, "key") or item))


LANGUAGE = TypeScript
