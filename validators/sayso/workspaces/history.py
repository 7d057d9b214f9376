"""The commit graph: the commits of the main branch, and whatever lies beside them."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

from sayso.git.command import LONG_TIMEOUT
from sayso.git.repository import Repository, as_lines

_COMMIT_FORMAT = "%H%x00%P%x00%ae%x00%at%x00%ct%x00%T%x00%s"  # the fields of `Commit`, with NUL between them


class CommitIdentity(NamedTuple):
    """The parts of a commit that a rebase or a cherry-pick leaves as they are."""

    email: str
    authored: int
    subject: str


class Commit(NamedTuple):
    sha: str
    parents: list[str]
    email: str  # the author's
    authored: int
    committed: int
    tree: str
    subject: str

    @property
    def identity(self) -> CommitIdentity:
        return CommitIdentity(email=self.email, authored=self.authored, subject=self.subject)


class History:
    """The commits of main, and those of any other tips that were included.

    `mainline` is main's chain of first parents, oldest first. An index into it is called a position.
    `arrival` gives, for each commit of main, the position of the mainline commit that brought it in.
    """

    def __init__(self, repository: Repository, main: str) -> None:
        self.repository = repository
        self.main = main
        self.commits: dict[str, Commit] = {}
        self._load([main])
        self.mainline = self._first_parent_chain(main)
        self.arrival: dict[str, int] = {}
        for position, sha in enumerate(self.mainline):
            brought_in = self.beside_main(sha)  # "main" is here what has arrived so far
            self.arrival.update(dict.fromkeys(brought_in, position))

    def include(self, tips: Iterable[str]) -> None:
        """Load these commits and their ancestors."""
        unknown = {tip for tip in tips if tip not in self.commits}
        if unknown:
            self._load([*unknown, f"^{self.main}"])

    def is_in_main(self, sha: str) -> bool:
        """Return whether the commit is main's tip or an ancestor of it."""
        return sha in self.arrival

    def is_on_mainline(self, sha: str) -> bool:
        return self.is_in_main(sha) and self.arrived_with(sha) == sha

    def arrived_with(self, sha: str) -> str:
        """Return the mainline commit that brought a commit into main."""
        return self.mainline[self.arrival[sha]]

    def walk(self, tip: str, within: Callable[[str], bool]) -> list[str]:
        """Return the commits from `tip` back, as long as they are `within`. A commit comes before its first parent."""
        visited: dict[str, None] = {}  # an ordered set
        pending = [tip]
        while pending:
            sha = pending.pop()
            if sha not in visited and within(sha):
                visited[sha] = None
                pending += reversed(self.commits[sha].parents)
        return list(visited)

    def beside_main(self, tip: str) -> list[str]:
        """Return the commits from `tip` back that are not in main."""
        return self.walk(tip, lambda sha: sha not in self.arrival)

    def base_of(self, commits: list[str]) -> str | None:
        """Return the latest commit that these were built on, or None if they share no past with main."""
        parents = set()
        for sha in commits:
            parents.update(self.commits[sha].parents)
        bases = parents.difference(commits)
        if not bases:
            return None
        latest_arrival = max(self.arrival[sha] for sha in bases)
        candidates = sorted(sha for sha in bases if self.arrival[sha] == latest_arrival)
        if len(candidates) > 1:
            candidates = self.repository.lines("merge-base", "--independent", *candidates)
        return candidates[0]

    def _first_parent_chain(self, tip: str) -> list[str]:
        chain = [tip]
        parents = self.commits[tip].parents
        while parents:
            chain.append(parents[0])
            parents = self.commits[parents[0]].parents
        chain.reverse()
        return chain

    def _load(self, revisions: list[str]) -> None:
        command = ("rev-list", "--no-commit-header", f"--format={_COMMIT_FORMAT}", "--stdin")
        for row in self.repository.lines(*command, stdin=as_lines(revisions), timeout=LONG_TIMEOUT):
            sha, parents, email, authored, committed, tree, subject = row.split("\0", 6)
            self.commits[sha] = Commit(
                sha=sha,
                parents=parents.split(),
                email=email.lower(),
                authored=int(authored or 0),
                committed=int(committed or 0),
                tree=tree,
                subject=subject,
            )
