"""The one thing that a clone holds of its team: the name of a folder in the user's state folder.

Every prompt asks whether there is one, so this module stays light.
"""

import json
import os
import re
from contextlib import suppress
from pathlib import Path

from sayso import git
from sayso.base.errors import SaysoError, UsageError
from sayso.base.files import write_atomically
from sayso.base.state import state_folder
from sayso.base.stored import parse_stored

FORMAT = 1
MEMBERSHIP_FILE = "membership.json"


def has_joined(top: Path | None) -> bool:
    """Return whether the clone of this worktree is in a team."""
    common_folder = git.find_common_folder(top) if top else None
    if not common_folder or not _file(common_folder).exists():
        return False
    return (folder_of(common_folder) / MEMBERSHIP_FILE).exists()


def folder_of(common_folder: Path) -> Path:
    """Return the folder for a clone's secret and for what it has read. It stays the same when the clone is moved."""
    file = _file(common_folder)
    if not file.exists():
        write_atomically(file, json.dumps({"version": FORMAT, "folder": os.urandom(8).hex()}).encode())
    with suppress(OSError):
        name = parse_stored(file.read_bytes(), FORMAT, lambda fields: re.fullmatch(r"[0-9a-f]+", fields["folder"]))
        if name:
            return state_folder() / "teams" / name[0]
    fix = "Upgrade Sayso. Or delete it, and join again under another name."
    raise UsageError("bad-stored-file", f"{file} is damaged, or from a later release.", fix)


def nothing_known(error: SaysoError) -> str:
    """Return the line for a prompt when the team cannot be read at all."""
    return " ".join(f"Team: nothing is known. {error.message} {error.fix}".split())


def _file(common_folder: Path) -> Path:
    return common_folder / "sayso" / "team.json"
