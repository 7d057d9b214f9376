"""Group the names that are gone by their files, so that a move of many modules can be taken in."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from sayso.evidence.baselines.changes import BaselineChange, ChangeKind
from sayso.evidence.baselines.surfaces import GONE

_MOST_LISTED_SINGLY = 30


class FileLoss(NamedTuple):
    """The public names that one file no longer offers."""

    path: str
    names: list[str]
    moved_to: str | None  # the file in which most of them are new


def group_losses(changes: Sequence[BaselineChange]) -> tuple[list[FileLoss], list[BaselineChange]]:
    """Return the losses of each file, the largest first, and the other changes. A few losses are not grouped."""
    lost = [change for change in changes if _is_loss(change)]
    if len(lost) <= _MOST_LISTED_SINGLY:
        return [], list(changes)

    new_homes = defaultdict(set)
    for change in changes:
        if change.kind is ChangeKind.ADDED and change.path:
            new_homes[_last_name(change.subject)].add(change.path)
    names_by_path = defaultdict(list)
    for change in lost:
        names_by_path[str(change.path)].append(change.subject)

    losses = []
    for path, names in names_by_path.items():
        homes = Counter(home for name in names for home in sorted(new_homes[_last_name(name)]))
        likeliest = [home for home, count in homes.most_common(1) if count * 2 > len(names)]
        losses.append(FileLoss(path=path, names=names, moved_to=next(iter(likeliest), None)))
    losses.sort(key=lambda loss: (-len(loss.names), loss.path))

    destinations = {loss.moved_to for loss in losses if loss.moved_to}
    others = [change for change in changes if not _is_loss(change) and not _is_arrival(change, destinations)]
    return losses, others


def _is_loss(change: BaselineChange) -> bool:
    return change.why == GONE


def _is_arrival(change: BaselineChange, destinations: set[str]) -> bool:
    return change.kind is ChangeKind.ADDED and change.path in destinations


def _last_name(subject: str) -> str:
    return subject.rpartition(".")[2]
