"""Making a team, joining it and leaving it."""

import time
from contextlib import suppress
from dataclasses import replace

from sayso.agents.team import writing
from sayso.agents.team.board import HEADER
from sayso.agents.team.desk import Desk, Membership, Memory
from sayso.agents.team.reading import TeamClosed, read_roster
from sayso.agents.team.reports import Invitation, Joined, Left
from sayso.agents.team.secret import Secret
from sayso.agents.team.transport import CHARTER, Transport
from sayso.base.errors import CannotTell, SaysoError
from sayso.git import remote
from sayso.git.repository import Repository


def invite(repository: Repository, wanted_remote: str) -> Invitation:
    """Open a new team on the remote. A team that this clone is in stays as it is."""
    secret = Secret.new()
    transport = Transport(repository, remote.choose(repository, wanted_remote), secret.team_id)
    with Desk(repository).locked():
        _open_team(transport)
        transport.forget()
    return Invitation(secret=secret.text, remote=transport.remote_name, member=None)


def current_invitation(repository: Repository) -> Invitation:
    """Return the secret of this clone's team, unless the team has been closed."""
    desk = Desk(repository)
    me = desk.required_membership()
    if _surviving_remote(repository, me):
        _require_open(desk.transport(me))
    return Invitation(secret=me.secret.text, remote=me.remote, member=me.name)


def replace_secret(repository: Repository) -> Invitation:
    """Close this clone's team for everyone, and join a new one under the same name. It can be repeated."""
    desk = Desk(repository)
    with desk.locked():
        old = desk.required_membership()
        me = desk.application()
        if not me or me.replaces != old.secret.team_id:
            _require_open(desk.transport(old))  # or two who replace it would split the team
            me = Membership.with_new_key(old.name, old.remote, Secret.new(), replaces=old.secret.team_id)
            desk.apply(me)
        try:
            _open_team(desk.transport(me))
            writing.claim(desk.transport(me), me)
            desk.transport(old).close()
        except CannotTell as error:
            error.fix += " Then run `sayso team invite --replace` again, since the old team may be closed already."
            raise
        desk.admit(Memory(fetched_at=time.time()))
    return Invitation(secret=me.secret.text, remote=me.remote, member=me.name)


def join(repository: Repository, secret: Secret, name: str, wanted_remote: str) -> Joined:
    """Take a name in the secret's team. The clone then leaves the name that it had, in this team or another."""
    desk = Desk(repository)
    with desk.locked():
        old = desk.membership()
        remote_name = remote.choose(repository, wanted_remote or _surviving_remote(repository, old))
        is_same_team = old is not None and old.secret.team_id == secret.team_id
        try:
            me = _take_name(desk, Membership.with_new_key(name, remote_name, secret), old)
        except (TeamClosed, writing.NameTaken):
            desk.withdraw()
            raise
        memory = desk.memory() if is_same_team else Memory()
        if old and old.key != me.key:
            memory.posted = 0
            with suppress(SaysoError):  # its remote may be gone, which must not keep the clone from the new team
                _give_up_name(desk, old)
            if not is_same_team:
                desk.transport(old).forget()
        memory.fetched_at = time.time()
        roster = read_roster(desk.transport(me), me, memory)
        desk.admit(memory)
    return Joined(name=me.name, remote=remote_name, partners=[partner.board.name for partner in roster.present])


def leave(repository: Repository, *, is_local: bool) -> Left:
    """Free this clone's name, and forget the secret."""
    desk = Desk(repository)
    with desk.locked():
        try:
            me = desk.required_membership()
        except SaysoError as error:
            if not is_local or error.code != "bad-stored-file":
                raise
            desk.clear()
            return Left(name=None, is_name_free=False)
        is_name_free = False
        if not is_local:
            with suppress(TeamClosed, writing.NameTaken):
                _give_up_name(desk, me)
                is_name_free = True
        desk.transport(me).forget()
        desk.clear()
    return Left(name=me.name, is_name_free=is_name_free)


def _take_name(desk: Desk, wanted: Membership, held: Membership | None) -> Membership:
    """Return the membership that now has the name. It has the key with which this clone holds it or asked for it."""
    if held and held.slot == wanted.slot:
        me = replace(held, remote=wanted.remote)
        with suppress(writing.HasLeft):
            writing.publish(desk, me, lambda board: board)  # which repairs it, if need be
            desk.apply(me)
            return me
    me = wanted
    earlier = desk.application()
    if earlier and earlier.slot == wanted.slot:
        me = replace(earlier, remote=wanted.remote)
    desk.apply(me)
    writing.claim(desk.transport(me), me)
    return me


def _open_team(transport: Transport) -> None:
    if not transport.replace(CHARTER, HEADER, expected=None):
        raise CannotTell("not-taken", f"{transport.remote_name} holds something else than was sent.", "Try again.")


def _require_open(transport: Transport) -> None:
    if CHARTER not in transport.slots_on_remote():
        raise TeamClosed(transport.remote_name)


def _give_up_name(desk: Desk, me: Membership) -> None:
    with suppress(writing.HasLeft):
        writing.publish(desk, me, lambda board: board.vacated(me.signing_key))


def _surviving_remote(repository: Repository, old: Membership | None) -> str:
    """Return the remote of the clone's present team, unless that has been renamed or removed."""
    if old and old.remote in repository.lines("remote"):
        return old.remote
    return ""
