"""The process that a hook leaves behind to index a project and to read its history, so that the next call has both."""

import sys
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from sayso.base import cache, processes
from sayso.documents.routing.index import refresh_index
from sayso.project.project import Project

if TYPE_CHECKING:
    from subprocess import Popen


def start(root: Path) -> "Popen[bytes] | None":
    """Start an indexer that shares nothing with this process. There is none if the cache cannot be written."""
    lock = lock_file(root)
    try:
        cache.make_private(lock.parent)
        lock.open("ab").close()
        return processes.start_detached(__name__, root)
    except OSError:
        return None


def lock_file(root: Path) -> Path:
    """Return the file that the indexer of a checkout holds while it works."""
    return cache.folder_for(root) / "indexer.lock"


def index(root: Path) -> None:
    """Do the indexer's work, unless another is doing it."""
    from filelock import FileLock, Timeout

    from sayso.documents.routing.events import recent_events

    with suppress(Timeout), FileLock(lock_file(root), timeout=0):
        project = Project.rooted_at(root)
        refresh_index(project)
        if project.tree.repository:
            recent_events(project.tree.repository)


if __name__ == "__main__":
    processes.may_spawn = True
    index(Path(sys.argv[1]))
