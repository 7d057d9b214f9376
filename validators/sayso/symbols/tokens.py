"""The tokens and the text of a tree-sitter node, the same however the code was formatted.

Stored baselines hold this text and pins hash these tokens, so any change here makes them differ.
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import TYPE_CHECKING

from sayso.base.errors import ParseError
from sayso.symbols.syntax import children, field, first_child, line_of, raw_text

if TYPE_CHECKING:
    from tree_sitter import Node

_MAX_TEXT_LENGTH = 20_000_000  # only replacements reach it, as when each constant is twice the one before
_CLOSING_BRACKETS = (")", "]", "}", ">")
# After one of these, a bar only opens a union that is spread over several lines.
_BEFORE_A_UNION = (":", "=", "<", "(", "[", ",", "=>", "?", "extends")
_SPACE_BEFORE = ("|", "=>", "->", "+", "extends")
_SPACE_AFTER = (",", ":", *_SPACE_BEFORE)
_WORD_CHARACTER = re.compile(r"[\w\"'$@]")

# The items of these nodes may be parted by commas, semicolons or line ends.
_MEMBER_LISTS = ("object_type", "interface_body")
# A node whose type ends in one of these is one token, whatever children it has.
_SINGLE_TOKENS = ("string_literal", "template_string", "lifetime")
# Parentheses directly inside these nodes change nothing.
_ENCLOSING_NODES = (
    *("return_statement", "throw_statement", "variable_declarator", "arrow_function"),
    *("tuple_type", "type_arguments", "type_annotation", "type_alias_declaration"),
)

_ESCAPED_QUOTE = re.compile(r"\\(['\"])")
_TRAILING_ZEROS = re.compile(r"(\.(?:\d*[1-9])?)0+(?=e|$)")
_TRAILING_POINT = re.compile(r"\.(?=e|$)")


def tokens(node: "Node | None") -> list[str]:
    """Return a node's tokens, without comments, semicolons, trailing commas and the choice of quotes."""
    kept: list[str] = []
    for token in _leaves(node):
        if token == ";":
            continue
        if token == "|" and (not kept or kept[-1] in _BEFORE_A_UNION):
            continue
        if token in _CLOSING_BRACKETS and kept and kept[-1] == ",":
            kept.pop()
        kept.append(token)
    return kept


def text(node: "Node | None", replacements: Mapping[str, str] | None = None) -> str:
    """Return a node's tokens on one line. `replacements` apply to every token that does not follow a dot."""
    line = ""
    previous = ""
    for token in tokens(node):
        if replacements and previous != ".":
            token = replacements.get(token, token)
        if line and _needs_space(previous, token):
            line += " "
        line += token
        previous = token
        if node and len(line) > _MAX_TEXT_LENGTH:
            message = f"a value or type is over the limit of {_MAX_TEXT_LENGTH:,} characters when it is written out"
            raise ParseError(message, line_of(node), "List the file under `exclude` in sayso.toml.")
    # A type annotation includes its colon.
    return line.removeprefix(": ")


def _needs_space(left: str, right: str) -> bool:
    if left in _SPACE_AFTER or right in _SPACE_BEFORE:
        return True
    return bool(_WORD_CHARACTER.match(left[-1]) and _WORD_CHARACTER.match(right))


def _leaves(root: "Node | None") -> Iterator[str]:
    if root is None:
        return
    # Each item comes with its parent, for which tree-sitter would walk down from the top of the file.
    pending: list[tuple[Node | str, Node | None]] = [(root, None)]
    while pending:
        item, parent = pending.pop()
        if isinstance(item, str):
            yield item
            continue
        respelt = _respell(item, parent)
        if respelt is not None:
            pending += [(part, item) for part in reversed(respelt)]
        elif item.child_count and not item.type.endswith(_SINGLE_TOKENS):
            pending += [(child, item) for child in reversed(item.children)]
        elif not item.type.endswith("comment"):
            token = raw_text(item).strip()
            if token:
                yield token


def _respell(node: "Node", parent: "Node | None") -> "Sequence[Node | str] | None":
    """Return one spelling for what formatters of TypeScript respell, and None for any other node."""
    match node.type:
        case "string" | "template_string" if node.is_named and not first_child(node, "template_substitution"):
            return [_respell_string(node, parent or node.parent)]
        case "number":
            return [_respell_number(raw_text(node))]
        case "arrow_function" if field(node, "parameter"):
            return _with_parameter_in_parentheses(node)
        case "parenthesized_expression" | "parenthesized_type" if _is_enclosing(parent or node.parent):
            return children(node)
        case "parenthesized_expression" if first_child(node, "jsx_element", "jsx_self_closing_element"):
            return children(node)
        case "jsx_text":
            return raw_text(node).split()
        case node_type if node_type in _MEMBER_LISTS:
            return _with_commas(node)
    return None


def _is_enclosing(node: "Node | None") -> bool:
    return node is not None and node.type in _ENCLOSING_NODES


def _respell_string(node: "Node", parent: "Node | None") -> str:
    """Return a string in double quotes, or without any if it is a key that needs none."""
    content = _ESCAPED_QUOTE.sub(r"\1", raw_text(node)[1:-1])
    is_key = node in (field(parent, "key"), field(parent, "name"))
    if is_key and content.isidentifier():
        return content
    return f'"{content}"'


def _respell_number(number: str) -> str:
    number = number.lower().replace("_", "").replace("e+", "e")
    number = _TRAILING_ZEROS.sub(r"\1", number)
    if number.startswith("."):
        number = f"0{number}"
    return _TRAILING_POINT.sub("", number)


def _with_parameter_in_parentheses(arrow_function: "Node") -> "list[Node | str]":
    parameter = field(arrow_function, "parameter")
    parts: list[Node | str] = []
    for child in arrow_function.children:
        if child == parameter:
            parts += ["(", child, ")"]
        else:
            parts.append(child)
    return parts


def _with_commas(member_list: "Node") -> "list[Node | str]":
    parts: list[Node | str] = ["{"]
    for member in children(member_list):
        parts += [member, ","]
    parts.append("}")
    return parts
