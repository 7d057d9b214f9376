"""Changing `sayso.toml`, with its comments and layout kept."""

import tomlkit

from sayso.base import config
from sayso.base.files import TextFile
from sayso.documents.editing.transaction import Change
from sayso.project.project import Project


def govern(project: Project, change: Change, folders: list[str]) -> None:
    """Make these the governed folders. They are the present ones, in order, some renamed, and perhaps more."""
    exists = (project.root / config.FILE_NAME).exists()
    file = change.read(config.FILE_NAME) if exists else TextFile(f"version = {config.FORMAT}\n")
    settings, present = tomlkit.parse(file.text), project.config.kb or ()
    if isinstance(listed := settings.get("kb"), list):
        for index, folder in enumerate(folders):
            if index >= len(present):
                listed.append(folder or ".")
            elif folder != present[index]:
                listed[index] = folder
    else:
        settings["kb"] = [folder or "." for folder in folders]
    change.write(config.FILE_NAME, file.encode(tomlkit.dumps(settings).replace("\n", file.newline)))
