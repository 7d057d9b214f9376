"""Reading a constant expression of Go or Java as steps in postfix order, which can be cached and worked out later."""

import json
import re
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from sayso.symbols.syntax import children, field, first_child, raw_text
from sayso.symbols.tokens import text

if TYPE_CHECKING:
    from tree_sitter import Node

Step = tuple[str, Any]  # `literal`, `name`, `unary`, `binary`, `convert` or `opaque`, and what goes with it

_NAME_NODES = ("identifier", "selector_expression", "field_access")
_CHARACTER_NODES = ("rune_literal", "character_literal")
_STRING_NODES = ("interpreted_string_literal", "string_literal")
_INTEGER_NODES = ("int_literal", *(f"{base}_integer_literal" for base in ("decimal", "hex", "octal", "binary")))
_FLOAT_NODES = ("float_literal", "decimal_floating_point_literal")
_ESCAPE = re.compile(r"\\(?:[xu](?P<hex>(?<=x)[0-9a-fA-F]{2}|[0-9a-fA-F]{4})|(?P<octal>[0-7]{1,3})|(?P<letter>.))")
_ESCAPED_LETTERS = {"a": "\a", "b": "\b", "f": "\f", "n": "\n", "r": "\r", "s": " ", "t": "\t", "v": "\v"}
_MAX_NUMBER_LENGTH = 200


def read_expression(root: "Node", spell: Callable[["Node | None"], str], iota: int = 0) -> str:
    """Return an expression's steps as JSON. `spell` writes the names of constants and types."""
    backwards: list[Step] = []
    pending: list[Node | None] = [root]
    while pending:
        node = pending.pop()
        if node is None:
            backwards.append(("opaque", ""))
        elif node.type == "parenthesized_expression":
            pending.append(first_child(node))
        elif node.type == "binary_expression":
            backwards.append(("binary", raw_text(field(node, "operator"))))
            pending += [field(node, "left"), field(node, "right")]
        elif node.type == "unary_expression":
            backwards.append(("unary", raw_text(field(node, "operator"))))
            pending.append(field(node, "operand"))
        elif node.type == "cast_expression":
            backwards.append(("convert", spell(field(node, "type"))))
            pending.append(field(node, "value"))
        elif node.type == "call_expression" and len(children(field(node, "arguments"))) == 1:
            backwards.append(("convert", spell(field(node, "function"))))
            pending.append(first_child(field(node, "arguments")))
        elif node.type == "iota":
            backwards.append(("literal", iota))
        elif node.type in _NAME_NODES:
            backwards.append(("name", spell(node)))
        else:
            backwards.append(_leaf(node))
    return json.dumps(backwards[::-1])


def _leaf(node: "Node") -> Step:
    written = raw_text(node)
    if node.type in ("true", "false"):
        return "literal", node.type == "true"
    if node.type == "raw_string_literal":
        return "literal", written[1:-1]
    if node.type in _STRING_NODES and not written.startswith('"""'):
        return "literal", _unescaped(written[1:-1])
    if node.type in _CHARACTER_NODES and len(_unescaped(written[1:-1])) == 1:
        return "literal", ord(_unescaped(written[1:-1]))
    number = _number(node.type, written.replace("_", "").lower())
    if number is not None:
        return "literal", number
    if written.startswith('"""'):  # the indentation of a text block is no part of it
        return "literal", "\n".join(line.strip() for line in _unescaped(written[3:-3]).split("\n")[1:])
    return "opaque", text(node)


def _number(node_type: str, digits: str) -> int | float | None:
    if len(digits) > _MAX_NUMBER_LENGTH:
        return None
    try:
        if node_type in _INTEGER_NODES:
            return int(re.sub(r"^0(?=\d)", "0o", digits.removesuffix("l")), base=0)
        if node_type in _FLOAT_NODES:
            return float(digits.rstrip("fd"))
    except ValueError:
        return None
    return None


def _unescaped(content: str) -> str:
    def replace(escape: re.Match[str]) -> str:
        if escape["hex"]:
            return chr(int(escape["hex"], base=16))
        if escape["octal"]:
            return chr(int(escape["octal"], base=8))
        return _ESCAPED_LETTERS.get(escape["letter"], escape["letter"])

    return _ESCAPE.sub(replace, content)
