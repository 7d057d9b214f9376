"""Spreading work over every core."""

import os
import sys
import threading
from collections.abc import Callable, Iterator, Sequence
from typing import TypeVar

Job = TypeVar("Job")
Result = TypeVar("Result")

_WORTH_A_POOL = 150
_CHUNK = 48

# Spawned workers import the main module again, which only a program that guards its entry point survives.
may_spawn = False


def map_in_parallel(function: Callable[[Job], Result], jobs: Sequence[Job]) -> Iterator[Result]:
    """`map`, in order. What a pool cannot start or finish is done in this process."""
    done = 0
    method = _start_method()
    if method and len(jobs) >= _WORTH_A_POOL and (workers := min(_cores(), len(jobs) // _CHUNK)) > 1:
        from concurrent.futures.process import BrokenProcessPool, ProcessPoolExecutor
        from multiprocessing import get_context

        try:
            with ProcessPoolExecutor(workers, get_context(method)) as pool:
                for result in pool.map(function, jobs, chunksize=_CHUNK):
                    yield result
                    done += 1
        except (BrokenProcessPool, OSError, NotImplementedError):
            pass
    yield from map(function, jobs[done:])


def _start_method() -> str | None:
    if sys.platform == "linux" and threading.active_count() == 1:
        return "fork"
    return "spawn" if may_spawn else None


def _cores() -> int:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return min(cores or 1, 32)
