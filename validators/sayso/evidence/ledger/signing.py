"""Signatures, by OpenSSH. Whom a key belongs to is read from an allowed-signers file."""

import os
import re
import subprocess
import tempfile
from itertools import zip_longest
from pathlib import Path

from sayso.base.errors import CannotTell, UsageError
from sayso.evidence.ledger.record import Record

# The namespace keeps a signature that was made for one purpose from serving another.
EVIDENCE = "sayso-evidence-v1"
APPROVAL = "sayso-approval-v1"

_KEY = re.compile(r"(?<!\S)AAAA\S{40,}")


def require(key: Path) -> Path:
    if not key.is_file():
        raise UsageError(
            "usage", f"There is no key at {key}.", "Name an SSH private key, or the public key of one in your agent."
        )
    return key.resolve()


def signed(record: Record, key: Path, namespace: str) -> Record:
    """It keeps the terminal, so that ssh-keygen can ask for a passphrase or a touch."""
    done = _keygen("sign", "-f", str(require(key)), "-n", namespace, stdin=record.signed_part)
    if done.returncode:
        complaint = done.stderr.decode(errors="replace").strip().rpartition("\n")[2]
        raise UsageError(
            "cannot-sign",
            f"ssh-keygen could not sign: {complaint}",
            "Check the key, its permissions and its passphrase.",
        )
    return record.with_signature(done.stdout.decode().strip())


def signers(record: Record, allowed: str, namespace: str) -> list[str]:
    """The principals in the text of an allowed-signers file who signed this record."""
    # ssh-keygen stops at a key's first line, and a later one can give it another name or namespace.
    rounds = ("\n".join(filter(None, nth)) for nth in zip_longest(*lines_by_key(allowed).values()))
    return list(
        dict.fromkeys(name for text in rounds if record.signature for name in _verified(record, text, namespace))
    )


def lines_by_key(allowed: str) -> dict[str, list[str]]:
    lines: dict[str, list[str]] = {}
    for line in map(str.strip, allowed.split("\n")):
        if not line.startswith("#") and (key := _KEY.search(line)):
            lines.setdefault(key[0], []).append(line)
    return lines


def _verified(record: Record, allowed: str, namespace: str) -> list[str]:
    with tempfile.TemporaryDirectory() as scratch:
        listed, signature = Path(scratch, "allowed"), Path(scratch, "signature")
        listed.write_bytes(os.fsencode(f"{allowed}\n"))
        signature.write_bytes(f"{record.signature}\n".encode(errors="replace"))
        files = ("-f", str(listed), "-s", str(signature))
        found = _keygen("find-principals", *files).stdout.decode(errors="replace").replace(",", "\n").splitlines()
        verify = ("verify", *files, "-n", namespace, "-I")
        return [name for name in found if not _keygen(*verify, name, stdin=record.signed_part).returncode]


def _keygen(*args: str, stdin: bytes = b"") -> subprocess.CompletedProcess[bytes]:
    try:
        return subprocess.run(["ssh-keygen", "-Y", *args], input=stdin, capture_output=True, check=False)
    except OSError as error:
        raise CannotTell("cannot-start", "ssh-keygen could not be started.", "Install OpenSSH 8.2 or later.") from error
