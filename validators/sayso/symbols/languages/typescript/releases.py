"""The constants that hold the number of a package's release, and so change with every one."""

import re
from collections.abc import Iterable

from sayso.symbols.model import Symbol

_VERSION_NAME = re.compile(r"(?i:(?:\w*_)?version)|[a-z]+Version")
# The package's own version. That of a protocol or a format is a promise.
_OWN_VERSION = re.compile(r"(?:package|pkg|lib|sdk)?_?version(?:_?info)?", re.IGNORECASE)
_PART = re.compile(r"major|minor|patch|micro|build|revision|pre(?:_?release)?", re.IGNORECASE)
_PART_ON_ITS_OWN = re.compile(r"version_?(?:major|minor|patch)|(?:major|minor|patch)_?version", re.IGNORECASE)
_RELEASE_TEXT = re.compile(r'"v?\d+\.\d+\.\d')
_RELEASE_TUPLE = re.compile(r"\[\d+, \d+, \d+")


def describes_the_release(symbol: Symbol, owner: Symbol | None) -> bool:
    """Tell whether a constant holds the number of the release, or a part of it."""
    if _VERSION_NAME.fullmatch(symbol.name) and _RELEASE_TEXT.match(symbol.value):
        return True
    if owner and owner.kind != "enum" and _OWN_VERSION.fullmatch(owner.name):
        return bool(_PART.fullmatch(symbol.name) or _RELEASE_TEXT.match(symbol.value))
    if _OWN_VERSION.fullmatch(symbol.name):
        return bool(_RELEASE_TUPLE.match(symbol.value))
    return bool(_PART_ON_ITS_OWN.fullmatch(symbol.name))


def without_release(symbol: Symbol, owner: Symbol | None = None) -> Symbol:
    """Return a constant without the number of the release, for `typeof version` to stand for."""
    if describes_the_release(symbol, owner):
        return symbol._replace(value="")
    return symbol._replace(members=[without_release(member, symbol) for member in symbol.members])


def release_texts(symbols: Iterable[Symbol]) -> list[str]:
    """Return the values of the constants that hold the number of the release as a string."""
    return [each.value for each in symbols if _RELEASE_TEXT.match(each.value) and describes_the_release(each, None)]


def without_typeof_release(symbol: Symbol, releases: Iterable[str]) -> Symbol:
    """Return a symbol with `string` for `typeof VERSION`, where the reader of its file has put in the number."""
    for release in releases:
        symbol = _respelt(symbol, f"typeof {release}", "string")
    return symbol


def _respelt(symbol: Symbol, old: str, new: str) -> Symbol:
    def respell(texts: Iterable[str]) -> list[str]:
        return [text.replace(old, new) for text in texts]

    return symbol._replace(
        type=symbol.type.replace(old, new),
        value=symbol.value.replace(old, new),
        parameters=symbol.parameters and respell(symbol.parameters),
        generics=respell(symbol.generics),
        meanings=respell(symbol.meanings),
    )
