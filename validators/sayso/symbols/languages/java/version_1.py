"""The names of Java classes that only version 1 of a baseline holds."""

from collections import defaultdict
from collections.abc import Collection

from sayso.symbols.model import SurfaceEntry


def as_recorded(entries: list[SurfaceEntry], wanted: Collection[str]) -> list[SurfaceEntry]:
    """Return the entries, with each wanted name such as `Shape.Circle.Square`, where `Circle` extends `Shape`."""
    by_name = defaultdict(list)
    for entry in entries:
        for name in entry.names:
            by_name[name].append(entry)

    direct_names: dict[str, str] = {}
    for name in sorted(wanted, key=len):
        if name in by_name:
            continue
        owner, _, member = name.rpartition(".")
        owner = direct_names.get(owner, owner)
        while owner in by_name and f"{owner}.{member}" not in by_name:
            owner = owner.rpartition(".")[0]
        namesakes = by_name.get(f"{owner}.{member}", []) if owner in by_name else []
        is_own_member = owner == direct_names.get(name.rpartition(".")[0])
        for entry in namesakes:
            if is_own_member or entry.symbol.kind in ("class", "interface", "enum"):
                direct_names[name] = f"{owner}.{member}"
                entry.names.append(name)
    return entries
