"""The record for one piece of a maintainer's work."""

from enum import Enum, IntEnum
from typing import NamedTuple


class Level(IntEnum):
    """How pressing a task is, the worst first."""

    ERROR = 0
    WARNING = 1
    NOTE = 2


class Kind(Enum):
    """What a task is about. Within a level, tasks are listed in this order."""

    OVERDUE = "Overdue"
    REPLACEMENT = "Replacement"
    AUTHORITY = "Role or topic"
    BEHIND = "Behind its source"
    UNOWNED = "Unowned"
    NO_CONTACT = "No contact"
    STALE = "Stale name"
    LINK = "Link"
    OTHER = "Other"


_RANKS = {kind: rank for rank, kind in enumerate(Kind)}


class Task(NamedTuple):
    """Something to do in a published document. Its texts are plain, with code between backticks."""

    level: Level
    kind: Kind
    path: str
    line: int
    problem: str
    repair: str
    rule: str = ""
    due: str = ""  # the date on which a review was due

    @property
    def rank(self) -> int:
        """The place of its level and kind among all, the worst first."""
        return self.level * len(Kind) + _RANKS[self.kind]
