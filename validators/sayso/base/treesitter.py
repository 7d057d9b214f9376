"""Tree-sitter's parsers, which come with the extra `code`."""

from functools import cache
from importlib import import_module
from typing import TYPE_CHECKING

from sayso.base.errors import MissingExtra

if TYPE_CHECKING:
    from tree_sitter import Parser


@cache
def parser(grammar: str) -> "Parser":
    """Return the parser for a grammar, which is named `language` or `language.variant`."""
    language, _, variant = grammar.partition(".")
    loader_name = f"language_{variant}" if variant else "language"
    try:
        import tree_sitter

        grammar_module = import_module(f"tree_sitter_{language}")
    except ImportError as error:
        raise MissingExtra("code") from error
    load_grammar = getattr(grammar_module, loader_name)
    return tree_sitter.Parser(tree_sitter.Language(load_grammar()))
