"""What happens on a prompt: the turn's start is noted, the workspace is held, and the agent is briefed."""

import time
from collections.abc import Callable
from contextlib import suppress

from sayso.agents.hooks.context import HookContext, explain
from sayso.agents.hooks.session import Session
from sayso.agents.team import pointer
from sayso.base import durations
from sayso.base.errors import SaysoError, require_extra
from sayso.base.processes import in_background

_HOLD_SECONDS = 4 * durations.HOUR
_RENEW_HOLD_AFTER_SECONDS = 600  # renewing costs more than all else

_ROUTING_SECONDS = 1.6  # with the hook's start and end, a person waits for less than two
_TEAM_SECONDS = 1.4  # for the remote, meanwhile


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
    try:
        if not pointer.has_joined(context.top):
            return lambda: ""
        require_extra("agents", "nacl")
    except SaysoError as error:
        line = pointer.nothing_known(error)
        return lambda: line
    from sayso.agents.team.glance import line_within

    return in_background(lambda: line_within(context.folder, _TEAM_SECONDS))


def _pointers_to_documents(context: HookContext) -> str:
    if not context.event.prompt.strip():
        return ""
    from sayso.agents.hooks.pointers import pointers_for

    return pointers_for(context.event.prompt, context.folder, _ROUTING_SECONDS)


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
