"""Deciding which of the boards on the remote to believe."""

from collections.abc import Collection
from typing import NamedTuple

from sayso.agents.team.board import LARGEST_SEALED, BadBoard, Board, unseal
from sayso.agents.team.desk import Acquaintance, Membership, Memory
from sayso.agents.team.messages import Message, Work, unexpired
from sayso.agents.team.reports import Fault, PassedOver
from sayso.agents.team.secret import Secret
from sayso.agents.team.transport import CHARTER, Transport
from sayso.base.errors import SaysoError


class TeamClosed(SaysoError):
    """The remote answers, and does not have the team."""

    def __init__(self, remote_name: str) -> None:
        message = f"{remote_name} has no team with this secret. It may have been replaced."
        fix = "Ask a partner for the current one (`sayso team invite --current`), and run `sayso team join NAME`."
        super().__init__("no-such-team", message, fix)


class Partner(NamedTuple):
    """Another member, as their board shows them."""

    board: Board
    known: Acquaintance

    @property
    def messages(self) -> list[Message]:
        return unexpired(self.board.messages)

    @property
    def unread(self) -> list[Message]:
        newer = self.board.posted - self.known.read
        if newer <= 0:
            return []
        return unexpired(self.board.messages[-newer:])

    @property
    def missed(self) -> int:
        """How many messages have left the window before they were read."""
        return self.board.posted - self.known.read - len(self.unread)

    @property
    def work(self) -> list[Work]:
        return unexpired(self.board.work)

    def shares_with(self, paths: Collection[str]) -> list[str]:
        """Return those of the paths that the partner was changing too, in any worktree."""
        return sorted({path for work in self.work for path in work.paths if path in paths})


class Roster(NamedTuple):
    """The team at one moment."""

    partners: list[Partner]  # by name, with those who have left
    passed_over: list[PassedOver]

    @property
    def present(self) -> list[Partner]:
        return [partner for partner in self.partners if not partner.known.has_left]


def open_slot(sealed: bytes, slot: str, secret: Secret) -> Board:
    """Return the board in a slot, which must be that of its own name. Raise `BadBoard` otherwise."""
    board = unseal(sealed, secret)
    if secret.slot_of(board.name) != slot:
        raise BadBoard(Fault.REPLAYED)
    return board


def read_roster(transport: Transport, me: Membership, memory: Memory) -> Roster:
    """Read this clone's copy of the team, and note in `memory` what has been seen."""
    commits = transport.commits()
    if not commits.pop(CHARTER, None):
        raise TeamClosed(transport.remote_name)
    names = {slot: known.name for slot, known in memory.partners.items()} | {me.slot: me.name}
    roster = Roster(partners=[], passed_over=[])
    for slot, sealed in transport.contents(commits, LARGEST_SEALED).items():
        try:
            board = open_slot(sealed, slot, me.secret)
            if slot == me.slot:
                _require_own(board, me, memory)
                continue
            known = _recognise(board, memory.partners.get(slot))
        except BadBoard as bad:
            roster.passed_over.append(PassedOver(member=names.get(slot), why=bad.fault))
            continue
        memory.partners[slot] = known
        roster.partners.append(Partner(board, known))
    expected = [me.slot, *(slot for slot, known in memory.partners.items() if not known.has_left)]
    for slot in expected:
        if slot not in commits:
            roster.passed_over.append(PassedOver(member=names[slot], why=Fault.REMOVED))
    roster.partners.sort(key=lambda partner: partner.board.name.casefold())
    return roster


def _require_own(board: Board, me: Membership, memory: Memory) -> None:
    if board.key != me.key:
        raise BadBoard(Fault.FORGED)
    if board.posted < memory.posted:
        raise BadBoard(Fault.REPLAYED)


def _recognise(board: Board, known: Acquaintance | None) -> Acquaintance:
    """Return what is now known of a name. Raise `BadBoard` if the board does not follow from what was known."""
    is_vacant = board.is_vacant
    read = board.posted - len(board.messages)  # a newcomer has missed nothing
    if known:
        is_same_holder = board.key == known.key
        if not is_same_holder and not board.was_left_by(known.key):
            raise BadBoard(Fault.FORGED)
        if board.posted < known.posted or (is_same_holder and known.has_left and not is_vacant):
            raise BadBoard(Fault.REPLAYED)
        read = known.read
    return Acquaintance(name=board.name, key=board.key, posted=board.posted, has_left=is_vacant, read=read)
