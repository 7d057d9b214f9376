"""The symbols that Python statements declare."""

import ast
from collections import Counter
from collections.abc import Iterator

from sayso.symbols.languages.python.constructors import generated_constructor, is_field_call, named_tuple, record_traits
from sayso.symbols.languages.python.enums import as_variants, is_enum
from sayso.symbols.languages.python.expressions import ExpressionWriter
from sayso.symbols.languages.python.functions import FunctionReader, as_implemented
from sayso.symbols.languages.python.syntax import (
    Binding,
    FunctionNode,
    bindings,
    flatten,
    keyword_argument,
    keyword_constant,
    last_name,
    self_bindings,
    symbol_at,
)
from sayso.symbols.languages.python.traits import COMPUTED, KEYWORD_ONLY
from sayso.symbols.model import FORWARDING, REQUIRED, Symbol

TYPE_VARIABLE_FACTORIES = ("TypeVar", "ParamSpec", "TypeVarTuple")
# The kind of a name that is assigned another name. It becomes an import.
ALIAS = "alias"

_DUNDERS_THAT_PROMISE_NOTHING = ("__repr__", "__slots__", "__post_init__", "__doc__", "__module__", "__del__")
_BASES_THAT_PROMISE_NOTHING = ("object", "Generic", "ABC")
_VERSION_NAMES = ("__version__", "__version_info__", "VERSION", "version")  # they change with every release


class DeclarationReader:
    """Reads the declarations of one module, whose constants and type variables they may use."""

    def __init__(self, module_body: list[ast.stmt], lines: list[bytes]) -> None:
        assigned = list(bindings(module_body))
        counts = Counter(binding.name for binding in assigned)
        constants = {name: value for name, _, value in assigned if value and counts[name] == 1}
        self._write = ExpressionWriter(constants)
        type_variables = {name for name, _, value in assigned if last_name(value) in TYPE_VARIABLE_FACTORIES}
        self._functions = FunctionReader(module_body, lines, self._write, type_variables)

    def declared_by(self, body: list[ast.stmt], *, in_class: bool = False) -> list[Symbol]:
        """Return what a flattened body declares. The last definition of a name stands, or else all its overloads."""
        scope: dict[str, list[Symbol]] = {}
        overloaded: set[str] = set()
        for node in body:
            if isinstance(node, ast.ClassDef):
                scope[node.name] = [self._class(node)]
            elif isinstance(node, FunctionNode):
                self._add_function(scope, overloaded, node, in_class=in_class)
            elif isinstance(node, ast.Delete):
                for name in _deleted_names(node.targets):
                    scope.pop(name, None)
            elif type(node).__name__ == "TypeAlias":  # `ast` has this class from Python 3.12 on
                alias = self._type_alias(node)
                scope[alias.name] = [alias]
            else:
                for binding in bindings([node]):
                    self._add_variable(scope, node, binding, in_class=in_class)
        return [symbol for symbols in scope.values() for symbol in symbols]

    def _add_function(
        self, scope: dict[str, list[Symbol]], overloaded: set[str], node: FunctionNode, *, in_class: bool
    ) -> None:
        name = node.name
        decorators = {last_name(decorator) for decorator in node.decorator_list}
        if "overload" in decorators:
            scope.setdefault(name, []).append(self._functions.read(node, decorators, in_class=in_class))
            overloaded.add(name)
        elif "setter" in decorators and name in scope:
            getter = scope[name][0]
            scope[name] = [getter._replace(traits=[])]
        elif "deleter" in decorators and name in scope:
            return
        elif name in overloaded and name in scope:
            implementation = self._functions.read(node, decorators, in_class=in_class)
            scope[name] = [as_implemented(overload, implementation) for overload in scope[name]]
        else:
            scope[name] = [self._functions.read(node, decorators, in_class=in_class)]

    def _add_variable(
        self, scope: dict[str, list[Symbol]], node: ast.stmt, binding: Binding, *, in_class: bool
    ) -> None:
        name, _, value = binding
        if in_class and isinstance(value, ast.Name) and value.id in scope:
            scope[name] = [member._replace(name=name) for member in scope[value.id]]
            return
        # An assignment such as `fetch = cache(fetch)` only wraps what was declared before.
        if name in scope and (isinstance(value, ast.Call) or scope[name][0].kind == "function"):
            return
        variable = self._variable(node, binding, in_class=in_class)
        if is_field_call(value) and keyword_constant(value, "kw_only") is True:
            variable = variable.with_traits(KEYWORD_ONLY)
        scope[name] = [variable]

    def _type_alias(self, node: ast.stmt) -> Symbol:
        fields = vars(node)
        return symbol_at(node, "type", last_name(fields["name"]), value=self._write.type(fields["value"]))

    def _variable(self, node: ast.stmt, binding: Binding, *, in_class: bool) -> Symbol:
        name, annotation, value = binding
        if in_class and is_field_call(value):
            value = keyword_argument(value, "default")
        if isinstance(value, ast.Call) and last_name(value) == "namedtuple" and len(value.args) > 1:
            return named_tuple(node, name, value, self._write)

        is_literal = value is not None and self._write.is_literal(value)
        if not in_class and not is_literal:
            if isinstance(value, ast.Name | ast.Attribute) and not annotation:
                return symbol_at(node, ALIAS, name, value=ast.unparse(value))
            is_named_like_a_type = name[0].isupper() and not name.isupper()
            if isinstance(value, ast.Subscript | ast.BinOp) and is_named_like_a_type:
                return symbol_at(node, "type", name, value=self._write.type(value))

        kind = "field" if in_class else "constant"
        variable = symbol_at(node, kind, name, type=self._write.type(annotation))
        if (is_literal or self._write.is_made_of_literals(value)) and name not in _VERSION_NAMES:
            return variable._replace(value=self._write.value(value))
        if in_class and not annotation and _may_be_a_method(value):
            return variable.with_traits(COMPUTED)
        return variable

    def _class(self, node: ast.ClassDef) -> Symbol:
        body = list(flatten(node.body))
        bases = _bases(node)
        base_names = {last_name(base) for base in node.bases}
        members = self.declared_by(body, in_class=True)
        declared_names = {member.name for member in members}
        if "Protocol" in base_names:
            members = [member._replace(traits=sorted({*member.traits, REQUIRED})) for member in members]
        members += [attribute for attribute in self._attributes(body) if attribute.name not in declared_names]
        constructor = generated_constructor(node, declared_names, self._write, has_bases=bool(bases))
        if constructor:
            members.append(constructor)

        kind = "class"
        if is_enum(node):
            kind = "enum"
            members = as_variants(node, body, [member.without_trait(COMPUTED) for member in members])
        public = [member for member in members if _is_public(member.name)]
        return symbol_at(node, kind, node.name, members=public, bases=bases, traits=record_traits(node))

    def _attributes(self, class_body: list[ast.stmt]) -> list[Symbol]:
        """Return what any method sets on `self`, so that moving it into a helper is no change.

        The first assignment declares an attribute, and the last gives it its place in the list.
        """
        attributes: dict[str, Symbol] = {}
        for statement in _statements_of_methods(class_body):
            for name, annotation, value in self_bindings(statement):
                attribute = symbol_at(statement, "field", name, type=self._write.type(annotation))
                if not annotation and _may_hold_a_function(value):
                    attribute = attribute.with_traits(FORWARDING)
                attributes[name] = attributes.pop(name, attribute)
        return list(attributes.values())


