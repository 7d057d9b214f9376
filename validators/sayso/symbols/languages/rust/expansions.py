"""What the macros of a crate may make, judged by the words that they mention."""

from collections import defaultdict
from collections.abc import Collection
from typing import NamedTuple

from sayso.symbols.languages.rust.crate import Crates
from sayso.symbols.languages.rust.facts import ANYTHING
from sayso.symbols.languages.rust.macros import DEFINITION, INVOCATION

# These make nothing that is not written in their arguments.
_KNOWN_MACROS = ("cfg_if", "compile_error", "thread_local", "lazy_static", "pin_project", "doctest")


class _Expansion(NamedTuple):
    key: str
    owner: str  # the type in whose `impl` block it stands
    words: set[str]  # of the invocation, and of the definitions that it leads to
    is_foreign: bool  # it is defined elsewhere, or builds names, so it may make anything


class Expansions:
    """The invocations of macros that stand in the place of items."""

    def __init__(self, crates: Crates) -> None:
        self._definitions: dict[str, set[str]] = defaultdict(set)
        for _, definition in crates.notes(DEFINITION):
            self._definitions[definition.name].update(definition.bases)
        self._by_word: dict[str, list[_Expansion]] = defaultdict(list)
        self._including_modules = set()
        for key, invocation in crates.notes(INVOCATION):
            if invocation.name == "include":
                self._including_modules.add(key)
            if invocation.name in _KNOWN_MACROS:
                continue
            words = self._with_definitions({invocation.name, invocation.type, *invocation.bases})
            is_foreign = invocation.name not in self._definitions or "paste" in words
            expansion = _Expansion(key=key, owner=invocation.type, words=words, is_foreign=is_foreign)
            for word in words:
                self._by_word[word].append(expansion)

    def _with_definitions(self, words: set[str]) -> set[str]:
        pending = list(words & self._definitions.keys())
        while pending:
            new_words = self._definitions[pending.pop()] - words
            words |= new_words
            pending += new_words & self._definitions.keys()
        return words

    def may_declare(self, name: str, keys: Collection[str]) -> bool:
        """Tell whether a macro in one of these modules may declare a public name."""
        if not self._including_modules.isdisjoint(keys):
            return True
        candidates = (found for found in self._by_word[name] if found.key in keys and not found.owner)
        return any(found.is_foreign or "pub" in found.words or "vis" in found.words for found in candidates)

    def may_attach(self, owner: str, member: str) -> bool:
        """Tell whether a macro may give a type this member."""
        candidates = self._by_word[owner]
        if member.isupper():  # no macro makes up the name of a constant
            return any(member in found.words for found in candidates)
        return any(member in found.words or found.is_foreign for found in candidates)

    def traits_for(self, name: str) -> list[str]:
        """Return the capitalised words of the macros that may implement a trait for a type, or implement a trait."""
        words = set()
        for found in self._by_word[name]:
            if found.is_foreign:
                return [ANYTHING]
            if "impl" in found.words or "derive" in found.words:
                words |= {word for word in found.words if word[:1].isupper()}
        return sorted(words)
