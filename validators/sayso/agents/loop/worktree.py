"""The branch and the worktree of a run."""

import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

from sayso.agents.keys.key import Key
from sayso.agents.keys.redaction import without_values
from sayso.agents.loop import repositories
from sayso.agents.loop.record import Run
from sayso.agents.sandbox.tidying import remove_folder
from sayso.base import durations
from sayso.base.errors import CannotTell, SaysoError
from sayso.base.files import is_stand_in, write_atomically
from sayso.base.wording import shortened
from sayso.git import remote
from sayso.git.command import LONG_TIMEOUT, split_nul
from sayso.git.repository import Repository
from sayso.workspaces import holds

_LOCK = "worktrees"  # git fails on a worktree that another git has half made
_LONGEST_SUBJECT = 71
_HOLD_BEYOND_LIMIT = durations.DAY  # time to resume a run that was stopped


def create(repository: Repository, run: Run) -> None:
    """Add the run's branch and worktree to the user's repository."""
    _add_worktree(repository, "--no-track", "-b", run.branch, "--", str(run.worktree), run.base)


def _add_worktree(repository: Repository, *arguments: str) -> None:
    command = ("worktree", "add", "--quiet", *arguments)
    with repository.locked(_LOCK):
        repository.run(*command, timeout=LONG_TIMEOUT, env=remote.online_environment())


class Worktree:
    """The worktree of one run."""

    def __init__(self, run: Run) -> None:
        if not run.worktree.is_dir():
            fix = f"Start a new run. If the branch is still there, `--base {run.branch}` goes on from it."
            raise SaysoError("no-worktree", f"The worktree of the run {run.name} has been removed.", fix)
        self._run = run
        self.repository = Repository(run.worktree)
        self._holder = f"run {run.name}"

    def hold(self, seconds: float) -> None:
        purpose = f"{self._run.worker} works on: {_subject(self._run.task)}"
        holds.place(self.repository, self._as_target(), self._holder, purpose, seconds + _HOLD_BEYOND_LIMIT)

    def release(self) -> None:
        """End the hold. From then on, the usual rules of `consolidate` keep the work."""
        with suppress(SaysoError):  # someone has released it, or it will expire
            holds.release(self.repository, self._as_target(), self._holder)

    def _as_target(self) -> holds.HoldTarget:
        return holds.HoldTarget(branch=self._run.branch, worktree=str(self._run.worktree), sha=self.head)

    @property
    def head(self) -> str:
        return self.repository.commit("HEAD")

    def changed_paths(self) -> list[str]:
        """Return the paths that the run's commits have changed, all in all."""
        return split_nul(self.repository.run("diff-tree", "-r", "-z", "--name-only", self._run.base, "HEAD"))

    def take_repositories_out(self) -> None:
        repositories.take_out(self._run.worktree, self._run.root, self._run.repositories_folder)

    @contextmanager
    def clean_copy(self) -> Iterator[Repository]:
        """Yield another worktree, with the last commit and nothing else."""
        folder = self._run.folder / "checkout"
        self._remove_copy(folder)
        try:
            _add_worktree(self.repository, "--detach", "--", str(folder), self.head)
            yield Repository(folder)
        finally:
            self._remove_copy(folder)

    def _remove_copy(self, folder: Path) -> None:
        remove_folder(folder)
        with self.repository.locked(_LOCK):
            self.repository.run("worktree", "remove", "--force", "--force", "--", str(folder), ok=(0, 128))

    def commit(self, keys: Sequence[Key]) -> list[str]:
        """Commit all that has changed, if anything has. Return the files from which a key had to be taken first."""
        repository = self.repository
        branch = f"refs/heads/{self._run.branch}"
        if repository.checked_out_branch != branch:
            message = f"{self._run.worktree} is no longer on the branch {self._run.branch}."
            raise CannotTell("wrong-branch", message, f"Run `git switch {self._run.branch}` there.")
        listing = repository.run("ls-files", "-z", "--modified", "--others", "--exclude-standard", timeout=LONG_TIMEOUT)
        # In order, since a file must go before a folder of its name can come.
        changed = sorted({path for path in split_nul(listing) if not is_stand_in(self._run.worktree / path)})
        with_keys = [path for path in changed if keys and _take_keys_out(self._run.worktree / path, keys)]
        paths = "".join(f"{path}\0" for path in changed)
        staging = ("-c", "core.safecrlf=false", "update-index", "--add", "--remove", "--replace", "-z", "--stdin")
        repository.run(*staging, stdin=os.fsencode(paths), timeout=LONG_TIMEOUT)
        tree = repository.text("write-tree")
        parent = self.head
        if tree != repository.resolve(f"{parent}^{{tree}}"):
            commit = repository.text("commit-tree", "-p", parent, tree, stdin=os.fsencode(self._message()))
            repository.run("update-ref", "-m", "commit: sayso run", branch, commit, parent)
        return with_keys

    def _message(self) -> str:
        run = self._run
        paragraphs = [_subject(run.task)]
        if run.task.strip() != paragraphs[0]:
            paragraphs.append(run.task.strip())
        paragraphs.append(f"Generated-by: {run.worker}\nSayso-Run: {run.name}\nSayso-Round: {run.rounds}")
        return "\n\n".join(paragraphs) + "\n"


def _take_keys_out(file: Path, keys: Sequence[Key]) -> bool:
    """Put each key's name in place of its value, and return whether there was one. No link is followed."""
    if os.path.realpath(file) != str(file) or not file.is_file():
        return False
    content = file.read_bytes()
    harmless = without_values(content, keys)
    if harmless == content:
        return False
    write_atomically(file, harmless)
    return True


def _subject(task: str) -> str:
    return shortened(task.strip().split("\n")[0].strip(), _LONGEST_SUBJECT)
