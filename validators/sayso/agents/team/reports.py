"""What the team's commands answer. These records load without the extra `agents`, so `--help` does too."""

from collections.abc import Sequence
from enum import StrEnum
from typing import NamedTuple

from sayso.agents.team.messages import Message


class Fault(StrEnum):
    """Why something on the remote is passed over."""

    DAMAGED = "damaged"
    FORGED = "forged"
    REPLAYED = "replayed"
    REMOVED = "removed"
    TOO_NEW = "from a later release"


class PassedOver(NamedTuple):
    """Something on the remote that was not believed. All messages in it are passed over."""

    member: str | None  # in whose place it lies, if that is known
    why: Fault

    @property
    def in_words(self) -> str:
        return f"{self.member or 'an unknown member'} ({self.why})"


class Invitation(NamedTuple):
    """A team's secret, to be passed on by hand."""

    secret: str
    remote: str
    member: str | None  # this clone's name in that team


class Joined(NamedTuple):
    """A clone's place in its team."""

    name: str
    remote: str
    partners: list[str]


class Left(NamedTuple):
    """The end of a membership."""

    name: str | None  # None if that could not be read
    is_name_free: bool


class Sent(NamedTuple):
    """A message that has been read back from the remote."""

    message: Message
    remote: str
    gaps: Sequence[str]  # why its paths or topics are not whole


class Inbox(NamedTuple):
    """Messages of the partners, the oldest first."""

    messages: list[Message]
    missed: int  # those that left the window unread
    passed_over: list[PassedOver]


class Member(NamedTuple):
    """A partner, as of their last message."""

    name: str
    last_post: str | None  # None if there is none in the window
    unread: int
    is_work_known: bool  # False if they have not posted, or could not say all that they were changing


class Overlap(NamedTuple):
    """What a partner and this worktree are both changing."""

    member: str
    paths: list[str]
    topics: list[str]
    time: str  # when the partner said so


class Status(NamedTuple):
    """The team, as this worktree sees it."""

    line: str
    overlaps: list[Overlap]
    name: str
    members: list[Member]
    passed_over: list[PassedOver]
    gaps: Sequence[str]  # why this worktree's paths or topics are not whole
