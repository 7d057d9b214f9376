"""Spreading work over every core, and ending what was started."""

import os
import signal
import sys
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from typing import TYPE_CHECKING, Any, TypeVar

if TYPE_CHECKING:
    from subprocess import Popen

Job = TypeVar("Job")
Result = TypeVar("Result")

_WORTH_A_POOL = 150
_CHUNKS_PER_WORKER = 12

# Spawned workers import the main module again, which only a program that guards its entry point survives.
may_spawn = False

_work: tuple[Callable[[Any], Any], Sequence[Any]]


def map_in_parallel(
    function: Callable[[Job], Result], jobs: Sequence[Job], *, fork_only: bool = False
) -> Iterator[Result]:
    """`map`, in order. What a pool cannot start or finish is done in this process.

    `fork_only` is for a function that needs this process's memory, which is too large to send.
    """
    done = 0
    method = "fork" if _can_fork() else "spawn" if may_spawn and not fork_only else None
    if method and (workers := min(_cores(), len(jobs) * 2 // _WORTH_A_POOL)) > 1:
        from concurrent.futures.process import BrokenProcessPool, ProcessPoolExecutor
        from multiprocessing import get_context

        size = len(jobs) // (workers * _CHUNKS_PER_WORKER) + 1
        try:
            with ProcessPoolExecutor(workers, get_context(method), _take_on, (function, jobs)) as pool:
                for results in pool.map(_do, (slice(at, at + size) for at in range(0, len(jobs), size))):
                    yield from results
                    done += len(results)
        except (BrokenProcessPool, OSError, NotImplementedError):
            pass
    yield from map(function, jobs[done:])


def in_background(function: Callable[[], Result]) -> Callable[[], Result]:
    """Start something that mostly waits, such as git. What comes back waits for its result, or raises its error."""
    results: list[Result] = []
    errors: list[Exception] = []

    def work() -> None:
        try:
            results.append(function())
        except Exception as error:
            errors.append(error)

    def wait() -> Result:
        thread.join()
        if errors:
            raise errors[0]
        return results[0]

    thread = threading.Thread(target=work, daemon=True)
    thread.start()
    return wait


def end_group(process: "Popen[bytes]") -> None:
    """End a process that was started in a session of its own, and all that it started."""
    if sys.platform == "win32":
        import subprocess

        subprocess.run(["taskkill", "/F", "/T", "/PID", str(process.pid)], capture_output=True, check=False)
    else:
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(process.pid, signal.SIGKILL)
    process.wait()


def _take_on(function: Callable[[Job], Result], jobs: Sequence[Job]) -> None:
    global _work
    _work = function, jobs
    threading.Thread(target=_end_with_parent, daemon=True).start()


def _end_with_parent() -> None:
    """A worker whose parent was killed would otherwise wait for ever, holding the caller's pipes open."""
    from multiprocessing import parent_process

    if parent := parent_process():
        parent.join()
        os._exit(1)


def _do(chunk: slice) -> list[Any]:
    function, jobs = _work
    return [function(job) for job in jobs[chunk]]


def _can_fork() -> bool:
    return sys.platform == "linux" and threading.active_count() == 1


def _cores() -> int:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return min(cores or 1, 16)
