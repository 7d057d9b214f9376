"""Files that are wholly ours, such as a skill, until someone edits them.

A copy's place is a folder or a single file.
"""

import posixpath
from collections.abc import Iterable, Mapping
from hashlib import sha256

from sayso.base.files import bundled_folder
from sayso.documents.editing.transaction import Transaction

Files = Mapping[str, bytes]  # by path below the place
Digests = dict[str, str]  # by path below the place

SINGLE_FILE = ""  # the path below a place that is itself the file
_DIGEST_LENGTH = 16


def skill_files(name: str) -> Files:
    """Return the files of a skill that comes with Sayso."""
    folder = bundled_folder("skills") / name
    files = [file for file in sorted(folder.rglob("*")) if file.is_file() and "__pycache__" not in file.parts]
    return {file.relative_to(folder).as_posix(): file.read_bytes() for file in files}


def digests(files: Files) -> Digests:
    """Return the digest of each file."""
    return {name: _digest(content) for name, content in files.items()}


def present_digests(transaction: Transaction, place: str, names: Iterable[str]) -> Digests:
    """Return the digests of those of the named files that exist at the place."""
    present = {}
    for name in names:
        content = transaction.content(_path(place, name))
        if content is not None:
            present[name] = _digest(content)
    return present


def is_edited(transaction: Transaction, place: str, recorded: Digests, wanted: Files) -> bool:
    """Return whether a file at the place is neither as the last install wrote it, nor as this one would."""
    ours = recorded.items() | digests(wanted).items()
    present = present_digests(transaction, place, [*recorded, *wanted])
    return not ours.issuperset(present.items())


def replace(transaction: Transaction, place: str, recorded: Digests, wanted: Files) -> None:
    """Write the wanted files that differ, and remove the recorded ones that are no longer wanted."""
    present = present_digests(transaction, place, wanted)
    for name, content in wanted.items():
        if present.get(name) != _digest(content):
            transaction.write(_path(place, name), content)
    for name in recorded.keys() - wanted.keys():
        transaction.write(_path(place, name), None)


def _digest(content: bytes) -> str:
    # Git may check the file out with other line ends.
    return sha256(content.replace(b"\r\n", b"\n")).hexdigest()[:_DIGEST_LENGTH]


def _path(place: str, name: str) -> str:
    return posixpath.join(place, name).rstrip("/")
