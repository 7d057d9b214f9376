"""Pins: `path#Name@digest` ties a document to a definition as someone last read it."""

import re
from hashlib import sha256
from typing import NamedTuple

from sayso.symbols import table
from sayso.symbols.inheritance import Inheritance
from sayso.symbols.limits import limited_nesting
from sayso.symbols.linking import IMPORT, MODULE, UNKNOWN, Declaration, Linker
from sayso.symbols.model import Symbol
from sayso.symbols.sources import SourceFiles, UnparsedFile

_PIN = re.compile(r"(?:\./)?(?P<path>.+\.\w+)#(?P<name>[^#@]+?)(?:@(?P<digest>\w*))?")
_DIGEST_LENGTH = 10


class Pin(NamedTuple):
    """One item of a document's `pins`."""

    path: str
    name: str
    digest: str = ""

    def __str__(self) -> str:
        if self.digest:
            return f"{self.path}#{self.name}@{self.digest}"
        return f"{self.path}#{self.name}"


def parse_pin(text: str) -> Pin | None:
    """Return the pin that a text spells, or None if it is not one of ours: other tools have pins too."""
    match = _PIN.fullmatch(text.strip().replace("\\", "/"))
    if not match:
        return None
    return Pin(path=match["path"], name=match["name"], digest=match["digest"] or "")


class DefinitionFinder:
    """Finds the definitions that pins name, and computes their digests."""

    def __init__(self, sources: SourceFiles) -> None:
        self._sources = sources
        self._inheritance_by_language: dict[str, Inheritance] = {}

    def find(self, path: str, name: str) -> list[Symbol] | UnparsedFile:
        """Return the definitions of a name in a file, including private ones and those that it only re-exports."""
        language = table.language_of(path)
        if not language:
            return UnparsedFile(path=path, line=1, reason="Sayso does not read its language", fix="Remove the pin.")
        if path not in self._sources.files:
            return []
        inheritance = self._inheritance(language)
        linker = inheritance.linker
        with limited_nesting(path):
            declarations = _look_up(inheritance, linker.language.module_key(path), name.replace("::", "."))
        for key, symbol in declarations:
            if symbol.kind == UNKNOWN and key in linker.unparsed:
                return linker.unparsed[key][0]
        return [symbol for _, symbol in declarations if symbol.kind not in (MODULE, IMPORT, UNKNOWN)]

    def digest(self, symbols: list[Symbol]) -> str:
        """Return a digest of these definitions that their formatting and comments do not affect."""
        language = table.load_language(str(table.language_of(symbols[0].path)))
        tokens: list[str] = []
        for symbol in symbols:
            with limited_nesting(symbol.path):
                tokens += language.tokens(self._sources.content(symbol.path), symbol)
        content = "\0".join(tokens).encode(errors="backslashreplace")
        return sha256(content).hexdigest()[:_DIGEST_LENGTH]

    def _inheritance(self, language: str) -> Inheritance:
        if language not in self._inheritance_by_language:
            linker = Linker(table.load_language(language, self._sources.files), self._sources)
            self._inheritance_by_language[language] = Inheritance(linker)
        return self._inheritance_by_language[language]


def _look_up(inheritance: Inheritance, key: str, name: str) -> list[Declaration]:
    """Return what a person means by a name in a module. It may be a member, wherever that is written."""
    owner_name, _, member_name = name.rpartition(".")
    members = []
    if owner_name:
        for owner in _look_up(inheritance, key, owner_name):
            all_members = inheritance.complete(owner).members
            members += [Declaration(key, member) for member in all_members if member.name == member_name]
    return members or inheritance.linker.resolve_public(key, name)
