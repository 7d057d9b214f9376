"""What can be told of a Rust macro without expanding it."""

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from sayso.base.treesitter import parser
from sayso.symbols.languages.rust.conditions import all_of
from sayso.symbols.languages.rust.facts import NON_EXHAUSTIVE
from sayso.symbols.languages.rust.items import Item
from sayso.symbols.languages.rust.spelling import arguments, short_name
from sayso.symbols.linking import IMPORT
from sayso.symbols.model import Symbol
from sayso.symbols.syntax import children, field, first_child, name_of, raw_text, symbol_at
from sayso.symbols.tokens import text, tokens

if TYPE_CHECKING:
    from tree_sitter import Node

# The kinds of note.
DEFINITION = "macro definition"
INVOCATION = "macro invocation"

_ITEM_KEYWORDS = ("struct", "enum", "union", "trait", "type", "fn", "const", "static")
_MODIFIERS = ("unsafe", "async", "extern", "mut", "ref")
_WORD = re.compile(r"[A-Za-z_]\w*")


def invocation_in(node: "Node") -> "Node | None":
    """Return the invocation of a macro that stands in the place of an item, if this is one."""
    if node.type == "expression_statement":
        return first_child(node, "macro_invocation")
    return node if node.type == "macro_invocation" else None


def macro_note(node: "Node", owner: str = "") -> Symbol:
    """Return a definition or an invocation with its words as its bases. `owner` is the type whose body has it."""
    words = sorted({token for token in tokens(node) if _WORD.fullmatch(token)})
    if node.type == "macro_definition":
        return symbol_at(node, DEFINITION, name_of(node), bases=words)
    return symbol_at(node, INVOCATION, short_name(text(field(node, "macro"))), bases=words, type=owner)


def wrapped_bodies(invocation: "Node", source: bytes) -> Iterator[Item]:
    """Yield each body of plain items that a macro is given, with the condition that `cfg_if!` puts on it."""
    tree = first_child(invocation, "token_tree")
    if not tree:
        return
    if short_name(text(field(invocation, "macro"))) == "cfg_if":
        branches = list(_branches(tree))
    else:
        branches = [(tree, "")]
    for branch, condition in branches:
        body = _parse_inside(branch, source)
        if body:
            yield Item(body, [f"cfg({condition})"])


def _branches(cfg_if: "Node") -> Iterator[tuple["Node", str]]:
    ruled_out: list[str] = []
    condition = ""
    for tree in children(cfg_if, "token_tree"):
        if raw_text(tree.child(0)) == "[":
            condition = all_of(arguments(text(tree)[1:]))
            continue
        yield tree, all_of([condition, *ruled_out])
        ruled_out.append(f"not({condition})")
        condition = ""


def _parse_inside(tree: "Node", source: bytes) -> "Node | None":
    """Return what stands between a pair of brackets as items, each at its place in the file."""
    from tree_sitter import Parser, Range

    opening = tree.children[0]
    closing = tree.children[-1]
    if opening.end_byte >= closing.start_byte:
        return None
    inside = Range(opening.end_point, closing.start_point, opening.end_byte, closing.start_byte)
    root = Parser(parser("rust").language, included_ranges=[inside]).parse(source).root_node
    has_items = any(node.type.endswith(("_item", "_declaration", "_invocation")) for node in children(root))
    return root if has_items and not root.has_error else None


def members_made_by(item: Item) -> list[Symbol]:
    """Return a stand-in for each public item that the arguments of a macro spell out, as in `pub struct Flags`."""
    invocation = invocation_in(item.node)
    tree = first_child(invocation, "token_tree")
    if not tree:
        return []
    if short_name(text(field(invocation, "macro"))) == "bitflags":
        return [item.mark(flags) for flags in _flag_types(tree)]
    stand_ins = []
    announced: list[str] = []  # the keywords since the last `pub`
    is_hidden = False
    for token in tree.children:
        word = "" if token.type == "token_tree" else raw_text(token)
        if word == "pub":
            announced = [word]
        elif announced and (word in _ITEM_KEYWORDS + _MODIFIERS or word.startswith('"')):
            announced.append(word)
        elif len(announced) > 1 and _WORD.fullmatch(word):
            if not is_hidden:
                stand_ins.append(item.mark(symbol_at(token, IMPORT, word)))
            announced = []
            is_hidden = False
        else:
            announced = []
            is_hidden = is_hidden or (token.child_count == 4 and text(token) == "[doc(hidden)]")
    return stand_ins


def _flag_types(tree: "Node") -> Iterator[Symbol]:
    """Yield each public struct of `bitflags!`, with its constants."""
    names = _named_after(tree, "struct")
    bodies = [body for body in children(tree, "token_tree") if raw_text(body.child(0)) == "{"]
    public = _named_after(tree, "pub", "struct")
    for name, body in zip(names, bodies, strict=False):
        if name in public:
            flags = [flag for flag in _named_after(body, "const") if raw_text(flag) != "_"]
            members = [symbol_at(flag, "constant", raw_text(flag), type="Self") for flag in flags]
            yield symbol_at(name, "class", raw_text(name), members=members, traits=[NON_EXHAUSTIVE])


def _named_after(tree: "Node", *keywords: str) -> "list[Node]":
    parts = [part for part in tree.children if not part.type.endswith("comment")]
    count = len(keywords)
    return [
        part
        for index, part in enumerate(parts[count:])
        if tuple(earlier.type for earlier in parts[index : index + count]) == keywords
    ]
