"""Tree-sitter's parsers, which come with the extra `code`."""

from functools import cache
from importlib import import_module
from typing import TYPE_CHECKING

from sayso.base.errors import MissingExtra

if TYPE_CHECKING:
    from tree_sitter import Parser


@cache
def parser(grammar: str) -> "Parser":
    """`grammar` is a language, or `language.variant`."""
    name, _, variant = grammar.partition(".")
    try:
        import tree_sitter

        compiled = getattr(import_module(f"tree_sitter_{name}"), f"language_{variant}" if variant else "language")()
    except ImportError as error:
        raise MissingExtra("code") from error
    return tree_sitter.Parser(tree_sitter.Language(compiled))
