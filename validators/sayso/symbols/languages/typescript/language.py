"""TypeScript and JavaScript: what a file exports, as a module or as CommonJS."""

import posixpath
import re
from typing import TYPE_CHECKING

from sayso.base.paths import child, parent
from sayso.symbols.languages.typescript.declarations import Declarations
from sayso.symbols.model import Module
from sayso.symbols.syntax import Parsed, children, field, first, keywords, parse, raw, text

if TYPE_CHECKING:
    from tree_sitter import Node

_SUFFIX = re.compile(r"(?:\.d)?\.[cm]?[jt]sx?$")
_NAMES = ("identifier", "member_expression")
_SUFFIXES = (".ts", ".tsx", ".d.ts", ".mts", ".cts", ".js", ".jsx", ".mjs", ".cjs")


class TypeScript(Parsed):
    name = "typescript"
    returning, rest = "{call}: {type}", "...{name}: {type}"
    stubs = ("export function @;",)
    has_unions = types_are_optional = True
    fronts = ("index",)
    gaps = (
        rb"(?<=export )type(?= \*)",
        rb"(?:(?<=<)|(?<=, ))(?:in out|in|out)(?= [A-Z])",
        rb"(?P<end>[ \t])(?<=[ \t]{2}|\n[ \t])(?=<[A-Z][^\n]*>\(|<\n)",  # a generic call signature after no semicolon
    )

    def root(self, source: bytes, path: str) -> "Node":
        return parse("typescript.typescript" if path.endswith("ts") else "typescript.tsx", source, self.gaps)

    def read(self, source: bytes, path: str) -> Module:
        module, root = Module(), self.root(source, path)
        declarations, aliases = Declarations(root), set[str]()  # other names for `exports`
        for node in children(root):
            if node.type == "import_statement":
                _import(node, module)
            elif node.type == "export_statement":
                _export(node, module, declarations)
            elif (assignment := first(node, "assignment_expression")) and node.type == "expression_statement":
                targets, value = _chain(assignment)
                for target in targets if raw(value) != "void 0" else ():
                    head, dot, rest = target.partition(".")
                    _assign(f"exports.{rest}" if dot and head in aliases else target, value, module, declarations)
            else:
                module.declared += declarations.of(node)
                _require(node, module)
                for variable in children(node, "variable_declarator"):
                    targets, value = _chain(field(variable, "value"))
                    if not {"exports", "module.exports"}.isdisjoint(
                        [*targets, text(value) if value and value.type in _NAMES else ""]
                    ):
                        aliases.add(raw(field(variable, "name")))
                        if targets:
                            _assign("exports", value, module, declarations)
        return module

    def plain(self, written: str) -> str:
        written = re.sub(
            r"\b(Readonly)?Array<([\w.]+)>", lambda kind: "readonly " * bool(kind[1]) + f"{kind[2]}[]", written
        )
        opened: list[str] = []

        def unnamed(mark: re.Match[str]) -> str:
            """The names in a function's type are no part of it."""
            if mark[0] in "([{":
                opened.append(mark[0])
            elif mark[0] in ")]}":
                del opened[-1:]
            elif opened[-1:] == ["("]:
                return "_"
            return mark[0]

        return re.sub(r"[()\[\]{}]|(?:(?<=[(*])|(?<=, )|(?<=\.{3}))[\w$]+(?=\??: )", unnamed, written)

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
    elif address := _required(field(value, "object")):
        _pass_on(public, address, raw(field(value, "property")), module)
    elif value and value.type.endswith("identifier"):
        module.exported[public] = raw(value)
    elif value:
        module.declare(declarations.of_value(public, value), public=True)


def _chain(node: "Node | None") -> "tuple[list[str], Node | None]":
    """The targets of `a = b = value`, and that value."""
    targets = []
    while node and node.type == "assignment_expression":
        targets.append(text(field(node, "left")).replace("module.exports", "exports"))
        node = field(node, "right")
    return list(dict.fromkeys(targets)), node


def _attach(target: str, value: "Node", module: Module, declarations: Declarations) -> None:
    """`Client.prototype.get = ...` and `Client.create = ...` are how older code writes members."""
    if found := re.fullmatch(r"([\w$]+)(\.prototype)?\.(?!prototype$|displayName$)([A-Za-z$][\w$]*)", target):
        member = declarations.of_value(found[3], value)
        member = member._replace(traits=["static"] * (not found[2]) + [*member.traits])
        module.declared = [
            owner._replace(members=[*owner.members, member]) if owner.name == found[1] else owner
            for owner in module.declared
        ]


def _assign(target: str, value: "Node | None", module: Module, declarations: Declarations) -> None:
    if target.startswith("exports."):
        _offer(target.removeprefix("exports."), value, module, declarations)
    elif target == "exports" and (address := _required(value)):
        module.wildcards[address] = True
    elif target == "exports" and value and value.type == "object":
        for item in children(value, "pair", "method_definition", "shorthand_property_identifier"):
            name = _name(field(item, "key") or field(item, "name") or item)
            _offer(name, field(item, "value") or item, module, declarations)
        for spread in map(first, children(value, "spread_element")):
            if address := _required(spread) or module.imported.get(raw(spread), [""])[0]:
                module.wildcards[address] = True
    elif target == "exports":
        _offer("default", value, module, declarations)
    elif value:
        _attach(target, value, module, declarations)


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
