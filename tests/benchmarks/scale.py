"""Time and peak memory at ten times the pages: python -m tests.benchmarks.scale [PAGES | FOLDER].

A folder is copied ten times, and each page gets a last line of its own, so that no two share an entry of the cache.
The memory is that of the largest process.
"""

import os
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

from tests.benchmarks.corpus import lay
from tests.benchmarks.speed import AT_REST, BIN, task_from

RUNS = 3
FACTOR = 10
# A child's peak memory starts at its parent's, so a small process of its own starts the command.
METER = """
import resource, subprocess, sys, time
start = time.perf_counter()
done = subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL)
assert done.returncode in (0, 1)
print(time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
"""
BYTES_PER_UNIT = 1 if sys.platform == "darwin" else 1024  # of `ru_maxrss`


def lay_copies(root, source, copies):
    if source.isdigit():
        lay(root, int(source) * copies)
        return
    for copy in range(copies):
        shutil.copytree(source, root / f"copy{copy}", ignore=shutil.ignore_patterns(".git"))
    for number, page in enumerate(sorted(root.rglob("*.md"))):
        page.write_bytes(page.read_bytes() + b"\nPage %d.\n" % number)


def cost(command, root):
    """Return the seconds and the megabytes of one run."""
    elapsed, peak = subprocess.check_output([sys.executable, "-c", METER, *command], cwd=root).split()
    return float(elapsed), int(peak) * BYTES_PER_UNIT / 10**6


def situations(root):
    """Arrange each situation in turn, and yield its name and the folder to run in."""
    shutil.rmtree(os.environ["SAYSO_CACHE_DIR"], ignore_errors=True)
    yield "cold", root
    page = min(root.rglob("*.md"))
    page.write_bytes(page.read_bytes() + b"\nOne more line.\n")
    yield "after an edit", root
    with tempfile.TemporaryDirectory(dir=root.parent) as scratch:
        checkout = shutil.copytree(root, Path(scratch, "docs"))
        time.sleep(AT_REST)
        yield "new checkout", checkout


def costs(source, copies):
    """Return the median seconds and megabytes of each command in each situation."""
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["SAYSO_CACHE_DIR"] = str(Path(scratch, "cache"))
        root = Path(scratch, "docs")
        lay_copies(root, source, copies)
        commands = {"check": [], "route": ["--", task_from(min(root.rglob("*.md")))]}
        runs = {}
        for name, arguments in [*commands.items()] * RUNS:
            for situation, folder in situations(root):
                run = cost([BIN / "sayso", name, "--json", *arguments], folder)
                runs.setdefault(f"{name}, {situation}", []).append(run)
    return {name: [median(column) for column in zip(*rows, strict=True)] for name, rows in runs.items()}


def main(source="900"):
    small = costs(source, 1)
    large = costs(source, FACTOR)
    for name, (small_time, small_memory) in small.items():
        large_time, large_memory = large[name]
        times = f"{small_time:6.2f} s to {large_time:6.2f} s, {large_time / small_time:4.1f} x"
        memory = f"{small_memory:5.0f} MB to {large_memory:5.0f} MB, {large_memory / small_memory:4.1f} x"
        print(f"{name:24}{times}   {memory}")


if __name__ == "__main__":
    main(*sys.argv[1:])
