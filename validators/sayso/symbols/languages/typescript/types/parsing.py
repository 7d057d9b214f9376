"""Reading the text of a type, as a symbol or a baseline holds it, into a tree."""

import re
from functools import lru_cache
from typing import TYPE_CHECKING

from sayso.base.treesitter import parser
from sayso.symbols.languages.typescript.syntax import unquoted
from sayso.symbols.languages.typescript.types.tree import CALL, CONSTRUCT, INDEX, UNSTATED, Kind, Type, keyword
from sayso.symbols.model import CAPITALISED_NAME
from sayso.symbols.syntax import children, field, first_child, keywords, name_of, raw_text

if TYPE_CHECKING:
    from tree_sitter import Node

_TYPEOF_INLINED_CONSTANT = re.compile(r"\btypeof ?(?=[\"\[\d])")
_WRAPPERS = ("type_annotation", "parenthesized_type", "literal_type", "constraint", "default_type")
_KEYWORDS = ("predefined_type", "null", "undefined", "this_type")
_LITERALS = ("string", "number", "true", "false", "unary_expression")
_NAMES = ("type_identifier", "nested_type_identifier", "member_expression")
_LISTS = {"union_type": Kind.UNION, "intersection_type": Kind.INTERSECTION, "tuple_type": Kind.TUPLE}
_NAMELESS_MEMBERS = {"call_signature": CALL, "construct_signature": CONSTRUCT, "index_signature": INDEX}
_PARAMETERS = ("required_parameter", "optional_parameter")


@lru_cache(maxsize=20_000)
def parse_type(text: str, *, is_old: bool = False) -> Type:
    """Return the tree of a type. Text that is no type is known only by its spelling and the names in it."""
    if not text:
        return UNSTATED
    source = f"type T = () => {_TYPEOF_INLINED_CONSTANT.sub('', text)}"
    root = parser("typescript.typescript").parse(source.encode(errors="replace")).root_node
    function = field(first_child(root), "value")
    if function and not root.has_error and root.named_child_count == 1:
        try:
            return _TypeReader(is_old=is_old).read(field(function, "return_type"))
        except RecursionError:
            pass
    names = dict.fromkeys(CAPITALISED_NAME.findall(text))
    return Type(Kind.COMPUTED, text, tuple(Type(Kind.REFERENCE, name, is_old=is_old) for name in names))


class _TypeReader:
    """Turns the syntax of a type into its tree."""

    def __init__(self, *, is_old: bool) -> None:
        self._is_old = is_old
        self._depth = 0  # of the operators around the node that is being read

    def read(self, node: "Node | None") -> Type:
        if node is None:
            return UNSTATED
        if node.type in _WRAPPERS:
            return self.read(first_child(node))
        if raw_text(node) == "any":
            return Type(Kind.KEYWORD, "any", is_old=self._is_old)
        if node.type in _KEYWORDS or raw_text(node) in ("undefined", "bigint"):
            return keyword(raw_text(node))
        if node.type in _LITERALS:
            return Type(Kind.LITERAL, raw_text(node))
        if node.type in _NAMES:
            return self._reference(raw_text(node))
        if node.type in _LISTS:
            return self._list(node)
        if node.type in _PARAMETERS:
            return self._parameter(node)
        return self._compound(node)

    def _compound(self, node: "Node") -> Type:
        match node.type:
            case "generic_type":
                return self._reference(name_of(node), *self._each(field(node, "type_arguments")))
            case "type_query":
                return self._reference(raw_text(node))
            case "array_type":
                return self._reference("Array", *self._each(node))
            case "readonly_type":
                inner = self.read(first_child(node))
                return inner.named("ReadonlyArray" if inner.name == "Array" else "readonly")
            case "optional_type":
                return Type(Kind.OPTIONAL, parts=self._each(node))
            case "rest_type":
                return Type(Kind.REST, parts=self._each(node))
            case "function_type":
                return self._function(node)
            case "constructor_type":
                return Type(Kind.OBJECT, parts=(_member(CONSTRUCT, self._function(node)),), is_old=self._is_old)
            case "object_type" if not any(first_child(item, "mapped_type_clause") for item in children(node)):
                return self._object(node)
            case "type_predicate":
                return Type(Kind.COMPUTED, "is", (self.read(field(node, "type")),))
            case "identifier":
                return keyword("parameter")
        return self._computed(node)

    def _each(self, node: "Node | None") -> tuple[Type, ...]:
        return tuple(self.read(item) for item in children(node))

    def _reference(self, name: str, *arguments: Type) -> Type:
        return Type(Kind.REFERENCE, name, arguments, is_old=self._is_old)

    def _list(self, node: "Node") -> Type:
        """Read a union, an intersection or a tuple. The first two nest to the left, once for each of their parts."""
        kind = _LISTS[node.type]
        items = []
        pending = children(node)
        while pending:
            item = pending.pop()
            if item.type == node.type and kind is not Kind.TUPLE:
                pending += children(item)
            else:
                items.append(self.read(item))
        return Type(kind, parts=tuple(reversed(items)))

    def _parameter(self, node: "Node") -> Type:
        declared = self.read(field(node, "type"))
        if raw_text(node).startswith("..."):
            return Type(Kind.REST, parts=(declared,))
        if node.type == "optional_parameter":
            return Type(Kind.OPTIONAL, parts=(declared,))
        return declared

    def _function(self, node: "Node") -> Type:
        generics = [
            Type(Kind.GENERIC, name_of(item), (self.read(field(item, "constraint")), self.read(field(item, "value"))))
            for item in children(field(node, "type_parameters"))
        ]
        items = children(field(node, "parameters"))
        parameters = [self.read(item) for item in items if raw_text(field(item, "pattern")) != "this"]
        result = self.read(field(node, "return_type") or field(node, "type"))
        lists = (Type(Kind.LIST, parts=tuple(generics)), Type(Kind.LIST, parts=tuple(parameters)))
        return Type(Kind.FUNCTION, parts=(*lists, result))

    def _object(self, node: "Node") -> Type:
        members = []
        for item in children(node):
            name = _NAMELESS_MEMBERS.get(item.type) or unquoted(field(item, "name"))
            words = keywords(item)
            if name.startswith("_") or "set" in words:
                continue
            if field(item, "parameters") and "get" not in words:
                declared = self._function(item)
            else:
                declared = self.read(field(item, "type") or field(item, "return_type"))
            if "?" in words or name == INDEX:
                declared = Type(Kind.OPTIONAL, parts=(declared,))
            members.append(_member(name, declared))
        return Type(Kind.OBJECT, parts=tuple(members), is_old=self._is_old)

    def _computed(self, node: "Node") -> Type:
        """Read an operator. The names that it binds, with `infer` or `in`, are known by their places."""
        if not node.named_child_count:
            return Type(Kind.COMPUTED, raw_text(node))
        self._depth += 1
        operands = self._each(node)
        self._depth -= 1
        symbols = [child.type for child in node.children if not child.is_named and child.type != ","]
        computed = Type(Kind.COMPUTED, " ".join([node.type, *symbols]), operands)
        if node.type not in ("conditional_type", "object_type"):
            return computed
        binders = [part for part in computed.walk() if part.name.startswith(("infer_type", "mapped_type_clause"))]
        names = [binder.parts[0].name for binder in binders if binder.parts and binder.parts[0].kind is Kind.REFERENCE]
        return computed.substituted(
            {name: Type(Kind.VARIABLE, f"bound {self._depth}.{place}", (UNSTATED,)) for place, name in enumerate(names)}
        )


def _member(name: str, declared: Type) -> Type:
    return Type(Kind.MEMBER, name, (declared,))
