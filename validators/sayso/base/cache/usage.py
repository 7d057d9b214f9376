"""What the cache takes up, and clearing it."""

from typing import NamedTuple

from sayso.base.cache.folders import home
from sayso.base.cache.holdings import Part, holdings, remove
from sayso.base.cache.limit import stated_limit


class CachePart(NamedTuple):
    """One kind of thing in the cache, and the bytes that it takes."""

    name: Part
    size: int


class CacheUsage(NamedTuple):
    """Where the cache lies and what it holds now. All sizes are in bytes."""

    path: str
    size: int
    limit: int
    parts: list[CachePart]
    cleared: int


def cache_usage(*, clear: bool = False) -> CacheUsage:
    """Return what the cache holds. With `clear`, that is what could not be removed."""
    limit = stated_limit()
    sizes = dict.fromkeys(Part, 0)
    cleared = 0
    for holding in list(holdings()):
        if clear and remove(holding):
            cleared += holding.size
        else:
            sizes[holding.part] += holding.size
    return CacheUsage(
        path=str(home()),
        size=sum(sizes.values()),
        limit=limit,
        parts=[CachePart(name=part, size=size) for part, size in sizes.items()],
        cleared=cleared,
    )
