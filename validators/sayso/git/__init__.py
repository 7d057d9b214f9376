"""Git as a source of facts. Its quirks stay in this package."""

import os
from pathlib import Path

from sayso.errors import CannotTell

# A hook inherits these, and they would point every call at the hook's repository.
_INHERITED = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_PREFIX", "GIT_COMMON_DIR", "GIT_OBJECT_DIRECTORY")
_QUIET = {"GIT_OPTIONAL_LOCKS": "0", "GIT_TERMINAL_PROMPT": "0", "GIT_LITERAL_PATHSPECS": "1", "LC_ALL": "C"}
# A partial clone fetches what it lacks, even to answer a question.
_OFFLINE = {"GIT_NO_LAZY_FETCH": "1", "GIT_ALLOW_PROTOCOL": "none"}


class GitError(CannotTell):
    def __init__(self, message: str, fix: str = "Run `git status` there to see what git needs.") -> None:
        super().__init__("git-failed", message, fix)


def find_top(folder: Path) -> Path | None:
    """The top of the worktree that holds `folder`, found without starting git."""
    return next((parent for parent in (folder, *folder.parents) if os.path.lexists(parent / ".git")), None)


def git(folder: Path, *args: str, stdin: bytes = b"", timeout: float = 60, env: dict[str, str] | None = None) -> bytes:
    """Run git and return what it printed. It stays offline unless `env` says which protocols it may use."""
    import subprocess

    inherited = {name: value for name, value in os.environ.items() if name not in _INHERITED}
    try:
        done = subprocess.run(
            # A repository's own settings can name a file system monitor, which is a command.
            ["git", "-c", "core.fsmonitor=false", *args],
            cwd=folder,
            env=inherited | _QUIET | (_OFFLINE if env is None else env),
            input=stdin,
            capture_output=True,
            timeout=timeout,
            check=False,
            start_new_session=True,  # with no terminal, nothing can ask for a password
        )
    except subprocess.TimeoutExpired as error:
        raise GitError(f"`git {args[0]}` did not answer within {timeout:g} seconds.", "Try again.") from error
    except OSError as error:
        raise GitError(f"git could not be started: {error.strerror}.", "Install git, on the PATH.") from error
    if done.returncode:
        complaint = done.stderr.decode(errors="replace").strip().partition("\n")[0]
        raise GitError(f"`git {args[0]}` failed: {complaint}")
    return done.stdout


def fields(output: bytes) -> list[str]:
    """Split what git printed under `-z`."""
    return os.fsdecode(output).split("\0")[:-1]
