"""Reading a JSON file that Sayso wrote into the project. One that is damaged or too new is refused by name."""

import json
from collections.abc import Callable, Collection
from typing import Any, TypeVar

from sayso.base.errors import UsageError
from sayso.base.files import MAX_BYTES, Unreadable
from sayso.filetree import FileTree

Content = TypeVar("Content")


def read(
    tree: FileTree,
    file: str,
    versions: Collection[int],
    parse: Callable[[Any], Content],
    *,
    remade_by: str,
    largest: int = MAX_BYTES,
) -> Content | None:
    """Return what `parse` makes of the file's JSON, or None if there is no such file.

    Raises `UsageError` if the file is damaged or has another version. `remade_by` is the command that writes it.
    """
    if not (tree.root / file).exists():
        return None
    fix = f"Restore it from git, or delete it and run `{remade_by}`."
    try:
        stored = json.loads(tree.read(file, even_if_ignored=True, largest=largest).text)
        if stored["version"] not in versions:
            message = f"{file} has format version {stored['version']!r}, which is unknown to this release."
            raise UsageError("bad-stored-file", message, "Upgrade Sayso.")
        return parse(stored)
    except Unreadable as error:
        raise UsageError("bad-stored-file", f"{file} {error.reason}.", fix) from error
    except (ValueError, KeyError, TypeError, RecursionError) as error:
        cause = f"it lacks {error}" if isinstance(error, KeyError) else str(error)
        raise UsageError("bad-stored-file", f"{file} is damaged: {cause}.", fix) from error
