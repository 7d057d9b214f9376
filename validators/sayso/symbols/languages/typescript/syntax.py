"""Reading the names and the object literals of a TypeScript syntax tree."""

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from sayso.symbols.syntax import children, field, raw_text

if TYPE_CHECKING:
    from tree_sitter import Node

_INTERNAL_TAG = re.compile(r"(?<![\w`])@(?:internal|private)\b")


def is_tagged_internal(node: "Node") -> bool:
    """Tell whether the comment before a statement or a member says `@internal` or `@private`."""
    previous = node.prev_sibling
    while previous and previous.type == "decorator":
        previous = previous.prev_sibling
    if not previous or previous.type != "comment":
        return False
    before_comment = previous.prev_sibling
    ends_another_line = before_comment and before_comment.end_point[0] == previous.start_point[0] < node.start_point[0]
    return not ends_another_line and bool(_INTERNAL_TAG.search(raw_text(previous)))


def unquoted(node: "Node | None") -> str:
    """Return a name, which may be written as a string."""
    return raw_text(node).strip("'\"")


def properties(object_literal: "Node") -> Iterator[tuple[str, "Node"]]:
    """Yield the name and the value of each property. A method or a shorthand is its own value."""
    for item in children(object_literal, "pair", "method_definition", "shorthand_property_identifier"):
        key = field(item, "key") or field(item, "name") or item
        yield unquoted(key), field(item, "value") or item
