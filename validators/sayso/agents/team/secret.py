"""The team's secret, and all that follows from it. The cryptography is PyNaCl's."""

import base64
import re
import unicodedata
import zlib
from functools import cached_property

from nacl import encoding, hash, secret, utils

from sayso.base.errors import UsageError
from sayso.base.files import Unreadable, decode

FORMAT = 1

_PREFIX = f"sayso_team_{FORMAT}_"  # with underscores, a double click selects it whole
_SIZE = 32
_CHECKSUM_SIZE = 3
_LETTERS = 56  # of base 32, for the secret and its checksum
_PASTED = re.compile(rf"(?:saysoteam(?P<format>\d)|^(?=.{{{_LETTERS}}}$))(?P<letters>[a-z2-7]{{{_LETTERS}}})")
_ID_SIZE = 16


class Secret:
    """Whoever has it can read the team's messages, and join."""

    def __init__(self, key: bytes) -> None:
        self._key = key

    @classmethod
    def new(cls) -> "Secret":
        return cls(utils.random(_SIZE))

    @classmethod
    def from_pasted(cls, pasted: bytes) -> "Secret":
        """Find the secret among quotes, line breaks and other words. No error repeats any of it."""
        fix = "Paste all of what `sayso team invite` printed, from `sayso_team_` on, to standard input."
        match = _find(pasted)
        if not match:
            raise UsageError("bad-secret", "That is no team's secret, or only a part of one.", fix)
        if match["format"] not in (None, str(FORMAT)):
            raise UsageError("bad-secret", "That secret is from a later release.", "Upgrade Sayso.")
        content = base64.b32decode(match["letters"].upper())
        key = content[:_SIZE]
        if content[_SIZE:] != _checksum(key):
            raise UsageError("bad-secret", "That secret has a wrong letter in it.", fix)
        return cls(key)

    @property
    def text(self) -> str:
        """The secret as people pass it on."""
        return _PREFIX + base64.b32encode(self._key + _checksum(self._key)).decode().lower()

    @cached_property
    def team_id(self) -> str:
        """The team's name on the remote."""
        return self._derive(b"team", size=_ID_SIZE).hex()

    def slot_of(self, name: str) -> str:
        """Return what a member is called on the remote. Names that differ only in case are the same."""
        return self._derive(b"slot", name.casefold().encode(), size=_ID_SIZE).hex()

    @cached_property
    def box(self) -> secret.SecretBox:
        return secret.SecretBox(self._derive(b"box", size=secret.SecretBox.KEY_SIZE))

    def _derive(self, purpose: bytes, data: bytes = b"", *, size: int) -> bytes:
        return hash.blake2b(data, digest_size=size, key=self._key, person=purpose, encoder=encoding.RawEncoder)


def is_whole(pasted: bytes) -> bool:
    """Return whether enough has been pasted to be a secret."""
    return bool(_find(pasted))


def _find(pasted: bytes) -> re.Match[str] | None:
    try:
        text = unicodedata.normalize("NFKC", decode(pasted).text)
    except Unreadable:
        return None
    return _PASTED.search(re.sub(r"[^a-z0-9]", "", text.lower()))


def _checksum(key: bytes) -> bytes:
    """Return the bytes that tell a slip of the hand from the secret of another team."""
    return zlib.crc32(key).to_bytes(4)[:_CHECKSUM_SIZE]
