"""Records between clones. Every way is a union, so nothing is ever lost or overwritten."""

from pathlib import Path
from typing import NamedTuple

from sayso.base.errors import SaysoError, UsageError
from sayso.base.files import Unreadable, decode, write_atomically
from sayso.evidence.ledger.notes import REF, Ledger, contents
from sayso.git import remote
from sayso.git.command import GitError

_ATTEMPTS = 8


class Exchange(NamedTuple):
    place: str
    received: int = 0
    sent: int = 0
    unreadable: int = 0


def fetch(ledger: Ledger, wanted: str = "") -> Exchange:
    name = remote.choose(ledger.repository, wanted)
    return Exchange(name, received=_pull(ledger, name)[0])


def push(ledger: Ledger, wanted: str = "") -> Exchange:
    repository, received = ledger.repository, 0
    name = remote.choose(repository, wanted)
    for attempts_left in reversed(range(_ATTEMPTS)):
        new, theirs = _pull(ledger, name)
        received += new
        if not (sent := len(ledger.lines() - theirs)):
            break
        try:
            flags = ("--quiet", "--no-follow-tags", "--recurse-submodules=no")
            repository.run("push", *flags, "--", name, f"{REF}:{REF}", env=remote.online(), timeout=300)
            break
        except GitError as error:
            if not attempts_left or ledger.lines() >= _pull(ledger, name)[1] == theirs:  # nobody got there first
                raise GitError(error.message, f"Check that you may push {REF} to {name}.") from error
    return Exchange(name, received, sent)


def export(ledger: Ledger, file: Path) -> Exchange:
    """Into a new file, or an earlier export, whose records stay."""
    earlier = _lines_of(file) if file.is_file() else set()
    if (earlier and not contents(earlier).records) or (file.exists() and not file.is_file()):
        raise SaysoError("exists", f"{file} exists, and is no export.", "Name another file.")
    records, unreadable = ledger.read()
    lines = dict.fromkeys([*(record.line for record in records), *sorted(earlier)])
    try:
        write_atomically(file.resolve(), "".join(f"{line}\n" for line in lines).encode())
    except OSError as error:
        raise SaysoError(
            "write-failed", f"{file} cannot be written: {error.strerror}.", "Name another file."
        ) from error
    return Exchange(str(file), sent=len(records), unreadable=unreadable)


def take_in(ledger: Ledger, file: Path) -> Exchange:
    records, unreadable = contents(_lines_of(file))
    return Exchange(str(file), received=ledger.merge(record.line for record in records), unreadable=unreadable)


def _pull(ledger: Ledger, name: str) -> tuple[int, set[str]]:
    """How many lines were new, and all that the remote has."""
    repository = ledger.repository
    if not (theirs := remote.ask(repository, name, REF).refs.get(REF)):
        return 0, set()
    if not repository.present([theirs]):
        remote.fetch(repository, name, [REF])
    lines = ledger.lines(theirs)
    is_merged = repository.resolve(REF) and not repository.text("rev-list", "-n1", theirs, f"^{REF}", "--")
    return ledger.merge(lines, None if is_merged else theirs), lines


def _lines_of(file: Path) -> set[str]:
    try:
        data = file.read_bytes()
    except OSError as error:
        raise UsageError("usage", f"{file} cannot be read: {error.strerror}.", "Name an exported file.") from error
    try:
        text = decode(data).text
    except Unreadable:
        text = data.decode(errors="replace")  # one bad byte costs only its line
    return {line.strip() for line in text.split("\n")} - {""}
