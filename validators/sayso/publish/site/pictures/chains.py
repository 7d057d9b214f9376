"""Finding the chains of decisions: records that replaced or amended one another, in the order of time."""

import heapq
import zlib
from collections.abc import Iterator
from datetime import date
from typing import NamedTuple

from sayso.documents.knowledge.base import KnowledgeBase
from sayso.documents.knowledge.lookup import number_of
from sayso.publish.site.pictures.dates import date_of


class Step(NamedTuple):
    """One record replacing or amending another."""

    old: str
    kind: str
    new: str


class Chain(NamedTuple):
    """Records that are connected by steps. Both are in the order of time."""

    dates: dict[str, date | None]  # by record
    steps: list[Step]

    @property
    def last(self) -> str:
        return next(reversed(self.dates))


def record_anchor(path: str) -> str:
    """Return the id of a record's card in its chain."""
    return f"record-{zlib.crc32(path.encode(errors='replace')):08x}"


def related_records(knowledge: KnowledgeBase, path: str) -> set[str]:
    """Return the records that are one step from this one, in either direction."""
    succession = knowledge.succession
    amendments = knowledge.amendments
    relations = (succession.predecessors, succession.successors, amendments.amends, amendments.amended_by)
    return {other for related in relations for other in related.get(path, ())} - {path}


def chains_of(knowledge: KnowledgeBase, paths: list[str]) -> Iterator[Chain]:
    """Yield each chain that one of these documents is part of."""
    seen: set[str] = set()
    for path in paths:
        if path not in seen and related_records(knowledge, path):
            records = _connected(knowledge, path)
            seen |= records
            yield _chain(knowledge, records)


def _connected(knowledge: KnowledgeBase, path: str) -> set[str]:
    reached = {path}
    pending = [path]
    while pending:
        unseen = related_records(knowledge, pending.pop()) - reached
        reached |= unseen
        pending += unseen
    return reached


def _chain(knowledge: KnowledgeBase, records: set[str]) -> Chain:
    steps = []
    for old in records:
        steps += [Step(old, "replaces", new) for new in knowledge.succession.successors.get(old, ()) if new != old]
        steps += [Step(old, "amends", new) for new in knowledge.amendments.amended_by.get(old, ())]
    dates = {record: date_of(knowledge, record) for record in records}
    ordered = _in_order_of_time(dates, steps)
    positions = {record: position for position, record in enumerate(ordered)}
    steps.sort(key=lambda step: (positions[step.new], positions[step.old]))
    return Chain(dates={record: dates[record] for record in ordered}, steps=steps)


def _in_order_of_time(dates: dict[str, date | None], steps: list[Step]) -> list[str]:
    """Return each record after those that it changed, and otherwise by date, or by number if one has no date."""
    by_age = sorted(dates, key=_number_and_path)
    if all(dates.values()):
        by_age.sort(key=lambda record: dates[record] or date.min)
    ages = {record: age for age, record in enumerate(by_age)}
    waits_for: dict[str, set[str]] = {record: set() for record in by_age}
    followers: dict[str, list[str]] = {record: [] for record in by_age}
    for step in steps:
        waits_for[step.new].add(step.old)
        followers[step.old].append(step.new)

    ordered: dict[str, None] = {}
    # A record that still waits comes last, and so is taken only to break a cycle.
    queue = sorted((bool(waits_for[record]), ages[record], record) for record in by_age)
    while queue:
        _, _, record = heapq.heappop(queue)
        if record in ordered:
            continue
        ordered[record] = None
        for follower in followers[record]:
            waits_for[follower].discard(record)
            if not waits_for[follower]:
                heapq.heappush(queue, (False, ages[follower], follower))
    return list(ordered)


def _number_and_path(path: str) -> tuple[int, str]:
    number = number_of(path)
    return (number.value if number else 0), path
