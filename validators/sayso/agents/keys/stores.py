"""The two places for the user's keys. Each holds one text, which is read and written whole."""

import base64
import hashlib
import json
import os
import unicodedata
from collections.abc import Callable
from pathlib import Path
from typing import Protocol

from nacl import exceptions, pwhash, secret, utils

from sayso.base.errors import CannotTell, UsageError
from sayso.base.files import Unreadable, read_text, write_atomically
from sayso.base.state import state_folder

PASSPHRASE_VARIABLE = "SAYSO_VAULT_PASSPHRASE"
FILE_FORMAT = 1

# It asks a person, and is told whether the vault is new. It returns "" if there is nobody to ask.
AskPassphrase = Callable[[bool], str]

_SERVICE = "sayso"
_ENTRY = "keys"
_LEAST_PRIORITY = 1  # what `keyring` recommends. Its backends that write plain files rank lower.


class Store(Protocol):
    """A place that keeps one text secret."""

    place: str  # as the user is told

    def read(self) -> str | None:
        """Return the text, or None if none was ever written."""

    def write(self, text: str) -> None: ...


def choose_store(ask: AskPassphrase) -> Store:
    """Return the encrypted file if a passphrase is set, or the file exists, or there is no keyring."""
    file = state_folder() / "vault.json"
    if PASSPHRASE_VARIABLE in os.environ or file.exists() or not _has_keyring():
        return EncryptedFile(file, ask)
    return SystemKeyring()


def _has_keyring() -> bool:
    import keyring

    return bool(keyring.get_keyring().priority >= _LEAST_PRIORITY)


class SystemKeyring:
    """One entry in the keyring of the user's desktop."""

    place = "the system's keyring"

    def read(self) -> str | None:
        import keyring

        try:
            return keyring.get_password(_SERVICE, _ENTRY)
        except keyring.errors.KeyringError as error:
            raise _keyring_failure(error) from error

    def write(self, text: str) -> None:
        import keyring

        try:
            keyring.set_password(_SERVICE, _ENTRY, text)
        except keyring.errors.KeyringError as error:
            raise _keyring_failure(error) from error


def _keyring_failure(error: Exception) -> CannotTell:
    fix = f"Unlock it. Or set {PASSPHRASE_VARIABLE}, to keep keys in an encrypted file."
    return CannotTell("keyring-failed", f"The system's keyring did not answer ({type(error).__name__}).", fix)


class EncryptedFile:
    """A file sealed under a key that Argon2id derives from a passphrase."""

    def __init__(self, file: Path, ask: AskPassphrase) -> None:
        self.place = str(file)
        self._file = file
        self._ask = ask
        self._salt = utils.random(pwhash.argon2id.SALTBYTES)
        self._box: secret.SecretBox | None = None

    def read(self) -> str | None:
        if not os.path.lexists(self._file):
            return None
        self._salt, sealed = self._parts()
        try:
            return self._opened_box(is_new=False).decrypt(sealed).decode()
        except exceptions.CryptoError:
            fix = f"Type it again, or correct {PASSPHRASE_VARIABLE}. Nothing was changed."
            raise UsageError("wrong-passphrase", f"That passphrase does not open {self._file}.", fix) from None

    def write(self, text: str) -> None:
        content = self._salt + self._opened_box(is_new=True).encrypt(text.encode())
        stored = {
            "version": FILE_FORMAT,
            "sealed": base64.b64encode(content).decode(),
            "sha256": hashlib.sha256(content).hexdigest(),  # it tells damage from a wrong passphrase
        }
        write_atomically(self._file.resolve(), json.dumps(stored).encode(), mode=0o600)

    def _parts(self) -> tuple[bytes, bytes]:
        """Return the salt and the sealed text."""
        fix = "Restore it from a backup. Or move it aside, and set each key again. Nothing was changed."
        damaged = UsageError("bad-stored-file", f"{self._file} is damaged.", fix)
        try:
            stored = json.loads(read_text(self._file).text)
            if stored["version"] != FILE_FORMAT:
                raise UsageError("bad-stored-file", f"{self._file} is from a later release.", "Upgrade Sayso.")
            content = base64.b64decode(stored["sealed"])
            if hashlib.sha256(content).hexdigest() != stored["sha256"]:
                raise damaged
        except Unreadable as error:
            raise UsageError("bad-stored-file", f"{self._file} {error.reason}.", fix) from error
        except (ValueError, KeyError, TypeError) as error:
            raise damaged from error
        return content[: pwhash.argon2id.SALTBYTES], content[pwhash.argon2id.SALTBYTES :]

    def _opened_box(self, *, is_new: bool) -> secret.SecretBox:
        if self._box is None:
            key = pwhash.argon2id.kdf(
                secret.SecretBox.KEY_SIZE,
                self._passphrase(is_new=is_new),
                self._salt,
                opslimit=pwhash.argon2id.OPSLIMIT_INTERACTIVE,
                memlimit=pwhash.argon2id.MEMLIMIT_INTERACTIVE,
            )
            self._box = secret.SecretBox(key)
        return self._box

    def _passphrase(self, *, is_new: bool) -> bytes:
        passphrase = os.environ.get(PASSPHRASE_VARIABLE) or self._ask(is_new)
        if not passphrase:
            fix = f"Run this in a terminal, or set {PASSPHRASE_VARIABLE}."
            raise UsageError("no-passphrase", f"Keys are kept in {self._file}, which needs a passphrase.", fix)
        # Keyboards differ in how they spell an accent.
        return unicodedata.normalize("NFC", passphrase).encode(errors="surrogateescape")
