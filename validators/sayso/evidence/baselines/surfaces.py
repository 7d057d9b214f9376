"""Compare two public surfaces, name by name."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cached_property

from sayso.evidence.baselines.changes import BaselineChange, ChangeKind, unknown_change
from sayso.symbols import table
from sayso.symbols.compatibility.faults import doubt, is_doubt
from sayso.symbols.compatibility.finder import SymbolsByName, load_finder
from sayso.symbols.linking import IMPORT
from sayso.symbols.model import IMPLICIT, REQUIRED, Parameter, SurfaceEntry, Symbol
from sayso.symbols.signatures import describe_symbol
from sayso.symbols.specified import CONSTRUCTORS
from sayso.symbols.surface import Surface

QualifiedName = tuple[str, str]  # a language and a dotted name

GONE = "it is gone, or no longer public"

_WILDCARD_IMPORT = ".* from "  # in the name of an entry that passes on all the names of unseen code
_PARAMETER_SEPARATORS = ("*", "/")


def symbols_by_name(entries: Sequence[SurfaceEntry]) -> dict[QualifiedName, list[Symbol]]:
    """Return the declarations that each name leads to. There are several where a function has overloads."""
    symbols = defaultdict(list)
    for entry in entries:
        for name in entry.names:
            symbols[entry.language, name].append(entry.symbol)
    return dict(symbols)


def compare(old: Sequence[SurfaceEntry], new: Surface) -> list[BaselineChange]:
    """Return what is broken, unknown or added in the new surface."""
    comparison = _SurfaceComparison(old, new)
    changes = [
        unknown_change(file.path, f"{file.reason}. {file.fix}", path=file.path, line=file.line) for file in new.unparsed
    ]
    for entry in old:
        changes += _judge_entry(entry, comparison.judge_old)
    for entry in new.entries:
        changes += _judge_entry(entry, comparison.judge_new)
    return list(dict.fromkeys(changes))


def _judge_entry(
    entry: SurfaceEntry, judge: Callable[[QualifiedName, Symbol], BaselineChange | None]
) -> list[BaselineChange]:
    """Judge a declaration under each of its names. Of the names that fare alike, only the first is reported."""
    changes: list[BaselineChange] = []
    for name in entry.names:
        change = judge((entry.language, name), entry.symbol)
        if change:
            changes.append(change)
    if len(changes) <= 1:
        return changes
    # Going backwards, the first name overwrites the others and keeps the place of the last.
    by_outcome = {(change.kind, change.why, change.after): change for change in reversed(changes)}
    return list(reversed(by_outcome.values()))


class _SurfaceComparison:
    """Judges the declarations of two surfaces. Every old one must be judged before any new one."""

    def __init__(self, old: Sequence[SurfaceEntry], new: Surface) -> None:
        self._old = symbols_by_name(old)
        self._new = symbols_by_name(new.entries)
        self._unreadable_names = new.unreadable_names
        self._unparsed_paths = {file.path for file in new.unparsed}
        self._finders = {
            language: load_finder(language, _in_language(self._old, language), _in_language(self._new, language))
            for language in {entry.language for entry in old}
        }
        # Ranking overloads asks about each pair many times. A pair goes by the `id()` of its symbols and their owners.
        self._known_faults: dict[tuple[int, ...], list[str]] = {}
        # These hold new declarations, each by its name and its `id()`.
        self._unchanged: set[tuple[QualifiedName, int]] = set()
        self._successors: set[tuple[QualifiedName, int]] = set()  # they stand for an old one, and differ from it

    def judge_old(self, key: QualifiedName, old: Symbol) -> BaselineChange | None:
        """Return how an old declaration is lost or broken, if it is."""
        if key not in self._new:
            return self._judge_missing(key, old)
        identical = [new for new in self._new[key] if _signature(new) == _signature(old)]
        if identical:
            self._unchanged.update((key, id(new)) for new in identical)
            return None
        new, faults = self._best_successor(key, old)
        self._successors.add((key, id(new)))
        if not faults:
            return None
        return self._describe_break(key, old, new, faults)

    def judge_new(self, key: QualifiedName, new: Symbol) -> BaselineChange | None:
        """Return what a new declaration adds or demands, if anything."""
        if (key, id(new)) in self._unchanged:
            return None
        if (key, id(new)) in self._successors:
            return self._judge_growth(key, new)
        owner = _owner(key)
        if owner in self._new and owner not in self._old:  # its owner is reported
            return None
        if IMPLICIT in new.traits:
            return None

        if self._replaces_unseen_constructor(key, new):
            kind = ChangeKind.UNKNOWN
            why = "it replaces a constructor that is not declared here, so the two cannot be compared"
        elif REQUIRED in new.traits and owner in self._old and not self._may_grow(owner):
            kind = ChangeKind.BROKEN
            why = "it is new, and whoever implements, builds or matches its type must handle it"
        else:
            kind = ChangeKind.ADDED
            why = "it is new"
        language, name = key
        after = describe_symbol(language, new, name)
        return BaselineChange(kind=kind, subject=name, before=None, after=after, why=why, path=new.path, line=new.line)

    def _may_grow(self, owner: QualifiedName) -> bool:
        language, _ = owner
        return all(self._finders[language].may_grow(symbol) for symbol in self._old[owner])

    def _best_successor(self, key: QualifiedName, old: Symbol) -> tuple[Symbol, list[str]]:
        """Return the new overload that stands for an old declaration, and the ways in which it breaks it."""
        candidates = [(new, self._faults(key, old, new)) for new in self._new[key]]
        for new, faults in candidates:
            if not faults:
                return new, faults

        def rank(candidate: tuple[Symbol, list[str]]) -> tuple[bool, bool, bool, int]:
            # Of several overloads, blame one that may be sound, or else one that serves no other old one.
            new, faults = candidate
            is_broken = not all(is_doubt(fault) for fault in faults)
            return new.kind != old.kind, is_broken, self._serves_an_old_overload(key, new), len(faults)

        return min(candidates, key=rank)

    def _describe_break(self, key: QualifiedName, old: Symbol, new: Symbol, faults: list[str]) -> BaselineChange:
        language, name = key
        before = describe_symbol(language, old, name)
        after = describe_symbol(language, new, name)
        if before == after:  # the difference lies in an alias or a constant that the signature uses
            before = "; ".join([before, *old.meanings])
            after = "; ".join([after, *new.meanings])
        why = "; ".join(dict.fromkeys(faults))
        change = BaselineChange(
            kind=ChangeKind.BROKEN, subject=name, before=before, after=after, why=why, path=new.path, line=new.line
        )
        if IMPORT in (old.kind, new.kind) or _may_wrap(old, new) or _may_wrap(new, old):
            why = "it is not declared here, so its signature cannot be compared"
            return change._replace(kind=ChangeKind.UNKNOWN, why=why)
        if all(is_doubt(fault) for fault in faults):
            return change._replace(kind=ChangeKind.UNKNOWN)
        if len(self._old[key]) > 1 and self._serves_an_old_overload(key, new):
            return change._replace(after=None, why="this overload is gone")
        return change

    def _judge_growth(self, key: QualifiedName, new: Symbol) -> BaselineChange | None:
        language, name = key
        for old in self._old[key]:
            if _has_grown(old, new) and not self._faults(key, old, new):
                return BaselineChange(
                    kind=ChangeKind.ADDED,
                    subject=name,
                    before=describe_symbol(language, old, name),
                    after=describe_symbol(language, new, name),
                    why="it offers more",
                    path=new.path,
                    line=new.line,
                )
        return None

    def _judge_missing(self, key: QualifiedName, old: Symbol) -> BaselineChange | None:
        if self._is_owner_lost(key):  # its owner is reported
            return None
        if IMPLICIT in old.traits:
            return None
        if old.path in self._unparsed_paths or not self._unreadable_names.isdisjoint(_with_owners(key)):
            return None  # the file that does not parse is reported

        language, name = key
        judge = self._finders[language].judge_of_loss(old)
        if self._owner_has_new_wildcard(key) or self._owner_may_still_have(key, old):
            kind = ChangeKind.UNKNOWN
            why = "it may now come from code that is not here"
        elif judge:
            kind = ChangeKind.UNKNOWN
            why = doubt(GONE, judge)
        else:
            kind = ChangeKind.BROKEN
            why = GONE
        before = describe_symbol(language, old, name)
        return BaselineChange(kind=kind, subject=name, before=before, after=None, why=why, path=old.path)

    def _is_owner_lost(self, key: QualifiedName) -> bool:
        owner = _owner(key)
        if owner not in self._old:
            return False
        return owner not in self._new or self._new[owner][0].kind == IMPORT

    def _owner_may_still_have(self, key: QualifiedName, old: Symbol) -> bool:
        language, _ = key
        owners = self._new.get(_owner(key), ())
        return any(self._finders[language].may_still_have(owner, old) for owner in owners)

    def _owner_has_new_wildcard(self, key: QualifiedName) -> bool:
        language, owner_name = _owner(key)
        prefix = owner_name + _WILDCARD_IMPORT
        return any(name.startswith(prefix) and (language, name) not in self._old for name in self._wildcard_names)

    @cached_property
    def _wildcard_names(self) -> list[str]:
        return [name for _, name in self._new if _WILDCARD_IMPORT in name]

    def _replaces_unseen_constructor(self, key: QualifiedName, new: Symbol) -> bool:
        """Return whether this is a new constructor that needs arguments, in a class that used to inherit its own."""
        if new.name not in CONSTRUCTORS or key in self._old:
            return False
        if not any(Parameter.parse(text).is_required for text in new.parameters or ()):
            return False
        owner = _owner(key)
        if owner not in self._old or not self._old[owner][0].bases:
            return False
        language, _ = key
        return table.load_language(language).types_are_optional

    def _faults(self, key: QualifiedName, old: Symbol, new: Symbol) -> list[str]:
        """Return the ways in which the new declaration breaks the callers of the old one."""
        language, _ = key
        owner = _owner(key)
        enclosing = []
        if owner in self._old and owner in self._new:
            enclosing.append((self._old[owner][0], self._new[owner][0]))
        question = (id(old), id(new), *(id(symbol) for pair in enclosing for symbol in pair))
        if question not in self._known_faults:
            self._known_faults[question] = self._finders[language].faults(old, new, enclosing)
        return self._known_faults[question]

    def _serves_an_old_overload(self, key: QualifiedName, new: Symbol) -> bool:
        return any(not self._faults(key, old, new) for old in self._old[key])


def _in_language(surface: Mapping[QualifiedName, Sequence[Symbol]], language: str) -> SymbolsByName:
    return {name: symbols for (own_language, name), symbols in surface.items() if own_language == language}


def _signature(symbol: Symbol) -> tuple[object, ...]:
    """Return what callers can see of a declaration, in a form that is the same for lists and for tuples."""
    return (
        symbol.kind,
        symbol.type,
        symbol.value,
        tuple(symbol.parameters or ()),
        tuple(symbol.traits),
        tuple(symbol.bases),
        tuple(symbol.generics),
        tuple(symbol.meanings),
    )


def _may_wrap(function: Symbol, value: Symbol) -> bool:
    """Return whether the value may be that function, as what `memo(view)` or `partial(fetch)` returns may be."""
    return function.kind == "function" and value.kind == "constant" and not value.value and not value.members


def _has_grown(old: Symbol, new: Symbol) -> bool:
    return _parameter_count(new) > _parameter_count(old) or len(new.bases) > len(old.bases)


def _parameter_count(symbol: Symbol) -> int:
    return sum(1 for text in symbol.parameters or () if text not in _PARAMETER_SEPARATORS)


def _owner(key: QualifiedName) -> QualifiedName:
    """Return the name of the class or module that holds this one."""
    language, name = key
    owner_name, _, _member = name.rpartition(".")
    return language, owner_name


def _with_owners(key: QualifiedName) -> Iterator[QualifiedName]:
    """Yield the name itself, then its owner's, and so on outwards."""
    language, name = key
    while name:
        yield language, name
        name, _, _member = name.rpartition(".")
