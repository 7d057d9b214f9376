"""Each agent's events as one kind of event, and one kind of reply in each agent's words."""

import json
import re
import shlex
from collections.abc import Mapping
from enum import Enum, auto
from typing import Any, NamedTuple

Payload = Mapping[str, Any]


class Moment(Enum):
    PROMPT = auto()
    TOOL = auto()
    STOP = auto()


_MOMENTS = {
    **dict.fromkeys(("userpromptsubmit", "beforeagent", "beforesubmitprompt", "userprompttransformed"), Moment.PROMPT),
    **dict.fromkeys(("pretooluse", "beforetool", "beforeshellexecution"), Moment.TOOL),
    **dict.fromkeys(("stop", "afteragent", "agentstop"), Moment.STOP),
}
# Copilot's own payloads do not name their event.
_TELLTALES = {
    "toolName": Moment.TOOL,
    "stopReason": Moment.STOP,
    "transformedPrompt": Moment.PROMPT,
    "prompt": Moment.PROMPT,
}
_SHELL = re.compile(r"(?i)bash|shell|powershell|run_shell_command|run_?in_?terminal")
_EDITING = re.compile(r"(?i)edit|write|create|replace|delete|patch")
_PATCHED = re.compile(r"(?m)^\*\*\* (?:Update|Delete) File: (.+?)\s*$")


class Event(NamedTuple):
    moment: Moment | None
    folder: str = ""
    session: str = ""
    prompt: str = ""
    command: str = ""
    edited: tuple[str, ...] = ()
    is_repeat: bool = False  # the agent has been kept from stopping once already
    can_ask: bool = False


class Reply(NamedTuple):
    text: str = ""  # context for a prompt, the objection to a tool, or the reason to go on
    warning: str = ""  # a fault of ours, for the user


def read(agent: str, payload: Payload) -> Event:
    name = _text(payload, "hook_event_name", "hookEventName").lower()
    moment = _MOMENTS.get(name) if name else next((found for key, found in _TELLTALES.items() if key in payload), None)
    tool, arguments = _text(payload, "tool_name", "toolName"), payload.get("tool_input", payload.get("toolArgs"))
    arguments = json.loads(arguments) if isinstance(arguments, str) and arguments.startswith("{") else arguments
    arguments = arguments if isinstance(arguments, dict) else {"input": arguments}
    if name == "beforeshellexecution":
        tool, arguments = "shell", payload
    patched = _PATCHED.findall(_text(arguments, "command", "input", "patchText"))
    edits = [arguments, *(several if isinstance(several := arguments.get("replacements"), list) else ())]
    named = (_text(edit, "file_path", "filePath", "path") for edit in edits if isinstance(edit, dict))
    edited = dict.fromkeys(filter(None, [*named, *patched]))
    return Event(
        moment,
        _text(payload, "cwd", "workspace_roots", first_only=True),
        _text(payload, "session_id", "sessionId", "conversation_id"),
        _text(payload, "prompt", "transformedPrompt"),
        _text(arguments, "command") if _SHELL.fullmatch(tool) else "",
        tuple(edited) if _EDITING.search(tool) else (),
        bool(
            payload.get("stop_hook_active")
            or payload.get("loop_count")
            or payload.get("status") in ("aborted", "error")
        ),
        # Where `ask` is not understood, the tool simply runs.
        agent in ("claude", "copilot") or name == "beforeshellexecution",
    )


def write(agent: str, payload: Payload, event: Event, reply: Reply) -> dict[str, Any] | None:
    """No opinion is silence: `allow` would skip the agent's own question to the user."""
    if agent == "cursor":
        return _cursor(event, reply)
    answer = (
        {"gemini": _gemini, "copilot": _copilot}.get(agent, _claude)(payload, event, reply.text) if reply.text else {}
    )
    return answer | ({"systemMessage": reply.warning} if reply.warning and agent != "copilot" else {}) or None


def _claude(payload: Payload, event: Event, text: str) -> dict[str, Any]:
    if event.moment is Moment.STOP:
        return {"decision": "block", "reason": text}
    if event.moment is Moment.PROMPT:
        return {"hookSpecificOutput": {"hookEventName": "UserPromptSubmit", "additionalContext": text}}
    return {"hookSpecificOutput": {"hookEventName": "PreToolUse", **_decision(event, text)}}


def _gemini(payload: Payload, event: Event, text: str) -> dict[str, Any]:
    if event.moment is Moment.PROMPT:
        return {"hookSpecificOutput": {"additionalContext": text}}
    return {"decision": "deny", "reason": text}


def _copilot(payload: Payload, event: Event, text: str) -> dict[str, Any]:
    if event.moment is Moment.PROMPT:
        whole = _text(payload, "transformedPrompt")
        return {"modifiedTransformedPrompt": f"{whole}\n\n{text}"} if whole else {}
    answer = {"decision": "block", "reason": text} if event.moment is Moment.STOP else _decision(event, text)
    in_editor = _text(payload, "hook_event_name", "hookEventName")  # VS Code looks one level down
    return answer | ({"hookSpecificOutput": {"hookEventName": in_editor, **answer}} if in_editor else {})


def _cursor(event: Event, reply: Reply) -> dict[str, Any]:
    """It may take anything but a JSON object for a refusal."""
    if event.moment is Moment.PROMPT:
        return {"continue": True} | ({"additional_context": reply.text} if reply.text else {})
    if not reply.text:
        return {}
    if event.moment is Moment.STOP:
        return {"followup_message": reply.text}
    return {"permission": "ask" if event.can_ask else "deny", "user_message": reply.text, "agent_message": reply.text}


def _decision(event: Event, text: str) -> dict[str, Any]:
    return {"permissionDecision": "ask" if event.can_ask else "deny", "permissionDecisionReason": text}


def _text(fields: Payload, *keys: str, first_only: bool = False) -> str:
    value = next((fields[key] for key in keys if fields.get(key)), "")
    if isinstance(value, list):
        return str(value[0]) if first_only else shlex.join(map(str, value))
    return value if isinstance(value, str) else ""
