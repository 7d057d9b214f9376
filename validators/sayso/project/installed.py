"""The file `.sayso/installed.json`: what `sayso install` put where, so that exactly that can be taken out again."""

import json
from typing import Any, NamedTuple

from sayso.base.errors import SaysoError
from sayso.base.json_output import to_json
from sayso.filetree import FileTree
from sayso.project import versioned_json

FILE = ".sayso/installed.json"
FORMAT = 1


class Addition(NamedTuple):
    """A value that Sayso added to another tool's settings."""

    at: list[str]  # the keys that lead to it; for an item, to its list
    value: Any
    is_item: bool = False


class SharedFileRecord(NamedTuple):
    """What Sayso did to a file that others write too."""

    was: str | None  # its blank text, or None if Sayso made it. "-" is a file with content of its own
    additions: list[Addition]
    containers: dict[str, str | None]  # by path: what stood in one that was empty, or None if Sayso made it
    padding: str = ""  # what was put before a marked block


class Installation(NamedTuple):
    """Everything that is installed in a project."""

    agents: list[str]
    hooks: list[str]  # the agents that have them
    skills: list[str]
    copies: dict[str, dict[str, str]]  # by skill's folder or single file, the digest of each file
    shared: dict[str, SharedFileRecord]
    folders: list[str]  # that Sayso made

    @classmethod
    def empty(cls) -> "Installation":
        """Return the record of a project in which nothing is installed."""
        return cls(agents=[], hooks=[], skills=[], copies={}, shared={}, folders=[])

    def render(self) -> bytes:
        """Return the content of the file."""
        content = {"version": FORMAT, **self._asdict()}
        content["shared"] = {path: to_json(file) for path, file in sorted(self.shared.items())}
        return f"{json.dumps(content, indent=2)}\n".encode()


def read(tree: FileTree) -> Installation | None:
    """Return what is installed, or None if there is no such file. Raises `UsageError` if it is damaged."""
    return versioned_json.read(tree, FILE, [FORMAT], _parse, remade_by="sayso install")


def copied_folders(tree: FileTree) -> tuple[str, ...]:
    """Return the folders that `sayso install` copied into the project, each with a closing slash."""
    try:
        installed = read(tree)
    except SaysoError:
        # Checking and routing go on without the file: `install` and `doctor` say what is wrong with it.
        return ()
    if installed is None:
        return ()
    return tuple(f"{place}/" for place in installed.copies)


def _parse(content: Any) -> Installation:
    # Each `dict(...)` raises on a value of another type, which is then reported as damage.
    shared = {path: _parse_shared(fields) for path, fields in dict(content["shared"]).items()}
    copies = {place: dict(digests) for place, digests in dict(content["copies"]).items()}
    return Installation(
        agents=_strings(content["agents"]),
        hooks=_strings(content["hooks"]),
        skills=_strings(content["skills"]),
        copies=copies,
        shared=shared,
        folders=_strings(content["folders"]),
    )


def _parse_shared(fields: Any) -> SharedFileRecord:
    additions = [Addition(**addition) for addition in fields["additions"]]
    return SharedFileRecord(**fields)._replace(additions=additions)


def _strings(values: Any) -> list[str]:
    return [str(value) for value in values]
