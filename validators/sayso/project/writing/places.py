"""Where a project's journal lies, outside its working tree. Every `check` asks, so this module stays light."""

import os
from pathlib import Path

from sayso import git
from sayso.base.cache import digest
from sayso.base.state import state_folder

JOURNAL_FILE = "edit.jsonl"

# The journals of the changes that this process is making right now.
journals_in_use: set[Path] = set()


def top_of(root: Path) -> Path:
    """Return the folder whose writers share a lock and a journal: the worktree, or outside git the project."""
    return git.find_top(root) or root


def journal_folders(top: Path) -> list[Path]:
    """Return the folders that may hold the journal, best first.

    An agent's sandbox often makes the git folder read-only, and the home folder too, so there are several.
    """
    folders = []
    git_folder = git.find_git_folder(top)
    if git_folder:
        folders.append(git_folder / "sayso")
    name = digest(str(top))
    folders.append(state_folder() / "edits" / name)
    if os.name == "posix":
        temporary = Path(os.environ.get("TMPDIR") or "/tmp", f"sayso-{os.getuid()}-{name}")
        if not _belongs_to_someone_else(temporary):
            folders.append(temporary)
    return folders


def unfinished_journals(top: Path) -> list[Path]:
    """Return the journals of changes that other processes have begun, and have not ended."""
    journals = [folder / JOURNAL_FILE for folder in journal_folders(top)]
    return [journal for journal in journals if os.path.exists(journal) and journal not in journals_in_use]


def _belongs_to_someone_else(folder: Path) -> bool:
    """Anyone can make a folder in /tmp, and a journal there would decide what Sayso writes."""
    try:
        return folder.lstat().st_uid != os.getuid()
    except OSError:
        return False
