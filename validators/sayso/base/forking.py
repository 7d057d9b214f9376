"""Having another core do one small job, for less than a pool of workers costs to start."""

import os
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress


@contextmanager
def meanwhile(job: Callable[[], bytes], take: Callable[[bytes], None]) -> Iterator[None]:
    """Run `job` in a forked process during the block, and then give its result to `take`.

    The job must be one that can be done without: if forking is not safe or the job fails, `take` is not called.
    """
    started = _start(job) if _can_fork() else None
    if started is None:
        yield
        return
    process_id, reading_end = started
    try:
        with open(reading_end, "rb") as pipe:
            yield
            result = pipe.read()
    finally:
        has_succeeded = _wait_for(process_id)
    if has_succeeded:
        take(result)


def _can_fork() -> bool:
    return sys.platform == "linux" and threading.active_count() == 1 and len(os.sched_getaffinity(0)) > 1


def _start(job: Callable[[], bytes]) -> tuple[int, int] | None:
    """Return the id of a process that runs the job and the pipe that its result comes through, if one can be had."""
    try:
        reading_end, writing_end = os.pipe()
    except OSError:
        return None
    process_id = None
    with suppress(OSError):
        process_id = os.fork()
    if process_id == 0:
        _run_and_exit(job, reading_end, writing_end)
    os.close(writing_end)
    if process_id is None:
        os.close(reading_end)
        return None
    return process_id, reading_end


def _run_and_exit(job: Callable[[], bytes], reading_end: int, writing_end: int) -> None:
    """Whatever happens, the forked process must not return into its parent's code."""
    code = 1
    try:
        os.close(reading_end)  # so that writing fails once the parent has stopped reading
        with open(writing_end, "wb") as pipe:
            pipe.write(job())
        code = 0
    finally:
        os._exit(code)


def _wait_for(process_id: int) -> bool:
    """Return whether the process is known to have succeeded. A program that ignores SIGCHLD never learns that."""
    try:
        _, status = os.waitpid(process_id, 0)
    except ChildProcessError:
        return False
    return status == 0
