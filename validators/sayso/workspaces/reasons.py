"""Why a workspace stays."""

from collections.abc import Iterable
from typing import NamedTuple

_MOST_NAMED = 3


class Reason(NamedTuple):
    code: str
    text: str


def some(items: Iterable[str]) -> str:
    ordered = sorted(set(items))
    more = len(ordered) - _MOST_NAMED
    return ", ".join(ordered[:_MOST_NAMED]) + f" and {more:,} more" * (more > 0)
