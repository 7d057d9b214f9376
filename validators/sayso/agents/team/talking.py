"""Posting, reading and seeing who is changing what. Each asks the remote first, and fails if that is silent."""

import time
from collections.abc import Iterator
from contextlib import contextmanager

from sayso.agents.team import line, work, writing
from sayso.agents.team.board import Board, message_id
from sayso.agents.team.desk import Desk, Membership
from sayso.agents.team.joining import transport_of
from sayso.agents.team.messages import MOST_PATHS, Kind, Message, checked_text
from sayso.agents.team.reading import Partner, Roster, read_roster
from sayso.agents.team.reports import Inbox, Member, Overlap, Sent, Status
from sayso.agents.team.transport import PATIENCE
from sayso.base import durations
from sayso.git.repository import Repository

_MOST_CHANGING = 5000  # paths on a board


def post(repository: Repository, kind: Kind, text: str) -> Sent:
    """Send a message, with the paths that this worktree is changing and their topics."""
    text = checked_text(text)
    desk = Desk(repository)
    desk.required_membership()
    paths = work.changing_paths(repository)
    topics = work.topics_of(repository, paths)

    def with_the_message(board: Board) -> Board:
        message = Message(
            id=message_id(board.name, board.posted + 1),
            from_=board.name,
            kind=kind,
            text=text,
            time=durations.timestamp(),
            paths=paths[:MOST_PATHS],
            more_paths=len(paths[MOST_PATHS:]),
            topics=topics,
        )
        board = board.with_message(message)
        return board._replace(changing=paths[:_MOST_CHANGING], more_changing=len(paths[_MOST_CHANGING:]))

    with desk.locked():
        me = desk.required_membership()
        board, sealed = writing.publish(transport_of(repository, me), me, desk.own_board(), with_the_message)
        desk.keep_own_board(sealed)
    return Sent(message=board.messages[-1], remote=me.remote)


def inbox(repository: Repository, *, everything: bool = False) -> Inbox:
    """Return the unread messages, or `everything` in the window. From then on, they count as read."""
    with fresh_roster(repository) as (_me, roster):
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
    with fresh_roster(repository) as (me, roster):
        paths = set(work.changing_paths(repository))
    topics = set(work.topics_of(repository, sorted(paths)))
    overlaps = [_overlap(partner, paths, topics) for partner in roster.present if partner.messages]
    return Status(
        line=line.describe(roster, paths),
        overlaps=[overlap for overlap in overlaps if overlap.paths or overlap.topics],
        name=me.name,
        members=[_member(partner) for partner in roster.present],
        passed_over=roster.passed_over,
    )


@contextmanager
def fresh_roster(repository: Repository, seconds: float | None = None) -> Iterator[tuple[Membership, Roster]]:
    """Fetch the team, within that time if one is given. What the block has marked as read is then stored."""
    desk = Desk(repository)
    desk.required_membership()
    started = time.monotonic()
    with desk.locked(seconds):
        me = desk.required_membership()
        transport = transport_of(repository, me)
        transport.fetch(PATIENCE if seconds is None else seconds - (time.monotonic() - started))
        memory = desk.memory()
        memory.fetched_at = time.time()
        yield me, read_roster(transport, me, memory)
        desk.remember(memory)


def _overlap(partner: Partner, paths: set[str], topics: set[str]) -> Overlap:
    latest = partner.messages[-1]
    return Overlap(
        member=partner.board.name,
        paths=partner.shares_with(paths),
        topics=sorted(topics.intersection(latest.topics)),
        time=latest.time,
    )


def _member(partner: Partner) -> Member:
    board = partner.board
    if not partner.messages:
        return Member(name=board.name, last_post=None, unread=0, paths=0, uncompared_paths=0)
    return Member(
        name=board.name,
        last_post=partner.messages[-1].time,
        unread=len(partner.unread),
        paths=len(board.changing) + board.more_changing,
        uncompared_paths=board.more_changing,
    )
