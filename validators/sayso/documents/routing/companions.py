"""The documents that must come with a listed one: those that amend it, those that may, and the rules it consumes."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from sayso.documents.routing.index import Index


class Companion(NamedTuple):
    """A document that is listed for the sake of another, however little it matches the task."""

    path: str
    of: str
    why: str
    is_amendment: bool = False


def find(index: Index, *, leading: list[str], best: list[str], ranked: list[str]) -> dict[str, Companion | None]:
    """Return the ranked documents and their companions, in the order of their claim to a place in the answer.

    `leading` are the best hit and what governs a file. Only what changes those may take the place of one of the `best`.
    """
    places: dict[str, Companion | None] = dict.fromkeys(leading)

    def add(kind: Callable[[Index, str], Iterator[Companion]], paths: list[str]) -> None:
        for path in paths:
            for companion in kind(index, path):
                if companion.path != path and not places.get(companion.path):
                    places[companion.path] = companion

    add(_amending, leading)
    places |= {path: places.get(path) for path in best}
    add(_possibly_changing, leading)
    add(_amending, best)
    add(_consumed, best)
    add(_possibly_changing, best)
    places |= {path: places.get(path) for path in ranked}
    add(_amending, ranked)
    add(_possibly_changing, ranked)
    return places


def _amending(index: Index, path: str) -> Iterator[Companion]:
    """Yield the documents that amend this one. One that has been superseded gives way to its successor."""
    for amender in index.standing(path).amended_by:
        for latest in index.standing(amender).latest or [amender]:
            why = f"amends {path}" if latest == amender else f"replaces {amender}, which amended {path}"
            yield Companion(path=latest, of=path, why=why, is_amendment=True)


def _possibly_changing(index: Index, path: str) -> Iterator[Companion]:
    """Yield the later documents that speak of this one in words of change, which Sayso could not classify."""
    for later in index.standing(path).maybe_changed_by:
        for latest in index.standing(later).latest or [later]:
            yield Companion(path=latest, of=path, why=f"may change {path}")


def _consumed(index: Index, path: str) -> Iterator[Companion]:
    """Yield the sources of the topics that a document consumes."""
    for topic, sources in index.standing(path).consumes.items():
        for source in sources:
            yield Companion(path=source, of=path, why=f"{path} consumes its rule `{topic}`")
