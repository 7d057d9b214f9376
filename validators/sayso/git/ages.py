"""Which of two files was committed last."""

from collections.abc import Collection
from pathlib import Path

from sayso.git.command import git, split_nul
from sayso.git.commits import PLAIN_LOG


class Ages:
    """When each of some files in a folder was last committed. Creating it raises `GitError` if there is no history."""

    def __init__(self, folder: Path, paths: Collection[str]) -> None:
        # No path starts with a slash, so one marks each commit.
        options = (*PLAIN_LOG, "--topo-order", "--relative", "--name-only", "-z", "--format=tformat:/")
        output = git(folder, "log", *options, "--", *sorted(paths))
        self._commits_since: dict[str, int] = {}
        commits = 0
        for field in split_nul(output):
            if field == "/":
                commits += 1
            else:
                self._commits_since.setdefault(field.removeprefix("\n"), commits)

    def is_older(self, path: str, other: str) -> bool:
        """Return whether both files are committed, and the other one was changed by a later commit."""
        if path not in self._commits_since or other not in self._commits_since:
            return False
        return self._commits_since[path] > self._commits_since[other]
