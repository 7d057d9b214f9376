"""Cursor. It also loads Claude Code's skills, and runs Claude Code's hooks."""

from typing import ClassVar

from sayso.agents.vendors import claude
from sayso.agents.vendors.agent import (
    HOOK_SECONDS,
    SHARED_SKILLS,
    STDIO_SERVER,
    Agent,
    Entry,
    ProjectFiles,
    hook_entry,
    version_entry,
)
from sayso.agents.vendors.concerns import Concern, Surroundings
from sayso.agents.vendors.events import Answer, Event, Moment, Payload, Reply


class Cursor(Agent):
    name = "cursor"
    title = "Cursor"
    signs = (".cursor", ".cursorrules")
    settings = (".cursor",)
    skill_folders = (SHARED_SKILLS, ".cursor/skills", claude.SKILLS)
    hooks_file = ".cursor/hooks.json"
    other_hook_files = (claude.SETTINGS, claude.LOCAL_SETTINGS)
    answers_once = True
    moments: ClassVar = {
        "beforeSubmitPrompt": Moment.PROMPT,
        "beforeShellExecution": Moment.TOOL,
        "stop": Moment.STOP,
        "preToolUse": Moment.TOOL,
    }
    shell_events = ("beforeShellExecution",)

    def server_entries(self, files: ProjectFiles) -> list[Entry]:
        # Cursor does not say in which folder it starts a server.
        server = STDIO_SERVER | {"args": ["-C", "${workspaceFolder}", "mcp"]}
        return [Entry(path=".cursor/mcp.json", at=["mcpServers", "sayso"], value=server)]

    def hook_entries(self) -> list[Entry]:
        hook = {"command": self.hook_command, "timeout": HOOK_SECONDS}
        return [
            version_entry(self.hooks_file),
            hook_entry(self.hooks_file, "beforeSubmitPrompt", hook),
            hook_entry(self.hooks_file, "beforeShellExecution", hook),
            hook_entry(self.hooks_file, "stop", hook),
            hook_entry(self.hooks_file, "preToolUse", hook | {"matcher": "Write|Delete"}),
        ]

    def distrust(self, surroundings: Surroundings, *, has_user_hooks: bool) -> Concern:
        message = "Cannot tell whether it trusts this folder. It runs hooks only if it does."
        return Concern(message, fix="Open this very folder in Cursor, and trust it if you are asked.", state="unknown")

    def has_sent(self, payload: Payload) -> bool:
        return "cursor_version" in payload

    def answer(self, payload: Payload, event: Event, reply: Reply) -> Answer:
        """Always return an object, because Cursor may take anything else for a refusal."""
        if event.moment is Moment.PROMPT:
            fields: Answer = {"continue": True}
            if reply.text:
                fields["additional_context"] = reply.text
            return fields
        if not reply.text:
            return {}
        if event.moment is Moment.STOP:
            return {"followup_message": reply.text}
        permission = "ask" if event.can_ask else "deny"
        return {"permission": permission, "user_message": reply.text, "agent_message": reply.text}
