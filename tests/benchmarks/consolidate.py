"""Speed and growth of `consolidate`: python -m tests.benchmarks.consolidate.

It judges 200 branches and 20 worktrees beside git-delete-merged-branches, and then 50 and 500 that share one file.
"""

import os
import resource
import subprocess

from tests.benchmarks.speed import BIN, compare, repository
from tests.support.repositories import LINES, lay_changelog


def lay(box):
    """A quarter each is merged, squashed, rebased and unmerged. Every branch edits a file that nine others edit."""
    box.commit({f"src/{number // 20}/{number}.txt": f"{number}\n{LINES * 3}" for number in range(500)})
    for number in range(200):
        name, shared = f"topic-{number}", f"src/0/{number % 20}.txt"
        box.git("switch", "--create", name, f"main~{min(number // 2, 3)}")
        box.commit({f"features/{number}.txt": f"feature {number}\n"})
        box.commit({shared: box.read(shared).replace(f"line {number // 20 * 3}\n", f"edit {number}\n", 1)})
        box.git("switch", "main")
        way = (
            ["merge", "--no-ff", "--no-edit", name],
            ["merge", "--squash", name],
            ["cherry-pick", f"main..{name}"],
            [],
        )
        if steps := way[number % 4]:
            box.git(*steps)
        box.commit({"NEWS": f"{number}\n"})
    for number in range(0, 180, 9):
        box.git("worktree", "add", f"../worktree-{number}", f"topic-{number}")
    box.git("init", "--bare", "--initial-branch=main", "../origin.git")
    box.git("remote", "add", "origin", "../origin.git")
    box.git("push", "--set-upstream", "origin", "main")
    for key in (
        "delete-merged-branches.configured=5.0.0+",
        "branch.main.dmb-required=true",
        "remote.origin.dmb-enabled=true",
    ):
        box.git("config", *key.split("="))


def cost_of_changelog(count):
    """Return the git calls and the CPU seconds for that many squashed branches."""
    with repository() as box:
        lay_changelog(box, count)
        trace = box.root.with_name("trace")
        env = os.environ | {"GIT_TRACE": str(trace)}
        before = resource.getrusage(resource.RUSAGE_CHILDREN)
        subprocess.run(
            [BIN / "sayso", "consolidate", "--local"], cwd=box.root, env=env, check=True, capture_output=True
        )
        after = resource.getrusage(resource.RUSAGE_CHILDREN)
        seconds = after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime
        return trace.read_text().count("built-in: git "), seconds


def growth():
    for count in (50, 500):
        calls, seconds = cost_of_changelog(count)
        print(f"{count:3} squashed branches{seconds:14.2f} s of CPU, {calls} git calls", flush=True)


def main():
    growth()
    with repository() as box:
        lay(box)
        yardstick = [BIN / "git-delete-merged-branches", "--effort", "3", "--dry-run", "--yes"]
        compare("consolidate", box.root, [BIN / "sayso", "consolidate", "--json"], yardstick, runs=3)


if __name__ == "__main__":
    main()
