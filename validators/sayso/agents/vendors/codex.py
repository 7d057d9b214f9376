"""Codex. Its hooks have Claude Code's form, and it keeps its other settings in TOML."""

from sayso.agents.vendors import claude
from sayso.agents.vendors.agent import (
    HOOK_SECONDS,
    SERVER,
    SHARED_SKILLS,
    Agent,
    Concern,
    Entry,
    ProjectFiles,
    read_at_home,
)
from sayso.agents.vendors.events import Answer, Event, Payload, Reply

_CONFIG = ".codex/config.toml"
_DEFAULT_INSTRUCTION_BYTES = 32 * 1024


class Codex(Agent):
    name = "codex"
    title = "Codex"
    signs = (".codex",)
    skill_folders = (SHARED_SKILLS,)
    toml_server = Entry(path=_CONFIG, at=["mcp_servers", "sayso"], value=SERVER)
    hooks_file = ".codex/hooks.json"
    moments = claude.Claude.moments
    caveat = "It skips the server and new hooks until you trust the project, and the hooks in /hooks."

    def hook_entries(self) -> list[Entry]:
        return claude.grouped_hook_entries(self, tools=claude.GUARDED_TOOLS, timeout=HOOK_SECONDS)

    def instructions_obstacle(self, files: ProjectFiles, text: str) -> Concern | None:
        if files.text("AGENTS.override.md").strip():
            return Concern("AGENTS.override.md hides AGENTS.md.", fix="Merge it into AGENTS.md, or remove it.")
        size = len(text.encode()) + len(read_at_home(".codex/AGENTS.md"))
        limit = files.toml(_CONFIG).get("project_doc_max_bytes")
        if not isinstance(limit, int):
            limit = _DEFAULT_INSTRUCTION_BYTES
        if size > limit:
            message = f"The instructions have {size:,} bytes, and it stops reading at {limit:,}."
            return Concern(message, fix="Shorten them, or raise `project_doc_max_bytes`.")
        return None

    def answer(self, payload: Payload, event: Event, reply: Reply) -> Answer | None:
        return claude.answer(event, reply)
