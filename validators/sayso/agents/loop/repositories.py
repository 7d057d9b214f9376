"""Taking out the git repositories that a command has made in a worktree.

Git obeys the settings of whatever repository it finds, and would run their filters outside the sandbox.
"""

import os
import shutil
import tempfile
from pathlib import Path

from sayso.base.errors import CannotTell
from sayso.git.repository import Repository
from sayso.git.worktree import submodules_of


def take_out(top: Path, root: Path, keep_in: Path) -> list[str]:
    """Move each `.git` below the top into `keep_in`, but a submodule's. Return the folders that had one.

    Call this after each command, before git looks at the files.
    """
    submodules = submodules_of(top)
    taken = []
    for name, subfolders, files in os.walk(top):
        folder = Path(name)
        marker = folder / ".git"
        has_marker = ".git" in subfolders or ".git" in files
        if ".git" in subfolders:
            subfolders.remove(".git")
        path = folder.relative_to(top).as_posix()
        if path in submodules:
            subfolders.clear()
        elif has_marker and folder != top:
            keep_in.mkdir(exist_ok=True)
            shutil.move(marker, Path(tempfile.mkdtemp(prefix=f"{folder.name[:40]}-", dir=keep_in), "git"))
            taken.append(path)
    _require_same_repository(top, root)
    return taken


def _require_same_repository(top: Path, root: Path) -> None:
    """A folder with `HEAD`, `objects` and `refs` is a repository too, for a git that starts in it."""
    if root != top and Repository(root).git_dir != Repository(top).git_dir:
        fix = "Remove its `HEAD`, `objects`, `refs` and `config`, and do not run git there before."
        raise CannotTell("nested-repository", f"{root} has been made a git repository of its own.", fix)
