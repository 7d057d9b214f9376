"""Files that are wholly ours, such as a skill, until someone edits them."""

import posixpath
from collections.abc import Mapping
from hashlib import sha256

from sayso.base.files import bundled
from sayso.documents.editing.transaction import Change

Files = Mapping[str, bytes]  # by path below a folder; a single file has the path ""
Digests = dict[str, str]


def skill(name: str) -> Files:
    folder = bundled("skills") / name
    files = (file for file in sorted(folder.rglob("*")) if file.is_file() and "__pycache__" not in file.parts)
    return {file.relative_to(folder).as_posix(): file.read_bytes() for file in files}


def digests(files: Files) -> Digests:
    """Git may check them out with other line ends."""
    return {name: sha256(content.replace(b"\r\n", b"\n")).hexdigest()[:16] for name, content in files.items()}


def present(change: Change, place: str, names: Mapping[str, object]) -> Digests:
    contents = {name: change.content(_path(place, name)) for name in names}
    return digests({name: content for name, content in contents.items() if content is not None})


def is_edited(change: Change, place: str, known: Digests, wanted: Files) -> bool:
    ours = known.items() | digests(wanted).items()
    return not present(change, place, {**known, **wanted}).items() <= ours


def replace(change: Change, place: str, known: Digests, wanted: Files) -> None:
    current = present(change, place, wanted).items() & digests(wanted).items()
    for name in {*known, *wanted} - {name for name, _ in current}:
        change.write(_path(place, name), wanted.get(name))


def _path(place: str, name: str) -> str:
    return posixpath.join(place, name).rstrip("/")
