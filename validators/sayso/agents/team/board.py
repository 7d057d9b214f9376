"""A member's board: all that they show the team. It is signed and sealed whole, and replaced with each post."""

import json
import re
import zlib
from collections.abc import Sequence
from datetime import datetime
from typing import Any, NamedTuple

from nacl import bindings, exceptions
from nacl.signing import SigningKey, VerifyKey

from sayso.agents.team.messages import LONGEST_TEXT, NAME, WINDOW, Kind, Message, Work, unexpired
from sayso.agents.team.reports import Fault
from sayso.agents.team.secret import FORMAT, Secret

_OPENING = b"sayso team, format "
HEADER = _OPENING + b"%d\n" % FORMAT
LARGEST_SEALED = 2_000_000  # bytes

_LARGEST_UNPACKED = 20_000_000
_BLOCK = 1024  # the remote sees a board's size only in these
_TIME = re.compile(r"\d{4}-\d\d-\d\dT\d\d:\d\d:\d\dZ", re.ASCII)


class BadBoard(Exception):
    """What lies in a member's place cannot be believed."""

    def __init__(self, fault: Fault) -> None:
        super().__init__(fault)
        self.fault = fault


class Board(NamedTuple):
    """The state of one name in a team."""

    name: str
    key: str  # which checks the holder's signatures
    posted: int = 0  # messages under this name, ever. The last of `messages` has this number.
    messages: Sequence[Message] = ()
    work: Sequence[Work] = ()
    farewells: Sequence[str] = ()  # a signature of each holder who has given the name up

    def was_left_by(self, key: str) -> bool:
        """Return whether the holder of this key has given the name up. Only then may another key follow it."""
        for farewell in self.farewells:
            try:
                VerifyKey(bytes.fromhex(key)).verify(_farewell_words(self.name), bytes.fromhex(farewell))
            except (exceptions.CryptoError, ValueError):
                continue
            return True
        return False

    @property
    def is_vacant(self) -> bool:
        return self.was_left_by(self.key)

    def with_message(self, message: Message) -> "Board":
        """Return the board with one more message, and without those that have left the window."""
        window = [*self.messages, message][-WINDOW:]
        # A message is numbered by its place, so only the oldest can go.
        first_kept = window.index(unexpired(window)[0])
        return self._replace(posted=self.posted + 1, messages=window[first_kept:])

    def vacated(self, signing_key: SigningKey) -> "Board":
        """Return the board of a holder who leaves. Their messages stay, since some may be unread."""
        farewell = signing_key.sign(_farewell_words(self.name)).signature.hex()
        return self._replace(work=(), farewells=[*self.farewells, farewell])


def _farewell_words(name: str) -> bytes:
    """Return what a holder signs on leaving. A key serves in one team only, so the team is not named."""
    return b"farewell " + name.casefold().encode()


def seal(board: Board, signing_key: SigningKey, secret: Secret) -> bytes:
    """Return the board as the remote gets it: compressed, signed, padded and encrypted."""
    messages = [
        {name: getattr(message, name) for name in ("kind", "text", "time", "paths", "more_paths", "topics")}
        for message in board.messages
    ]
    fields = board._asdict() | {"team": secret.team_id, "messages": messages}
    fields["work"] = [work._asdict() for work in board.work]
    del fields["key"]
    signed = signing_key.verify_key.encode() + signing_key.sign(zlib.compress(json.dumps(fields).encode()))
    return HEADER + secret.box.encrypt(bindings.sodium_pad(signed, _BLOCK))


def unseal(sealed: bytes, secret: Secret) -> Board:
    """Return the board, whose signature matches its own key. Raise `BadBoard` for anything else."""
    if not sealed.startswith(HEADER):
        raise BadBoard(Fault.TOO_NEW if re.match(_OPENING + rb"\d+\n", sealed) else Fault.DAMAGED)
    try:
        signed = bindings.sodium_unpad(secret.box.decrypt(sealed.removeprefix(HEADER)), _BLOCK)
        key = signed[: bindings.crypto_sign_PUBLICKEYBYTES]
        packed = VerifyKey(key).verify(signed[len(key) :])
        fields = json.loads(zlib.decompressobj().decompress(packed, _LARGEST_UNPACKED))
        if fields["team"] != secret.team_id:
            raise BadBoard(Fault.REPLAYED)
        return _board_from(fields, key.hex())
    except exceptions.BadSignatureError as error:
        raise BadBoard(Fault.FORGED) from error
    except (exceptions.CryptoError, zlib.error, ValueError, KeyError, TypeError, RecursionError) as error:
        raise BadBoard(Fault.DAMAGED) from error


def _board_from(fields: dict[str, Any], key: str) -> Board:
    """Return the board, with each field checked. A member's Sayso may be faulty too."""
    name = _matching(NAME, fields["name"])
    posted = _count(fields["posted"])
    window = fields["messages"]
    if len(window) > min(posted, WINDOW):
        raise ValueError("more messages than were posted")
    numbered = enumerate(window, start=posted - len(window) + 1)
    return Board(
        name=name,
        key=key,
        posted=posted,
        messages=[_message_from(message, name, number) for number, message in numbered],
        work=[_work_from(work) for work in fields["work"]],
        farewells=_texts(fields["farewells"]),
    )


def _message_from(fields: dict[str, Any], sender: str, number: int) -> Message:
    text = fields["text"]
    if not isinstance(text, str) or len(text) > LONGEST_TEXT:
        raise ValueError("no short text")
    return Message(
        id=message_id(sender, number),
        from_=sender,
        kind=Kind(fields["kind"]),
        text=text,
        time=_moment(fields["time"]),
        paths=_texts(fields["paths"]),
        more_paths=_count(fields["more_paths"]),
        topics=_texts(fields["topics"]),
    )


def _work_from(fields: dict[str, Any]) -> Work:
    return Work(
        worktree=str(fields["worktree"]),
        time=_moment(fields["time"]),
        paths=_texts(fields["paths"]),
        topics=_texts(fields["topics"]),
        is_whole=fields["is_whole"] is True,
    )


def message_id(sender: str, number: int) -> str:
    return f"{sender}/{number}"


def _matching(pattern: re.Pattern[str], value: str) -> str:
    if not pattern.fullmatch(value):
        raise ValueError("a wrong form")
    return value


def _moment(value: str) -> str:
    datetime.fromisoformat(_matching(_TIME, value))
    return value


def _count(value: object) -> int:
    if type(value) is not int or value < 0:
        raise ValueError("no count")
    return value


def _texts(value: object) -> list[str]:
    if not isinstance(value, list) or not set(map(type, value)) <= {str}:
        raise ValueError("no list of texts")
    return value
