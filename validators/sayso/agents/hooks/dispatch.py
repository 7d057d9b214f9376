"""Answering one event of an agent: a prompt, a tool, or a stop. A fault of ours never blocks the agent.

The agent waits for every answer, so the code for each kind of event is imported only when that event comes.
"""

import json
from pathlib import Path
from typing import Any, NamedTuple

from sayso.agents.hooks.context import HookContext, explain
from sayso.agents.hooks.payloads import read_event
from sayso.agents.vendors.agent import Agent, calls_hook
from sayso.agents.vendors.events import Answer, Event, Moment, Payload, Reply
from sayso.agents.vendors.table import AGENTS
from sayso.base.errors import UsageError


class HookOutput(NamedTuple):
    """What the hook prints."""

    answer: Answer | None  # for the agent
    warning: str  # for the log


def answer_event(agent_name: str, message: bytes, folder: Path) -> HookOutput:
    """Return the answer to the message that came through the named agent's hook."""
    if agent_name not in AGENTS:
        unknown = UsageError("usage", f"There is no agent `{agent_name}`.", f"Name one of: {', '.join(AGENTS)}.")
        warning = _joined([explain(unknown)])
        return HookOutput({"systemMessage": warning}, warning)

    agent = AGENTS[agent_name]
    payload: dict[str, Any] = {}
    event = Event(moment=None)
    warnings: list[str] = []
    text = ""
    try:
        payload = dict(json.loads(message))
        sender = _sender(payload, default=agent)
        event = read_event(sender, payload)
        agent = sender
        context = HookContext(agent, event, folder / event.folder, warnings)
        # An agent that runs another's hook besides its own is answered only once.
        is_borrowed = agent.name != agent_name
        if context.hooks_are_on and not (is_borrowed and _has_own_hook(context)):
            text = _reply_text(context)
    except Exception as error:
        warnings.append(explain(error))
    warning = _joined(warnings)
    return HookOutput(agent.answer(payload, event, Reply(text, warning)), warning)


def _joined(warnings: list[str]) -> str:
    return " ".join(f"Sayso's hook: {warning}" for warning in warnings)


def _sender(payload: Payload, default: Agent) -> Agent:
    for agent in AGENTS.values():
        if agent.has_sent(payload):
            return agent
    return default


def _has_own_hook(context: HookContext) -> bool:
    file = context.root / context.agent.hooks_file
    return file.is_file() and calls_hook(file.read_bytes().decode(errors="replace"), verbatim=True)


def _reply_text(context: HookContext) -> str:
    event = context.event
    if event.moment is Moment.TOOL and event.command:
        from sayso.agents.hooks import commands

        return commands.objection(context)
    if context.warnings or _is_outside_projects(context):
        return ""
    if event.moment is Moment.TOOL and event.edited:
        from sayso.agents.hooks import edits

        return edits.objections(context)
    if event.moment is Moment.PROMPT:
        from sayso.agents.hooks import prompts

        return prompts.start_turn(context)
    if event.moment is Moment.STOP and not event.is_repeat:
        from sayso.agents.hooks import stopping

        return stopping.objections(context)
    return ""


def _is_outside_projects(context: HookContext) -> bool:
    """Return whether the agent runs in the home folder or the file system's root, which are no projects to index."""
    return not context.top and context.root in (Path.home(), context.root.parent)
