"""Posting, reading and seeing who is changing what. Each asks the remote first, and fails if that is silent."""

import time
from collections.abc import Iterator
from contextlib import contextmanager

from sayso.agents.team import line, work, writing
from sayso.agents.team.board import Board, message_id
from sayso.agents.team.desk import Desk
from sayso.agents.team.messages import MOST_PATHS, Kind, Message, Work, checked_text, unexpired
from sayso.agents.team.reading import Partner, Roster, read_roster
from sayso.agents.team.reports import Inbox, Member, Overlap, Sent, Status
from sayso.agents.team.transport import PATIENCE
from sayso.base import durations
from sayso.git.repository import Repository

_MOST_CHANGING = 5000  # paths of one worktree
_MOST_WORKTREES = 10


def post(repository: Repository, kind: Kind, text: str) -> Sent:
    """Send a message, with the paths that this worktree is changing and their topics."""
    text = checked_text(text)
    desk = Desk(repository)
    desk.required_membership()
    changes = work.changes_with_topics(repository)
    own_work = Work(
        worktree=work.worktree_id(repository.git_dir),
        time=durations.timestamp(),
        paths=changes.paths[:_MOST_CHANGING],
        topics=list(changes.topics),
        is_whole=not changes.gaps and len(changes.paths) <= _MOST_CHANGING,
    )
    other_worktrees = work.all_worktree_ids(repository) - {own_work.worktree}

    def with_the_message(board: Board) -> Board:
        message = Message(
            id=message_id(board.name, board.posted + 1),
            from_=board.name,
            kind=kind,
            text=text,
            time=own_work.time,
            paths=changes.paths[:MOST_PATHS],
            more_paths=max(len(changes.paths) - MOST_PATHS, 0),
            topics=own_work.topics,
        )
        other_work = [earlier for earlier in unexpired(board.work) if earlier.worktree in other_worktrees]
        return board.with_message(message)._replace(work=[*other_work, own_work][-_MOST_WORKTREES:])

    with desk.locked():
        me = desk.required_membership()
        board = writing.publish(desk, me, with_the_message)
    return Sent(message=board.messages[-1], remote=me.remote, gaps=changes.gaps)


def inbox(repository: Repository, *, everything: bool = False) -> Inbox:
    """Return the unread messages, or `everything` in the window. From then on, they count as read."""
    with _fresh_roster(repository) as roster:
        messages = []
        missed = 0
        for partner in roster.partners:
            messages += partner.messages if everything else partner.unread
            missed += partner.missed
            partner.known.read = partner.board.posted
    messages.sort(key=lambda message: message.time)
    return Inbox(messages=messages, missed=missed, passed_over=roster.passed_over)


def status(repository: Repository) -> Status:
    """Return who is changing what this worktree is changing. Nothing is sent, and nothing counts as read."""
    me = Desk(repository).required_membership()
    roster = refresh(repository)
    changes = work.changes_with_topics(repository)
    paths = set(changes.paths)
    overlaps = [_overlap(partner, paths, set(changes.topics)) for partner in roster.present if partner.work]
    return Status(
        line=line.describe(roster, paths),
        overlaps=[overlap for overlap in overlaps if overlap.paths or overlap.topics],
        name=me.name,
        members=[_member(partner) for partner in roster.present],
        passed_over=roster.passed_over,
        gaps=changes.gaps,
    )


def refresh(repository: Repository, seconds: float | None = None) -> Roster:
    """Fetch the team, within that time if one is given, and return it."""
    with _fresh_roster(repository, seconds) as roster:
        return roster


@contextmanager
def _fresh_roster(repository: Repository, seconds: float | None = None) -> Iterator[Roster]:
    """Yield the team, and then store what the block has marked as read. The clone's other agents wait meanwhile."""
    desk = Desk(repository)
    desk.required_membership()
    started = time.monotonic()
    with desk.locked(seconds):
        me = desk.required_membership()
        transport = desk.transport(me)
        transport.fetch(PATIENCE if seconds is None else seconds - (time.monotonic() - started))
        memory = desk.memory()
        memory.fetched_at = time.time()
        yield read_roster(transport, me, memory)
        desk.remember(memory)


def _overlap(partner: Partner, paths: set[str], topics: set[str]) -> Overlap:
    their_topics = {topic for their_work in partner.work for topic in their_work.topics}
    return Overlap(
        member=partner.board.name,
        paths=partner.shares_with(paths),
        topics=sorted(topics & their_topics),
        time=partner.work[-1].time,
    )


def _member(partner: Partner) -> Member:
    return Member(
        name=partner.board.name,
        last_post=partner.work[-1].time if partner.work else None,
        unread=len(partner.unread),
        is_work_known=bool(partner.work) and all(their_work.is_whole for their_work in partner.work),
    )
