"""All that is settled about one sandbox before it starts, and how the launcher is told of it."""

import os
from pathlib import Path
from typing import Any, NamedTuple

from sayso.agents.sandbox import authorities, entry
from sayso.agents.sandbox.access import Access
from sayso.agents.sandbox.srt_settings import placeholder_variable, settings_for
from sayso.agents.sandbox.tidying import Traces
from sayso.agents.sandbox.view import View, search_path


class Place(NamedTuple):
    """Where a command runs."""

    top: Path  # of the worktree
    root: Path  # of the project
    folder: Path  # the working folder
    scratch: Path
    keeps_scratch: bool = False  # even if Sayso is killed

    @property
    def safe_path(self) -> str:
        """The PATH for what runs outside, which has nothing that a command could have written."""
        return os.pathsep.join(map(str, search_path(self.top)))


class Plan(NamedTuple):
    """The rules of one sandbox."""

    place: Place
    view: View
    access: Access
    links: dict[str, str]  # the protected ones, with their targets
    outer_folder: Path  # for the launcher's own files, such as the socket of the proxy

    @property
    def refusals_file(self) -> Path:
        return self.outer_folder / "refusals"

    @property
    def complaints_file(self) -> Path:
        """What the launcher, `srt` and bubblewrap write to standard error."""
        return self.outer_folder / "complaints"

    def request(self) -> dict[str, Any]:
        """Return what `launcher.mjs` needs to know. That includes the value of each bound key."""
        program, *arguments = self._traces().as_command()
        # These also hold for the relays between bubblewrap and the command. The rest come with the entry script.
        environment = {"PATH": self.place.safe_path, "HOME": "/nonexistent"}
        environment |= authorities.visible_variables(self.view.hidden)
        return {
            "top": str(self.place.top),
            "settings": settings_for(self.view, self.access, scratch=self.place.scratch, sockets=self.outer_folder),
            "command": entry.GREETING,
            "environment": environment,
            "boundKeys": [
                {"variable": placeholder_variable(key.name), "value": key.value, "url": key.url}
                for key in self.access.bound_keys
            ],
            "refusalsFile": str(self.refusals_file),
            "tidyUp": {"program": program, "arguments": arguments},
        }

    def _traces(self) -> Traces:
        folders = [str(self.outer_folder)]
        if not self.place.keeps_scratch:
            folders.append(str(self.place.scratch))
        protected = sorted(map(str, self.view.protected))
        return Traces(top=str(self.place.top), protected=protected, links=self.links, folders=folders)
