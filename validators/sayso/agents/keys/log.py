"""The file `keys.log`: a line of JSON for each time that a key was released."""

import errno
import getpass
import json
import os
import stat
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from sayso.agents.keys.key import Key
from sayso.agents.keys.redaction import redacted
from sayso.base import durations
from sayso.base.errors import CannotTell
from sayso.base.state import state_folder
from sayso.base.stored import parse_stored
from sayso.base.wording import shortened

FORMAT = 1

_LONGEST_PURPOSE = 300


class Release(NamedTuple):
    """One release of one key."""

    time: str
    key: str
    who: str
    purpose: str
    folder: str  # where the command ran
    url: str | None  # the server that got it, if the command did not


class KeyLog(NamedTuple):
    """All releases, the oldest first."""

    releases: list[Release]
    unreadable: int  # lines that are damaged, or from a later release


def log_file() -> Path:
    return state_folder() / "keys.log"


def record(keys: Sequence[Key], *, purpose: str, folder: Path, agent: str = "") -> None:
    """Put the release of these keys on the disk for good, or raise `CannotTell`."""
    who = _account()
    agent = agent or os.environ.get("SAYSO_AGENT", "")
    if agent:
        who += f", for agent:{agent}"
    why = shortened(redacted(purpose, keys), _LONGEST_PURPOSE)
    lines = []
    for key in keys:
        release = Release(
            time=durations.timestamp(), key=key.name, who=who, purpose=why, folder=str(folder), url=key.url
        )
        lines.append(json.dumps({"version": FORMAT, **release._asdict()}) + "\n")
    try:
        _append_durably(log_file(), "".join(lines).encode())
    except OSError as error:
        message = f"{log_file()} cannot be written ({error.strerror}), so no key is released."
        raise CannotTell("write-failed", message, "Make it a file that you may write, on a disk with room.") from error


def read() -> KeyLog:
    """Return the releases that the log holds."""
    try:
        lines = log_file().read_bytes().splitlines()
    except FileNotFoundError:
        lines = []
    except OSError as error:
        message = f"{log_file()} cannot be read: {error.strerror}."
        raise CannotTell("read-failed", message, "Make it a file that you may read.") from error
    parsed = [_parse(line) for line in lines if line.strip()]
    return KeyLog(releases=[release for release in parsed if release], unreadable=parsed.count(None))


def _account() -> str:
    try:
        return getpass.getuser()
    except (KeyError, OSError):  # in a container, it may have no name
        return f"uid {os.getuid()}"


def _parse(line: bytes) -> Release | None:
    return parse_stored(line, FORMAT, lambda fields: Release(**fields))


def _append_durably(file: Path, lines: bytes) -> None:
    file.parent.mkdir(parents=True, exist_ok=True)
    with open(os.open(file, os.O_RDWR | os.O_APPEND | os.O_CREAT, 0o600), "ab") as log:
        status = os.fstat(log.fileno())
        if not stat.S_ISREG(status.st_mode):
            raise OSError(errno.EINVAL, "Not a regular file")
        ends_in_torn_line = status.st_size and os.pread(log.fileno(), 1, status.st_size - 1) != b"\n"
        if ends_in_torn_line:
            lines = b"\n" + lines
        log.write(lines)
        log.flush()
        os.fsync(log.fileno())
    folder = os.open(file.parent, os.O_RDONLY)
    try:
        os.fsync(folder)  # or a new file's name may not survive a crash
    finally:
        os.close(folder)
