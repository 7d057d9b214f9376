"""Signs that someone is still at work: processes in a folder, and recent changes."""

import os
import time
from pathlib import Path

from sayso.base import durations
from sayso.workspaces.reasons import Reason


def recent_activity(last_active: float, grace: float) -> list[Reason]:
    """Return a reason to keep a workspace if it was last active less than `grace` seconds ago."""
    age = time.time() - last_active
    if grace and age < grace:
        return [Reason("recent", f"active {durations.in_words(age)} ago")]
    return []


class RunningProcesses:
    """The processes that ran when this was made, and the paths that they use. Those of other users may be hidden."""

    def __init__(self) -> None:
        import psutil

        self._users_of_paths: list[tuple[str, str]] = []
        for process in psutil.process_iter(["name", "cwd", "exe", "open_files"]):
            info = process.info
            user = f"{info['name']} ({process.pid})"
            open_files = info["open_files"] or []
            paths = [info["cwd"], info["exe"], *(file.path for file in open_files)]
            self._users_of_paths += [(user, f"{path}{os.sep}") for path in paths if path]

    def inside(self, folder: Path) -> list[str]:
        """Return the name and id of each process that runs in the folder or has a file open there."""
        prefix = f"{folder.resolve()}{os.sep}"
        return [user for user, path in self._users_of_paths if path.startswith(prefix)]
