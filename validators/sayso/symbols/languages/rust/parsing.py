"""Parsing a Rust file so that the items in its condition macros are seen."""

import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from typing import TYPE_CHECKING

from sayso.base.errors import ParseError
from sayso.symbols.model import Symbol
from sayso.symbols.syntax import children, field, raw_text, symbol_at

if TYPE_CHECKING:
    from tree_sitter import Node

WRAPPER = "wrapper"  # the kind of note that spans a macro such as `cfg_io! { ... }`

_CONDITION_MACRO = re.compile(r"cfg_(?!if\b)\w+!\s*\{")
# The grammar has no attributes in patterns. A public field starts with `pub`, so it keeps its own.
_CONDITION_OF_A_FIELD = re.compile(rb"#\[cfg\([^\]\n]{1,200}\)\](?=\s{0,200}[a-z_]\w{0,200}[:,])")
# What the grammar lacks besides, and can do without.
_RARE_SYNTAX = re.compile(
    rb"""
      (?<=\bst)r(?=!)                                       # `str!` is a macro with the name of a type
    | \bdyn(?=\ '\w{1,200}\ \+)                             # dyn 'a + Send
    | ::<[\w,\ ]{1,200}>(?=\ \{)                            # let Pair::<A, B> { left, .. }
    | \#\[(?:allow|expect)\([^\]\n]{1,200}\)\]              # before a field of a pattern
    """,
    re.VERBOSE,
)
# A public type of an `extern` block is read as a struct, and two spaces of its indentation make room for that word.
_EXTERN_TYPE = re.compile(rb"  (pub(?:\(\w{1,9}\))? )type(?= \w{1,200}(?:<[^<>;\n]{1,200}>)?;)")


def parse_unwrapped(source: bytes, parse: Callable[[bytes], "Node"]) -> tuple["Node", list[Symbol]]:
    """Return a file's tree without the macros that only put a condition on items, and a note for each of those."""
    root = _parse_around_gaps(source, parse)
    macros = list(_condition_macros(root))
    if not macros:
        return root, []
    try:
        root, inner_wrappers = parse_unwrapped(_blank_wrappers(source, macros), parse)
    except ParseError:
        return root, []
    wrappers = [symbol_at(macro, WRAPPER, raw_text(field(macro, "macro")) + "!") for macro in macros]
    return root, wrappers + inner_wrappers


def _parse_around_gaps(source: bytes, parse: Callable[[bytes], "Node"]) -> "Node":
    """Parse a file with as little of it changed as the grammar needs, because pins hash what remains."""
    with suppress(ParseError):
        return parse(source)
    source = _CONDITION_OF_A_FIELD.sub(_as_spaces, source)
    with suppress(ParseError):
        return parse(source)
    source = _RARE_SYNTAX.sub(_as_spaces, source)
    return parse(_EXTERN_TYPE.sub(rb"\1struct", source))


def _condition_macros(body: "Node | None") -> Iterator["Node"]:
    for node in children(body):
        if node.type in ("mod_item", "impl_item"):
            yield from _condition_macros(field(node, "body"))
        elif node.type == "macro_invocation" and _CONDITION_MACRO.match(raw_text(node)):
            yield node


def _as_spaces(match: re.Match[bytes]) -> bytes:
    return b" " * len(match[0])


def _blank_wrappers(source: bytes, macros: Iterable["Node"]) -> bytes:
    """Replace the name and the braces of each macro with spaces, so that every item keeps its place."""
    blanked = bytearray(source)
    for macro in macros:
        braces = macro.children[-1]
        opening = slice(macro.start_byte, braces.start_byte + 1)
        blanked[opening] = re.sub(rb"[^\n]", b" ", source[opening])
        blanked[macro.end_byte - 1] = ord(" ")
    return bytes(blanked)
