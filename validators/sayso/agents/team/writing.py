"""Replacing a member's own board."""

from collections.abc import Callable
from contextlib import suppress

from sayso.agents.team.board import LARGEST_SEALED, BadBoard, Board, seal
from sayso.agents.team.desk import Desk, Membership
from sayso.agents.team.reading import TeamClosed, open_slot
from sayso.agents.team.transport import CHARTER, Transport
from sayso.base.errors import CannotTell, SaysoError

_ATTEMPTS = 5


class NameTaken(SaysoError):
    """Another key holds the name."""

    def __init__(self, name: str) -> None:
        fix = "Join under another name. If nobody else should have it, run `sayso team invite --replace`."
        super().__init__("name-taken", f"Another clone holds the name `{name}` in this team.", fix)


class HasLeft(SaysoError):
    """The clone has given its name up, and did not hear that this had arrived."""

    def __init__(self, name: str) -> None:
        fix = f"Finish with `sayso team leave`. Or run `sayso team invite --current | sayso team join {name}`."
        super().__init__("has-left", "This clone has left the team.", fix)


def claim(transport: Transport, me: Membership) -> None:
    """Take a name that is free or has been given up. The remote's update of the slot decides between rivals."""
    transport.fetch()
    commit, board = _own_slot(transport, me)
    if board and board.key == me.key:
        return  # an earlier attempt has arrived
    if commit and not (board and board.is_vacant):
        raise NameTaken(me.name)
    first = Board(name=me.name, key=me.key)
    if board:
        first = first._replace(posted=board.posted, farewells=board.farewells)
    if not transport.replace(me.slot, seal(first, me.signing_key, me.secret), expected=commit):
        raise NameTaken(me.name)


def publish(desk: Desk, me: Membership, change: Callable[[Board], Board]) -> Board:
    """Change the member's board, and return it once it has been read back.

    The board that was last read back serves if the remote's is older, damaged or gone.
    """
    transport = desk.transport(me)
    transport.fetch()
    for _ in range(_ATTEMPTS):
        commit, on_remote = _own_slot(transport, me)
        if on_remote and on_remote.was_left_by(me.key):
            raise HasLeft(me.name)
        if on_remote and on_remote.key != me.key and not on_remote.is_vacant:
            raise NameTaken(me.name)
        candidates = [on_remote, _opened(desk.own_board(), me), Board(name=me.name, key=me.key)]
        own_boards = [board for board in candidates if board and board.key == me.key]
        changed = change(max(own_boards, key=lambda board: board.posted))
        sealed = seal(changed, me.signing_key, me.secret)
        if transport.replace(me.slot, sealed, expected=commit):
            desk.keep_own_board(sealed, changed.posted)
            return changed
    raise CannotTell("busy", f"Something else keeps changing `{me.name}` on {transport.remote_name}.", "Try again.")


def _own_slot(transport: Transport, me: Membership) -> tuple[str | None, Board | None]:
    """Return the commit in the member's slot, and its board if that can be read."""
    commits = transport.commits()
    if CHARTER not in commits:
        raise TeamClosed(transport.remote_name)
    commit = commits.get(me.slot)
    if not commit:
        return None, None
    return commit, _opened(transport.contents({me.slot: commit}, LARGEST_SEALED)[me.slot], me)


def _opened(sealed: bytes, me: Membership) -> Board | None:
    with suppress(BadBoard):
        return open_slot(sealed, me.slot, me.secret)
    return None
