"""Whether a package takes each of its public types from callers, gives it to them, or both.

That decides what a change means: options may accept more, and a result may promise more.
"""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator

from sayso.symbols.languages.typescript.meanings import signature_types
from sayso.symbols.languages.typescript.traits import GIVEN, TAKEN
from sayso.symbols.languages.typescript.types.definitions import read_meanings
from sayso.symbols.languages.typescript.types.parsing import parse_type
from sayso.symbols.languages.typescript.types.tree import INDEX, Kind, Type
from sayso.symbols.model import REQUIRED, SurfaceEntry, Symbol

_OPPOSITE = {GIVEN: TAKEN, TAKEN: GIVEN}


def with_uses(entries: list[SurfaceEntry], wanted: Collection[str]) -> list[SurfaceEntry]:
    """Mark how each type is used, and keep `REQUIRED` only on the members that callers must write."""
    shapes = {name: short_name(each) for each in entries if _is_shape(each.symbol) for name in each.names}
    parts = defaultdict(list)
    values = []
    for entry in entries:
        owners = {shapes.get(name) or shapes.get(name.rpartition(".")[0]) for name in entry.names}
        if None in owners or not _is_part_of_shape(entry, shapes):
            values.append(entry.symbol)
        for owner in filter(None, owners):
            parts[owner].append(entry.symbol)
    uses = _find_uses(values, parts)

    overloads = Counter(name for entry in entries for name in entry.names)
    marked = []
    for entry in entries:
        symbol = entry.symbol
        owners = {shapes.get(name.rpartition(".")[0]) for name in entry.names}
        is_only_given = all(owner and uses[owner] == {GIVEN} for owner in owners)
        is_overload = all(overloads[name] > 1 and not _is_new_member(name, wanted) for name in entry.names)
        if _is_shape(symbol):
            symbol = symbol.with_traits(*sorted(uses[short_name(entry)]))
        elif is_only_given or is_overload or symbol.name == INDEX:
            symbol = symbol.without_trait(REQUIRED)
        marked.append(entry._replace(symbol=symbol))
    return marked


def short_name(entry: SurfaceEntry) -> str:
    """Return the name by which signatures know a public type: its own, if it is exported under that."""
    names = [name.rpartition(".")[2] for name in entry.names]
    return entry.symbol.name if entry.symbol.name in names else names[0]


def _is_new_member(name: str, wanted: Collection[str]) -> bool:
    return name not in wanted and name.rpartition(".")[0] in wanted


def _is_shape(symbol: Symbol) -> bool:
    return symbol.kind in ("interface", "type")


def _is_part_of_shape(entry: SurfaceEntry, shapes: dict[str, str]) -> bool:
    """Tell whether an entry is a shape or one of its members, and not a value that shares a shape's name."""
    return _is_shape(entry.symbol) or entry.names[0].rpartition(".")[0] in shapes


def _find_uses(values: Iterable[Symbol], types: dict[str, list[Symbol]]) -> dict[str, set[str]]:
    """Return the uses of each type, by its name. `types` has the symbols that make up each, its members included."""
    uses: dict[str, set[str]] = defaultdict(set)
    pending = [mention for value in values for mention in _mentions(value, GIVEN)]
    while pending:
        name, use = pending.pop()
        if name in types and use not in uses[name]:
            uses[name].add(use)
            pending += [mention for symbol in types[name] for mention in _mentions(symbol, use)]
    return uses


def _mentions(symbol: Symbol, use: str) -> set[tuple[str, str]]:
    """Return the names in a signature, and in the private types that it uses, each with its direction."""
    private = read_meanings(symbol.meanings)
    mentions: set[tuple[str, str]] = set()
    pending = [mention for text in signature_types(symbol) for mention in _directed_names(parse_type(text), use)]
    while pending:
        mention = pending.pop()
        name, direction = mention
        if mention not in mentions and name in private:
            pending += _directed_names(parse_type(private[name].text), direction)
        mentions.add(mention)
    return {(name.rpartition(".")[2], direction) for name, direction in mentions}


def _directed_names(type_: Type, use: str) -> Iterator[tuple[str, str]]:
    if type_.kind is Kind.REFERENCE:
        yield type_.name, use
    for place, part in enumerate(type_.parts):
        is_argument = type_.kind is Kind.FUNCTION and place < 2
        yield from _directed_names(part, _OPPOSITE[use] if is_argument else use)
