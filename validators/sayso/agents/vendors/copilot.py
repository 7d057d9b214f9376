"""GitHub Copilot, as a CLI and in VS Code. It also loads Claude Code's skills, and runs Claude Code's hooks."""

from typing import ClassVar

from sayso.agents.vendors import claude
from sayso.agents.vendors.agent import (
    HOOK_SECONDS,
    SHARED_SKILLS,
    STDIO_SERVER,
    Agent,
    Concern,
    Entry,
    ProjectFiles,
    hook_entry,
    version_entry,
)
from sayso.agents.vendors.events import Answer, Event, Moment, Payload, Reply, first_text


class Copilot(Agent):
    name = "copilot"
    title = "Copilot"
    signs = (".github/copilot-instructions.md", ".github/instructions", ".github/skills", ".github/hooks")
    skill_folders = (SHARED_SKILLS, ".github/skills", claude.SKILLS)
    hooks_file = ".github/hooks/sayso.json"
    other_hook_files = (claude.SETTINGS,)
    moments: ClassVar = {"userPromptTransformed": Moment.PROMPT, "preToolUse": Moment.TOOL, "agentStop": Moment.STOP}
    telltale_keys: ClassVar = {
        "toolName": Moment.TOOL,
        "stopReason": Moment.STOP,
        "transformedPrompt": Moment.PROMPT,
        "prompt": Moment.PROMPT,
    }
    can_ask = True
    caveat = "Its CLI skips the server in a folder that you have not trusted."

    def server_entries(self, files: ProjectFiles) -> list[Entry]:
        return [claude.SERVER_ENTRY, Entry(path=".vscode/mcp.json", at=["servers", "sayso"], value=STDIO_SERVER)]

    def hook_entries(self) -> list[Entry]:
        # Copilot denies the tool on any failure, a missing command included.
        hook = {
            "type": "command",
            "bash": f"{self.hook_command} || true",
            "powershell": f"{self.hook_command}; exit 0",
            "timeoutSec": HOOK_SECONDS,
        }
        hooks = [hook_entry(self.hooks_file, event, hook) for event in self.moments]
        return [version_entry(self.hooks_file), *hooks]

    def doubled_hook(self, concern: Concern) -> Concern:
        # The next install would put a removed one back.
        return concern._replace(fix="Run `sayso uninstall --agent copilot`, then install it without --hooks.")

    def answer(self, payload: Payload, event: Event, reply: Reply) -> Answer | None:
        if not reply.text:
            return None
        if event.moment is Moment.PROMPT:
            prompt = first_text(payload, "transformedPrompt")
            if not prompt:
                return None
            return {"modifiedTransformedPrompt": f"{prompt}\n\n{reply.text}"}
        if event.moment is Moment.STOP:
            return _for_cli_and_editor(event, claude.stop_decision(reply))
        return _for_cli_and_editor(event, claude.tool_decision(event, reply))


def _for_cli_and_editor(event: Event, decision: Answer) -> Answer:
    """Repeat the decision one level down, where VS Code looks. The CLI does not name its events."""
    if not event.name:
        return decision
    return {**decision, "hookSpecificOutput": {"hookEventName": event.name, **decision}}
