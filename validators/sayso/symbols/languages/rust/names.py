"""What the names in a Rust signature stand for, where their spelling does not say."""

from collections import Counter
from collections.abc import Collection, Iterable

from sayso.symbols.languages.rust.crate import Crates
from sayso.symbols.languages.rust.facts import AMBIGUOUS_NAMES, UNNAMEABLE
from sayso.symbols.languages.rust.spelling import PATH, head, integer
from sayso.symbols.linking import IMPORT, Declaration
from sayso.symbols.model import Position, Symbol, parse_parameters

_KINDS_OF_TYPE = ("class", "enum", "interface")


class Names:
    """Explains aliases, renaming imports, constants, and names that several types share."""

    def __init__(self, crates: Crates, symbols: Iterable[Symbol], wanted: Collection[str]) -> None:
        self._crates = crates
        types = [symbol for symbol in symbols if symbol.kind in _KINDS_OF_TYPE]
        counts = Counter(symbol.name for symbol in types)
        self._shared_names = {name for name, count in counts.items() if count > 1} | set(AMBIGUOUS_NAMES)
        self._wanted = wanted
        self.former_names: dict[Position, list[str]] = {}  # of each renamed type that an alias keeps

    def meanings(self, texts: Iterable[tuple[str, str]], parameters: Collection[str]) -> list[str]:
        """Return `Name = text` for the names in some texts, each of which follows the key of its module."""
        meanings: dict[str, str] = {}
        pending = list(texts)
        while pending:
            key, text = pending.pop()
            for path in PATH.findall(text):
                if path in meanings or path in parameters or path.islower():
                    continue
                meanings[path] = ""
                declarations = self._crates.resolve(key, path)
                if len(declarations) != 1:  # which of several it is depends on the build
                    continue
                meanings[path] = self._meaning(path, declarations[0])
                home, symbol = declarations[0]
                if symbol.kind == "type":
                    pending.append((home, symbol.value))
        return sorted(meaning for meaning in meanings.values() if meaning)

    def _meaning(self, path: str, declaration: Declaration) -> str:
        symbol = declaration.symbol
        written = path.rpartition("::")[2]
        if symbol.kind == "type" and symbol.value:
            parameters = [parameter for parameter in parse_parameters(symbol.generics) if "::" not in parameter.name]
            header = ", ".join(f"{name}={default}".rstrip("=") for name, _, default in parameters)
            return f"{path}<{header}> = {symbol.value}"
        if symbol.kind == "constant" and integer(symbol.value) is not None:
            return f"{path} = {integer(symbol.value)}"
        if symbol.kind == IMPORT and symbol.value and (symbol.name != written or written in AMBIGUOUS_NAMES):
            return f"{path} = {symbol.value.replace('.', '::')}"
        if symbol.kind not in _KINDS_OF_TYPE:
            return ""
        names = self._public_names(symbol)
        name = names[0].rpartition(".")[2] if names else symbol.name
        if name in self._shared_names and names:
            modules = sorted({public.split(".")[-2] for public in names})
            return f"{path} = own|{'|'.join(modules)}::{name}"
        if not names and symbol.generics and symbol.kind != "interface":
            return f"{path} = {UNNAMEABLE}{name}"
        return f"{path} = {name}" if name != written else ""

    def _public_names(self, symbol: Symbol) -> list[str]:
        """Return the names of a type, with those that it had before first."""
        names = self.former_names.get(symbol.position, []) + self._crates.public_names.get(symbol.position, [])
        return sorted(names, key=lambda name: name not in self._wanted)

    def renamed_target(self, key: str, alias: Symbol) -> Symbol | None:
        """Return the type that an alias stands for, if that type is new under its own name."""
        target = self._crates.local(key, head(alias.value))
        if not target or target.symbol.kind not in _KINDS_OF_TYPE:
            return None
        names = self._crates.public_names.get(target.symbol.position, [])
        if not names or any(name in self._wanted for name in names):
            return None
        return target.symbol
