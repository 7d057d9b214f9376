"""Go: a folder is a package, and a capital letter exports."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import TYPE_CHECKING

from sayso.base.paths import child, parent
from sayso.symbols.model import REQUIRED, Module, Parameter, Symbol
from sayso.symbols.syntax import Parsed, children, field, first, raw, symbol, text, with_values

if TYPE_CHECKING:
    from tree_sitter import Node

_BUILT_IN = r"(?:u?int\d*|uintptr|float\d+|complex\d+|byte|rune|string|bool|error|any|comparable)"
_KEYWORD = "(?:func|map|chan|struct|interface)"
_PRIVATE = re.compile(rf"(?<![\w\"`:])(?!(?:{_BUILT_IN}|{_KEYWORD})\b)[a-z]\w*(?![\w.:])")


class Go(Parsed):
    name = grammar = "go"
    typed, returning, rest = "{name} {type}", "{call} {type}", "{name} ...{type}"
    stubs = ("package p\nfunc @",)

    def read(self, source: bytes, path: str) -> Module:
        module, root = Module(), self.root(source, path)
        imports = dict(_imports(root))
        for node in children(root):
            if node.type == "package_clause":
                module.package = raw(first(node))
            elif node.type == "method_declaration":
                module.attached += _method(node)
            for found in _declared(node):
                module.exported |= (
                    {found.name: found.name} if _is_exported(found.name) and module.package != "main" else {}
                )
                package, _, name = found.value.rpartition(".")
                # An alias is how a type moves, or is renamed, and keeps its old name.
                if "alias" in found.traits and name.isidentifier() and _is_exported(name) and package in ("", *imports):
                    module.imported[found.name] = (imports.get(package, ""), name)
                else:
                    module.declared.append(found)
        aliases = {alias: name for alias, address in imports.items() if alias != (name := _package_name(address))}
        module.declared = [_unaliased(found, aliases) for found in with_values(module.declared, module.declared)]
        module.attached = [_unaliased(found, aliases) for found in module.attached]
        return module

    def locate(self, address: str, key: str) -> str | None:
        if not address:
            return key
        is_standard = "." not in address.partition("/")[0]
        found = (other for other in self._packages if address.endswith(f"/{parent(other)}") and other != key)
        return None if is_standard else max(found, key=len, default=None)

    def title(self, key: str, module: Module) -> str:
        return parent(key) or module.package

    def is_private(self, path: str) -> bool:
        return not {"internal", "vendor"}.isdisjoint(path.split("/"))

    def plain(self, written: str) -> str:
        """Callers cannot name a private type, as in `type Option func(*config)`."""
        return _PRIVATE.sub("_", written)

    def key(self, path: str) -> str:
        return child(parent(path), "*.go")

    def parts(self, key: str) -> Sequence[str]:
        return self._packages[key]

    @cached_property
    def _packages(self) -> dict[str, list[str]]:
        packages = defaultdict(list)
        for path in sorted(path for path in self.files if path.endswith(".go") and not path.endswith("_test.go")):
            packages[self.key(path)].append(path)
        return packages


def _is_exported(name: str) -> bool:
    return name[:1].isupper()


def _imports(root: "Node") -> Iterator[tuple[str, str]]:
    for node in children(root, "import_declaration"):
        for spec in children(first(node, "import_spec_list") or node):
            address = raw(field(spec, "path"))[1:-1]
            yield raw(field(spec, "name")) or _package_name(address), address


def _package_name(address: str) -> str:
    return re.sub(r"[/.]v\d+$", "", address).rpartition("/")[2]


def _unaliased(found: Symbol, aliases: dict[str, str]) -> Symbol:
    """What one file calls an imported package is nothing to callers."""

    def plain(written: str) -> str:
        return re.sub(r"(?<![\w\"])\w+(?=\.[A-Z])", lambda word: aliases.get(word[0], word[0]), written)

    if not aliases:
        return found
    return found._replace(
        parameters=found.parameters and [*map(plain, found.parameters)],
        type=plain(found.type),
        value=plain(found.value),
        members=[_unaliased(member, aliases) for member in found.members],
    )


def _declared(node: "Node") -> Iterator[Symbol]:
    if node.type == "function_declaration":
        yield _function(node)
    elif node.type == "type_declaration":
        yield from map(_type, children(node))
    elif node.type == "const_declaration":
        kind, values = "", list[str]()
        for number, spec in enumerate(children(node)):
            if field(spec, "value"):  # otherwise it repeats the one before
                kind, values = text(field(spec, "type")), [*map(text, children(field(spec, "value")))]
            for name, value in zip(_names(spec), values, strict=False):
                yield symbol(
                    spec, "constant", name, type=kind, value=value.replace("iota", str(number)), traits=["readonly"]
                )
    elif node.type == "var_declaration":
        for spec in children(first(node, "var_spec_list") or node):
            yield from (symbol(spec, "field", name, type=text(field(spec, "type"))) for name in _names(spec))


def _method(node: "Node") -> Iterator[Symbol]:
    receiver = text(field(first(field(node, "receiver")), "type"))
    if _is_exported((method := _function(node)).name):
        generics = re.findall(r"\w+", receiver.partition("[")[2])  # each method names its type's parameters anew
        method = method._replace(traits=["on-pointer"] * receiver.startswith("*"), generics=generics)
        yield Symbol(receiver.lstrip("*").partition("[")[0], "class", members=[method])


def _function(node: "Node") -> Symbol:
    result = field(node, "result")
    results = [kind for _, kind, _ in _parameters(result)] if result and result.type == "parameter_list" else []
    returned = f"({', '.join(results)})" if len(results) > 1 else results[0] if results else _type_text(result)
    parameters = [*map(str, _parameters(field(node, "parameters")))]
    return symbol(node, "function", parameters=parameters, type=returned, generics=_generics(node))


def _parameters(node: "Node | None") -> Iterator[Parameter]:
    for declaration in children(node):
        mark = "*" * declaration.type.startswith("variadic")
        for name in _names(declaration) or ["_"]:
            yield Parameter(mark + name, _type_text(field(declaration, "type")))


def _type_text(node: "Node | None") -> str:
    """The names in a function's type are no part of it."""
    if node and node.type == "function_type":
        inner = _function(node)
        taken = (Parameter.parse(parameter) for parameter in inner.parameters or ())
        return f"func({', '.join('...' * name.startswith('*') + kind for name, kind, _ in taken)}) {inner.type}".strip()
    return text(node).replace("interface{}", "any")


