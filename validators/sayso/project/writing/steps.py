"""The steps of which every change is made. All paths are absolute."""

from pathlib import Path
from typing import NamedTuple

from sayso.base.errors import SaysoError
from sayso.project.writing.swapping import Access, content_of


class WriteFile(NamedTuple):
    """Create, change or remove a file. None stands for no file."""

    path: Path
    before: bytes | None
    after: bytes | None
    access: Access | None = None  # of a file that is removed, so that it can come back as it was


class MovePath(NamedTuple):
    """Rename a file or a folder."""

    path: Path
    to: Path


class MakeFolder(NamedTuple):
    path: Path


class RemoveFolder(NamedTuple):
    """Remove a folder, unless it holds something."""

    path: Path


Step = WriteFile | MovePath | MakeFolder | RemoveFolder


def present_content(path: Path) -> bytes | None:
    """Return what a step would replace: the file's bytes, or None if there is no file."""
    try:
        return content_of(path)
    except OSError as error:
        raise SaysoError("unreadable", f"{path} cannot be read: {error.strerror}.", "Check its permissions.") from error


def paths_of(step: Step) -> list[Path]:
    """Return the names that a step changes."""
    if isinstance(step, MovePath):
        return [step.path, step.to]
    return [step.path]
