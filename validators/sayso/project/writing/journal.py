"""The journal of a change: a line of JSON for each step, which is on disk before the step is taken.

Deleting the journal is what makes a change final. So a journal that exists always stands for a change to undo.
"""

import json
import os
from base64 import b64decode, b64encode
from pathlib import Path
from typing import Any, NamedTuple

from sayso.base.cache import digest
from sayso.base.errors import SaysoError, UsageError
from sayso.project.writing.steps import MakeFolder, MovePath, RemoveFolder, Step, WriteFile, paths_of
from sayso.project.writing.swapping import Access, give_to_owner_of_parent, sync_folder

FORMAT = 1


class Header(NamedTuple):
    """The first line of a journal."""

    id: str
    command: str
    head: str | None  # the commit that was checked out
    files: str  # the names of the first few, for messages


class Journal:
    """The steps that one command has begun. Paths are stored from `top`, so the worktree may be moved meanwhile."""

    def __init__(self, file: Path, top: Path, header: Header) -> None:
        self.file = file
        self.top = top
        self.header = header
        self.steps: list[Step] = []

    @classmethod
    def read(cls, file: Path, top: Path, *, with_steps: bool = True) -> "Journal":
        """Return the journal that another process has left. Its steps hold whole files, and can be left out."""
        journal = cls(file, top, Header(id="", command="sayso", head=None, files=""))
        try:
            with file.open("rb") as stream:
                lines = list(stream) if with_steps else [stream.readline()]
            # A line without its end was cut short, so its step was never taken.
            entries = [json.loads(line) for line in lines if line.endswith(b"\n")]
            if entries:
                journal._load(entries)
        except FileNotFoundError:
            pass  # its change has just ended
        except PermissionError as error:
            message = f"An unfinished change left the journal {file}, which belongs to user {file.stat().st_uid}."
            raise UsageError("bad-stored-file", message, "Run `sayso recover` as that user.") from error
        except (OSError, ValueError, KeyError, TypeError) as error:
            message = f"An unfinished change left the journal {file}, which cannot be read: {error}."
            fix = (
                "Upgrade Sayso if a later release wrote it. Otherwise see `git status`, and run `sayso recover --keep`."
            )
            raise UsageError("bad-stored-file", message, fix) from error
        return journal

    def add(self, step: Step) -> None:
        """Put a step on disk, before it is taken."""
        try:
            if not self.steps:
                self.file.touch(mode=0o600)
                give_to_owner_of_parent(self.file)
                sync_folder(self.file.parent)
                self._append({"version": FORMAT, **self.header._asdict()})
            self._append(self._encode(step))
        except OSError as error:
            message = f"The journal {self.file} cannot be written: {error.strerror}. Nothing was changed."
            raise SaysoError("write-failed", message, "Remove the cause, and run the command again.") from error
        self.steps.append(step)

    def paths(self) -> list[Path]:
        """Return every name that the steps have changed."""
        return [path for step in self.steps for path in paths_of(step)]

    def close(self) -> None:
        """End the change, leaving the files as they are now."""
        for folder in {path.parent for path in self.paths()}:
            sync_folder(folder)
        self.steps = []
        delete_journal(self.file)

    def spare_beside(self, path: Path) -> Path:
        """Return the name under which a file's other version lies while the two are swapped."""
        return path.with_name(f".sayso-{self.header.id}-{digest(path.name)}.tmp")

    def name_of(self, path: Path) -> str:
        """Return a path from the top if it lies there, and otherwise in full."""
        if path.is_relative_to(self.top):
            return path.relative_to(self.top).as_posix()
        return str(path)

    def _append(self, entry: dict[str, Any]) -> None:
        with self.file.open("ab") as stream:
            stream.write(f"{json.dumps(entry)}\n".encode())
            stream.flush()
            os.fsync(stream.fileno())

    def _load(self, entries: list[Any]) -> None:
        header, *steps = entries
        if header["version"] != FORMAT:
            raise ValueError(f"its format version is {header['version']!r}")
        self.header = Header(**{name: header[name] for name in Header._fields})
        self.steps = [self._decode(entry) for entry in steps]

    def _encode(self, step: Step) -> dict[str, Any]:
        path = self.name_of(step.path)
        match step:
            case WriteFile(before=before, after=after, access=access):
                return {"write": path, "before": _to_text(before), "after": _to_text(after), "access": access}
            case MovePath(to=to):
                return {"move": path, "to": self.name_of(to)}
            case MakeFolder():
                return {"make_folder": path}
            case RemoveFolder():
                return {"remove_folder": path}

    def _decode(self, entry: Any) -> Step:
        match entry:
            case {"write": path, "before": before, "after": after, "access": access}:
                return WriteFile(
                    path=self.top / path,
                    before=_to_bytes(before),
                    after=_to_bytes(after),
                    access=Access(*access) if access else None,
                )
            case {"move": path, "to": to}:
                return MovePath(path=self.top / path, to=self.top / to)
            case {"make_folder": path}:
                return MakeFolder(self.top / path)
            case {"remove_folder": path}:
                return RemoveFolder(self.top / path)
        raise ValueError("one of its steps is unknown")


def delete_journal(file: Path) -> None:
    try:
        if file.exists():
            file.unlink()
    except OSError as error:
        message = f"The journal {file} cannot be deleted: {error.strerror}. So its change stays unfinished."
        raise SaysoError("write-failed", message, "Run `sayso recover` where that folder may be written to.") from error
    sync_folder(file.parent)


def _to_text(content: bytes | None) -> str | None:
    if content is None:
        return None
    return b64encode(content).decode()


def _to_bytes(text: str | None) -> bytes | None:
    if text is None:
        return None
    return b64decode(text, validate=True)
