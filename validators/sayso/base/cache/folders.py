"""Where the cache lies."""

import os
from pathlib import Path

from sayso.base.cache.limit import limit
from sayso.base.cache.packing import digest

FORMAT = 2

_MAX_NAME_LENGTH = 40
_NOWHERE = Path(__file__)  # nothing can be found or made below a file


def home() -> Path:
    """Return the folder that holds the cache, in every format that it has had."""
    chosen = os.environ.get("SAYSO_CACHE_DIR")
    if chosen:
        return Path(chosen).absolute()
    from platformdirs import user_cache_dir

    return Path(user_cache_dir("sayso", appauthor=False))


def shared_folder() -> Path:
    """Return the folder that all of this user's checkouts share. While the cache is off, that cannot exist."""
    if not limit():
        return _NOWHERE / "off"
    return home() / f"v{FORMAT}"


def folder_for(root: Path) -> Path:
    """Return the folder for what belongs to one checkout alone."""
    return shared_folder() / "checkouts" / f"{root.name[:_MAX_NAME_LENGTH]}-{digest(str(root))}"


def make_private(folder: Path) -> None:
    """Create a folder of the cache. It holds the text of documents, so nobody else may enter it."""
    shared_folder().mkdir(parents=True, exist_ok=True, mode=0o700)
    folder.mkdir(parents=True, exist_ok=True)