def _generics(node: "Node") -> list[str]:
    return [*map(str, _parameters(field(node, "type_parameters")))]


def _type(spec: "Node") -> Symbol:
    body, members, bases = field(spec, "type"), list[Symbol](), list[str]()
    if not body or body.type not in ("struct_type", "interface_type"):
        traits = ["alias"] * (spec.type == "type_alias")
        return symbol(spec, "type", value=_type_text(body), traits=traits, generics=_generics(spec))
    for item in children(first(body, "field_declaration_list") or body):
        if item.type == "method_elem":
            members.append(_function(item)._replace(traits=[REQUIRED]))
        elif names := _names(item):
            kind, tag = _type_text(field(item, "type")), text(field(item, "tag"))
            members += (symbol(item, "field", name, type=kind, value=tag) for name in names)
        else:
            bases.append(text(field(item, "type") or item))
    public = [member for member in members if _is_exported(member.name)]
    kind = "class" if body.type == "struct_type" else "interface"
    traits = [f"needs {base}" for base in bases if kind == "interface" and "." in base]
    if kind == "interface" and len(public) < len(members):  # nobody outside can implement it
        public, traits = [member._replace(traits=[]) for member in public], ["sealed"]
    return symbol(spec, kind, members=public, bases=bases, traits=traits, generics=_generics(spec))


def _names(node: "Node") -> list[str]:
    return [raw(name) for name in node.children_by_field_name("name") if name.is_named]


LANGUAGE = Go
