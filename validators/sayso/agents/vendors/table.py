"""The coding agents that Sayso knows. To add one, write its module and list it here."""

from sayso.agents.vendors import claude, codex, copilot, cursor, gemini, opencode
from sayso.agents.vendors.agent import Agent

AGENTS: dict[str, Agent] = {
    agent.name: agent
    for agent in (
        claude.Claude(),
        codex.Codex(),
        cursor.Cursor(),
        copilot.Copilot(),
        gemini.Gemini(),
        opencode.OpenCode(),
    )
}
