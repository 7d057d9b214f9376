"""Keeping the cache within its limit, by dropping what has gone unused longest."""

import time
from collections.abc import Callable
from functools import partial
from operator import attrgetter
from sqlite3 import Connection
from typing import NamedTuple

from sayso.base.cache import database
from sayso.base.cache.holdings import Holding, Part, holdings, remove
from sayso.base.cache.limit import limit

# These are in seconds.
_SPARED_FOR = 15 * 60  # or a project that is larger than the limit would drop its own entries on every run
_KEPT_FOR = 30 * 24 * 60 * 60  # which also keeps small files from piling up, and a survey quick
_DROPPED_TOGETHER = 60  # the batches that were last used within this time of each other

_USED = "coalesce(CAST(used AS REAL), 0)"  # whatever a damaged row holds


class _Candidate(NamedTuple):
    used: float
    drop: Callable[[], int]  # returns the bytes that it has freed


def trim() -> None:
    """Drop the old format, all that has long gone unused, and then the least recently used until the rest fits."""
    now = time.time()
    expiry = now - _KEPT_FOR
    present = list(holdings())
    excess = sum(holding.size for holding in present) - limit()

    excess -= _drop_batches(until=expiry)
    candidates = []
    for holding in present:
        if holding.part is Part.STORE:
            continue
        if holding.part is Part.OLD_FORMAT or holding.used <= expiry:
            excess -= _drop_holding(holding)
        else:
            candidates.append(_Candidate(used=holding.used, drop=partial(_drop_holding, holding)))
    if excess <= 0:
        return

    for used in database.read(_times_of_use) or []:
        candidates.append(_Candidate(used=used, drop=partial(_drop_batches, until=used)))
    for candidate in sorted(candidates, key=attrgetter("used")):
        if excess <= 0 or candidate.used > now - _SPARED_FOR:
            break
        excess -= candidate.drop()


def _drop_holding(holding: Holding) -> int:
    return holding.size if remove(holding) else 0


def _times_of_use(connection: Connection) -> list[float]:
    select = f"SELECT max({_USED}) FROM batches GROUP BY CAST({_USED} / {_DROPPED_TOGETHER} AS INTEGER)"
    return [used for (used,) in connection.execute(select)]


def _drop_batches(*, until: float) -> int:
    """Drop the batches that have not been used after this time, and return by how much the file has shrunk."""

    def drop(connection: Connection) -> int:
        unused = f"SELECT id FROM batches WHERE {_USED} <= ?"
        connection.execute(f"DELETE FROM entries WHERE batch IN ({unused})", [until])
        connection.execute(f"DELETE FROM batches WHERE id IN ({unused})", [until])
        (free_pages,) = connection.execute("PRAGMA freelist_count").fetchone()
        (page_size,) = connection.execute("PRAGMA page_size").fetchone()
        return int(free_pages * page_size)

    return database.write(drop) or 0
