"""Changing `sayso.toml`, with its comments and layout kept."""

import tomlkit

from sayso.base import config
from sayso.base.files import TextFile
from sayso.documents.editing.transaction import Transaction
from sayso.project.project import Project


def set_governed_folders(project: Project, transaction: Transaction, folders: list[str]) -> None:
    """Write `folders` to the setting `kb`. They are the present ones in order, some renamed, and perhaps more."""
    if (project.root / config.FILE_NAME).exists():
        file = transaction.read(config.FILE_NAME)
    else:
        file = TextFile(f"version = {config.FORMAT}\n")

    settings = tomlkit.parse(file.text)
    listed = settings.get("kb")
    if isinstance(listed, list):
        # The list is changed item by item, so that its comments stay.
        present = project.config.kb or ()
        for index, folder in enumerate(folders):
            if index >= len(present):
                listed.append(folder or ".")
            elif folder != present[index]:
                listed[index] = folder
    else:
        settings["kb"] = [folder or "." for folder in folders]

    text = tomlkit.dumps(settings).replace("\n", file.newline)
    transaction.write(config.FILE_NAME, file.encode(text))
