"""200 branches and 20 worktrees, beside git-delete-merged-branches: python -m tests.benchmarks.consolidate."""

from tests.benchmarks.speed import BIN, compare, repository
from tests.support.repositories import LINES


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


def main():
    with repository() as box:
        lay(box)
        yardstick = [BIN / "git-delete-merged-branches", "--effort", "3", "--dry-run", "--yes"]
        compare("consolidate", box.root, [BIN / "sayso", "consolidate", "--json"], yardstick, runs=3)


if __name__ == "__main__":
    main()
