"""The notes on a Java file: its imports, and its types with their private parts and their types spelt in full."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from sayso.symbols.exact.expressions import read_expression
from sayso.symbols.languages.java.declarations import CONSTRUCTOR, TYPE_KINDS, modifiers_of
from sayso.symbols.model import REQUIRED, Parameter, Symbol, parse_parameters
from sayso.symbols.syntax import children, field, first_child, keywords, name_of, raw_text, symbol_at
from sayso.symbols.tokens import text

if TYPE_CHECKING:
    from tree_sitter import Node

IMPORT = "import"  # the kind of a note whose value is imported under its name, which may be `*`
EXPORT = "export"  # the kind of a note that is named after a package, which a module exports to everyone
MODULE = "module"  # the kind of the note that a file declares a module
HIDDEN = "hidden"  # the trait of what is neither public nor protected
OVERRIDE = "override"
THROWS = "throws "

_KEPT_MODIFIERS = {"abstract", "final", "sealed", "protected", "static"}
_ANNOTATIONS = ("annotation", "marker_annotation")
_METHOD_NODES = ("method_declaration", "constructor_declaration", "annotation_type_element_declaration")


def outline(root: "Node") -> Iterator[Symbol]:
    """Yield the notes on a file."""
    for node in children(root):
        if node.type == "import_declaration":
            address = text(first_child(node))
            name = "*" if first_child(node, "asterisk") else address.rpartition(".")[2]
            yield Symbol(name=name, kind=IMPORT, value=address)
        elif node.type == "module_declaration":
            yield Symbol(name=name_of(node), kind=MODULE)
            for directive in children(field(node, "body"), "exports_module_directive"):
                if not field(directive, "modules"):
                    yield Symbol(name=text(field(directive, "package")), kind=EXPORT)
        elif node.type in TYPE_KINDS:
            yield _type(node, _traits(node, in_interface=False) - {"static"})


def _spell(node: "Node | None") -> str:
    """Return a type or a name without its annotations."""
    if node is None or node.type in _ANNOTATIONS or node.type.endswith("comment"):
        return ""
    if node.child_count:
        return "".join(_spell(part) for part in node.children)
    if node.type in ("extends", "super", "&"):
        return f" {node.type} "
    return ", " if node.type == "," else raw_text(node)


def _traits(node: "Node", *, in_interface: bool) -> set[str]:
    modifiers = modifiers_of(node)
    is_visible = "public" in modifiers or "protected" in modifiers or (in_interface and "private" not in modifiers)
    traits = modifiers & _KEPT_MODIFIERS
    return traits if is_visible else traits | {HIDDEN}


def _type(node: "Node", traits: set[str]) -> Symbol:
    kind = TYPE_KINDS[node.type]
    body = field(node, "body")
    items = children(body) + children(first_child(body, "enum_body_declarations"))
    members = [member for item in items for member in _members(item, in_interface=kind == "interface")]
    if node.type == "record_declaration":
        traits = traits | {"final"}
        members += _generated_members(node, members)
    elif kind == "class" and not any(member.name == CONSTRUCTOR for member in members):
        access = sorted(traits & {"protected", HIDDEN})
        members.append(symbol_at(node, "function", CONSTRUCTOR, parameters=[], traits=access))
    if kind == "interface":
        traits = traits - {"abstract"}

    bases = []
    for clause in children(node, "superclass", "super_interfaces", "extends_interfaces"):
        bases += [_spell(base) for base in children(first_child(clause, "type_list") or clause)]
    return symbol_at(node, kind, members=members, bases=bases, traits=sorted(traits), generics=_generics(node))


def _generated_members(record: "Node", written: list[Symbol]) -> Iterator[Symbol]:
    components = _parameters(record)
    signatures = [(member.name, _types(member.parameters)) for member in written if member.kind == "function"]
    if (CONSTRUCTOR, _types(components)) not in signatures:
        yield symbol_at(record, "function", CONSTRUCTOR, parameters=components)
    for name, type_text, _ in parse_parameters(components):
        if (name.removeprefix("*"), []) not in signatures:
            brackets = "[]" if name.startswith("*") else ""
            yield symbol_at(record, "function", name.removeprefix("*"), parameters=[], type=type_text + brackets)


def _types(parameters: Sequence[str] | None) -> list[str]:
    return [parameter.type for parameter in parse_parameters(parameters)]


def _members(node: "Node", *, in_interface: bool) -> Iterator[Symbol]:
    traits = _traits(node, in_interface=in_interface)
    if node.type == "enum_constant":
        yield symbol_at(node, "variant")
    elif node.type in TYPE_KINDS:
        if in_interface or node.type != "class_declaration":
            traits.add("static")
        yield _type(node, traits)
    elif node.type in ("field_declaration", "constant_declaration"):
        if in_interface:
            traits |= {"static", "final"}
        for variable in node.children_by_field_name("declarator"):
            value = field(variable, "value")
            steps = ""
            if value and {"static", "final"} <= traits:
                steps = read_expression(value, _spell)
            type_text = _spell(field(node, "type")) + _spell(field(variable, "dimensions"))
            yield symbol_at(variable, "field", type=type_text, value=steps, traits=sorted(traits))
    elif node.type in _METHOD_NODES:
        yield _method(node, traits - {"abstract"})


def _method(node: "Node", traits: set[str]) -> Symbol:
    modifiers = first_child(node, "modifiers")
    default = field(node, "value")  # an element of an annotation may have one
    if not field(node, "body") and not default and "native" not in keywords(modifiers):
        traits.add(REQUIRED)
    if any(name_of(annotation) == "Override" for annotation in children(modifiers, "marker_annotation")):
        traits.add(OVERRIDE)
    exceptions = [THROWS + _spell(exception) for exception in children(first_child(node, "throws"))]
    return symbol_at(
        node,
        "function",
        name=CONSTRUCTOR if node.type == "constructor_declaration" else name_of(node),
        parameters=_parameters(node),
        type=_spell(field(node, "type")) + _spell(field(node, "dimensions")),
        value=read_expression(default, _spell) if default else "",
        traits=[*sorted(traits), *exceptions],
        generics=_generics(node),
    )


def _parameters(node: "Node") -> list[str]:
    parameters = []
    for item in children(field(node, "parameters"), "formal_parameter", "spread_parameter"):
        rest_variable = first_child(item, "variable_declarator")
        if rest_variable:
            type_node = next(part for part in children(item) if part.type != "modifiers")
            parameter = Parameter(name=f"*{raw_text(rest_variable)}", type=_spell(type_node))
        else:
            type_text = _spell(field(item, "type")) + _spell(field(item, "dimensions"))
            parameter = Parameter(name=name_of(item), type=type_text)
        parameters.append(str(parameter))
    return parameters


def _generics(node: "Node") -> list[str]:
    return [_spell(item).replace(" extends ", ": ", 1) for item in children(field(node, "type_parameters"))]
