"""What happens on a prompt: the turn's start is noted, the workspace is held, and the agent is briefed."""

import time
from collections.abc import Callable
from contextlib import suppress

from sayso.agents.hooks.context import HookContext, explain
from sayso.agents.hooks.patience import NotReady, Patience
from sayso.agents.hooks.session import Session
from sayso.agents.team import pointer
from sayso.base import durations
from sayso.base.errors import SaysoError, require_extra
from sayso.base.processes import in_background
from sayso.documents.routing import router
from sayso.project.project import Project

_HOLD_SECONDS = 4 * durations.HOUR
_RENEW_HOLD_AFTER_SECONDS = 600  # renewing costs more than all else

_ROUTING_SECONDS = 1.6  # with the hook's start and end, a person waits for less than two
_TEAM_SECONDS = 1.4  # for the remote, meanwhile

_MOST_DOCUMENTS = 3
_LONGEST_TITLE = 80
_LONGEST_LINE = 400
_OPENING = "These documents of the repository bear on this task. `sayso route` gives their relevant sections."
_NOT_READY = "Sayso's routing is not ready, so no document was looked up for this task. `sayso route` waits for it."


def start_turn(context: HookContext) -> str:
    """Note that a turn begins, hold the workspace, and return the team's line and the documents for the prompt."""
    wait_for_team_line = _start_team_line(context)
    session = context.session()
    _note_start(context, session)
    _hold_workspace(context, session)
    try:
        documents = _pointers_to_documents(context)
    except Exception as error:  # which must not cost the line
        context.warnings.append(explain(error))
        documents = ""
    return f"{wait_for_team_line()}\n{documents}".strip()


def _start_team_line(context: HookContext) -> Callable[[], str]:
    """Ask the remote while the prompt is routed. Return a function that waits for the line, if there is a team."""

    def team_line() -> str:
        try:
            if not pointer.has_joined(context.top):
                return ""
            require_extra("agents", "nacl")
            from sayso.agents.team.glance import line_within

            return line_within(context.folder, _TEAM_SECONDS)
        except SaysoError as error:
            return " ".join(f"Team: nothing is known. {explain(error)}".split())

    return in_background(team_line)


def _pointers_to_documents(context: HookContext) -> str:
    if not context.event.prompt.strip():
        return ""
    patience = Patience(Project(context.folder), seconds=_ROUTING_SECONDS)
    try:
        return patience.run(lambda: _relevant_documents(patience, context.event.prompt))
    except NotReady:
        return _NOT_READY


def _note_start(context: HookContext, session: Session) -> None:
    """Note the time and the commit. What changed before is not the agent's doing, unless its turn was cut short."""
    if session.facts.get("is_working"):
        return
    from sayso.git.repository import Repository

    began = time.time()
    with suppress(SaysoError):  # the hold will name the fault
        commit = Repository(context.folder).resolve("HEAD") if context.top else None
        session.note(is_working=True, began=began, start=commit)


def _hold_workspace(context: HookContext, session: Session) -> None:
    if not context.top:
        return
    seconds_since_hold = time.time() - session.facts.get("held", 0)
    if 0 <= seconds_since_hold < _RENEW_HOLD_AFTER_SECONDS:
        return
    from sayso.git.repository import Repository
    from sayso.workspaces import holds

    agent = context.agent
    try:
        repository = Repository(context.folder)
        workspace = holds.find_target(repository)
        holds.place(repository, workspace, agent.name, f"a session of {agent.title}", _HOLD_SECONDS)
        session.note(held=time.time())
    except SaysoError as error:
        context.warnings.append(explain(error))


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
