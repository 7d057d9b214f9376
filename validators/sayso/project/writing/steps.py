"""The steps of which every change is made. All paths are absolute."""

from pathlib import Path
from typing import NamedTuple

from sayso.project.writing.swapping import Access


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
