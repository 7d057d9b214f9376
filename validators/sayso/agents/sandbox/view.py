"""What a command sees of the file system."""

import os
import sys
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from sayso.agents.sandbox import toolchains
from sayso.agents.sandbox.errors import NoSandbox
from sayso.agents.sandbox.private_files import private_files
from sayso.agents.sandbox.protected import protected_paths
from sayso.base.cache import folders as cache_folders
from sayso.base.files import PACKAGE_FOLDER
from sayso.base.processes import in_background
from sayso.base.state import state_folder
from sayso.git.command import find_top
from sayso.git.repository import Repository
from sayso.git.worktree import tracked_at
from sayso.git.worktree_list import list_worktrees

# The home may have parts elsewhere.
_HOME_VARIABLES = (
    "XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_STATE_HOME", "XDG_CACHE_HOME", "XDG_RUNTIME_DIR", "GNUPGHOME",
    "CLAUDE_CONFIG_DIR", "CODEX_HOME", "COPILOT_HOME", "GEMINI_CLI_HOME",
)  # fmt: skip


class View(NamedTuple):
    """The rules for paths. What they do not name can be read, and cannot be written."""

    top: Path  # of the worktree, which is writable
    hidden: set[Path]
    readable: set[Path]  # within what is hidden
    protected: set[Path]  # within the worktree, and read-only


def search_path(top: Path) -> list[Path]:
    """Return the real path of each folder on the PATH that no command in this worktree can write."""
    folders = [Path(folder) for folder in os.get_exec_path() if os.path.isabs(folder)]
    outside = [folder.resolve() for folder in folders if not folder.is_relative_to(top)]
    return [folder for folder in dict.fromkeys(outside) if not folder.is_relative_to(top)]


def view_of(top: Path, root: Path, folder: Path, also_readable: Sequence[Path]) -> View:
    """Return the rules for a command that starts in `folder`, in the project at `root`, as the worktree is now."""
    is_repository = find_top(top) == top
    homes = _homes()
    if top in homes or (not is_repository and any(home.is_relative_to(top) for home in homes)):
        raise NoSandbox(f"A sandbox in {top} would open your home.", "Run it in the folder of a project.")
    _refuse_planted_repository(top)

    wait_for_private_files = in_background(lambda: private_files(top, is_repository=is_repository))
    protected = protected_paths(top, root, folder, is_repository=is_repository) | _own_programs(top)
    hidden = {*homes, *_parts_of_home(), state_folder().resolve(), cache_folders.home().resolve()}
    readable = set(also_readable)
    if is_repository:
        git_folder = Repository(top).common_dir
        readable.add(git_folder)
        hidden.add(git_folder / "sayso")  # the quarantine keeps the ignored files of removed worktrees
        worktrees = {worktree.path.resolve() for worktree in list_worktrees(top)}
        hidden.update(worktrees - {top, git_folder})  # the others have private files too
    # Within the worktree, a command could have made the link that leads to a "toolchain".
    readable |= toolchains.needed_paths(search_path(top), sorted(hidden))
    hidden.update(file for file in wait_for_private_files() if file.is_file())
    return View(top=top, hidden=hidden - set(also_readable), readable=readable, protected=protected)


def _refuse_planted_repository(top: Path) -> None:
    """Refuse a repository in a folder whose files another repository tracks. A command may have made it."""
    outer = find_top(top.parent)
    if not outer or outer in _homes() or not (top / ".git").exists():
        return
    path = top.relative_to(outer).as_posix()
    if any(file != path for file in tracked_at(outer, path)):
        message = f"{top} is a repository within the files of {outer}, so a command in a sandbox may have made it."
        raise NoSandbox(message, f"Remove {top / '.git'}, or start in {outer}.")


def _homes() -> set[Path]:
    """Return the home that HOME names, and that of the account."""
    import pwd

    named = [Path.home()]
    with suppress(KeyError):  # in a container, the account may have no entry
        named.append(Path(pwd.getpwuid(os.getuid()).pw_dir))
    return {home.resolve() for home in named if home.is_absolute() and home != home.parent}


def _parts_of_home() -> list[Path]:
    folders = [Path(os.environ[name]) for name in _HOME_VARIABLES if os.path.isabs(os.environ.get(name, ""))]
    return [folder.resolve() for folder in folders]


def _own_programs(top: Path) -> set[Path]:
    """Return what in the worktree starts the next sandbox: Sayso, its Python, and the folders on the PATH."""
    folders = {Path(sys.prefix), Path(sys.base_prefix), PACKAGE_FOLDER}
    folders.update(Path(folder) for folder in os.get_exec_path() if os.path.isabs(folder))
    real_folders = {folder.resolve() for folder in folders}
    return {folder for folder in real_folders if folder.is_relative_to(top) and folder != top}
