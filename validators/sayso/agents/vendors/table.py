"""Where each coding agent looks for what. All of it is from the vendors' documentation."""

from typing import NamedTuple


class Agent(NamedTuple):
    name: str
    title: str
    signs: tuple[str, ...]  # in a project, that it is used there
    skills: tuple[str, ...]  # Sayso installs into the first
    hooks: str


_SHARED, _CLAUDE = ".agents/skills", ".claude/skills"

AGENTS = {
    agent.name: agent
    for agent in (
        Agent("claude", "Claude Code", (".claude", "CLAUDE.md"), (_CLAUDE,), ".claude/settings.json"),
        Agent("codex", "Codex", (".codex",), (_SHARED,), ".codex/hooks.json"),
        Agent(
            "cursor", "Cursor", (".cursor", ".cursorrules"), (_SHARED, ".cursor/skills", _CLAUDE), ".cursor/hooks.json"
        ),
        Agent(
            "copilot",
            "Copilot",
            (".github/copilot-instructions.md", ".github/instructions", ".github/skills", ".github/hooks"),
            (_SHARED, ".github/skills", _CLAUDE),
            ".github/hooks/sayso.json",
        ),
        Agent("gemini", "Gemini CLI", (".gemini", "GEMINI.md"), (_SHARED, ".gemini/skills"), ".gemini/settings.json"),
        Agent(
            "opencode",
            "OpenCode",
            (".opencode", "opencode.json", "opencode.jsonc"),
            (_SHARED, ".opencode/skills", _CLAUDE),
            ".opencode/plugins/sayso.js",
        ),
    )
}
# With any of these, Claude Code does not read AGENTS.md by itself.
HIDING = ("CLAUDE.md", ".claude/CLAUDE.md", "CLAUDE.local.md")
