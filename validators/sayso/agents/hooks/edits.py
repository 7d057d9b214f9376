"""What an agent should hear before it edits a file: that the file is a historical document."""

import os
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING

from sayso import git
from sayso.agents.hooks.context import HookContext
from sayso.base import config

if TYPE_CHECKING:
    from sayso.agents.hooks.patience import Patience
    from sayso.documents.routing.standing import Standing

# An objection is worth a long wait. But an agent ends a hook after 30 seconds, and with it all that it has indexed.
_INDEX_SECONDS = 20


def objections(context: HookContext, paths: Iterable[str]) -> str:
    """Return, for each of these paths that is a historical document, where the change belongs instead."""
    files_by_root: dict[Path, list[Path]] = {}
    for path in paths:
        file = context.folder / path.replace("\\", os.sep)
        if _may_be_document(context, file):
            files_by_root.setdefault(_project_root(context, file), []).append(file)
    texts: list[str] = []
    for root, files in files_by_root.items():
        texts += _objections_to(context, root, files)
    return " ".join(texts)


def _project_root(context: HookContext, file: Path) -> Path:
    if not git.find_top(file.resolve()):
        return context.root
    folder = file.parent.resolve()
    return config.find_root(folder, git.find_top(folder))


def _may_be_document(context: HookContext, file: Path) -> bool:
    if not file.suffix.lower().startswith((".md", ".markdown")) or not os.path.isfile(file):
        return False
    return bool(git.find_top(file.resolve())) or file.resolve().is_relative_to(context.root)


def _objections_to(context: HookContext, root: Path, files: list[Path]) -> list[str]:
    # Most edits are to code, and should not wait for these imports.
    from sayso.agents.hooks.patience import NotReady, Patience
    from sayso.project.project import Project

    patience = Patience(Project(root), seconds=_INDEX_SECONDS)
    try:
        standings = patience.run(lambda: _standings(patience, files))
    except NotReady:
        names = ", ".join(file.name for file in files)
        context.warnings.append(f"The index is not ready, so it cannot tell whether this is historical: {names}.")
        return []
    texts = {}
    for path, standing in standings.items():
        if standing.role != "historical":
            continue
        instead = " or ".join(standing.latest) or "a new document, which `sayso new` starts"
        text = f"{path} is historical, and history is not rewritten. A change to the decision belongs in {instead}."
        texts[path] = text
    if context.event.can_ask or not texts:
        return list(texts.values())
    # Nobody can overrule a refusal, so each document is refused only once.
    refusals = {path: f"{text} To repair only a slip, make the edit again." for path, text in texts.items()}
    return context.session().tell_once(refusals)


def _standings(patience: "Patience", files: list[Path]) -> dict[str, "Standing"]:
    """Return the standing of each of these files that is a document."""
    from sayso.documents.routing.index import consult_index

    project = patience.project
    paths = dict.fromkeys(project.path_of(file.resolve()) for file in files)
    documents = [path for path in paths if path in project.documents]
    if not documents:
        return {}
    patience.leave_bulk_to_indexer()
    return consult_index(project, lambda index: {path: index.standing(path) for path in documents})
