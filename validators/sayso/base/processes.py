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

_MIN_JOBS_PER_WORKER = 75
_MAX_WORKERS = 16
_CHUNKS_PER_WORKER = 12

# Spawned workers import the main module again, which only a program that guards its entry point survives.
may_spawn = False

# In a worker process, this holds the function and all the jobs, so that a chunk can be sent as a mere slice.
_worker_task: tuple[Callable[[Any], Any], Sequence[Any]]


def map_in_parallel(
    function: Callable[[Job], Result], jobs: Sequence[Job], *, fork_only: bool = False
) -> Iterator[Result]:
    """Yield the result of each job, in order. What a pool cannot start or finish is done in this process.

    `fork_only` is for a function that needs this process's memory, which is too large to send.
    """
    done = 0
    start_method = _start_method(fork_only)
    workers = min(_usable_cores(), _MAX_WORKERS, len(jobs) // _MIN_JOBS_PER_WORKER)
    if start_method and workers > 1:
        from concurrent.futures.process import BrokenProcessPool, ProcessPoolExecutor
        from multiprocessing import get_context

        chunk_size = len(jobs) // (workers * _CHUNKS_PER_WORKER) + 1
        chunks = [slice(start, start + chunk_size) for start in range(0, len(jobs), chunk_size)]
        with (
            suppress(BrokenProcessPool, OSError, NotImplementedError),
            ProcessPoolExecutor(
                workers, mp_context=get_context(start_method), initializer=_start_worker, initargs=(function, jobs)
            ) as pool,
        ):
            for results in pool.map(_run_chunk, chunks):
                yield from results
                done += len(results)
    yield from map(function, jobs[done:])


def in_background(function: Callable[[], Result]) -> Callable[[], Result]:
    """Start a function that mostly waits, such as one that runs git, in a thread.

    Return a function that waits for it, and then returns its result or raises its error.
    """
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


def _start_worker(function: Callable[[Job], Result], jobs: Sequence[Job]) -> None:
    global _worker_task
    _worker_task = function, jobs
    threading.Thread(target=_end_with_parent, daemon=True).start()


def _end_with_parent() -> None:
    """End this worker with its parent. It would otherwise wait for ever, holding the caller's pipes open."""
    from multiprocessing import parent_process

    parent = parent_process()
    if parent:
        parent.join()
        os._exit(1)


def _run_chunk(chunk: slice) -> list[Any]:
    function, jobs = _worker_task
    return [function(job) for job in jobs[chunk]]


def _start_method(fork_only: bool) -> str | None:
    """Return how workers can safely be started, or None if they cannot."""
    if sys.platform == "linux" and threading.active_count() == 1:
        return "fork"
    if may_spawn and not fork_only:
        return "spawn"
    return None


def _usable_cores() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1
