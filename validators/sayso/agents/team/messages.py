"""What a member may be called, and what they may say."""

import re
import time
import unicodedata
from collections.abc import Iterable
from enum import StrEnum
from typing import NamedTuple, TypeVar

from sayso.base import durations
from sayso.base.errors import UsageError

LONGEST_TEXT = 500
WINDOW = 50  # messages of each member
RETENTION = 7 * durations.DAY
MOST_PATHS = 100  # in one message

NAME = re.compile(r"[^\W_][\w.-]{0,31}")


class Kind(StrEnum):
    """The kinds of message, the most pressing first. There is none for small talk."""

    DIVERGENCE = "divergence"
    BLOCKER = "blocker"
    DECISION = "decision"
    QUESTION = "question"
    PLAN = "plan"


class Message(NamedTuple):
    """One message. All but its id and its sender is the sender's own word."""

    id: str
    from_: str
    kind: Kind
    text: str
    time: str
    paths: list[str]  # that the sender was changing, from the top of the repository
    more_paths: int  # beyond those
    topics: list[str]  # that govern them


class Work(NamedTuple):
    """What one of a member's worktrees was changing, at the last post from there."""

    worktree: str  # an id
    time: str
    paths: list[str]  # more than a message carries
    topics: list[str]
    is_whole: bool  # False if paths or topics are missing


Dated = TypeVar("Dated", Message, Work)


def unexpired(items: Iterable[Dated]) -> list[Dated]:
    """Return those that are still within the retention."""
    oldest = durations.timestamp(time.time() - RETENTION)
    return [item for item in items if item.time >= oldest]


def checked_name(typed: str) -> str:
    """Return a member's name. The error does not repeat it, since it may be the secret."""
    name = unicodedata.normalize("NFKC", typed.strip())
    if not NAME.fullmatch(name):
        message = "A name has at most 32 letters, digits, `.`, `_` and `-`, and starts with a letter or a digit."
        raise UsageError("usage", message, "Give a name such as `kim`. The secret goes to standard input.")
    return name


def checked_text(typed: str) -> str:
    text = typed.strip()
    if not any(character.isprintable() for character in text):
        raise UsageError("usage", "The message is empty.", "Say what has changed against the plan.")
    if len(text) > LONGEST_TEXT:
        fix = "Put the rest into a document, and name its path."
        raise UsageError("usage", f"The message has {len(text):,} characters, and the limit is {LONGEST_TEXT}.", fix)
    return text
