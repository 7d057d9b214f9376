"""Comparing two public surfaces, name by name."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property

from sayso.evidence.baselines.changes import Change, Kind
from sayso.symbols.compatibility import breaks
from sayso.symbols.languages import table as languages
from sayso.symbols.linking import IMPORT
from sayso.symbols.model import IMPLICIT, REQUIRED, Parameter, Symbol
from sayso.symbols.signatures import described
from sayso.symbols.specified import CONSTRUCTORS
from sayso.symbols.surface import Entry, Surface

Key = tuple[str, str]  # a language and a name


def by_name(entries: Sequence[Entry]) -> dict[Key, list[Symbol]]:
    found = defaultdict(list)
    for entry in entries:
        for name in entry.names:
            found[entry.language, name].append(entry.symbol)
    return dict(found)


def compare(old: Sequence[Entry], new: Surface) -> list[Change]:
    """A declaration with several names is reported once, unless they fare differently."""
    comparison = _Comparison(old, new)
    changes = [
        Change(Kind.UNKNOWN, file.path, None, None, f"{file.reason}. {file.fix}", *file[:2]) for file in new.unparsed
    ]
    for entries, judge in ((old, comparison.fate), (new.entries, comparison.novelty)):
        for entry in entries:
            found = [change for name in entry.names if (change := judge((entry.language, name), entry.symbol))]
            changes += reversed(
                {(change.kind, change.why, change.after): change for change in reversed(found)}.values()
            )
    return list(dict.fromkeys(changes))


class _Comparison:
    def __init__(self, old: Sequence[Entry], new: Surface) -> None:
        self._old, self._new, self._blind = by_name(old), by_name(new.entries), new.blind
        self._unparsed = {file.path for file in new.unparsed}
        self._languages = {name: languages.load(name) for name in {entry.language for entry in old}}
        self._unchanged: set[tuple[Key, int]] = set()
        self._paired: set[tuple[Key, int]] = set()  # the new declarations that stand for an old one

    def fate(self, key: Key, old: Symbol) -> Change | None:
        language, name = key
        if key not in self._new:
            return self._loss(key, old)
        if same := [new for new in self._new[key] if _facts(new) == _facts(old)]:
            self._unchanged.update((key, id(new)) for new in same)
            return None
        verdicts = [(self._breaks(key, old, new), new) for new in self._new[key]]
        # Of several overloads, blame one that serves no other old one.
        faults, new = min(
            verdicts, key=lambda one: (bool(one[0]), bool(one[0]) and self._is_old(key, one[1]), len(one[0]))
        )
        self._paired.add((key, id(new)))
        if not faults:
            return None
        before, after = described(language, old, name), described(language, new, name)
        if before == after:
            before, after = "; ".join([before, *old.meanings]), "; ".join([after, *new.meanings])
        if IMPORT in (old.kind, new.kind) or _is_wrapped(old, new) or _is_wrapped(new, old):
            return Change(
                Kind.UNKNOWN,
                name,
                before,
                after,
                "it is not declared here, so its signature cannot be compared",
                new.path,
                new.line,
            )
        if len(self._old[key]) > 1 and self._is_old(key, new):
            return Change(Kind.BROKEN, name, before, None, "this overload is gone", new.path, new.line)
        return Change(Kind.BROKEN, name, before, after, "; ".join(dict.fromkeys(faults)), new.path, new.line)

    def novelty(self, key: Key, new: Symbol) -> Change | None:
        """Asked after every `fate`."""
        language, name = key
        owner = _owner(key)
        if (key, id(new)) in self._unchanged:
            return None
        if (key, id(new)) in self._paired:
            grew = [old for old in self._old[key] if not self._breaks(key, old, new) and _has_grown(old, new)]
            if not grew:
                return None
            before, after = described(language, grew[0], name), described(language, new, name)
            return Change(Kind.ADDED, name, before, after, "it offers more", new.path, new.line)
        if (owner in self._new and owner not in self._old) or IMPLICIT in new.traits:
            return None
        is_demanding = any(Parameter.parse(text).is_required for text in new.parameters or ())
        if new.name in CONSTRUCTORS and is_demanding and key not in self._old and self._inherits_unseen(owner):
            why = "it replaces a constructor that is not declared here, so the two cannot be compared"
            return Change(Kind.UNKNOWN, name, None, described(language, new, name), why, new.path, new.line)
        binds = REQUIRED in new.traits and owner in self._old
        why = "it is new, and whoever implements, builds or matches its type must handle it" if binds else "it is new"
        return Change(
            Kind.BROKEN if binds else Kind.ADDED, name, None, described(language, new, name), why, new.path, new.line
        )

    def _inherits_unseen(self, key: Key) -> bool:
        return key in self._old and bool(self._old[key][0].bases) and self._languages[key[0]].types_are_optional

    def _loss(self, key: Key, old: Symbol) -> Change | None:
        language, name = key
        owner = _owner(key)
        if owner in self._old and (owner not in self._new or self._new[owner][0].kind == IMPORT):
            return None  # its owner is reported
        if IMPLICIT in old.traits or old.path in self._unparsed or not self._blind.isdisjoint(_lineage(key)):
            return None  # and so is the file that does not parse
        passed_on = f"{owner[1]}.* from "
        if any(other.startswith(passed_on) and (language, other) not in self._old for _, other in self._wildcards):
            why = "it may now come from code that is not here"
            return Change(Kind.UNKNOWN, name, described(language, old, name), None, why, old.path)
        return Change(
            Kind.BROKEN, name, described(language, old, name), None, "it is gone, or no longer public", old.path
        )

    @cached_property
    def _wildcards(self) -> list[Key]:
        return [key for key in self._new if ".* from " in key[1]]

    def _breaks(self, key: Key, old: Symbol, new: Symbol) -> list[str]:
        owner = _owner(key)
        outer = [(self._old[owner][0], self._new[owner][0])] if owner in self._old and owner in self._new else []
        return breaks(self._languages[key[0]], old, new, outer)

    def _is_old(self, key: Key, new: Symbol) -> bool:
        return any(not self._breaks(key, old, new) for old in self._old[key])


def _facts(symbol: Symbol) -> tuple[object, ...]:
    lists = (symbol.parameters or (), symbol.traits, symbol.bases, symbol.generics, symbol.meanings)
    return symbol.kind, symbol.type, symbol.value, *map(tuple, lists)


def _is_wrapped(function: Symbol, value: Symbol) -> bool:
    """What a call such as `memo(view)` or `partial(fetch)` returns may well be that function."""
    return function.kind == "function" and value.kind == "constant" and not value.value and not value.members


def _has_grown(old: Symbol, new: Symbol) -> bool:
    taken = [sum(text not in ("*", "/") for text in symbol.parameters or ()) for symbol in (old, new)]
    return taken[1] > taken[0] or len(new.bases) > len(old.bases)


def _owner(key: Key) -> Key:
    return key[0], key[1].rpartition(".")[0]


def _lineage(key: Key) -> Iterator[Key]:
    while key[1]:
        yield key
        key = _owner(key)
