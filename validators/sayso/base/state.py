"""Where Sayso keeps what belongs to the user, and cannot be derived again."""

import os
from pathlib import Path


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
    folder.mkdir(parents=True, exist_ok=True, mode=0o700)
    return folder.resolve()
