"""Where Sayso keeps what belongs to the user, and cannot be derived again."""

import os
from pathlib import Path

from sayso.base.errors import CannotTell


def state_folder() -> Path:
    """Return the user's state folder. It need not exist."""
    chosen = os.environ.get("SAYSO_STATE_DIR")
    if chosen:
        return Path(chosen).absolute()
    from platformdirs import user_state_path

    return user_state_path("sayso", appauthor=False)


def private_folder(name: str) -> Path:
    """Create a folder in the state folder that nobody else may enter, and return its real path."""
    folder = state_folder() / name
    try:
        folder.mkdir(parents=True, exist_ok=True, mode=0o700)
    except OSError as error:
        raise cannot_write(folder, error) from error
    return folder.resolve()


def cannot_write(place: Path, error: OSError) -> CannotTell:
    """Return the error for a place in the state folder."""
    fix = "Check that you may write there, or set SAYSO_STATE_DIR."
    return CannotTell("write-failed", f"{place} cannot be written: {error.strerror}.", fix)
