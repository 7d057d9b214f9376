"""Telling a reading command that the project is in the middle of a change. Nothing here writes."""

from pathlib import Path

from sayso.base.errors import SaysoError
from sayso.base.wording import name_a_few
from sayso.project.writing import places

HOW_TO_RECOVER = "Unless that command is still running, `sayso recover` undoes it, and so does any command that edits."


def unfinished_changes(root: Path) -> list[str]:
    """Return a sentence for each change that another process has begun here and has not ended."""
    top = places.top_of(root)
    return [_describe(file, top) for file in places.unfinished_journals(top)]


def _describe(file: Path, top: Path) -> str:
    from sayso.project.writing.journal import Journal

    try:
        journal = Journal.read(file, top)
    except SaysoError as error:
        return error.message
    sentence = f"There is an unfinished `{journal.command}`"
    if journal.steps:
        sentence += f", which has reached {name_a_few(journal.name_of(step.path) for step in journal.steps)}"
    return f"{sentence}."
