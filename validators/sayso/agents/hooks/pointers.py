"""Pointing an agent to the documents that bear on its prompt."""

from pathlib import Path

from sayso.agents.hooks.patience import NotReady, Patience
from sayso.documents.routing import router
from sayso.project.project import Project

_MOST_DOCUMENTS = 3
_LONGEST_TITLE = 80
_LONGEST_LINE = 400
_OPENING = "These documents of the repository bear on this task. `sayso route` gives their relevant sections."
_NOT_READY = "Sayso's routing is not ready, so no document was looked up for this task. `sayso route` waits for it."


def pointers_for(prompt: str, folder: Path, seconds: float) -> str:
    """Return a line for each of the best documents, or nothing if the match is weak."""
    patience = Patience(Project(folder), seconds=seconds)
    try:
        return patience.run(lambda: _relevant_documents(patience, prompt))
    except NotReady:
        return _NOT_READY


def _relevant_documents(patience: Patience, prompt: str) -> str:
    project = patience.project
    if not project.document_ids:
        return ""
    patience.leave_bulk_to_indexer()
    task = prompt[: router.LONGEST_TASK]
    route = router.route(project, task, paths=router.files_named_in(project, task), budget=0, limit=_MOST_DOCUMENTS)
    lines = []
    for document in route.documents:
        authority = f"{document.role}, owner {document.owner or 'none'}"
        if document.amended_by:
            authority += f", AMENDED by {', '.join(document.amended_by)}"
        if document.maybe_changed_by:
            authority += f", may be changed by {', '.join(document.maybe_changed_by)}"
        lines.append(f"- {document.path} ({authority}): {document.title[:_LONGEST_TITLE]}; {document.why}")
    for topic, paths in route.conflicts:
        lines.append(f"- {' and '.join(paths)} conflict on `{topic}`.")
    if route.weak or not lines:
        return ""
    short_lines = [" ".join(line.split())[:_LONGEST_LINE] for line in lines]
    return "\n".join([_OPENING, *short_lines])
