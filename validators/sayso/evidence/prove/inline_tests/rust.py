"""The items of a Rust file that exist only for tests, and the doc comments in which doctests live."""

import re
from typing import TYPE_CHECKING

from sayso.base import treesitter
from sayso.evidence.prove.inline_tests.places import Places, Scope, Span

if TYPE_CHECKING:
    from tree_sitter import Node

_TEST_ATTRIBUTE = re.compile(r"#\[(?:cfg\((?:all\((?:[^()]*,)?)?test[,)]|(?:\w+::)*(?:test|rstest|test_case)[\](])")
_COMMENTS = ("line_comment", "block_comment")
_SCOPES = ("mod_item", "impl_item", "trait_item")


def find_places(source: bytes) -> Places:
    places = Places(scope_ends={(): len(source)})
    root = treesitter.parser("rust").parse(source).root_node
    _add_scope(places, root, scope=(), start=0)
    return places


def _add_scope(places: Places, body: "Node", scope: Scope, start: int) -> None:
    inner_comments = [node for node in body.named_children if _text(node).startswith(("//!", "/*!"))]
    places.documentation[(*scope, "//!")] = _span_of(inner_comments, otherwise=start)
    preamble: list[Node] = []
    for node in body.named_children:
        if node.type == "attribute_item" or _text(node).startswith(("///", "/**")):
            preamble.append(node)
        elif node.type not in (*_COMMENTS, "inner_attribute_item"):
            _add_item(places, node, preamble, scope)
            preamble = []


def _add_item(places: Places, item: "Node", preamble: list["Node"], scope: Scope) -> None:
    start = [*preamble, item][0].start_byte
    name = (*scope, _name_of(item))
    if any(_TEST_ATTRIBUTE.match(_text(node).replace(" ", "")) for node in preamble):
        while name in places.tests:
            name = (*scope, f"{name[-1]} again")
        places.tests[name] = Span(start, item.end_byte)
        return
    comments = [node for node in preamble if node.type in _COMMENTS]
    places.documentation[name] = _span_of(comments, otherwise=start)
    body = item.child_by_field_name("body")
    if body and item.type in _SCOPES:
        places.scope_ends[name] = body.end_byte - 1
        _add_scope(places, body, scope=name, start=body.start_byte + 1)


def _name_of(item: "Node") -> str:
    """Return what tells an item from its neighbours, and stays the same when its body changes."""
    parts = [item.child_by_field_name(field) for field in ("name", "trait")]
    if item.type == "impl_item":
        parts.append(item.child_by_field_name("type"))
    names = [_text(part) for part in parts if part]
    return " ".join([item.type, *names])


def _span_of(nodes: list["Node"], otherwise: int) -> Span:
    if not nodes:
        return Span(otherwise, otherwise)
    return Span(nodes[0].start_byte, nodes[-1].end_byte)


def _text(node: "Node") -> str:
    return (node.text or b"").decode(errors="replace")
