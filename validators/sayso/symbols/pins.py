"""Pins: `path#Name@digest` ties a document to a definition as someone last read it."""

import re
from hashlib import sha256
from typing import NamedTuple

from sayso.symbols.languages import table as languages
from sayso.symbols.linking import IMPORT, MODULE, UNKNOWN, Linker
from sayso.symbols.model import Symbol
from sayso.symbols.sources import Sources, Unparsed

_PIN = re.compile(r"(?:\./)?(.+\.\w+)#([^#@]+?)(?:@(\w*))?")


class Pin(NamedTuple):
    path: str
    name: str
    digest: str = ""

    def __str__(self) -> str:
        return f"{self.path}#{self.name}" + f"@{self.digest}" * bool(self.digest)


def parse(text: str) -> Pin | None:
    """Other tools have pins too."""
    found = _PIN.fullmatch(text.strip().replace("\\", "/"))
    return Pin(found[1], found[2], found[3] or "") if found else None


class Definitions:
    def __init__(self, sources: Sources) -> None:
        self._sources = sources
        self._linkers: dict[str, Linker] = {}

    def find(self, path: str, name: str) -> list[Symbol] | Unparsed:
        """Private ones too, and those that the file only passes on."""
        if not (language := languages.language_of(path)):
            return Unparsed(path, 1, "Sayso does not read its language", "Remove the pin.")
        if path not in self._sources.files:
            return []
        if language not in self._linkers:
            self._linkers[language] = Linker(languages.load(language, self._sources.files), self._sources)
        linker = self._linkers[language]
        found = linker.lookup(linker.language.key(path), name.replace("::", "."))
        unknown = [one.key for one in found if one.symbol.kind == UNKNOWN and one.key in linker.unparsed]
        return (
            linker.unparsed[unknown[0]][0]
            if unknown
            else [one.symbol for one in found if one.symbol.kind not in (MODULE, IMPORT, UNKNOWN)]
        )

    def digest(self, symbols: list[Symbol]) -> str:
        language = languages.load(str(languages.language_of(symbols[0].path)))
        tokens = (token for symbol in symbols for token in language.tokens(self._sources.content(symbol.path), symbol))
        return sha256("\0".join(tokens).encode(errors="backslashreplace")).hexdigest()[:10]
