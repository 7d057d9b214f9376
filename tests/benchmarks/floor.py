"""The least that a cold check must do: python tests/benchmarks/floor.py FOLDER [read].

It reads every page and has pyromark scan the whole of it, on all cores. It imports nothing of Sayso.
"""

import gc
import os
import sys
from multiprocessing import get_context
from pathlib import Path

import pyromark

CHUNK_SIZE = 50


def read(path):
    return len(Path(path).read_bytes())


def scan(path):
    text = Path(path).read_bytes().decode(errors="replace")
    return sum(1 for _ in pyromark.events_with_range(text))


def main(folder, job="scan"):
    gc.disable()
    pages = [f"{place}/{name}" for place, _, names in os.walk(folder) for name in names if name.endswith(".md")]
    with get_context("fork").Pool() as pool:
        total = sum(pool.imap_unordered({"read": read, "scan": scan}[job], pages, CHUNK_SIZE))
    print(f"{len(pages)} pages, {total} {'bytes' if job == 'read' else 'events'}")


if __name__ == "__main__":
    main(*sys.argv[1:])
