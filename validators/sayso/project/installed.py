"""`.sayso/installed.json`: what `sayso install` put where, so that exactly that can be taken out again."""

import json
from typing import Any, NamedTuple

from sayso.base import json_output as records
from sayso.base.errors import SaysoError
from sayso.filetree import Tree
from sayso.project import versioned_json

FILE = ".sayso/installed.json"
FORMAT = 1


class Addition(NamedTuple):
    at: list[str]  # the keys that lead to it; for an item, to its list
    value: Any
    is_item: bool = False


class Shared(NamedTuple):
    """A file that others write too."""

    was: str | None  # its blank text, or None if Sayso made it. "-" is a file with content of its own
    additions: list[Addition]
    containers: dict[str, str | None]  # by path: what stood in one that was empty, or None if Sayso made it
    padding: str = ""  # what was put before a marked block


class Installed(NamedTuple):
    agents: list[str]
    hooks: list[str]  # the agents that have them
    skills: list[str]
    copies: dict[str, dict[str, str]]  # by skill's folder or single file, the digest of each file
    shared: dict[str, Shared]
    folders: list[str]  # that Sayso made

    @classmethod
    def nothing(cls) -> "Installed":
        return cls([], [], [], {}, {}, [])

    def render(self) -> bytes:
        content = self._asdict() | {
            "shared": {path: records.to_json(file) for path, file in sorted(self.shared.items())}
        }
        return f"{json.dumps({'version': FORMAT} | content, indent=2)}\n".encode()


def read(tree: Tree) -> Installed | None:
    def parse(content: Any) -> Installed:
        shared = {
            path: Shared(**file | {"additions": [Addition(**found) for found in file["additions"]]})
            for path, file in dict(content["shared"]).items()
        }
        names = ([*map(str, content[key])] for key in ("agents", "hooks", "skills"))
        copies = {place: dict(files) for place, files in dict(content["copies"]).items()}
        return Installed(next(names), next(names), next(names), copies, shared, [*map(str, content["folders"])])

    return versioned_json.read(tree, FILE, FORMAT, parse, remade_by="sayso install")


def copied_folders(tree: Tree) -> tuple[str, ...]:
    """Checking and routing go on without the file: `install` and `doctor` say what is wrong with it."""
    try:
        return tuple(f"{place}/" for place in found.copies) if (found := read(tree)) else ()
    except SaysoError:
        return ()
