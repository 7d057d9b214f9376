"""The permission tiers of shell commands."""

from enum import StrEnum
from typing import NamedTuple


class Tier(StrEnum):
    """What a command needs before an agent runs it, from the least to the most that a person must know about."""

    READ = "read"
    LOCAL = "local"
    UNKNOWN = "unknown"
    PRODUCTIVE = "productive"
    DESTRUCTIVE = "destructive"

    @property
    def rank(self) -> int:
        return list(Tier).index(self)


class Rating(NamedTuple):
    """A tier, and the reason for it."""

    tier: Tier
    why: str  # what the command does, such as "only reads"
