"""One repository, seen from one of its worktrees."""

import os
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from typing import Any

from sayso.base.errors import CannotTell, UsageError
from sayso.git.command import GitError, git, require_supported_version

_LOCK_TIMEOUT_SECONDS = 600


class Repository:
    """A git repository, seen from the `folder` that the user is in."""

    def __init__(self, folder: Path) -> None:
        if not folder.is_dir():
            raise UsageError("no-such-folder", f"{folder} is not a folder.", "Name a folder of the project.")
        self.folder = folder.resolve()
        try:
            output = git(
                folder, "rev-parse", "--path-format=absolute", "--show-toplevel", "--git-dir", "--git-common-dir"
            )
        except GitError as error:
            fix = error.fix
            if "not a git repository (or any" in error.message:
                fix = "Run it inside a git worktree, or start one with `git init`."
            if "must be run in a work tree" in error.message:
                fix = "Run it in one of this repository's worktrees, which `git worktree list` shows."
            raise CannotTell("no-repository", error.message, fix) from error
        if output.startswith(b"--path-format"):  # `rev-parse` repeats an option that it does not know
            require_supported_version(folder)
        top, git_dir, common, *_ = os.fsdecode(output).split("\n")
        self.top = Path(top).resolve()  # of this worktree
        self.git_dir = Path(git_dir).resolve()  # this worktree's own git folder
        self.common_dir = Path(common).resolve()  # the git folder that all worktrees share

    def run(self, *args: str, **options: Any) -> bytes:
        """Run git at the top of the worktree, and return what it printed. The options are those of `git`."""
        return git(self.top, *args, **options)

    def text(self, *args: str, **options: Any) -> str:
        """Run git, and return its output as text without the closing newline."""
        return os.fsdecode(self.run(*args, **options)).rstrip("\n")

    def lines(self, *args: str, **options: Any) -> list[str]:
        """Run git, and return the lines of its output that are not empty."""
        return [line for line in self.text(*args, **options).split("\n") if line]

    def resolve(self, revision: str) -> str | None:
        """Return the id of the object that a revision names, or None if there is none."""
        return self.text("rev-parse", "--verify", "--quiet", "--end-of-options", revision, ok=(0, 1)) or None

    def commit(self, revision: str) -> str:
        """Return the id of the commit that a user named. Raise `CannotTell` if git does not know it."""
        sha = self.resolve(f"{revision}^{{commit}}")
        if not sha:
            fix = "Name a branch, tag or commit. In a shallow or single-branch clone, fetch it first."
            raise CannotTell("unknown-revision", f"Git knows no commit `{revision}`.", fix)
        return sha

    def path_of(self, argument: str) -> str:
        """Turn a path from the folder that the user is in into one from the top. It need not exist."""
        given = Path(os.path.normpath(self.folder / argument))
        for candidate in (given, given.parent.resolve() / given.name):
            if candidate.is_relative_to(self.top):
                return "/".join(candidate.relative_to(self.top).parts)
        raise UsageError("outside-project", f"{argument} is outside the repository.", "Name a path inside it.")

    def prefix_of(self, folder: Path) -> str:
        """Return how the paths of a folder's files start: `web/`, or nothing for the top."""
        return "".join(f"{part}/" for part in folder.relative_to(self.top).parts)

    def existing_objects(self, objects: Iterable[str]) -> set[str]:
        """Return those of the objects that this repository has."""
        rows = self.lines("cat-file", "--batch-check=%(objectname)", stdin=as_lines(objects))
        return {row for row in rows if not row.endswith(" missing")}

    def existing_refs(self, names: Sequence[str]) -> set[str]:
        """Return those of the refs that exist. They may be such as `worktrees/NAME/REVERT_HEAD`."""
        rows = self.lines("cat-file", "--batch-check=found", stdin=as_lines(names))
        return {name for name, row in zip(names, rows, strict=True) if row == "found"}

    @property
    def is_shallow(self) -> bool:
        return self.text("rev-parse", "--is-shallow-repository") == "true"

    @property
    def checked_out_branch(self) -> str:
        """The full name of the branch that HEAD is on, or "" if it is detached."""
        return self.text("symbolic-ref", "--quiet", "HEAD", ok=(0, 1))

    @cached_property
    def object_format(self) -> str:
        """The name of the hash function that makes the ids: `sha1` or `sha256`."""
        return self.text("rev-parse", "--show-object-format")

    @cached_property
    def keeps_refs_in_files(self) -> bool:
        """Whether each ref and each reflog is a file of its own, which with reftable it is not."""
        storage = self.text("config", "--local", "--default=files", "--get", "extensions.refStorage")
        return storage == "files"

    @cached_property
    def email(self) -> str:
        """The address that the user's commits carry, or "" if git knows none."""
        identity = self.text("var", "GIT_AUTHOR_IDENT", ok=(0, 128))  # Name <address> time
        _, _, after_name = identity.partition("<")
        address, _, _ = after_name.partition(">")
        return address.lower()

    @property
    def sayso_folder(self) -> Path:
        """Sayso's folder inside the git folder that all worktrees share."""
        return self.common_dir / "sayso"

    @contextmanager
    def locked(self, name: str, timeout: float | None = None) -> Iterator[None]:
        """Hold the lock of this name. The system frees a lock when its holder dies, so none is ever stale."""
        from filelock import FileLock, Timeout

        try:
            self.sayso_folder.mkdir(exist_ok=True)
            file_lock = FileLock(self.sayso_folder / f"{name}.lock", _LOCK_TIMEOUT_SECONDS)
            lock = file_lock.acquire(timeout, poll_interval=0.01)
        except Timeout as error:
            raise CannotTell("busy", f"Another Sayso holds the {name} lock.", "Try again when it is done.") from error
        except OSError as error:
            fix = "Check that you may write to the repository."
            raise CannotTell(
                "write-failed", f"{self.sayso_folder} cannot be written: {error.strerror}.", fix
            ) from error
        with lock:
            yield


def as_lines(items: Iterable[str]) -> bytes:
    """Return the items one on each line, as input for git."""
    return os.fsencode("".join(f"{item}\n" for item in items))
