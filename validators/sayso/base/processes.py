"""Spreading work over every core, and ending what was started."""

import os
import signal
import sys
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from typing import TYPE_CHECKING, Any, TypeVar

if TYPE_CHECKING:
    from pathlib import Path
    from subprocess import Popen

Job = TypeVar("Job")
Result = TypeVar("Result")

_MIN_JOBS_PER_WORKER = 75
_MAX_WORKERS = 16
_BATCHES_PER_SHARE = 4  # of the jobs that are left for one worker
_MIN_BATCH_SIZE = 16
_MAX_BATCH_SIZE = 400

# Spawned workers import the main module again, which only a program that guards its entry point survives.
may_spawn = False

# In a worker process, this holds the function and all the jobs, so that a batch can be sent as a mere slice.
_worker_task: tuple[Callable[[Any], Any], Sequence[Any]]


def map_in_parallel(
    function: Callable[[Job], Result], jobs: Sequence[Job], *, fork_only: bool = False
) -> Iterator[Result]:
    """Yield the result of each job, in order. What a pool cannot start or finish is done in this process.

    `fork_only` is for a function that needs this process's memory, which is too large to send.
    """
    for results in map_batches_in_parallel(partial(_map, function), jobs, fork_only=fork_only):
        yield from results


def map_batches_in_parallel(
    function: Callable[[Sequence[Job]], Result], jobs: Sequence[Job], *, fork_only: bool = False
) -> Iterator[Result]:
    """Cut the jobs into batches, and yield the result of each batch, in order. The rest is as in `map_in_parallel`."""
    done = 0
    start_method = _start_method(fork_only)
    workers = min(_usable_cores(), _MAX_WORKERS, len(jobs) // _MIN_JOBS_PER_WORKER)
    batches = _batches(len(jobs), max(workers, 1))
    if start_method and workers > 1:
        from concurrent.futures.process import BrokenProcessPool, ProcessPoolExecutor
        from multiprocessing import get_context

        with (
            suppress(BrokenProcessPool, OSError, NotImplementedError),
            ProcessPoolExecutor(
                workers, mp_context=get_context(start_method), initializer=_start_worker, initargs=(function, jobs)
            ) as pool,
        ):
            for result in pool.map(_run_batch, batches):
                yield result
                done += 1
    for batch in batches[done:]:
        yield function(jobs[batch])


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


def start_detached(module: str, argument: "Path") -> "Popen[bytes]":
    """Run a module of ours as a program that shares nothing with this process, and may outlive it."""
    import subprocess

    flags = 0
    if sys.platform == "win32":
        flags = subprocess.CREATE_NO_WINDOW | subprocess.CREATE_NEW_PROCESS_GROUP
    return subprocess.Popen(
        [sys.executable, "-P", "-m", module, argument],  # without -P, it would import from the working folder
        stdin=subprocess.DEVNULL,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        start_new_session=True,
        creationflags=flags,
    )


def end_group(process: "Popen[bytes]") -> None:
    """End a process that was started in a session of its own, and all that it started."""
    if sys.platform == "win32":
        import subprocess

        subprocess.run(["taskkill", "/F", "/T", "/PID", str(process.pid)], capture_output=True, check=False)
    else:
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(process.pid, signal.SIGKILL)
    process.wait()


def _map(function: Callable[[Job], Result], jobs: Sequence[Job]) -> list[Result]:
    return [function(job) for job in jobs]


def _batches(job_count: int, workers: int) -> list[slice]:
    """Return batches that get ever smaller, so that there are few of them and all workers finish together."""
    batches = []
    start = 0
    while start < job_count:
        share = (job_count - start) // (workers * _BATCHES_PER_SHARE)
        size = min(max(share, _MIN_BATCH_SIZE), _MAX_BATCH_SIZE)
        batches.append(slice(start, start + size))
        start += size
    return batches


def _start_worker(function: Callable[[Sequence[Job]], Result], jobs: Sequence[Job]) -> None:
    global _worker_task, may_spawn
    may_spawn = False  # every core is busy already
    _worker_task = function, jobs
    threading.Thread(target=_end_with_parent, daemon=True).start()


def _end_with_parent() -> None:
    """End this worker with its parent. It would otherwise wait for ever, holding the caller's pipes open."""
    from multiprocessing import parent_process

    parent = parent_process()
    if parent:
        parent.join()
        os._exit(1)


def _run_batch(batch: slice) -> Any:
    function, jobs = _worker_task
    return function(jobs[batch])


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
