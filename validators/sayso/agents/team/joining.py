"""Making a team, joining it and leaving it."""

import time
from contextlib import suppress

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
    remote_name = remote.choose(repository, wanted_remote)
    with Desk(repository).locked():
        secret = _open_team(repository, remote_name)
    return Invitation(secret=secret.text, remote=remote_name, member=None)


def current_invitation(repository: Repository) -> Invitation:
    me = Desk(repository).required_membership()
    return Invitation(secret=me.secret.text, remote=me.remote, member=me.name)


def replace_secret(repository: Repository) -> Invitation:
    """Close this clone's team for everyone, and join a new one under the same name."""
    desk = Desk(repository)
    with desk.locked():
        old = desk.required_membership()
        secret = _open_team(repository, old.remote)
        me = desk.application(secret, old.name, old.remote)
        writing.claim(transport_of(repository, me), me)
        old_transport = transport_of(repository, old)
        old_transport.fetch()
        if old_transport.commits():
            old_transport.close()
        desk.admit(Memory(fetched_at=time.time()))
    return Invitation(secret=secret.text, remote=me.remote, member=me.name)


def join(repository: Repository, secret: Secret, name: str, wanted_remote: str) -> Joined:
    """Take a name in the secret's team. The clone then leaves the name that it had, in this team or another."""
    desk = Desk(repository)
    with desk.locked():
        old = desk.membership()
        remote_name = remote.choose(repository, wanted_remote or _surviving_remote(repository, old))
        is_same_team = old is not None and old.secret.team_id == secret.team_id
        me = desk.application(secret, name, remote_name, held=old)
        transport = transport_of(repository, me)
        writing.claim(transport, me)
        if old and old.key != me.key:
            with suppress(SaysoError):  # its remote may be gone, which must not keep the clone from the new team
                _give_up_name(desk, old)
            if not is_same_team:
                transport_of(repository, old).forget()
        memory = desk.memory() if is_same_team else Memory()
        memory.fetched_at = time.time()
        roster = read_roster(transport, me, memory)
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
        transport_of(repository, me).forget()
        desk.clear()
    return Left(name=me.name, is_name_free=is_name_free)


def transport_of(repository: Repository, me: Membership) -> Transport:
    return Transport(repository, me.remote, me.secret.team_id)


def _open_team(repository: Repository, remote_name: str) -> Secret:
    secret = Secret.new()
    transport = Transport(repository, remote_name, secret.team_id)
    if not transport.replace(CHARTER, HEADER, expected=None):
        raise CannotTell("not-taken", f"{remote_name} holds something else than was sent.", "Try again.")
    transport.forget()
    return secret


def _give_up_name(desk: Desk, me: Membership) -> None:
    transport = transport_of(desk.repository, me)
    writing.publish(transport, me, desk.own_board(), lambda board: board.vacated(me.signing_key))


def _surviving_remote(repository: Repository, old: Membership | None) -> str:
    """Return the remote of the clone's present team, unless that has been renamed or removed."""
    if old and old.remote in repository.lines("remote"):
        return old.remote
    return ""
