"""One repository, seen from one of its worktrees."""

import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from typing import Any

from sayso.base.errors import CannotTell, UsageError
from sayso.git.command import GitError, git

_LOCK_PATIENCE = 600


class Repository:
    def __init__(self, folder: Path) -> None:
        if not folder.is_dir():
            raise UsageError("no-such-folder", f"{folder} is not a folder.", "Name a folder of the project.")
        self.folder = folder.resolve()
        try:
            found = git(
                folder, "rev-parse", "--path-format=absolute", "--show-toplevel", "--git-dir", "--git-common-dir"
            )
        except GitError as error:
            fix = "Run it inside a git worktree, or start one with `git init`."
            if "must be run in a work tree" in error.message:
                fix = "Run it in one of this repository's worktrees, which `git worktree list` shows."
            raise CannotTell("no-repository", error.message, fix) from error
        self.top, self.git_dir, self.common = (Path(line).resolve() for line in os.fsdecode(found).split("\n")[:3])

    def run(self, *args: str, **options: Any) -> bytes:
        return git(self.top, *args, **options)

    def text(self, *args: str, **options: Any) -> str:
        return os.fsdecode(self.run(*args, **options)).rstrip("\n")

    def lines(self, *args: str, **options: Any) -> list[str]:
        return [line for line in self.text(*args, **options).split("\n") if line]

    def resolve(self, revision: str) -> str | None:
        return self.text("rev-parse", "--verify", "--quiet", "--end-of-options", revision, ok=(0, 1)) or None

    def commit(self, revision: str) -> str:
        """The commit that a user named."""
        if not (found := self.resolve(f"{revision}^{{commit}}")):
            fix = "Name a branch, tag or commit. In a shallow or single-branch clone, fetch it first."
            raise CannotTell("unknown-revision", f"Git knows no commit `{revision}`.", fix)
        return found

    def path_of(self, argument: str) -> str:
        """From the top, given one from the folder that the user is in. It need not exist."""
        given = Path(os.path.normpath(self.folder / argument))
        for candidate in (given, given.parent.resolve() / given.name):
            if candidate.is_relative_to(self.top):
                return "/".join(candidate.relative_to(self.top).parts)
        raise UsageError("outside-project", f"{argument} is outside the repository.", "Name a path inside it.")

    def present(self, objects: Iterable[str]) -> set[str]:
        rows = self.lines("cat-file", "--batch-check=%(objectname)", stdin=as_lines(objects))
        return {row for row in rows if not row.endswith(" missing")}

    @property
    def is_shallow(self) -> bool:
        return (self.common / "shallow").exists()

    @cached_property
    def email(self) -> str:
        """The address that the caller's commits carry, or nothing."""
        return self.text("var", "GIT_AUTHOR_IDENT", ok=(0, 128)).partition("<")[2].partition(">")[0].lower()

    @property
    def own(self) -> Path:
        """Sayso's folder among git's, which all worktrees share."""
        return self.common / "sayso"

    @contextmanager
    def locked(self, name: str) -> Iterator[None]:
        """The system frees the lock when its holder dies, so none is ever stale."""
        from filelock import FileLock, Timeout

        try:
            self.own.mkdir(exist_ok=True)
            held = FileLock(self.own / f"{name}.lock", _LOCK_PATIENCE).acquire(poll_interval=0.01)
        except Timeout as error:
            raise CannotTell("busy", f"Another Sayso holds the {name} lock.", "Try again when it is done.") from error
        except OSError as error:
            fix = "Check that you may write to the repository."
            raise CannotTell("write-failed", f"{self.own} cannot be written: {error.strerror}.", fix) from error
        with held:
            yield


def as_lines(items: Iterable[str]) -> bytes:
    return os.fsencode("".join(f"{item}\n" for item in items))
