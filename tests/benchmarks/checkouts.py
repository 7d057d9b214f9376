"""What a new worktree and a switch of branches cost: python -m tests.benchmarks.checkouts REPOSITORY [COMMITS].

The repository is cloned, and left as it is. The other branch is COMMITS behind its head.
"""

import os
import shutil
import sys
import time
from pathlib import Path

from tests.benchmarks.speed import BIN, CLICK, lychee, report, repository, seconds, task_from
from tests.support.sandbox import Sandbox

RUNS = 3


def situations(first, behind):
    """Arrange each situation in turn, and yield its name and the folder to run in."""
    shutil.rmtree(os.environ["SAYSO_CACHE_DIR"], ignore_errors=True)
    yield "cold", first.root
    yield "warm", first.root

    worktree = Sandbox(first.root.with_name(f"worktree-{time.time_ns()}"))
    first.git("worktree", "add", "--detach", str(worktree.root))
    yield "new worktree", worktree.root
    worktree.git("switch", "--detach", f"HEAD~{behind}")
    yield "other branch", worktree.root
    worktree.git("switch", "--detach", first.git("rev-parse", "HEAD"))
    yield "and back", worktree.root
    first.git("worktree", "remove", "--force", str(worktree.root))


def measure(name, first, behind, ours, yardstick_for):
    pairs = {}
    for _ in range(RUNS):
        for situation, root in situations(first, behind):
            first.settle()
            pairs.setdefault(situation, []).append((seconds(ours, root), seconds(yardstick_for(root), root)))
    for situation, times in pairs.items():
        report(f"{name}, {situation}", times, yardstick_for(first.root))


def main(source, behind="50"):
    with repository() as first:
        first.git("clone", "--shared", str(Path(source).resolve()), ".")
        pages = first.git("ls-files", "-z", "*.md").strip("\0").split("\0")
        differing = first.git("diff", "--name-only", f"HEAD~{behind}", "--", "*.md").splitlines()
        commits = int(first.git("rev-list", "--count", "HEAD"))
        print(f"{len(pages):,} pages and {commits:,} commits. {len(differing):,} pages differ on the other branch.")

        task = task_from(max((first.root / page for page in pages), key=lambda page: page.lstat().st_size))
        measure("check", first, behind, [BIN / "sayso", "check", "--json"], lychee)
        measure("route", first, behind, [BIN / "sayso", "route", "--json", "--", task], lambda root: CLICK)


if __name__ == "__main__":
    main(*sys.argv[1:])
