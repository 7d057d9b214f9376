"""Which processes are at work in a folder."""

import os
from pathlib import Path


class Processes:
    """As they were when this was made. Those of other users may be hidden."""

    def __init__(self) -> None:
        import psutil

        self._places: list[tuple[str, str]] = []
        for process in psutil.process_iter(["name", "cwd", "exe", "open_files"]):
            facts = process.info
            places = (facts["cwd"], facts["exe"], *(file.path for file in facts["open_files"] or ()))
            self._places += [(f"{place}{os.sep}", f"{facts['name']} ({process.pid})") for place in places if place]

    def inside(self, folder: Path) -> list[str]:
        prefix = f"{folder.resolve()}{os.sep}"
        return [name for place, name in self._places if place.startswith(prefix)]