def _deleted_names(targets: list[ast.expr]) -> Iterator[str]:
    """Yield the names that a `del` unbinds. Deleting an item or an attribute unbinds none."""
    for target in targets:
        if isinstance(target, ast.Name):
            yield target.id
        elif isinstance(target, ast.Tuple | ast.List):
            yield from _deleted_names(target.elts)


def _is_public(name: str) -> bool:
    if name.startswith("__") and name.endswith("__"):
        return name not in _DUNDERS_THAT_PROMISE_NOTHING
    return not name.startswith("_")


def _may_be_a_method(value: ast.expr | None) -> bool:
    return isinstance(value, ast.Name | ast.Attribute | ast.Call | ast.Lambda) and last_name(value) != "property"


def _may_hold_a_function(value: ast.expr | None) -> bool:
    return isinstance(value, ast.Attribute | ast.Lambda) or last_name(value) == "partial"


def _bases(node: ast.ClassDef) -> list[str]:
    """Return the bases of a class, without their type arguments."""
    bases = []
    for base in node.bases:
        name = ast.unparse(base.value if isinstance(base, ast.Subscript) else base)
        if name.rpartition(".")[2] not in _BASES_THAT_PROMISE_NOTHING:
            bases.append(name)
    return bases


def _statements_of_methods(class_body: list[ast.stmt]) -> Iterator[ast.stmt]:
    for node in class_body:
        if isinstance(node, FunctionNode):
            yield from flatten(node.body, into_loops=True)
