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
    mine, ratio = median(own for own, _ in pairs), median(own / other for own, other in pairs)
    print(f"{name:28}{mine:7.2f} s {ratio:6.2f} x {Path(yardstick[0]).name}", flush=True)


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

        lychee = [BIN / "lychee", "--offline", "--include-fragments", "--no-progress", "--root-dir", root, "."]
        check = [BIN / "sayso", "check", "--json"]
        compare("check, cold", root, check, lychee, forget)
        compare("check, after an edit", root, check, lychee, edit)

        floor = [BIN / "python", "-c", "import click"]
        task = " ".join(page.read_text(encoding="utf-8").split()[40:47])
        route = [BIN / "sayso", "route", "--json", "--", task]
        compare("route", root, route, floor)
        compare("route, after an edit", root, route, floor, edit)


if __name__ == "__main__":
    main(*sys.argv[1:])
