"""The notes on a Go file: each declaration with its private parts, and with the exact types of `spelling`."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from sayso.symbols.exact.expressions import read_expression
from sayso.symbols.languages.go.builds import read_constraint
from sayso.symbols.languages.go.spelling import NAME, Speller, function_type, items_of, names_of, package_name
from sayso.symbols.model import REQUIRED, Symbol
from sayso.symbols.syntax import children, field, first_child, line_of, name_of, raw_text, span_of, symbol_at

if TYPE_CHECKING:
    from tree_sitter import Node

FILE = "file"  # the kind of the first note, whose name is the package's and whose value is the build constraint
METHODS = "methods"  # the kind of a note that is named after a receiver, and has a method as its member
ALIAS = "alias"
EMBEDDED = "embedded"
ON_POINTER = "on-pointer"
CALLED = "called"  # the trait of a variable whose value names the function or the type that makes it

_LITERAL_TYPES = {
    "interpreted_string_literal": "string",
    "raw_string_literal": "string",
    "int_literal": "int",
    "float_literal": "float64",
    "rune_literal": "rune",
    "true": "bool",
    "false": "bool",
}


def outline(root: "Node") -> Iterator[Symbol]:
    """Yield the notes on a file."""
    clause = first_child(root, "package_clause") or root
    comments = [raw_text(node) for node in children(root, "comment") if node.start_byte < clause.start_byte]
    yield Symbol(name=raw_text(first_child(clause)), kind=FILE, value=read_constraint(comments))

    speller = Speller(_imports(root))
    for node in children(root):
        if node.type == "function_declaration":
            yield _function(node, speller)
        elif node.type == "method_declaration":
            yield _method(node, speller)
        elif node.type == "type_declaration":
            yield from (_type(spec, speller) for spec in children(node))
        elif node.type == "const_declaration":
            yield from _constants(node, speller)
        elif node.type == "var_declaration":
            for spec in children(first_child(node, "var_spec_list") or node):
                yield from _variables(spec, speller)


def import_specs(root: "Node") -> Iterator[tuple[str, str]]:
    """Yield the name that each import is given, if any, and its address."""
    for declaration in children(root, "import_declaration"):
        for spec in children(first_child(declaration, "import_spec_list") or declaration):
            yield name_of(spec), raw_text(field(spec, "path"))[1:-1]


def _imports(root: "Node") -> dict[str, str]:
    specs = list(import_specs(root))
    by_folder = {address.rpartition("/")[2]: address for name, address in specs if not name}  # as `core/v1` is named
    return by_folder | {name or package_name(address): address for name, address in specs}


def _function(node: "Node", speller: Speller) -> Symbol:
    return speller.signature(node)._replace(name=name_of(node), line=line_of(node), span=span_of(node))


def _method(node: "Node", speller: Speller) -> Symbol:
    receiver = speller.spell(field(first_child(field(node, "receiver")), "type"))
    owner, *type_parameters = NAME.findall(receiver) or [""]
    method = _function(node, speller)
    if receiver.startswith("*"):
        method = method.with_traits(ON_POINTER)
    return Symbol(name=owner, kind=METHODS, generics=type_parameters, members=[method])


def _type(spec: "Node", speller: Speller) -> Symbol:
    body = field(spec, "type")
    generics = speller.parameters(field(spec, "type_parameters"))
    if spec.type == "type_alias":
        return symbol_at(spec, "type", value=speller.spell(body), traits=[ALIAS], generics=generics)
    if not body or body.type not in ("struct_type", "interface_type"):
        return symbol_at(spec, "type", value=speller.spell(body), generics=generics)
    members = [member for item in items_of(body) for member in _members(item, speller)]
    kind = "class" if body.type == "struct_type" else "interface"
    return symbol_at(spec, kind, members=members, generics=generics)


def _members(item: "Node", speller: Speller) -> Iterator[Symbol]:
    tag = raw_text(field(item, "tag"))
    if item.type == "method_elem":
        yield _function(item, speller).with_traits(REQUIRED)
    elif names_of(item):
        for name in names_of(item):
            yield symbol_at(item, "field", name, type=speller.spell(field(item, "type")), value=tag)
    else:
        type_text = speller.embedded(item)
        name = type_text.partition("[")[0].lstrip("*").rpartition(".")[2]
        yield symbol_at(item, "field", name or "_", type=type_text, value=tag, traits=[EMBEDDED])


def _constants(declaration: "Node", speller: Speller) -> Iterator[Symbol]:
    type_text = ""
    values: list[Node] = []
    for iota, spec in enumerate(children(declaration)):
        if field(spec, "value"):  # otherwise it repeats the one before
            type_text = speller.spell(field(spec, "type"))
            values = children(field(spec, "value"))
        for name, value in zip(names_of(spec), values, strict=False):
            steps = read_expression(value, speller.spell, iota)
            yield symbol_at(spec, "constant", name, type=type_text, value=steps, traits=["readonly"])


def _variables(spec: "Node", speller: Speller) -> Iterator[Symbol]:
    names = names_of(spec)
    values = children(field(spec, "value"))
    for position, name in enumerate(names):
        variable = symbol_at(spec, "field", name, type=speller.spell(field(spec, "type")))
        if not variable.type and len(values) == len(names):
            variable = _with_initial_value(variable, values[position], speller)
        yield variable


def _with_initial_value(variable: Symbol, value: "Node", speller: Speller) -> Symbol:
    """Return a variable with the type that its value shows, or else with the name that can tell."""
    operand = field(value, "operand")
    if value.type == "unary_expression" and operand and operand.type == "composite_literal":
        return variable._replace(type=f"*{speller.spell(field(operand, 'type'))}")
    if value.type == "composite_literal":
        return variable._replace(type=speller.spell(field(value, "type")))
    if value.type == "func_literal":
        return variable._replace(type=function_type(speller.signature(value)))
    if value.type in ("identifier", "selector_expression"):
        return variable._replace(value=speller.spell(value))
    if value.type != "call_expression":
        return variable._replace(type=_LITERAL_TYPES.get(value.type, ""))

    called = speller.spell(field(value, "function"))
    if called not in ("make", "new"):
        return variable._replace(value=called, traits=[CALLED])
    made = speller.spell(first_child(field(value, "arguments")))
    return variable._replace(type=f"*{made}" if called == "new" else made)
