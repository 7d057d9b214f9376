"""The code that a spec applies to, by the names that a spec may give it."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence

from sayso.base.globs import Globs
from sayso.base.paths import parent
from sayso.symbols import table
from sayso.symbols.model import FROM_FIELDS, IMPLICIT, SurfaceEntry
from sayso.symbols.signatures import format_signature
from sayso.symbols.sources import SourceFiles
from sayso.symbols.surface import read_surface, scope_of

CONSTRUCTORS = ("__init__", "constructor")

_NAME_PART_START = re.compile(r"^|[./]")
_GLOB_WILDCARD = re.compile(r"[*?\[]")


class SpecifiedCode:
    """The public surface of the files that a spec's `applies_to` matches."""

    def __init__(self, sources: SourceFiles, globs: Sequence[str]) -> None:
        matcher = Globs(globs)
        files = [path for path in sources.files if matcher.match(path)]
        roots = [_fixed_prefix(pattern) for pattern in matcher.patterns]
        self.surface = read_surface(sources, scope_of(files, [*roots, ""]), use_manifests=False)

        self._by_name: dict[str, list[SurfaceEntry]] = defaultdict(list)
        self._by_ending: dict[str, list[SurfaceEntry]] = defaultdict(list)
        self._meant: dict[str, list[SurfaceEntry]] = {}
        for entry in self.surface.entries:
            endings = set()
            for name in entry.names:
                self._by_name[name].append(entry)
                endings.update(_endings(name))
            for ending in endings:
                self._by_ending[ending].append(entry)

    def entries_named(self, written: str) -> list[SurfaceEntry]:
        """Return the entries that a name in a spec may mean. Something of a module goes before a member."""
        if written not in self._meant:
            entries = self._by_ending.get(written, [])
            top_level = [entry for entry in entries if not self.owner(entry)]
            self._meant[written] = top_level or entries
        return self._meant[written]

    def owner(self, entry: SurfaceEntry) -> SurfaceEntry | None:
        """Return the type that an entry is a member of, if it is a member."""
        owner_name = entry.names[0].rpartition(".")[0]
        owners = self._by_name.get(owner_name)
        return owners[0] if owners else None

    def is_constructor(self, entry: SurfaceEntry) -> bool:
        return entry.symbol.name in CONSTRUCTORS and self.owner(entry) is not None

    def constructors(self, entry: SurfaceEntry) -> list[SurfaceEntry]:
        """Return the constructors of a type."""
        constructors = []
        for name in CONSTRUCTORS:
            constructors += self._by_name.get(f"{entry.names[0]}.{name}", [])
        return constructors

    def short_name(self, entry: SurfaceEntry) -> str:
        """Return the shortest name that means nothing else. That of a member includes its type."""
        full_name = entry.names[0]
        is_member = self.owner(entry) is not None
        for name in _endings(full_name):
            if is_member and "." not in name:
                continue
            if all(other.names == entry.names for other in self.entries_named(name)):
                return name
        return full_name

    def signature_of(self, entry: SurfaceEntry) -> str:
        """Return an entry's signature as a spec would state it."""
        language = table.load_language(entry.language)
        symbol = entry.symbol
        owner = self.owner(entry)
        if owner and symbol.name in CONSTRUCTORS:
            return format_signature(language, symbol, self.short_name(owner))
        name = self.short_name(entry)
        if symbol.parameters is None and symbol.type:
            return f"{name}: {symbol.type}"
        return format_signature(language, symbol, name)

    @property
    def worth_stating(self) -> Iterator[SurfaceEntry]:
        """Yield the entries that a spec has to list."""
        for entry in self.surface.entries:
            if not self._goes_without_saying(entry):
                yield entry

    def _goes_without_saying(self, entry: SurfaceEntry) -> bool:
        """Tell whether an entry is an operator, a nameless member, or a constructor that is implied or empty."""
        symbol = entry.symbol
        if IMPLICIT in symbol.traits or FROM_FIELDS in symbol.traits:
            return True
        if symbol.name.startswith(("*", "(", "[")):
            return True
        if symbol.name in CONSTRUCTORS:
            return not symbol.parameters
        return symbol.name.startswith("__") and self.owner(entry) is not None


def _endings(name: str) -> list[str]:
    """Return `c`, `b.c` and `a/b.c` for `a/b.c`."""
    longest_first = [name[match.end() :] for match in _NAME_PART_START.finditer(name)]
    return longest_first[::-1]


def _fixed_prefix(glob: str) -> str:
    """Return the path that a glob names, or if it has a wildcard, the folder before that."""
    glob = glob.lstrip("/")
    wildcard = _GLOB_WILDCARD.search(glob)
    if not wildcard:
        return glob.rstrip("/")
    return parent(glob[: wildcard.start()])
