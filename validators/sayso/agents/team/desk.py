"""What a clone keeps of its team, outside the repository: who it is, and what it has seen."""

import json
from collections.abc import Callable
from contextlib import AbstractContextManager
from dataclasses import asdict, dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any, TypeVar

from nacl.signing import SigningKey

from sayso.agents.team import pointer
from sayso.agents.team.secret import Secret
from sayso.agents.team.transport import Transport
from sayso.base.errors import UsageError
from sayso.base.files import write_atomically
from sayso.base.state import cannot_write
from sayso.base.stored import parse_stored
from sayso.git.repository import Repository

Stored = TypeVar("Stored")

FORMAT = 1
LOCK = "team"

_APPLICATION_FILE = "joining.json"
_MEMORY_FILE = "memory.json"
_BOARD_FILE = "board"


@dataclass(frozen=True)
class Membership:
    """A name in a team, with the secrets that make it this clone's."""

    name: str
    remote: str
    secret_text: str = field(repr=False)
    seed: str = field(repr=False)  # of the signing key
    replaces: str = ""  # the id of the team that `invite --replace` has opened this one for

    @classmethod
    def with_new_key(cls, name: str, remote: str, secret: Secret, replaces: str = "") -> "Membership":
        seed = SigningKey.generate().encode().hex()
        return cls(name=name, remote=remote, secret_text=secret.text, seed=seed, replaces=replaces)

    @cached_property
    def secret(self) -> Secret:
        return Secret.from_pasted(self.secret_text.encode())

    @cached_property
    def signing_key(self) -> SigningKey:
        return SigningKey(bytes.fromhex(self.seed))

    @property
    def key(self) -> str:
        return self.signing_key.verify_key.encode().hex()

    @property
    def slot(self) -> str:
        return self.secret.slot_of(self.name)


@dataclass
class Acquaintance:
    """What is known of another name. The first key that is seen for it holds, until its holder gives the name up."""

    name: str
    key: str
    posted: int
    has_left: bool
    read: int  # the number of the last message that was shown


@dataclass
class Memory:
    """What a clone has seen of its team."""

    partners: dict[str, Acquaintance] = field(default_factory=dict)  # by slot
    fetched_at: float = 0
    posted: int = 0  # by this clone's own name


class Desk:
    """The files of one clone. All its worktrees share them."""

    def __init__(self, repository: Repository) -> None:
        self.repository = repository

    @cached_property
    def _folder(self) -> Path:
        return pointer.folder_of(self.repository.common_dir)

    def locked(self, timeout: float | None = None) -> AbstractContextManager[None]:
        """Keep the clone's other agents from the files and from the team's refs."""
        return self.repository.locked(LOCK, timeout)

    def membership(self) -> Membership | None:
        if not pointer.has_joined(self.repository.top):
            return None
        return self._read(pointer.MEMBERSHIP_FILE, _membership_from)

    def required_membership(self) -> Membership:
        membership = self.membership()
        if not membership:
            fix = "Run `sayso team join NAME` with a partner's secret, or make one with `sayso team invite`."
            raise UsageError("no-team", "This clone is in no team.", fix)
        return membership

    def application(self) -> Membership | None:
        """Return the membership that has been asked for, if the answer was lost."""
        return self._read(_APPLICATION_FILE, _membership_from)

    def apply(self, membership: Membership) -> None:
        """Store a membership before it is claimed, so that a claim whose answer is lost stays ours."""
        self._write_json(_APPLICATION_FILE, asdict(membership))

    def withdraw(self) -> None:
        (self._folder / _APPLICATION_FILE).unlink(missing_ok=True)

    def transport(self, me: Membership) -> Transport:
        return Transport(self.repository, me.remote, me.secret.team_id)

    def admit(self, memory: Memory) -> None:
        """Make the application the clone's membership."""
        self.remember(memory)
        (self._folder / _APPLICATION_FILE).replace(self._folder / pointer.MEMBERSHIP_FILE)

    def clear(self) -> None:
        for name in (pointer.MEMBERSHIP_FILE, _APPLICATION_FILE, _MEMORY_FILE, _BOARD_FILE):
            (self._folder / name).unlink(missing_ok=True)

    def memory(self) -> Memory:
        return self._read(_MEMORY_FILE, _memory_from) or Memory()

    def remember(self, memory: Memory) -> None:
        self._write_json(_MEMORY_FILE, asdict(memory))

    def own_board(self) -> bytes:
        """Return the sealed board that was last read back, which repairs the remote's if that is spoilt."""
        file = self._folder / _BOARD_FILE
        return file.read_bytes() if file.exists() else b""

    def keep_own_board(self, sealed: bytes, posted: int) -> None:
        self._write(_BOARD_FILE, sealed)
        self.remember(replace(self.memory(), posted=posted))

    def _read(self, name: str, parse: Callable[[dict[str, Any]], Stored]) -> Stored | None:
        file = self._folder / name
        try:
            content = parse_stored(file.read_bytes(), FORMAT, parse)
        except FileNotFoundError:
            return None
        except OSError:
            content = None
        if content is not None:
            return content
        fix = "Upgrade Sayso. Or run `sayso team leave --local`, and join again under another name."
        raise UsageError("bad-stored-file", f"{file} is damaged, or from a later release.", fix)

    def _write_json(self, name: str, fields: dict[str, Any]) -> None:
        self._write(name, json.dumps({"version": FORMAT, **fields}).encode())

    def _write(self, name: str, content: bytes) -> None:
        if self._folder.resolve().is_relative_to(self.repository.top):
            message = f"The team's secret would be kept in {self._folder}, which is in the repository."
            raise UsageError("bad-environment", message, "Set SAYSO_STATE_DIR to a folder outside it.")
        try:
            self._folder.mkdir(parents=True, exist_ok=True, mode=0o700)
            write_atomically(self._folder / name, content, mode=0o600)
        except OSError as error:
            raise cannot_write(self._folder, error) from error


def _membership_from(fields: dict[str, Any]) -> Membership:
    return Membership(**fields)


def _memory_from(fields: dict[str, Any]) -> Memory:
    partners = {slot: Acquaintance(**known) for slot, known in fields["partners"].items()}
    return Memory(partners=partners, fetched_at=fields["fetched_at"], posted=fields["posted"])
