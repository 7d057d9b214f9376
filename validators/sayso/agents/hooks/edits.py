"""What an agent should hear before it edits a file: that the file is a historical document."""

import os
from pathlib import Path

from sayso import git
from sayso.agents.hooks.context import HookContext


def objections(context: HookContext) -> str:
    """Return, for each historical document that the event edits, where the change belongs instead."""
    texts: list[str] = []
    for path in context.event.edited:
        file = context.folder / path.replace("\\", os.sep)
        if _may_be_document(context, file):
            texts += _objections_to(context, file)
    return " ".join(texts)


def _may_be_document(context: HookContext, file: Path) -> bool:
    if not file.suffix.lower().startswith((".md", ".markdown")) or not file.is_file():
        return False
    return bool(git.find_top(file.resolve())) or file.resolve().is_relative_to(context.root)


def _objections_to(context: HookContext, file: Path) -> list[str]:
    # Most edits are to code, and should not wait for these imports.
    from sayso.documents.routing.index import consult_index
    from sayso.project.project import Project

    is_in_repository = git.find_top(file.resolve())
    project = Project(file.parent if is_in_repository else context.folder)
    path = project.path_of(file.resolve())
    if path not in project.documents:
        return []
    standing = consult_index(project, lambda index: index.standing(path))
    if standing.role != "historical":
        return []
    instead = " or ".join(standing.latest) or "a new document, which `sayso new` starts"
    text = f"{path} is historical, and history is not rewritten. A change to the decision belongs in {instead}."
    if context.event.can_ask:
        return [text]
    # Nobody can overrule a refusal, so each document is refused only once.
    return context.session().tell_once({path: f"{text} To repair only a slip, make the edit again."})
