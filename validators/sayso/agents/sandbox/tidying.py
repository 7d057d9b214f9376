"""Clearing up after a sandbox. If Sayso was killed, the launcher runs this module as a program."""

import json
import os
import shutil
import sys
from pathlib import Path
from typing import NamedTuple

from sayso.agents.sandbox import links
from sayso.agents.sandbox.stand_ins import remove_stand_ins


class Traces(NamedTuple):
    """What a sandbox leaves behind."""

    top: str
    protected: list[str]
    links: dict[str, str]
    folders: list[str]  # to delete

    def as_command(self) -> list[str]:
        """Return the command that clears them up."""
        return [sys.executable, "-P", "-m", __name__, json.dumps(self._asdict())]


def remove_folder(folder: Path) -> None:
    """Delete a folder that a command has used, although it may have made parts read-only, as Go does."""
    for parent, subfolders, _files in os.walk(folder):
        for name in subfolders:
            subfolder = Path(parent, name)
            if not subfolder.is_symlink():
                subfolder.chmod(0o700)
    shutil.rmtree(folder, ignore_errors=True)


def _main() -> None:
    traces = Traces(**json.loads(sys.argv[1]))
    links.restore(traces.links)
    remove_stand_ins(Path(traces.top), [Path(path) for path in traces.protected])
    for folder in traces.folders:
        remove_folder(Path(folder))


if __name__ == "__main__":
    _main()
