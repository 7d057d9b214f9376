"""Running git, offline and unaffected by the variables that a hook inherits."""

import os
import re
from collections.abc import Container, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path

from sayso.base.errors import CannotTell
from sayso.base.files import is_stand_in

# A hook inherits these, and they would point every call at the hook's repository.
_INHERITED = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_PREFIX", "GIT_COMMON_DIR", "GIT_OBJECT_DIRECTORY")
# The gate reads the host's reviews with this. The checks are the change's own code, and do not get it.
TOKEN_VARIABLE = "SAYSO_GITHUB_TOKEN"
_QUIET = {
    "GIT_OPTIONAL_LOCKS": "0",
    "GIT_TERMINAL_PROMPT": "0",
    "GIT_LITERAL_PATHSPECS": "1",
    "GIT_NO_REPLACE_OBJECTS": "1",  # a local replacement would make history look other than it is
    "LC_ALL": "C",
}
# A partial clone fetches what it lacks, even to answer a question.
_OFFLINE = {"GIT_NO_LAZY_FETCH": "1", "GIT_ALLOW_PROTOCOL": "none"}
_SECONDS_TO_END = 0.2
_UNKNOWN_OPTION = ("unknown option", "unknown switch", "unrecognized argument", "usage: git")

# A repository's own settings can name a file system monitor, which is a command. Before 2.36, `false` is one too.
GIT_COMMAND = ("git", "-c", "core.fsmonitor=")
NO_HOOKS = ("-c", f"core.hooksPath={os.devnull}")  # for one command
TEAM_REFS = "refs/sayso/team"  # sealed messages, which are nobody's work
OLDEST_VERSION = (2, 34)
LONG_TIMEOUT = 600  # in seconds, for a command that may read every file or every commit


class GitError(CannotTell):
    """Git could not be started, failed, or did not answer in time."""

    def __init__(self, message: str, fix: str = "Run `git status` there to see what git needs.") -> None:
        super().__init__("git-failed", message, fix)


class GitTimeoutError(GitError):
    """Git did not answer in time."""


class DistrustedOwnerError(GitError):
    """Git refuses a repository that belongs to another user. The fix is git's own advice."""


def find_top(folder: Path) -> Path | None:
    """Return the top of the worktree that holds `folder`, without starting git."""
    for candidate in (folder, *folder.parents):
        marker = candidate / ".git"
        if os.path.lexists(marker) and not is_stand_in(marker):
            return candidate
    return None


def find_git_folder(top: Path) -> Path | None:
    """Return the worktree's own git folder. Git is not started."""
    marker = top / ".git"
    try:
        if marker.is_dir():
            return marker
        pointer = os.fsdecode(marker.read_bytes())
    except OSError:
        return None
    folder = top / pointer.removeprefix("gitdir:").strip()
    if pointer.startswith("gitdir:") and os.path.isdir(folder):
        return folder.resolve()
    return None


def find_common_folder(top: Path) -> Path | None:
    """Return the git folder that all worktrees share. Git is not started."""
    folder = find_git_folder(top)
    if not folder or not (folder / "commondir").is_file():
        return folder
    return (folder / os.fsdecode((folder / "commondir").read_bytes()).strip()).resolve()


def environment(extra: Mapping[str, str] | None = None) -> dict[str, str]:
    """Return the environment to run git in. Git stays offline unless `extra` says which protocols it may use."""
    return environment_without_repository() | _QUIET | _OFFLINE | dict(extra or {})


def environment_without_repository() -> dict[str, str]:
    """Return this process's environment without the variables that tie git to one repository, or the host's token."""
    return {name: value for name, value in os.environ.items() if name not in (*_INHERITED, TOKEN_VARIABLE)}


@contextmanager
def without_hooks() -> Iterator[None]:
    """Within the block, no git that this process starts runs a hook."""
    count = int(os.environ.get("GIT_CONFIG_COUNT") or 0)
    before = dict(os.environ)
    os.environ[f"GIT_CONFIG_KEY_{count}"] = "core.hooksPath"
    os.environ[f"GIT_CONFIG_VALUE_{count}"] = os.devnull
    os.environ["GIT_CONFIG_COUNT"] = str(count + 1)
    try:
        yield
    finally:
        os.environ.clear()
        os.environ.update(before)


def git(
    folder: Path,
    *args: str,
    stdin: bytes = b"",
    timeout: float = 60,
    env: Mapping[str, str] | None = None,
    ok: Container[int] = (0,),
) -> bytes:
    """Run git and return what it printed. Raise `GitError` unless its exit code is in `ok`."""
    import subprocess

    from sayso.base.processes import end_group

    subcommand = next(word for word in args if not word.startswith("-") and "=" not in word)
    try:
        process = subprocess.Popen(
            [*GIT_COMMAND, *args],
            cwd=folder,
            env=environment(env),
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            start_new_session=True,  # with no terminal, nothing can ask for a password
        )
    except OSError as error:
        raise GitError(f"git could not be started: {error.strerror}.", "Install git, on the PATH.") from error
    with process:
        try:
            output, stderr = process.communicate(stdin, timeout)
        except subprocess.TimeoutExpired as error:
            process.terminate()  # on which it removes its lock files
            with suppress(subprocess.TimeoutExpired):
                process.wait(_SECONDS_TO_END)
            end_group(process)
            message = f"`git {subcommand}` did not answer within {timeout:g} seconds."
            raise GitTimeoutError(message, "Try again.") from error
    if process.returncode not in ok:
        raise _failure(folder, subcommand, stderr.decode(errors="replace"))
    return output


def require_supported_version(folder: Path) -> None:
    """Raise `GitError` if git is older than Sayso needs. Ask only once git has failed, since this starts a process."""
    version = re.search(r"(\d+)\.(\d+)", git(folder, "version").decode(errors="replace"))
    if version and (int(version[1]), int(version[2])) < OLDEST_VERSION:
        needed = ".".join(map(str, OLDEST_VERSION))
        raise GitError(f"Sayso needs git {needed} or later, and this is git {version[0]}.", "Upgrade git.")


def _failure(folder: Path, subcommand: str, stderr: str) -> GitError:
    """Return the error for a command that failed, with the most useful next step."""
    message = f"`git {subcommand}` failed: {without_credentials(_error_line(stderr))}"
    remotes_reason = re.search(r"(?m)^remote: *(\S.*?) *$", stderr)
    if subcommand == "push" and remotes_reason:  # git's own line only says that it failed
        message += f" ({without_credentials(remotes_reason[1])})"
    advice = re.search(r"git config --global --add safe\.directory .*", stderr)
    if advice:
        return DistrustedOwnerError(message, f"If you trust its owner, run `{advice[0]}`.")
    if subcommand != "version" and any(sign in stderr for sign in _UNKNOWN_OPTION):
        require_supported_version(folder)
    return GitError(message)


def _error_line(stderr: str) -> str:
    """Return the line that says what went wrong. Hints and warnings may come before it."""
    lines = stderr.strip().split("\n")
    for line in lines:
        if line.startswith(("fatal:", "error:")):
            return line
    return lines[0]


def without_credentials(text: str) -> str:
    """Return the text without the user and password of any URL in it."""
    return re.sub(r"(?<=://)[^/@\s]+@", "", text)


def split_nul(output: bytes) -> list[str]:
    """Split what git printed under `-z` into its fields."""
    return os.fsdecode(output).split("\0")[:-1]
