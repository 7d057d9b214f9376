"""The code that a spec applies to, by the names that a spec may give it."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence

from sayso.base.globs import Globs
from sayso.base.paths import parent
from sayso.symbols import signatures
from sayso.symbols import surface as symbols
from sayso.symbols.languages import table as languages
from sayso.symbols.model import FROM_FIELDS, IMPLICIT
from sayso.symbols.sources import Sources
from sayso.symbols.surface import Entry

CONSTRUCTORS = ("__init__", "constructor")


class Specified:
    def __init__(self, sources: Sources, globs: Sequence[str]) -> None:
        chosen = Globs(globs)
        files = [path for path in sources.files if chosen.match(path)]
        self.surface = symbols.surface(sources, symbols.scope_of(files, [*map(_fixed_part, chosen.patterns), ""]))
        self._by_name: dict[str, list[Entry]] = defaultdict(list)
        self._by_ending: dict[str, list[Entry]] = defaultdict(list)
        for entry in self.surface.entries:
            for name in entry.names:
                self._by_name[name].append(entry)
            for ending in {ending for name in entry.names for ending in _endings(name)}:
                self._by_ending[ending].append(entry)

    def named(self, written: str) -> list[Entry]:
        """A bare name means something of a module before it means a member."""
        found = self._by_ending.get(written, [])
        return [entry for entry in found if not self.owner(entry)] or found

    def owner(self, entry: Entry) -> Entry | None:
        return next(iter(self._by_name.get(entry.names[0].rpartition(".")[0], ())), None)

    def is_constructor(self, entry: Entry) -> bool:
        return entry.symbol.name in CONSTRUCTORS and bool(self.owner(entry))

    def constructors(self, entry: Entry) -> list[Entry]:
        return [found for name in CONSTRUCTORS for found in self._by_name.get(f"{entry.names[0]}.{name}", ())]

    def short_name(self, entry: Entry) -> str:
        """The shortest that means nothing else, and that includes its type."""
        names = (name for name in _endings(entry.names[0]) if "." in name or not self.owner(entry))
        is_clear = (name for name in names if all(other.names == entry.names for other in self.named(name)))
        return next(is_clear, entry.names[0])

    def written(self, entry: Entry) -> str:
        language, symbol = languages.load(entry.language), entry.symbol
        if symbol.name in CONSTRUCTORS and (owner := self.owner(entry)):
            return signatures.signature(language, symbol, self.short_name(owner))
        name = self.short_name(entry)
        return (
            f"{name}: {symbol.type}"
            if symbol.parameters is None and symbol.type
            else signatures.signature(language, symbol, name)
        )

    @property
    def worth_stating(self) -> Iterator[Entry]:
        """Operators, nameless members and constructors that nobody wrote go without saying."""
        for entry in self.surface.entries:
            name, is_member = entry.symbol.name, bool(self.owner(entry))
            is_implied = not {IMPLICIT, FROM_FIELDS}.isdisjoint(entry.symbol.traits) or name.startswith(("*", "(", "["))
            is_implied |= name in CONSTRUCTORS and not entry.symbol.parameters
            if not is_implied and not (is_member and name.startswith("__") and name not in CONSTRUCTORS):
                yield entry


def _endings(name: str) -> list[str]:
    """The shortest first."""
    return [name[mark.end() :] for mark in reversed([*re.finditer(r"^|[./]", name)])]


def _fixed_part(glob: str) -> str:
    fixed = re.split(r"[*?\[]", glob, maxsplit=1)[0].lstrip("/")
    return fixed.rstrip("/") if len(fixed) == len(glob.lstrip("/")) else parent(fixed)
