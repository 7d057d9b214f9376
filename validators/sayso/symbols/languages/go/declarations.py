"""The symbols that declarations declare as they are written, for specs, pins and baselines of version 1."""

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from sayso.symbols.languages.go.spelling import function_type, items_of, names_of
from sayso.symbols.model import REQUIRED, Parameter, Symbol
from sayso.symbols.syntax import children, field, first_child, symbol_at
from sayso.symbols.tokens import text

if TYPE_CHECKING:
    from tree_sitter import Node


def is_exported(name: str) -> bool:
    return name[:1].isupper()


def declared_by(node: "Node") -> Iterator[Symbol]:
    """Yield the functions, types, constants or variables of one top-level declaration."""
    if node.type == "function_declaration":
        yield _function(node)
    elif node.type == "type_declaration":
        for spec in children(node):
            yield _type(spec)
    elif node.type == "const_declaration":
        yield from _constants(node)
    elif node.type == "var_declaration":
        for spec in children(first_child(node, "var_spec_list") or node):
            for name in names_of(spec):
                yield symbol_at(spec, "field", name, type=text(field(spec, "type")))


def attached_method(node: "Node") -> Iterator[Symbol]:
    """Yield the type of a method's receiver with the method as its one member, unless the method is private."""
    method = _function(node)
    if not is_exported(method.name):
        return
    receiver = text(field(first_child(field(node, "receiver")), "type"))
    owner, _, type_parameters = receiver.lstrip("*").partition("[")
    # Each method names its type's parameters anew.
    method = method._replace(generics=re.findall(r"\w+", type_parameters))
    if receiver.startswith("*"):
        method = method.with_traits("on-pointer")
    yield Symbol(name=owner, kind="class", members=[method])


def _constants(declaration: "Node") -> Iterator[Symbol]:
    type_text = ""
    values: list[str] = []
    for iota, spec in enumerate(children(declaration)):
        if field(spec, "value"):  # otherwise it repeats the one before
            type_text = text(field(spec, "type"))
            values = [text(value) for value in children(field(spec, "value"))]
        for name, expression in zip(names_of(spec), values, strict=False):
            value = expression.replace("iota", str(iota))
            yield symbol_at(spec, "constant", name, type=type_text, value=value, traits=["readonly"])


def _function(node: "Node") -> Symbol:
    parameters = [str(parameter) for parameter in _parameters(field(node, "parameters"))]
    result = _result_type(field(node, "result"))
    return symbol_at(node, "function", parameters=parameters, type=result, generics=_generics(node))


def _result_type(result: "Node | None") -> str:
    """Return the type of a function's result, without the names that it may have."""
    if result and result.type == "parameter_list":
        types = [parameter.type for parameter in _parameters(result)]
        if len(types) == 1:
            return types[0]
        if types:
            return f"({', '.join(types)})"
    return _type_text(result)


def _parameters(parameter_list: "Node | None") -> Iterator[Parameter]:
    for declaration in children(parameter_list):
        star = "*" if declaration.type.startswith("variadic") else ""
        type_text = _type_text(field(declaration, "type"))
        for name in names_of(declaration) or ["_"]:
            yield Parameter(name=star + name, type=type_text)


def _generics(node: "Node") -> list[str]:
    return [str(parameter) for parameter in _parameters(field(node, "type_parameters"))]


def _type_text(node: "Node | None") -> str:
    if node and node.type == "function_type":
        return function_type(_function(node))
    return text(node).replace("interface{}", "any")


def _type(spec: "Node") -> Symbol:
    body = field(spec, "type")
    generics = _generics(spec)
    if not body or body.type not in ("struct_type", "interface_type"):
        traits = ["alias"] if spec.type == "type_alias" else []
        return symbol_at(spec, "type", value=_type_text(body), traits=traits, generics=generics)

    members, bases = _members_and_bases(body)
    public = [member for member in members if is_exported(member.name)]
    if body.type == "struct_type":
        return symbol_at(spec, "class", members=public, bases=bases, generics=generics)
    if len(public) < len(members):  # nobody outside can implement it
        public = [member.without_trait(REQUIRED) for member in public]
        traits = ["sealed"]
    else:
        traits = [f"needs {base}" for base in bases if "." in base]
    return symbol_at(spec, "interface", members=public, bases=bases, traits=traits, generics=generics)


def _members_and_bases(body: "Node") -> tuple[list[Symbol], list[str]]:
    """Return the members of a struct or an interface, and the types that it embeds."""
    members = []
    bases = []
    for item in items_of(body):
        names = names_of(item)
        if item.type == "method_elem":
            members.append(_function(item).with_traits(REQUIRED))
        elif names:
            type_text = _type_text(field(item, "type"))
            tag = text(field(item, "tag"))
            members += [symbol_at(item, "field", name, type=type_text, value=tag) for name in names]
        else:
            bases.append(text(field(item, "type") or item))
    return members, bases
