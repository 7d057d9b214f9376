"""Choosing how the declarations of a language are compared."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial

from sayso.symbols.compatibility.declarations import find_breaks
from sayso.symbols.languages.protocol import Language
from sayso.symbols.model import Symbol

SymbolsByName = Mapping[tuple[str, str], Sequence[Symbol]]  # a surface, by language and dotted name
BreakFinder = Callable[[Symbol, Symbol, Sequence[tuple[Symbol, Symbol]]], list[str]]


def break_finder(language: Language, old: SymbolsByName, new: SymbolsByName) -> BreakFinder:
    """Return what compares an old declaration with a new one, given the two surfaces that they are part of."""
    if language.name == "python":
        from sayso.symbols.compatibility.python.finder import PythonBreakFinder

        return PythonBreakFinder(language, old, new)
    if language.name == "typescript":
        from sayso.symbols.languages.typescript.breaks.finder import TypeScriptBreaks

        return TypeScriptBreaks(_in_language(old, language), _in_language(new, language))
    return partial(find_breaks, language)


def _in_language(surface: SymbolsByName, language: Language) -> dict[str, Sequence[Symbol]]:
    return {name: symbols for (language_name, name), symbols in surface.items() if language_name == language.name}
