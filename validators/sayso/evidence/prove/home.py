"""Keep what one run adds to the user's home folder out of the sight of the next."""

import os
from contextlib import suppress
from pathlib import Path

# Programs make their own files and folders directly in these.
_FOLDERS = (
    *("", ".cache", ".config", ".local", ".local/share", ".local/state"),
    *("Library", "Library/Application Support", "Library/Caches"),
)
# It would only cost time to fill these again.
_TOOL_CACHES = {"go", "go-build", "uv", "pip", "pnpm", "node", ".cargo", ".rustup", ".npm", ".gradle", ".m2"}
_VARIABLES = ("HOME", "XDG_CACHE_HOME", "XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_STATE_HOME")


class Home:
    """The home folder as it was before the first run. Where there is no `HOME`, this does nothing."""

    def __init__(self) -> None:
        self._folders: list[Path] = []
        if os.environ.get("HOME") and os.name != "nt":
            self._folders = [Path(os.environ["HOME"], name) for name in _FOLDERS]
        self._first_entries = self._entries()

    def environment(self, stand_in: Path) -> dict[str, str]:
        """Return the variables that hide new entries, if there are any, behind a folder of links to the others."""
        entries = self._entries()
        new_entries = {entry for entry in entries - self._first_entries if entry.name not in _TOOL_CACHES}
        if not new_entries.difference(self._folders):
            return {}
        home = self._folders[0]
        for entry in entries.difference(new_entries, self._folders):
            link = stand_in / entry.relative_to(home)
            link.parent.mkdir(parents=True, exist_ok=True)
            link.symlink_to(entry)
        stand_in.mkdir(exist_ok=True)
        for folder in self._first_entries.intersection(self._folders):
            (stand_in / folder.relative_to(home)).mkdir(parents=True, exist_ok=True)

        env = {}
        for name in _VARIABLES:
            folder = Path(os.environ.get(name, ""))
            if folder.is_relative_to(home):
                env[name] = str(stand_in / folder.relative_to(home))
        return env

    def _entries(self) -> set[Path]:
        entries: set[Path] = set()
        for folder in self._folders:
            with suppress(OSError):
                entries.update(folder.iterdir())
        return entries
