"""Bounding a hook's wait for the index and for history. What takes longer is finished by a detached indexer."""

import sys
import threading
import time
from collections.abc import Callable
from typing import TYPE_CHECKING, TypeVar

from sayso.agents.hooks import indexer
from sayso.base import processes
from sayso.documents.routing.index import index_backlog
from sayso.documents.routing.index_contents import IndexContents
from sayso.project.project import Project

if TYPE_CHECKING:
    from subprocess import Popen

Result = TypeVar("Result")

_LARGEST_OWN_BACKLOG = 100  # documents; more are left to the indexer, whose work is not lost when the hook ends
_POLL_SECONDS = 0.05
_BRIEF_SWITCH_INTERVAL = 0.0001  # seconds


class NotReady(Exception):
    """The time is up, and there is no answer yet."""


class Patience:
    """Gives some work on a project's index a number of seconds."""

    def __init__(self, project: Project, *, seconds: float) -> None:
        self.project = project
        self._seconds = seconds
        self._indexer: Popen[bytes] | None = None
        self._starting = threading.Lock()

    def run(self, work: Callable[[], Result]) -> Result:
        """Return the whole result of the work, or raise `NotReady`. The work then ends with this process."""
        processes.may_spawn = False  # workers would hold the agent's pipes open
        is_done = threading.Event()

        def work_and_tell() -> Result:
            try:
                return work()
            finally:
                is_done.set()

        result = processes.in_background(work_and_tell)
        if is_done.wait(self._seconds):
            return result()
        # The abandoned thread would otherwise hold up each of this one's system calls for five milliseconds.
        sys.setswitchinterval(_BRIEF_SWITCH_INTERVAL)
        self._start_indexer()
        raise NotReady

    def leave_bulk_to_indexer(self) -> None:
        """If many documents have yet to be indexed, wait for the indexer to do that. This is a part of the work."""
        contents = IndexContents(self.project)
        while index_backlog(contents) > _LARGEST_OWN_BACKLOG:
            process = self._start_indexer()
            if not process or process.poll() is not None:
                return
            time.sleep(_POLL_SECONDS)

    def _start_indexer(self) -> "Popen[bytes] | None":
        """Return the one indexer of this call of the hook, or None if there can be none."""
        with self._starting:
            if not self._indexer:
                self._indexer = indexer.start(self.project.root)
            return self._indexer
