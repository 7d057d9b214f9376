"""Wall time of whole processes, beside a yardstick: python -m tests.benchmarks.speed [PAGES | FOLDER]."""

import os
import shutil
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path
from statistics import median

from tests.benchmarks.corpus import lay
from tests.support.sandbox import GIT_SETTINGS, Sandbox

BIN = Path(sys.executable).parent
RUNS = 5
AT_REST = 0.03  # seconds; Sayso caches nothing about a file that has only just been written
CLICK = [BIN / "python", "-c", "import click"]


@contextmanager
def repository():
    """A scratch project, away from the user's git settings and cache."""
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["SAYSO_CACHE_DIR"] = str(Path(scratch, "cache"))
        os.environ["GIT_CONFIG_GLOBAL"] = settings = str(Path(scratch, "gitconfig"))
        Path(settings).write_text(f"{GIT_SETTINGS}[gc]\nauto = 0\n")
        yield Sandbox(Path(scratch, "project"))


def seconds(command, root, before=None):
    if before:
        before()
    start = time.perf_counter()
    done = subprocess.run(command, cwd=root, capture_output=True)
    assert done.stdout or not done.returncode, done.stderr
    return time.perf_counter() - start


def compare(name, root, ours, yardstick, before=None, runs=RUNS):
    pairs = [(seconds(ours, root, before), seconds(yardstick, root)) for _ in range(runs + 1)][1:]
    report(name, pairs, yardstick)


def report(name, pairs, yardstick):
    """Print the median of our times, and of their ratios to the yardstick's."""
    mine, ratio = median(own for own, _ in pairs), median(own / other for own, other in pairs)
    print(f"{name:28}{mine:7.2f} s {ratio:6.2f} x {Path(yardstick[0]).name}", flush=True)


def lychee(root):
    return [BIN / "lychee", "--offline", "--include-fragments", "--no-progress", "--root-dir", root, "."]


def task_from(page):
    return " ".join(page.read_text(encoding="utf-8").split()[40:47])


def compare_in_new_checkouts(name, root, ours, yardstick_for):
    """Run once in each of several copies of a folder, which Sayso has only seen in its first place."""
    seconds(ours, root)
    pairs = []
    for _ in range(RUNS):
        with tempfile.TemporaryDirectory(dir=root.parent) as scratch:
            copy = shutil.copytree(root, Path(scratch, "docs"))
            time.sleep(AT_REST)
            pairs.append((seconds(ours, copy), seconds(yardstick_for(copy), copy)))
    report(name, pairs, yardstick_for(root))


def main(source="9000"):
    with tempfile.TemporaryDirectory() as scratch:
        root, cache = Path(scratch, "docs"), Path(scratch, "cache")
        os.environ["SAYSO_CACHE_DIR"] = str(cache)
        lay(root, int(source)) if source.isdigit() else shutil.copytree(source, root)
        page = min(root.rglob("*.md"))

        def edit():
            page.write_bytes(page.read_bytes() + b"\nOne more line.\n")

        def forget():
            shutil.rmtree(cache, ignore_errors=True)

        floor = [BIN / "python", Path(__file__).with_name("floor.py"), "."]
        compare("floor, reading", root, [*floor, "read"], lychee(root))
        compare("floor, reading and scanning", root, floor, lychee(root))

        check = [BIN / "sayso", "check", "--json"]
        compare("check, cold", root, check, lychee(root), forget)
        compare("check, after an edit", root, check, lychee(root), edit)
        compare_in_new_checkouts("check, new checkout", root, check, lychee)

        route = [BIN / "sayso", "route", "--json", "--", task_from(page)]
        compare("route, cold", root, route, CLICK, forget)
        compare("route", root, route, CLICK)
        compare("route, after an edit", root, route, CLICK, edit)
        compare_in_new_checkouts("route, new checkout", root, route, lambda copy: CLICK)


if __name__ == "__main__":
    main(*sys.argv[1:])
