"""The commit graph: main's own line, and whatever lies beside it."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

from sayso.git.repository import Repository, as_lines


class Commit(NamedTuple):
    sha: str
    parents: list[str]
    email: str
    authored: int
    committed: int
    tree: str
    subject: str

    @property
    def identity(self) -> tuple[str, int, str]:
        """What a rebase or a cherry-pick leaves as it is."""
        return self.email, self.authored, self.subject


class History:
    def __init__(self, repository: Repository, main: str) -> None:
        self.repository, self.main = repository, main
        self.commits: dict[str, Commit] = {}
        self._load([main])
        self.line = [main]  # main's first parents, oldest first
        while parents := self.commits[self.line[-1]].parents:
            self.line.append(parents[0])
        self.line.reverse()
        self.arrival: dict[str, int] = {}  # for each commit of main, the place on the line that brought it in
        for place, sha in enumerate(self.line):
            self.arrival |= dict.fromkeys(self.beside_main(sha), place)

    def include(self, tips: Iterable[str]) -> None:
        if unknown := set(tips) - self.commits.keys():
            self._load([*unknown, f"^{self.main}"])

    def _load(self, revisions: list[str]) -> None:
        command = ("rev-list", "--no-commit-header", "--format=%H%x00%P%x00%ae%x00%at%x00%ct%x00%T%x00%s", "--stdin")
        for row in self.repository.lines(*command, stdin=as_lines(revisions), timeout=600):
            sha, parents, email, authored, committed, tree, subject = row.split("\0", 6)
            self.commits[sha] = Commit(
                sha, parents.split(), email.lower(), int(authored or 0), int(committed or 0), tree, subject
            )

    def walk(self, tip: str, within: Callable[[str], bool]) -> list[str]:
        """The commits from `tip` back, as long as they are `within`. A commit comes before its first parent."""
        found: dict[str, None] = {}
        pending = [tip]
        while pending:
            if (sha := pending.pop()) not in found and within(sha):
                found[sha] = None
                pending += reversed(self.commits[sha].parents)
        return list(found)

    def beside_main(self, tip: str) -> list[str]:
        return self.walk(tip, lambda sha: sha not in self.arrival)

    def is_on_line(self, sha: str) -> bool:
        return sha in self.arrival and self.line[self.arrival[sha]] == sha

    def base_of(self, commits: list[str]) -> str | None:
        """The latest commit that these were built on. None if they share no past with main."""
        below = {parent for sha in commits for parent in self.commits[sha].parents}.difference(commits)
        latest = max(map(self.arrival.__getitem__, below), default=None)
        candidates = sorted(sha for sha in below if self.arrival[sha] == latest)
        if len(candidates) > 1:
            return self.repository.lines("merge-base", "--independent", *candidates)[0]
        return next(iter(candidates), None)
