"""The base class of the languages that tree-sitter parses."""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import TYPE_CHECKING

from sayso.base.errors import ParseError
from sayso.base.treesitter import parser
from sayso.symbols.language import Language
from sayso.symbols.model import Symbol
from sayso.symbols.syntax import line_of
from sayso.symbols.tokens import tokens

if TYPE_CHECKING:
    from tree_sitter import Node

_UNPARSED = "invalid syntax, or syntax that Sayso's parser does not know"
_REPAIR_OR_REVIEW = "Repair it. If your compiler accepts it, review the file's changes yourself."


class TreeSitterLanguage(Language):
    """A language whose files are read from a tree-sitter syntax tree."""

    # Patterns of valid code that the grammar lacks and can do without. If a file does not parse, each match is
    # blanked, or where it is a group named `end`, replaced with a semicolon.
    grammar_gaps: Sequence[bytes] = ()

    def grammar(self, path: str) -> str:
        """Return the name of the grammar that parses a file."""
        return self.name

    def parse(self, source: bytes, path: str) -> "Node":
        """Return the root of a file's syntax tree, or raise `ParseError`."""
        grammar = self.grammar(path)
        root = _parse(grammar, source)
        if not root.has_error:
            return root
        error_line = line_of(_first_error(root))
        for respelt in self.respellings(source, grammar):
            root = _parse(grammar, respelt)
            if not root.has_error:
                return root
        error_line = max(error_line, line_of(_first_error(root)))
        raise ParseError(_UNPARSED, error_line, _REPAIR_OR_REVIEW)

    def respellings(self, source: bytes, grammar: str) -> Iterator[bytes]:
        """Yield what to try if a file does not parse as it is. Each has the length of the source."""
        if self.grammar_gaps:
            yield re.sub(b"|".join(self.grammar_gaps), _fill_gap, source)

    def tokens(self, source: bytes, symbol: Symbol) -> Iterable[str]:
        root = self.parse(source, symbol.path)
        return tokens(root.descendant_for_byte_range(*symbol.span))


def _parse(grammar: str, source: bytes) -> "Node":
    return parser(grammar).parse(source + b"\n").root_node


def _fill_gap(gap: re.Match[bytes]) -> bytes:
    if gap.lastgroup == "end":
        return b";"
    return b" " * len(gap[0])


def _first_error(node: "Node") -> "Node":
    """Return the innermost node around the first error."""
    while True:
        faulty = [child for child in node.children if child.has_error]
        if not faulty:
            return node
        node = faulty[0]
