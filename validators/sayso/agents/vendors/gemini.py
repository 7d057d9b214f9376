"""Gemini CLI. It keeps all its settings in one file, and reads AGENTS.md only if that file says so."""

from typing import ClassVar

from sayso.agents.vendors import claude
from sayso.agents.vendors.agent import (
    AGENTS_MD,
    HOOK_SECONDS,
    SERVER,
    SHARED_SKILLS,
    Agent,
    Concern,
    Entry,
    Installation,
    ProjectFiles,
    setting,
)
from sayso.agents.vendors.events import Answer, Event, Moment, Payload, Reply

_SETTINGS = ".gemini/settings.json"
_CONTEXT_FILES = ["context", "fileName"]
_HOOK_MILLISECONDS = HOOK_SECONDS * 1000


class Gemini(Agent):
    name = "gemini"
    title = "Gemini CLI"
    signs = (".gemini", "GEMINI.md")
    skill_folders = (SHARED_SKILLS, ".gemini/skills")
    hooks_file = _SETTINGS
    moments: ClassVar = {"BeforeAgent": Moment.PROMPT, "BeforeTool": Moment.TOOL, "AfterAgent": Moment.STOP}
    caveat = "It loads skills and hooks only in a trusted folder."

    def server_entries(self, files: ProjectFiles) -> list[Entry]:
        return [Entry(path=_SETTINGS, at=["mcpServers", "sayso"], value=SERVER)]

    def hook_entries(self) -> list[Entry]:
        tools = "run_shell_command|write_file|replace"
        return claude.grouped_hook_entries(self, tools=tools, timeout=_HOOK_MILLISECONDS)

    def instruction_entries(self, installation: Installation) -> list[Entry]:
        listed = setting(installation, _SETTINGS, *_CONTEXT_FILES)
        names = []
        # Naming any file there takes the place of the default, so that one is named too.
        if listed is None or installation.has_made(_SETTINGS, _CONTEXT_FILES):
            names.append("GEMINI.md")
        if listed is None or isinstance(listed, list):
            names.append(AGENTS_MD)
        elif listed != AGENTS_MD:
            installation.note(_SETTINGS, "Make `context.fileName` a list, with AGENTS.md in it.")
        return [Entry(path=_SETTINGS, at=_CONTEXT_FILES, value=name, is_item=True) for name in names]

    def instructions_obstacle(self, files: ProjectFiles, text: str) -> Concern | None:
        if AGENTS_MD in str(setting(files, _SETTINGS, *_CONTEXT_FILES)):
            return None
        return Concern("It reads AGENTS.md only if `context.fileName` lists it.", fix=f"List it there, in {_SETTINGS}.")

    def answer(self, payload: Payload, event: Event, reply: Reply) -> Answer | None:
        fields: Answer
        if not reply.text:
            fields = {}
        elif event.moment is Moment.PROMPT:
            fields = {"hookSpecificOutput": {"additionalContext": reply.text}}
        else:
            fields = {"decision": "deny", "reason": reply.text}
        return claude.with_warning(fields, reply)
