"""Telling a reading command that the project is in the middle of a change. Nothing here writes."""

from pathlib import Path

from sayso.base.errors import SaysoError
from sayso.project.writing import places

HOW_TO_RECOVER = "Unless that command is still running, `sayso recover` undoes it, and so does any command that edits."


def unfinished_changes(root: Path) -> list[str]:
    """Return a sentence for each change that another process has begun here and has not ended."""
    top = places.top_of(root)
    return [_describe(file, top) for file in places.unfinished_journals(top)]


def _describe(file: Path, top: Path) -> str:
    from sayso.project.writing.journal import Journal

    try:
        header = Journal.read(file, top, with_steps=False).header
    except SaysoError as error:
        return error.message
    if not header.files:
        return f"There is an unfinished `{header.command}`."
    return f"There is an unfinished `{header.command}`, which changes {header.files}."
